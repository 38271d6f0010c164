#include "verification/experiment/inspect/bounds.h"

#include <gtest/gtest.h>

#include "mixwell/formula/operations/arrays.h"

namespace mixwell {
namespace {

TEST(Bounds, OfALookupBeyondItsArrayAreThoseOfTheWholeArray) {
  formula::Graph graph;
  const formula::Value array = graph.input({2});
  const formula::Value position = graph.input({});
  const auto looked_up = [&](double place) {
    const auto known = [&](formula::Value node, Bounds& bounds) {
      if (node == array) bounds = {{3, 4}, {7, 8}};
      if (node == position) bounds = {{place, place}};
    };
    const Range range = bounds_of({formula::gather(array, position)}, known)[0][0];
    return std::pair(range.low, range.high);
  };
  EXPECT_EQ(looked_up(1), std::pair(7.0, 8.0));
  EXPECT_EQ(looked_up(2), std::pair(3.0, 8.0));
}

}  // namespace
}  // namespace mixwell
