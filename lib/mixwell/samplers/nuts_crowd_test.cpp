#include <gmock/gmock.h>

#include <bit>

#include "mixwell/samplers/testing.h"
#include "mixwell/samplers/two_stage.h"
#include "mixwell/simd/testing.h"

namespace mixwell {
namespace {

using namespace testing;

/// A funnel with a wall, so that trees of all depths occur, and divergences of both kinds.
class WalledFunnel final : public Target {
 public:
  using Target::Target;

 private:
  void evaluate(const double* position, double* value, double* gradient) override {
    const auto [elements, chains] = grid();
    for (std::size_t chain = 0; chain < chains; ++chain) {
      const double v = position[chain];
      double sum = v > 2.5 ? NAN : -v * v / 4;
      double slope = -v / 2;
      for (std::size_t at = chains + chain; at < elements * chains; at += chains) {
        const double pull = position[at] * std::exp(-v);
        sum -= (position[at] * pull + v) / 2;
        slope += (position[at] * pull - 1) / 2;
        if (gradient != nullptr) gradient[at] = -pull;
      }
      if (gradient != nullptr) gradient[chain] = slope;
      if (value != nullptr) value[chain] = sum;
    }
  }
};

/// Takes its uniform variates from xoroshiro128++, as each tree of a crowd does.
class KeyedNuts final : public Nuts {
 public:
  using Nuts::Nuts;

  void key(double a, double b) {
    a_ = static_cast<std::uint64_t>(a * 0x1p52) << 12U | 1U;
    b_ = static_cast<std::uint64_t>(b * 0x1p52) << 12U | 1U;
  }

 private:
  double uniform(Stream& /*stream*/) override {
    const std::uint64_t word = std::rotl(a_ + b_, 17) + a_;
    b_ ^= a_;
    a_ = std::rotl(a_, 49) ^ b_ ^ (b_ << 21U);
    b_ = std::rotl(b_, 28);
    return (static_cast<double>(word >> 12U) + 0.5) * 0x1p-52;
  }

  std::uint64_t a_ = 0, b_ = 0;
};

struct CrowdCase {
  Metric metric;
  double step;
  unsigned max_depth = Nuts::usual_depth;
  std::size_t lanes = 16;
  double far = 1;  // a factor of the starts

  template <class Kind>
  std::unique_ptr<Kernel> kernel(Target& target, double* position, Kind** inner = nullptr) const {
    return std::make_unique<Tuned>(target, position, WarmupPlan{.given_metric = metric},
                                   [&](Target& whitened, double* y, const Setting& /*tuned*/) {
                                     auto made =
                                         std::make_unique<Kind>(whitened, y, Setting(1, step), max_depth);
                                     if (inner != nullptr) *inner = made.get();
                                     return made;
                                   });
  }
};

constexpr std::size_t crowd_size = 104;

Streams a_stream_for_each_chain() {
  return {crowd_size, 1, [](std::size_t chain) { return test_seed().derive(chain); }};
}

struct FunnelCrowd {
  explicit FunnelCrowd(const CrowdCase& setup)
      : target({setup.metric.dimension(), crowd_size}), x(normal_start(target.grid().size())) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = i < crowd_size ? std::min(x[i], 2.0) : setup.far * x[i];
    WalledFunnel alone({setup.metric.dimension(), 1});
    Numbers y(setup.metric.dimension());
    const auto one = setup.kernel<Nuts>(alone, y.data());
    Stream stream(test_seed());
    one->restart();
    one->step(stream);
    const auto lanes = std::make_shared<WalledFunnel>(Grid{y.size(), setup.lanes});
    kernel = one->for_crowd({})({target, x.data(), {lanes}});
    kernel->restart();
  }

