#include "mixwell/simd/loop.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "mixwell/simd/testing.h"
#include "mixwell/simd/variates.h"

namespace mixwell::simd {
namespace {

using Numbers = std::vector<double>;
using Wide = long double;
using testing::on_each_instruction_set;

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

struct Reference {
  Op op;
  Wide (*value)(Wide, Wide);
};

Wide log1p_exp(Wide x) { return x > 0 ? x + std::log1p(std::exp(-x)) : std::log1p(std::exp(x)); }

const std::vector<Reference> references{
    {Op::abs, [](Wide a, Wide) { return std::abs(a); }},
    {Op::floor, [](Wide a, Wide) { return std::floor(a); }},
    {Op::ceil, [](Wide a, Wide) { return std::ceil(a); }},
    {Op::sqrt, [](Wide a, Wide) { return std::sqrt(a); }},
    {Op::exp, [](Wide a, Wide) { return std::exp(a); }},
    {Op::expm1, [](Wide a, Wide) { return std::expm1(a); }},
    {Op::log, [](Wide a, Wide) { return std::log(a); }},
    {Op::log1p, [](Wide a, Wide) { return std::log1p(a); }},
    {Op::inv_logit, [](Wide a, Wide) { return 1 / (1 + std::exp(-a)); }},
    {Op::log1p_exp, [](Wide a, Wide) { return log1p_exp(a); }},
    {Op::tanh, [](Wide a, Wide) { return std::tanh(a); }},
    {Op::sin, [](Wide a, Wide) { return std::sin(a); }},
    {Op::cos, [](Wide a, Wide) { return std::cos(a); }},
    {Op::erfc, [](Wide a, Wide) { return std::erfc(a); }},
    {Op::divide, [](Wide a, Wide b) { return a / b; }},
    {Op::multiply_or_zero, [](Wide a, Wide b) { return a == 0 ? 0 : a * b; }},
    {Op::minimum, [](Wide a, Wide b) { return std::isunordered(a, b) ? Wide{nan} : std::min(a, b); }},
    {Op::maximum, [](Wide a, Wide b) { return std::isunordered(a, b) ? Wide{nan} : std::max(a, b); }},
    {Op::offset,
     [](Wide a, Wide b) {
       return a >= 1 && a <= b && a == std::floor(a) ? Wide(static_cast<double>(a - 1)) : Wide{nan};
     }},
    {Op::less, [](Wide a, Wide b) -> Wide { return a < b; }},
    {Op::less_equal, [](Wide a, Wide b) -> Wide { return a <= b; }},
    {Op::equal, [](Wide a, Wide b) -> Wide { return a == b; }},
    {Op::both, [](Wide a, Wide b) -> Wide { return a != 0 && b != 0; }},
    {Op::either, [](Wide a, Wide b) -> Wide { return a != 0 || b != 0; }},
    {Op::accept, [](Wide a, Wide b) -> Wide { return a > -b && a < inf; }},
};

/// Both signs of the awkward values, and of a spread over all magnitudes.
Numbers awkward_numbers() {
  Numbers numbers{0,   5e-324, 1e-310, 2.3e-308, 1e-17, 1,    1 - 0x1p-53, 0.34, 36, 709.7,
                  710, 740,    746,    1e4,      1e10,  1e19, 1.7e308,     inf,  nan};
  for (double x = 1e-12; x < 700; x *= 1.07) numbers.push_back(x);
  for (const double x : Numbers(numbers)) numbers.push_back(-x);
  return numbers;
}

Numbers apply(Op op, const Numbers& a, double b) {
  Numbers out(a.size());
  Loop(op, {a.size(), 1}, out.data(), each(a.data()), everywhere(&b))();
  return out;
}

::testing::AssertionResult agree(double actual, double expected) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected)))
    return ::testing::AssertionSuccess();
  if (std::isfinite(expected) && std::abs(actual - expected) <= 1e-15 * std::abs(expected) + 1e-323) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << actual << " is not " << expected;
}

TEST(Loop, AgreesWithLibmOnEveryKindOfNumber) {
  const Numbers numbers = awkward_numbers();
  on_each_instruction_set([&](const std::string&) {
    for (const auto& [op, value] : references) {
      for (const double b : arity(op) == 1 ? Numbers{0} : Numbers{0, -1, 5e-324, 36, inf, -inf, nan}) {
        const Numbers out = apply(op, numbers, b);
        for (std::size_t i = 0; i < out.size(); ++i) {
          EXPECT_TRUE(agree(out[i], static_cast<double>(value(numbers[i], b))))
              << "operation " << static_cast<int>(op) << " of " << numbers[i] << ", " << b;
        }
      }
    }
  });
}

TEST(Loop, IsExactAtTheWellKnownPoints) {
  on_each_instruction_set([](const std::string&) {
    EXPECT_EQ(apply(Op::sin, {0, M_PI / 2, -M_PI / 2}, 0), (Numbers{0, 1, -1}));
    EXPECT_EQ(apply(Op::cos, {0, M_PI, 2 * M_PI}, 0), (Numbers{1, -1, 1}));
    EXPECT_EQ(apply(Op::erfc, {0}, 0), Numbers{1});
  });
}

