#include "verification/experiment/judge/estimator.h"

#include <gtest/gtest.h>

namespace mixwell {
namespace {

/// The share of 4,000 intervals, each from 32 values, that hold `mean`. Its standard error is about 0.0035.
double coverage(double mean, const std::function<double(Stream&)>& draw) {
  constexpr int intervals = 4000;
  Stream stream(Seed(1));
  std::vector<double> values(32);
  int hits = 0;
  for (int i = 0; i < intervals; ++i) {
    for (double& value : values) value = draw(stream);
    const Estimate estimate = estimate_of(values);
    hits += estimate.low <= mean && mean <= estimate.high ? 1 : 0;
  }
  return static_cast<double>(hits) / intervals;
}

TEST(Estimate, HoldsTheMean95TimesIn100) {
  EXPECT_NEAR(coverage(0, [](Stream& stream) { return stream.normal(); }), 0.95, 0.014);
}

// One sample in 180 sees no event, and has no interval.
TEST(Estimate, DoesNotFallShortOnARareEvent) {
  EXPECT_GT(coverage(0.15, [](Stream& stream) { return stream.uniform() < 0.15 ? 1.0 : 0.0; }), 0.95);
}

}  // namespace
}  // namespace mixwell