  WalledFunnel target;
  Numbers x;
  std::unique_ptr<Kernel> kernel;
};

/// Expects each transition of each chain to be the one that Nuts makes with the same variates. Returns how
/// often each depth occurred, and last the divergences.
std::vector<int> expect_the_same_transitions(const CrowdCase& setup) {
  FunnelCrowd crowd(setup);
  Streams streams = a_stream_for_each_chain();
  Streams twins = a_stream_for_each_chain();
  const std::size_t dimension = setup.metric.dimension();
  WalledFunnel target({dimension, 1});
  Numbers y(dimension);
  KeyedNuts* nuts = nullptr;
  const auto one = setup.kernel(target, y.data(), &nuts);
  std::vector<int> seen(setup.max_depth + 2);
  for (int transition = 0; transition < 4; ++transition) {
    const Numbers before = crowd.x;
    crowd.kernel->step(streams.all());
    for (std::size_t chain = 0; chain < crowd_size; ++chain) {
      for (std::size_t i = 0; i < dimension; ++i) y[i] = before[i * crowd_size + chain];
      Stream& stream = twins.substream(chain);
      Stream ahead = stream;
      for (std::size_t i = 0; i < dimension; ++i) ahead.normal();
      const double first_key = ahead.uniform();
      nuts->key(first_key, ahead.uniform());
      one->restart();
      one->step(stream);
      stream = ahead;
      // Rounding differs, and an unstable trajectory magnifies it.
      const auto near = [](double value) {
        return ::testing::DoubleNear(value, 1e-6 * (1 + std::abs(value)));
      };
      for (std::size_t i = 0; i < dimension; ++i) EXPECT_THAT(crowd.x[i * crowd_size + chain], near(y[i]));
      for (const auto& [name, which] : statistic_names)
        EXPECT_THAT(crowd.kernel->statistic(which)[chain], near(*one->statistic(which))) << name;
      ++seen[static_cast<std::size_t>(*one->statistic(Statistic::depth))];
      seen.back() += static_cast<int>(*one->statistic(Statistic::divergent));
    }
  }
  return seen;
}

Metric stretched_metric(std::size_t dimension) {
  Spectrum correction{PlainMatrix(dimension, 1), {2}};
  std::ranges::fill(correction.directions.values, 1 / std::sqrt(static_cast<double>(dimension)));
  Numbers variances(dimension, 0.8);
  variances[0] = 0.3;
  return Metric(variances, correction);
}

TEST(NutsCrowd, MakesTheTransitionsOfNuts) {
  on_each_instruction_set([](const std::string& /*name*/) {
    EXPECT_THAT(expect_the_same_transitions({Metric(Numbers{1, 1}), 0.45, 4}),
                ::testing::Each(::testing::Gt(0)));
    expect_the_same_transitions({Metric(Numbers{1}), 1.2, 1});
    EXPECT_GT(expect_the_same_transitions({Metric(Numbers{0.5, 2, 1}), 0.1, 10, 64})[6], 0);
  });
}

TEST(NutsCrowd, MakesThemUnderDenseAndLowRankMetrics) {
  for (const std::size_t dimension : {3, 40})
    expect_the_same_transitions({stretched_metric(dimension), 0.2, 6, 8});
}

TEST(NutsCrowd, MakesThemWhereWeightsWouldOverflow) {
  expect_the_same_transitions({.metric = Metric(Numbers{1e-12, 1}), .step = 0.5, .max_depth = 5, .far = 300});
}

TEST(NutsCrowd, GivesTheSameBitsWhateverTheLanesAndTheOtherChains) {
  const auto ends = [](std::size_t lanes, bool others_moved) {
    FunnelCrowd crowd({Metric(Numbers{0.5, 2, 1}), 0.3, 8, lanes});
    for (std::size_t chain = 1; others_moved && chain < crowd_size; chain += 2) crowd.x[chain] = -4;
    crowd.kernel->restart();
    Stream stream(test_seed());
    for (int i = 0; i < 5; ++i) crowd.kernel->step(stream);
    for (std::size_t i = 1; i < crowd.x.size(); i += 2) crowd.x[i] = 0;
    return crowd.x;
  };
  const Numbers first = ends(8, false);
  EXPECT_EQ(ends(32, true), first);
  on_each_instruction_set(
      [&](const std::string& name) { EXPECT_TRUE(name == "portable" || ends(64, false) == first); });
}

TEST(NutsCrowd, IsOfferedOnlyForTheVeryTransition) {
  Written target = standard_normal(2);
  Numbers x{1, 2};
  EXPECT_TRUE(Nuts(target, x.data(), Setting(1, 0.5)).for_crowd({}));
  EXPECT_FALSE(KeyedNuts(target, x.data(), Setting(1, 0.5)).for_crowd({}));
  EXPECT_FALSE(Nuts(target, x.data(), jittered(Setting(1, 0.5))).for_crowd({}));
  Nuts integrated(target, x.data(), Setting(1, 0.5));
  integrated.use(two_stage(target));
  EXPECT_FALSE(integrated.for_crowd({}));

  Tuned tuned(target, x.data(), {50, 0.8}, make<Nuts>);
  tuned.restart();
  Stream stream(test_seed());
  for (int i = 0; i < 50; ++i) {
    EXPECT_FALSE(tuned.for_crowd({}));
    tuned.step(stream);
  }
  WalledFunnel wide({2, 8});
  Numbers many(16);
  const auto crowd = tuned.for_crowd({})({wide, many.data(), {std::make_shared<WalledFunnel>(wide.grid())}});
  EXPECT_EQ(crowd->statistic(Statistic::step)[7], *tuned.statistic(Statistic::step));
}

}  // namespace
}  // namespace mixwell
