#include "verification/parallel.h"

#include <gmock/gmock.h>

#include "mixwell/error.h"

namespace mixwell {
namespace {

TEST(ForEachIndex, VisitsEachIndexOnceEvenWhenNested) {
  std::vector<int> visits(600);
  for_each_index(20,
                 [&](std::size_t i) { for_each_index(30, [&](std::size_t j) { ++visits[30 * i + j]; }); });
  EXPECT_EQ(visits, std::vector<int>(600, 1));
}

TEST(ForEachIndex, ThrowsTheErrorOfTheLowestIndex) {
  const auto work = [](std::size_t i) {
    if (i >= 49'999) fail("{}", i);
  };
  EXPECT_THAT([&] { for_each_index(100'000, work); }, testing::ThrowsMessage<Error>("49999"));
}

}  // namespace
}  // namespace mixwell
