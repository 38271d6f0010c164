#include <cmath>

#include "mixwell/formula/testing.h"

namespace mixwell::formula {
namespace {

using namespace testing;
using ::testing::HasSubstr;

TEST(Elementary, ChooseIsExactWhereADoubleCanBe) {
  Bench bench;
  Numbers row{1};
  for (int n = 1; n <= 56; ++n) {  // Pascal's triangle, for as long as it stays below 2^53
    row.push_back(0);
    for (std::size_t k = row.size() - 1; k > 0; --k) row[k] += row[k - 1];
    ASSERT_EQ(bench.numbers(fmt::format("choose({0}, 0:{0})", n)), row);
  }
  EXPECT_EQ(bench.numbers("choose([3e7, 1e300, 4, 4, 1e300], [2, 1, 5, -1, 1e100])"),
            (Numbers{449'999'985'000'000, 1e300, 0, 0, HUGE_VAL}));
}

TEST(Elementary, InfinitiesAndNansHaveStansValues) {
  EXPECT_THAT(Bench().numbers("concat(log_diff_exp([-inf, 2, 2, inf, -inf], [-inf, 2, -inf, 1, 1]),"
                              "log_sum_exp(-inf, [-inf, 3]), log_sum_exp([-inf, -inf]), log1m_exp(0)) == "
                              "[-inf, -inf, 2, inf, 0, -inf, 3, -inf, -inf]"),
              Near({1, 1, 1, 1, 0, 1, 1, 1, 1}));
  EXPECT_THAT(
      Bench().numbers("concat(fmax([0 / 0, 2, 0 / 0], [1, 0 / 0, 0 / 0]), fmin(0 / 0, 1), max(0 / 0, 1))"),
      Near({1, 2, NAN, 1, NAN}));
}

TEST(Elementary, TheMatrixExponentialOfARotationAndOfAGenerator) {
  const double moved = (1 - std::exp(-5.0)) / 5;
  EXPECT_THAT(Bench().numbers("concat(matrix_exp([[0, 30], [-30, 0]]), matrix_exp([[-2, 2], [3, -3]]))"),
              Near({std::cos(30), std::sin(30), -std::sin(30), std::cos(30), 1 - 2 * moved, 2 * moved,
                    3 * moved, 1 - 3 * moved}));
  EXPECT_THAT(Bench().numbers("matrix_exp([[inf]])"), Near({NAN}));
}

TEST(Elementary, StiffChainsKeepTheirDigitsInExponentialsAndPowers) {
  const double two_thirds = 2.0 / 3;
  for (const auto& [source, expected] : std::vector<std::pair<std::string, double>>{
           {"matrix_exp(1e10 * [[-1, 1], [2, -2]])[1, 1]", two_thirds},
           {"matrix_exp(1e300 * [[-1, 1], [2, -2]])[2, 1]", two_thirds},
           {"matrix_exp(1e18 * [[-1, 2], [1, -2]])[1, 2]", two_thirds},
           {"matrix_exp([[-1e10, 1e10], [1e-10, -1e-10]])[2, 1]", 1e-20},
           // The first two states mix at once, and are left at half the second's rate.
           {"matrix_exp([[-1e14, 1e14, 0], [1e14, -1e14 - 2, 2], [0, 0, 0]])[1, 3]", 1 - std::exp(-1.0)},
           {"matrix_exp([[-1e14, 1e14], [0, -3]])[1, 2]", std::exp(-3.0)},
           {"matrix_exp([[0, 2000], [-2000, 0]])[1, 2]", std::sin(2000.0)},
           {"matrix_power([[0.8, 0.2], [0.4, 0.6]], 1e15)[1, 1]", two_thirds},
           {"matrix_power([[1 - 1e-15, 1e-15], [0, 1]], 1e15)[1, 1]", std::exp(-1.0)}}) {
    EXPECT_NEAR(Bench().numbers(source)[0] / expected, 1, 1e-11) << source;
  }
}

TEST(Elementary, SpreadsOfDataAndCauchyTailsHoldAtAnyScale) {
  EXPECT_THAT(Bench().numbers("[correlation([1e200, 2e200, 4e200], [1e-200, 2e-200, 4e-200]),"
                              " sd([1e-200, 3e-200]) * 1e200, sd([1e300, 3e300]) / 1e300, sd([0, 0])]"),
              Near({1, std::sqrt(2), std::sqrt(2), 0}));
  const double far = -330 * std::log(10) - std::log(M_PI);
  EXPECT_THAT(Bench().numbers("[cauchy_lcdf(-1e300, 37, 1e-30), cauchy_lccdf(1e300, 37, 1e-30)]"),
              Near({far, far}, 1e-12));
}

std::string complaint(const std::string& name) {
  return error_of([&] { Bench()(name + "(1)"); });
}

TEST(Spelling, OffersTheFunctionThatWasMistyped) {
  for (const auto& [typed, meant] : {std::pair("nromal_lpdf", "normal_lpdf"),
                                     {"normal_lpfd", "normal_lpdf"},
                                     {"poisson_lpdf", "poisson_lpmf"},
                                     {"poison_rng", "poisson_rng"},
                                     {"logsumexp", "log_sum_exp"},
                                     {"phi", "Phi"},
                                     {"varience", "variance"},
                                     {"bernouli_logit_lpmf", "bernoulli_logit_lpmf"}}) {
    EXPECT_THAT(complaint(typed), HasSubstr(fmt::format("did you mean '{}'?", meant)));
  }
}

// Each is a function of Stan, R or SciPy, or looks like one, within a letter or two of one of ours.
TEST(Spelling, NeverOffersAFunctionOfAnotherMeaning) {
  for (const std::string name : {"categorical_lcdf",
                                 "dirichlet_lccdf",
                                 "multi_normal_cdf",
                                 "normal_ccdf",
                                 "normal_pdf",
                                 "normal_icdf",
                                 "normal_qf",
                                 "exp2",
                                 "expm",
                                 "logm",
                                 "sqrtm",
                                 "sinc",
                                 "erfi",
                                 "erfcx",
                                 "fma",
                                 "row",
                                 "col",
                                 "dgamma",
                                 "rbeta",
                                 "lmgamma",
                                 "log1pmx",
                                 "loglogistic_lpdf",
                                 "inv_chi_square_lpdf",
                                 "ordered_probit_lpmf",
                                 "multinomial_logit_lpmf",
                                 "gamma",
                                 "beta",
                                 "inv_erfc",
                                 "coth",
                                 "norm",
                                 "log_Phi",
                                 "softmin",
                                 "neg_binomial_1_lpmf",
                                 "mdivide_right"}) {
    EXPECT_THAT(complaint(name),
                ::testing::AllOf(HasSubstr("unknown function"), Not(HasSubstr("did you mean"))));
  }
}

}  // namespace
}  // namespace mixwell::formula
