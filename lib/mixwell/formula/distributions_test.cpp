#include "mixwell/formula/distributions.h"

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
#include <boost/math/distributions/poisson.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/distributions/uniform.hpp>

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
    if (law.discrete) continue;
    const Numbers cdfs = at(law.call("_cdf", "y"), law.inside);
    for (std::size_t i = 0; i < cdfs.size(); ++i)
      EXPECT_NEAR(cdfs[i], law.at_most(law.inside[i]), 1e-11 * cdfs[i]);
    for (const double y : law.outside)
      EXPECT_EQ(at(law.call("_cdf", "y"), {y})[0], y > law.inside[0] ? 1 : 0);
  }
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

TEST(Distribution, AnUpperFactorIsRefused) {
  for (const std::string use : {"_lpdf([1, 2], ", "_rng("}) {
    EXPECT_THAT(error_of([&] { Bench()("multi_normal_cholesky" + use + "[0, 0], [[1, 0.5], [0, 1]])"); }),
                ::testing::HasSubstr("needs is_lower_triangular(L)"));
  }
}

TEST(Distribution, NoFamilyIsLeftOut) {
  for (const auto& family : families()) {
    const bool over_vectors = family.name == "dirichlet" || family.name.starts_with("multi_normal") ||
                              family.name.starts_with("lkj");
    EXPECT_TRUE(over_vectors || std::ranges::count(laws(), family.name, &Law::name) > 0) << family.name;
  }
}

TEST(Distribution, InvalidParametersThatVaryRejectOrGiveNan) {
  EXPECT_EQ(at("normal_lpdf(0, 0, y)", {-1})[0], -std::numeric_limits<double>::infinity());
  EXPECT_TRUE(std::isnan(at("normal_rng(0, y)", {-1})[0]));
}

}  // namespace
}  // namespace mixwell::formula
