#include "mixwell/formula/distributions/distributions.h"

#include <boost/math/distributions/bernoulli.hpp>
#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/cauchy.hpp>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/exponential.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/inverse_gamma.hpp>
#include <boost/math/distributions/laplace.hpp>
#include <boost/math/distributions/logistic.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/negative_binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/pareto.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/distributions/uniform.hpp>
#include <boost/math/distributions/weibull.hpp>
#include <boost/math/quadrature/gauss.hpp>
#include <numeric>

#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/testing.h"
#include "mixwell/random/testing.h"

namespace mixwell::formula {
namespace {

namespace bm = boost::math;
using namespace testing;

struct Law {
  std::string name, parameters;
  std::function<double(double)> density, at_most;
  Numbers inside, outside;
  bool discrete = false;

  [[nodiscard]] std::string call(const std::string& suffix, const std::string& y = "") const {
    return name + suffix + "(" + y + (y.empty() || parameters.empty() ? "" : ", ") + parameters + ")";
  }
  [[nodiscard]] std::string log_density(const std::string& y) const {
    return call(discrete ? "_lpmf" : "_lpdf", y);
  }
};

template <class Reference>
Law continuous(std::string name, std::string parameters, Reference reference, Numbers inside,
               Numbers outside = {}, double location = 0, double scale = 1) {
  return {std::move(name),
          std::move(parameters),
          [=](double y) { return pdf(reference, (y - location) / scale) / scale; },
          [=](double y) { return cdf(reference, (y - location) / scale); },
          std::move(inside),
          std::move(outside)};
}

template <class Reference>
Law discrete(std::string name, std::string parameters, Reference reference, Numbers inside, Numbers outside,
             double first = 0) {
  return {std::move(name),
          std::move(parameters),
          [=](double y) { return pdf(reference, y - first); },
          [=](double y) { return y < first ? 0 : cdf(reference, y - first); },
          std::move(inside),
          std::move(outside),
          true};
}

Law von_mises(double mu, double kappa) {
  const double area = 2 * M_PI * std::cyl_bessel_i(0, kappa);
  const auto density = [=](double y) { return std::exp(kappa * std::cos(y - mu)) / area; };
  return {"von_mises",
          fmt::format("{}, {}", mu, kappa),
          density,
          [=](double y) { return bm::quadrature::gauss<double, 30>::integrate(density, mu - M_PI, y); },
          {mu - 3, mu - 0.4, mu, mu + 2}};
}

/// Of the whole numbers from `first` on.
Law tabulated(std::string name, std::string parameters, const Numbers& masses, double first) {
  Law law{std::move(name),
          std::move(parameters),
          [=](double y) { return masses.at(static_cast<std::size_t>(y - first)); },
          [=](double y) {
            return std::accumulate(masses.begin(), masses.begin() + std::lround(y - first + 1), 0.0);
          },
          Numbers(masses.size()),
          {first - 1, first + static_cast<double>(masses.size())},
          true};
  std::iota(law.inside.begin(), law.inside.end(), first);
  return law;
}

const std::vector<Law>& laws() {
  static const std::vector<Law> all{
      continuous("normal", "1, 2", bm::normal(1, 2), {-30, 0.3, 4}),
      continuous("std_normal", "", bm::normal(), {-3, 0.3}),
      continuous("lognormal", "0.5, 0.7", bm::lognormal(0.5, 0.7), {0.01, 1, 9}, {-1, 0}),
      continuous("student_t", "3.5, 1, 2", bm::students_t(3.5), {-50, 0.3, 4}, {}, 1, 2),
      continuous("cauchy", "1, 2", bm::cauchy(1, 2), {-500, 0.3, 4}),
      continuous("double_exponential", "1, 2", bm::laplace(1, 2), {-30, 0.3, 4}),
      continuous("logistic", "1, 2", bm::logistic(1, 2), {-30, 0.3, 40}),
      continuous("uniform", "-1, 3", bm::uniform(-1, 3), {-1, 0.3, 3}, {-1.1, 3.1}),
      continuous("exponential", "2", bm::exponential(2), {0, 0.3, 20}, {-0.1}),
      continuous("gamma", "3.5, 2", bm::gamma_distribution<>(3.5, 0.5), {0.01, 1, 20}, {-1}),
      continuous("gamma", "0.3, 2", bm::gamma_distribution<>(0.3, 0.5), {1e-9, 1}, {-1}),
      continuous("inv_gamma", "3, 2", bm::inverse_gamma(3, 2), {0.05, 1, 20}, {-1, 0}),
      continuous("chi_square", "5", bm::chi_squared(5), {0.1, 3, 40}, {-1}),
      continuous("beta", "0.6, 2.5", bm::beta_distribution<>(0.6, 2.5), {0.001, 0.4, 0.99}, {-0.1, 1.1}),
      continuous("weibull", "1.7, 2", bm::weibull(1.7, 2), {0.001, 1, 12}, {-1}),
      continuous("pareto", "2, 3.5", bm::pareto(2, 3.5), {2.001, 3, 500}, {-1, 1.9}),
      von_mises(1, 0.3),
      von_mises(-2, 3),
      // Pólya's urn, with two balls and one.
      tabulated("beta_binomial", "3, 2, 1", {0.1, 0.2, 0.3, 0.4}, 0),
      tabulated("ordered_logistic", "1, 1 + log([1 / 3, 1, 4])", {0.25, 0.25, 0.3, 0.2}, 1),
      discrete("bernoulli", "0.3", bm::bernoulli(0.3), {0, 1}, {2, 0.5}),
      discrete("bernoulli_logit", "log(3)", bm::bernoulli(0.75), {0, 1}, {-1}),
      discrete("binomial", "7, 0.3", bm::binomial(7, 0.3), {0, 3, 7}, {-1, 8, 1.5}),
      discrete("binomial_logit", "200, log(3)", bm::binomial(200, 0.75), {100, 150, 200}, {201}),
      discrete("poisson", "2.5", bm::poisson(2.5), {0, 3, 30}, {-1, 0.5}),
      discrete("poisson_log", "log(80)", bm::poisson(80), {0, 75}, {-1}),
      discrete("neg_binomial", "2.5, 3", bm::negative_binomial(2.5, 0.75), {0, 1, 12}, {-1, 0.5}),
      discrete("neg_binomial_2", "6, 2", bm::negative_binomial(2, 0.25), {0, 5, 60}, {-1}),
      discrete("neg_binomial_2_log", "log(6), 2", bm::negative_binomial(2, 0.25), {0, 5, 60}, {-1}),
      discrete("discrete_range", "4, 5", bm::bernoulli(0.5), {4, 5}, {3, 6, 4.5}, 4),
      discrete("categorical", "[4, 4, 1] / 9", bm::binomial(2, 1.0 / 3), {1, 2, 3}, {0, 4, 1.5}, 1),
      discrete("categorical_logit", "log([4, 4, 1])", bm::binomial(2, 1.0 / 3), {1, 2, 3}, {0, 4}, 1),
  };
  return all;
}

/// The formula at each of `ys`, run as a batch.
Numbers at(const std::string& source, const Numbers& ys) {
  Bench bench;
  const Value y = bench.graph.input({});
  bench.scope.bind("y", y);
  return ys.empty() ? ys : bench.run({y}, {bench(source)}, ys, ys.size());
}

Numbers draws_of(const std::string& source) {
  Bench bench;
  return bench.run({}, {bench(source)}, {}, 20'000);
}

TEST(Distribution, EveryDensityMatchesBoost) {
  for (const Law& law : laws()) {
    SCOPED_TRACE(law.name);
    const Numbers logs = at(law.log_density("y"), law.inside);
    for (std::size_t i = 0; i < logs.size(); ++i)
      EXPECT_NEAR(logs[i], std::log(law.density(law.inside[i])), 1e-11);
    EXPECT_THAT(at(law.log_density("y"), law.outside),
                ::testing::Each(-std::numeric_limits<double>::infinity()));
    if (law.name.starts_with("categorical") || law.name == "ordered_logistic") continue;
    const Numbers cdfs = at(law.call("_cdf", "y"), law.inside);
    const Numbers lower = at("exp(" + law.call("_lcdf", "y") + ")", law.inside);
    const Numbers upper = at("exp(" + law.call("_lccdf", "y") + ")", law.inside);
    for (std::size_t i = 0; i < cdfs.size(); ++i) {
      EXPECT_NEAR(cdfs[i], law.at_most(law.inside[i]), 1e-11 * cdfs[i]);
      EXPECT_NEAR(lower[i], cdfs[i], 1e-12 * cdfs[i]);
      EXPECT_NEAR(upper[i], 1 - cdfs[i], 1e-12);
    }
    Numbers beyond{-HUGE_VAL, HUGE_VAL};
    for (const double y : law.outside) {
      if (!law.discrete || y == std::floor(y)) beyond.push_back(y);
    }
    for (const double y : beyond) {
      const double all = y > law.inside[0] ? 1 : 0;
      EXPECT_EQ(at(fmt::format("[{}, {}, {}]", law.call("_cdf", "y"), law.call("_lcdf", "y"),
                               law.call("_lccdf", "y")),
                   {y}),
                (Numbers{all, std::log(all), std::log(1 - all)}))
          << y;
    }
    if (law.discrete) {
      EXPECT_EQ(at(law.call("_lccdf", "y + 0.5"), law.inside), at(law.call("_lccdf", "y"), law.inside));
    }
  }
}

// Data that the fast form cannot take stand among those that it can, and the parameters lie on both sides of
// each of its limits.
TEST(Distribution, FastTailsAgreeWithCarefulOnesInValueAndGradient) {
  const std::string data = "[0, 1e-20, 0.003, 0.5, 1, 2, 2.9, 3.1, 7, 40, 99, 150, 1e13]";
  const std::vector<std::pair<std::string, std::string>> families{
      {"gamma", "y, a, b"},        {"inv_gamma", "y, a, b"},
      {"weibull", "y, a, b"},      {"pareto", "y, b, a"},
      {"exponential", "y, b"},     {"poisson", "y, b"},
      {"poisson_log", "y, b - a"}, {"student_t", "min(y, 500) * (b - 1), a"}};
  for (const auto& [family, arguments] : families) {
    for (const std::string suffix : {"lcdf", "lccdf"}) {
      Bench bench;
      const Values inputs{bench.graph.input({}), bench.graph.input({})};
      bench.scope.bind("a", inputs[0]);
      bench.scope.bind("b", inputs[1]);
      bench.scope.bind("y", bench(data));
      const std::string call = fmt::format("_{}_{}({})", family, suffix, arguments);
      const auto results = [&](const std::string& prefix, const Numbers& parameters) {
        Values outputs;
        for (int i = 1; i <= 13; ++i) {
          const Value tail = bench(fmt::format("sum((1:13) == {} ? {}{} : 0)", i, prefix, call));
          outputs.push_back(tail);
          for (const Value slope : gradient(tail, inputs)) outputs.push_back(slope);
        }
        return bench.run(inputs, outputs, parameters);
      };
      for (const Numbers& parameters : std::vector<Numbers>{
               {0.4, 0.7}, {0.5, 2.2}, {1, 0.01}, {3, 1.3}, {8.5, 12}, {50, 0.2}, {99, 2.5}, {130, 3}}) {
        SCOPED_TRACE(fmt::format("{}_{} at {}", family, suffix, fmt::join(parameters, ", ")));
        const Numbers fast = results("", parameters);
        const Numbers careful = results("_careful", parameters);
        for (std::size_t i = 0; i < fast.size(); ++i) {
          const double value = careful[i - i % 3];
          if (fast[i] == careful[i] || (i % 3 != 0 && !std::isfinite(value))) continue;
          EXPECT_NEAR(fast[i], careful[i], 1e-9 * (std::abs(careful[i]) + std::abs(value)) + 1e-300) << i;
        }
      }
    }
  }
}

// The sweep of accuracy cannot afford the centre of a law with large shapes.
TEST(Distribution, TailsNearTheCentreMatchBoostAndTheNormalLimit) {
  for (const double z : {-6.0, -2.0, -0.3, 0.0, 0.01, 1.0, 4.0, 8.0}) {
    const auto expect_tails = [&](const std::string& family, const std::string& parameters, double y,
                                  double lower, double upper) {
      SCOPED_TRACE(fmt::format("{}({}) at {} sd", family, parameters, z));
      EXPECT_THAT(at(fmt::format("[{0}_lcdf(y, {1}), {0}_lccdf(y, {1})]", family, parameters), {y}),
                  Near({std::log(lower), std::log(upper)}, 1e-9));
    };
    for (const long double a : {90, 199, 201, 3000, 1'000'000}) {
      const long double x = static_cast<double>(a + z * std::sqrt(a));
      expect_tails("gamma", fmt::format("{}, 1", a), x, bm::gamma_p(a, x), bm::gamma_q(a, x));
      for (const long double b : {150.0, 250.0, 4e6}) {
        const long double p = static_cast<double>((a + z * std::sqrt(a * b / (a + b))) / (a + b));
        expect_tails("beta", fmt::format("{}, {}", a, b), p, bm::ibeta(a, b, p), bm::ibetac(a, b, p));
      }
    }
    // At these sizes the skew is below the tolerance, and the points are exact.
    const double w = std::round(4 * z) / 4;
    expect_tails("gamma", "2^90, 1", 0x1p90 + w * 0x1p45, normal_cdf(w), normal_cdf(-w));
    expect_tails("poisson", "2^90", 0x1p90 + w * 0x1p45, normal_cdf(w), normal_cdf(-w));
    expect_tails("beta", "2^89, 2^89", 0.5 + w * 0x1p-46, normal_cdf(w), normal_cdf(-w));
    expect_tails("binomial", "2^90, 0.5", 0x1p89 + w * 0x1p44, normal_cdf(w), normal_cdf(-w));
    expect_tails("student_t", "1e300, 0, 1", z, normal_cdf(z), normal_cdf(-z));
    expect_tails("von_mises", "0, 1e200", z * 1e-100, normal_cdf(z), normal_cdf(-z));
  }
  // With shapes of 1 it is uniform.
  EXPECT_THAT(at("beta_binomial_cdf(y, 99999, 1, 1)", {0, 49'999, 89'999}), Near({1e-5, 0.5, 0.9}, 1e-11));
}

TEST(Distribution, GeneratorsHoldAtExtremeParameters) {
  for (const std::string standardised :
       {"(gamma_rng(1e22, 1) - 1e22) / 1e11", "(poisson_rng(1e20) - 1e20) / 1e10",
        "(binomial_rng(4e20, 0.5) - 2e20) / 1e10", "(binomial_rng(1e300, 1e-288) - 1e12) / 1e6",
        "(neg_binomial_2_rng(1e12, 1e300) - 1e12) / 1e6", "student_t_rng(1e300, 0, 1)",
        "von_mises_rng(0, 1e300) * 1e150", "(beta_rng(5e17, 5e17) - 0.5) * 2e9",
        "inv_Phi(student_t_cdf(student_t_rng(0.02, 0, 1), 0.02, 0, 1))"}) {
    EXPECT_GT(kolmogorov_p_value(draws_of(standardised), normal_cdf), false_alarm_rate) << standardised;
  }
}

TEST(Distribution, MultinomialAndMultivariateTHaveTheirMarginals) {
  for (const auto& [part, chance] : {std::pair(1, 0.2), std::pair(3, 0.5), std::pair(4, 0.3)}) {
    const auto at_most = [&, p = chance](double y) { return y < 0 ? 0 : cdf(bm::binomial(30, p), y); };
    const Numbers draws = draws_of(fmt::format("multinomial_rng([0.2, 0, 0.5, 0.3, 0], 30)[{}]", part));
    EXPECT_GT(kolmogorov_p_value(draws, at_most, [&](double y) { return at_most(y - 1); }), false_alarm_rate);
  }
  EXPECT_THAT(draws_of("sum(multinomial_rng([0.1, 0.2, 0.7, 0], 30))"), ::testing::Each(30));
  EXPECT_THAT(Bench().numbers("multinomial_lpmf([1, 0, 2, 1], [0.2, 0, 0.5, 0.3])"),
              Near({std::log(12 * 0.2 * 0.25 * 0.3)}));
  const auto law_of_sum = [](double y) { return cdf(bm::students_t(3), y / std::sqrt(18.0)); };
  for (const std::string draw : {"multi_student_t_rng(3, [1, -1], [[4, 2], [2, 10]])",
                                 "multi_student_t_cholesky_rng(3, [1, -1], [[2, 0], [1, 3]])"}) {
    EXPECT_GT(kolmogorov_p_value(draws_of("sum(" + draw + ")"), law_of_sum), false_alarm_rate);
  }
}

// A sampler's parameter in (0, 1) rounds to 1 long before a density like this has run out of mass.
TEST(Distribution, ADensitySeesThroughAProbabilityThatHasRoundedToAnEnd) {
  EXPECT_THAT(at("[beta_lpdf(inv_logit(y), 1, 0.5), bernoulli_lpmf(0, inv_logit(y)), binomial_lpmf(1, 2, "
                 "inv_logit(-y))]",
                 {900}),
              Near({450 - M_LN2, -900, M_LN2 - 900}, 1e-12));
}

TEST(Distribution, EveryGeneratorFollowsItsLaw) {
  for (const Law& law : laws()) {
    const auto below = [&](double y) { return law.at_most(law.discrete ? y - 1 : y); };
    EXPECT_GT(kolmogorov_p_value(draws_of(law.call("_rng")), law.at_most, below), false_alarm_rate)
        << law.name;
  }
}

// Each factors into laws of one variable.
TEST(Distribution, FamiliesOverVectorsMatchTheirConditionals) {
  const double normals = std::log(pdf(bm::normal(1, 2), 0.3) * pdf(bm::normal(-1 + 0.5 * (0.3 - 1), 3), 2));
  const double betas =
      std::log(pdf(bm::beta_distribution<>(2, 3.5), 0.2) * pdf(bm::beta_distribution<>(3, 0.5), 0.625) / 0.8);
  EXPECT_THAT(Bench().numbers("concat(multi_normal_lpdf([0.3, 2], [1, -1], [[4, 2], [2, 10]]),"
                              "multi_normal_cholesky_lpdf([[0.3, 2], [0.3, 2]], [1, -1], [[2, 0], [1, 3]]),"
                              "dirichlet_lpdf([0.2, 0.5, 0.3], [2, 3, 0.5]))"),
              Near({normals, normals, normals, betas}));
  for (const std::string draw : {"multi_normal_rng([1, -1], [[4, 2], [2, 10]])",
                                 "multi_normal_cholesky_rng([1, -1], [[2, 0], [1, 3]])"}) {
    const auto law_of_sum = [](double y) { return normal_cdf(y / std::sqrt(18.0)); };
    const auto law_of_first = [](double y) { return normal_cdf((y - 1) / 2); };
    EXPECT_GT(kolmogorov_p_value(draws_of("sum(" + draw + ")"), law_of_sum), false_alarm_rate);
    EXPECT_GT(kolmogorov_p_value(draws_of(draw + "[1]"), law_of_first), false_alarm_rate);
  }
  const auto marginal = [](double y) { return cdf(bm::beta_distribution<>(0.5, 5), y); };
  EXPECT_GT(kolmogorov_p_value(draws_of("dirichlet_rng([2, 3, 0.5])[3]"), marginal), false_alarm_rate);
}

// In n dimensions, each correlation is a beta variate of shapes eta + n / 2 - 1, stretched over (-1, 1).
TEST(Distribution, LkjHasItsMarginalsAndItsConstant) {
  const auto marginal = [](double r) { return cdf(bm::beta_distribution<>(2.5, 2.5), (r + 1) / 2); };
  for (const std::string element : {"[2, 1]", "[3, 2]", "[4, 3]"}) {
    const Numbers draws =
        draws_of("multiply_lower_tri_self_transpose(lkj_corr_cholesky_rng(4, 1.5))" + element);
    EXPECT_GT(kolmogorov_p_value(draws, marginal), false_alarm_rate) << element;
  }
  // With eta = 1 it is uniform over the correlation matrices, whose volume in three dimensions is π² / 2.
  EXPECT_THAT(
      Bench().numbers("[lkj_corr_cholesky_lpdf([[1, 0], [0.6, 0.8]], 2.5),"
                      "lkj_corr_cholesky_lpdf([[1, 0, 0], [0.6, 0.8, 0], [0, 0, 1]], 1)]"),
      Near({std::log(pdf(bm::beta_distribution<>(2.5, 2.5), 0.8) / 2), std::log(0.8 * 2 / (M_PI * M_PI))}));
}

TEST(Distribution, TheGammaFunctionOfDensitiesMatchesBoost) {
  Numbers xs{1e-300, 1, 2, 7.999, 8, 1e300};
  for (double x = 1e-9; x < 1e12; x *= 1.3) xs.push_back(x);
  const Numbers logs = at("_positive_lgamma(y)", xs);
  const Numbers slopes = at("_positive_digamma(y)", xs);
  for (std::size_t i = 0; i < xs.size(); ++i) {
    EXPECT_NEAR(logs[i], bm::lgamma(xs[i]), 1e-14 * (1 + std::abs(logs[i]))) << xs[i];
    EXPECT_NEAR(slopes[i], bm::digamma(xs[i]), 1e-14 * (1 + std::abs(slopes[i]))) << xs[i];
  }
}

TEST(Distribution, ACountWithNoExposureHasNoBearingOnTheGradient) {
  Bench bench;
  const Value rate = bench.graph.input({});
  bench.scope.bind("rate", rate);
  EXPECT_THAT(bench.run({rate}, gradient(bench("sum(poisson_lpmf([0, 6], [0, 1] * rate))"), {rate}), {2}),
              Near({2}));
}

TEST(Distribution, AnUpperFactorIsRefused) {
  for (const std::string use : {"_lpdf([1, 2], ", "_rng("}) {
    EXPECT_THAT(error_of([&] { Bench()("multi_normal_cholesky" + use + "[0, 0], [[1, 0.5], [0, 1]])"); }),
                ::testing::HasSubstr("needs is_lower_triangular(L)"));
  }
}

TEST(Distribution, NoFamilyIsLeftOut) {
  for (const auto& family : families()) {
    const bool over_vectors =
        family.name == "dirichlet" || family.name.starts_with("multi") || family.name.starts_with("lkj");
    EXPECT_TRUE(over_vectors || std::ranges::count(laws(), family.name, &Law::name) > 0) << family.name;
  }
}

TEST(Distribution, InvalidParametersThatVaryRejectOrGiveNan) {
  EXPECT_EQ(at("normal_lpdf(0, 0, y)", {-1})[0], -std::numeric_limits<double>::infinity());
  EXPECT_TRUE(std::isnan(at("normal_rng(0, y)", {-1})[0]));
  EXPECT_TRUE(std::isnan(at("sign(normal_rng(0, y))", {-1})[0]));
}

}  // namespace
}  // namespace mixwell::formula