TEST(Loop, AddsLogarithmsAtTheExtremes) {
  on_each_instruction_set([](const std::string&) {
    EXPECT_EQ(apply(Op::log_sum_exp, {-inf, 3, inf}, -inf), (Numbers{-inf, 3, inf}));
    EXPECT_EQ(apply(Op::log_sum_exp, {-inf, 3, inf}, inf), (Numbers{inf, inf, inf}));
    EXPECT_DOUBLE_EQ(apply(Op::log_sum_exp, {1000}, 1000)[0], 1000 + std::log(2.0));
    EXPECT_TRUE(std::isnan(apply(Op::log_sum_exp, {nan}, 1)[0]));
    EXPECT_TRUE(std::isnan(apply(Op::log_sum_exp, {1}, nan)[0]));
  });
}

// Small whole numbers, so that the order of a sum cannot matter.
TEST(Loop, BroadcastsAndSumsOnAnyGrid) {
  on_each_instruction_set([](const std::string&) {
    EXPECT_TRUE(rc::check([] {
      const Grid grid{*rc::gen::inRange<std::size_t>(1, 80), *rc::gen::element<std::size_t>(1, 2, 7, 8, 19)};
      const auto numbers =
          rc::gen::container<Numbers>(grid.size(), rc::gen::cast<double>(rc::gen::inRange(-9, 9)));
      const std::array<Numbers, 3> data{*numbers, *numbers, *numbers};
      std::array<Operand, 3> in{};
      for (std::size_t i = 0; i < 3; ++i)
        in[i] = {data[i].data(), *rc::gen::arbitrary<bool>(), *rc::gen::arbitrary<bool>()};
      const auto at = [&](Operand x, std::size_t element, std::size_t chain) {
        return x
            .data[(x.by_element ? element : 0) * (x.by_chain ? grid.chains : 1) + (x.by_chain ? chain : 0)];
      };
      const Operand factor{data[1].data(), true, in[1].by_chain};
      Numbers mapped(grid.size());
      Numbers dots(grid.chains);
      Loop(Op::multiply_add, grid, mapped.data(), in[0], in[1], in[2])();
      Loop(Op::dot, grid, dots.data(), each(data[0].data()), factor)();
      for (std::size_t c = 0; c < grid.chains; ++c) {
        double dot = 0;
        for (std::size_t e = 0; e < grid.elements; ++e) {
          RC_ASSERT(mapped[e * grid.chains + c] == at(in[0], e, c) * at(in[1], e, c) + at(in[2], e, c));
          dot += data[0][e * grid.chains + c] * at(factor, e, c);
        }
        RC_ASSERT(dots[c] == dot);
      }
    }));
  });
}

TEST(Loop, SumsAChainAloneAsInABatch) {
  on_each_instruction_set([](const std::string&) {
    constexpr std::size_t chains = 11;
    for (std::size_t count = 1; count < 110; ++count) {
      Numbers alone(count);
      Numbers batch(count * chains);
      for (std::size_t i = 0; i < batch.size(); ++i) batch[i] = alone[i / chains] = std::tan(i / chains + 1);
      for (const Op op : {Op::sum, Op::dot}) {
        Numbers sums(chains);
        double sum = 0;
        Loop(op, {count, chains}, sums.data(), each(batch.data()),
             op == Op::dot ? each(batch.data()) : Operand{})();
        Loop(op, {count, 1}, &sum, each(alone.data()), op == Op::dot ? each(alone.data()) : Operand{})();
        EXPECT_EQ(sums, Numbers(chains, sum)) << count;
      }
    }
  });
}

TEST(Loop, GivesTheSameBitsAtEveryWidthWithFma) {
  std::vector<Numbers> results;
  on_each_instruction_set([&](const std::string& name) {
    if (name == "portable") return;
    Generator generator{};
    std::mt19937_64 bits;
    for (auto& words : generator.words) std::ranges::generate(words, bits);
    Numbers all(3 * 2064);
    for (const Variate variate : {Variate::uniform, Variate::exponential, Variate::normal}) {
      draw(generator, variate, std::span(all).subspan(static_cast<std::size_t>(variate) * 2064, 2064));
    }
    const Numbers inputs(all.begin() + 5, all.end());
    for (const Op op :
         {Op::exp, Op::log1p_exp, Op::inv_logit, Op::expm1, Op::log_sum_exp, Op::tanh, Op::sin, Op::erfc}) {
      std::ranges::copy(apply(op, inputs, 0.3), std::back_inserter(all));
    }
    for (std::size_t count = 1; count < 200; ++count) {
      Loop(Op::dot, {count, 1}, &all.emplace_back(), each(inputs.data()), each(inputs.data() + 4500))();
    }
    results.push_back(all);
  });
  if (results.size() < 2) GTEST_SKIP() << "this CPU has only one vector width";
  EXPECT_EQ(results[0], results[1]);
}

}  // namespace
}  // namespace mixwell::simd
