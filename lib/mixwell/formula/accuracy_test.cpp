// Sweeps every family and every function by element over 600 powers of ten, against multiple precision.
// MIXWELL_SWEEP=N tries N times as many points, and --gtest_output=json lists the worst error of each.

#include <fmt/format.h>

#include <cmath>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/testing.h"
#include "mixwell/formula/textbook_testing.h"

namespace mixwell::formula {
namespace {

using namespace testing;

constexpr double tolerance = 2e-9;
constexpr double huge = 1e303;

struct Subject {
  std::string source;
  std::vector<std::string> names;
  std::string domain = "true";
  std::string textbook;  // if it is not the source
  /// The error is relative, down to values of this size. A log density matters only in absolute terms.
  double floor = 1e-300;
  std::string draw;   // of the first name, given the others, to try it where the mass is
  std::string whole;  // the names, with spaces between, that no gradient is asked of
  std::size_t points = 40;
};

std::vector<Subject> of_functions() {
  std::vector<Subject> all;
  for (const std::string name :
       {"abs",   "sign",  "step",      "sqrt",      "cbrt",      "inv_sqrt",      "square", "inv",
        "exp",   "expm1", "log",       "log2",      "log10",     "log1p",         "log1m",  "logit",
        "asin",  "acos",  "atan",      "sinh",      "cosh",      "tanh",          "asinh",  "acosh",
        "atanh", "erf",   "inv_logit", "log1p_exp", "log1m_exp", "log_inv_logit", "Phi",    "log1m_inv_logit",
        "erfc"}) {
    all.push_back({name + "(a)", {"a"}});
  }
  for (const std::string name : {"floor", "ceil", "round"})
    all.push_back({.source = name + "(a)", .names = {"a"}, .whole = "a"});
  // Further out, the step of the reference's derivative would be more than a period.
  for (const std::string name : {"sin", "cos", "tan"}) all.push_back({name + "(a)", {"a"}, "abs(a) < 1e150"});
  for (const std::string name : {"lgamma", "tgamma", "digamma"})
    all.push_back({name + "(a)", {"a"}, "a > 0 || a > floor(a)"});
  for (const std::string name : {"hypot", "atan2", "fmin", "fmax", "min", "max", "lmultiply", "log_add_exp",
                                 "log_sum_exp", "log_diff_exp"})
    all.push_back({name + "(a, b)", {"a", "b"}, "abs(a - b) > 0 && abs(a) > 0 && abs(b) > 0"});
  const std::string shapes = "a > 0 && b > 0";
  const std::string counts = "a >= b && b >= 0 && a == floor(a) && b == floor(b)";
  all.insert(
      all.end(),
      {{"pow(a, b)", {"a", "b"}, "a > 0"},
       {"fmod(a, b)", {"a", "b"}, "abs(b) > 0", "", 1e-300, "", "a b"},
       {"log_mix(p, a, b)", {"p", "a", "b"}, "p > 0 && p < 1", "", 1},
       {"trigamma(a)",
        {"a"},
        "a > 0",
        "(digamma(a + a * 1e-100) - digamma(a)) / (a * 1e-100)",
        1e-300,
        "",
        "a"},
       {"Phi(inv_Phi(a))", {"a"}, "a > 0 && a < 1", "a"},
       {"lbeta(a, b)", {"a", "b"}, shapes, "", 1},
       {"lchoose(a, b)", {"a", "b"}, "a >= b && b >= 0", "", 1},
       {"choose(a, b)", {"a", "b"}, counts, "exp(lchoose(a, b))", 1, "", "a b"},
       {"gamma_p(a, b)", {"b", "a"}, shapes, "", 1e-300, "gamma_rng(a, 1)"},
       {"gamma_q(a, b)", {"b", "a"}, shapes, "", 1e-300, "gamma_rng(a, 1)"},
       {"inc_beta(a, b, x)", {"x", "a", "b"}, shapes + " && x > 0 && x < 1", "", 1e-300, "beta_rng(a, b)"},
       {"norm2([a, b])", {"a", "b"}, "abs(a) > 0", "hypot(a, b)"},
       // The families over vectors, where they meet those of one variable.
       {"dirichlet_lpdf([y, 1 - y], [a, b])",
        {"y", "a", "b"},
        shapes + " && y >= 0.5 && y < 1",
        "beta_lpdf(y, a, b)",
        1,
        "beta_rng(a, b)"},
       {"multinomial_lpmf([b, a - b], [p, 1 - p])",
        {"b", "a", "p"},
        counts + " && a < 1e15 && p >= 0.5 && p < 1",
        "binomial_lpmf(b, a, p)",
        1,
        "binomial_rng(a, p)",
        "a b"},
       {"multi_student_t_lpdf([y, 1], a, [0, 0], [[4, 0], [0, 1]])",
        {"y", "a"},
        "a > 1e-100 && abs(y) < 1e100",
        "-log(4 * pi) - (a / 2 + 1) * log1p((y^2 / 4 + 1) / a)",
        1},
       {"lkj_corr_cholesky_lpdf([[1, 0], [0, 1]], a)", {"a"}, "a > 0", "beta_lpdf(0.5, a, a) - log(2)", 1},
       {"ordered_logistic_lpmf(2, x, [a, b])",
        {"x", "a", "b"},
        "a < b",
        "x > a ? log_diff_exp(log_inv_logit(b - x), log_inv_logit(a - x))"
        " : log_diff_exp(log_inv_logit(x - a), log_inv_logit(x - b))",
        1}});
  return all;
}

std::vector<Subject> of_families() {
  std::vector<Subject> all;
  for (const auto& family : families()) {
    if (!family.outcome.empty()) continue;
    Subject subject{.names = family.parameters,
                    .domain = "(" + family.valid + ") && (" + family.support.condition + ")"};
    subject.draw = fmt::format("{}_rng({})", family.name, fmt::join(subject.names, ", "));
    subject.names.insert(subject.names.begin(), "y");
    // Past this the standardised value is not a double.
    if (family.valid.ends_with("sigma > 0") && std::ranges::count(subject.names, "mu") > 0)
      subject.domain += " && abs(y - mu) < 1e300 * sigma";
    if (family.name == "von_mises") subject.domain += " && abs(y - mu) < 1e9";  // an angle has digits left
    const bool discrete = family.discrete();
    if (discrete) subject.whole = "y N l u";
    for (const std::string suffix : {discrete ? "_lpmf" : "_lpdf", "_lcdf", "_lccdf", "_cdf"}) {
      subject.source = fmt::format("{}{}({})", family.name, suffix, fmt::join(subject.names, ", "));
      subject.floor = suffix.starts_with("_lp") ? 1 : 1e-300;
      subject.points = suffix.starts_with("_lp") ? 30 : suffix == "_cdf" ? 4 : 12;
      all.push_back(subject);
      if (family.name == "beta_binomial" && suffix.ends_with("cdf"))
        all.back().domain += " && N < 1e5";  // a sum
    }
  }
  return all;
}

/// A point of the logarithmic grid: of any size, of an everyday size, whole, or just short of 1.
double grid_point(Stream& stream) {
  const auto pick = [&](auto... options) {
    return std::array{
        static_cast<double>(options)...}[static_cast<std::size_t>(stream.uniform() * sizeof...(options))];
  };
  const double power = std::pow(10, std::round(pick(1, 2, 7, 20, 300) * (2 * stream.uniform() - 1)));
  const double size = pick(1, 1.37, 2.5, 7.3) * power;
  return pick(1, 1, 1, -1) * pick(size, size, size, std::round(size), std::round(size), 1 / (1 + size));
}

class Sweep {
 public:
  explicit Sweep(Subject subject) : subject_(std::move(subject)) {
    if (subject_.textbook.empty()) subject_.textbook = subject_.source;
  }

  void run() {
    const char* factor = std::getenv("MIXWELL_SWEEP");  // NOLINT(concurrency-mt-unsafe)
    const std::size_t points = subject_.points * (factor == nullptr ? 1 : std::stoul(factor));
    std::size_t checked = 0;
    for (std::size_t tries = 0; checked < points && tries < 500 * points && faults_ < 4; ++tries) {
      Numbers x(subject_.names.size());
      for (double& each : x) each = grid_point(stream_);
      try {
        if (!inside(x)) continue;
        if (!subject_.draw.empty() && checked % 2 == 0) x[0] = draw_at(x);
        if (std::isfinite(x[0]) && inside(x) && check(x)) ++checked;
      } catch (const TooSlow&) {
        continue;
      }
    }
    EXPECT_TRUE(checked == points || faults_ > 0) << "only " << checked << " points";
    ::testing::Test::RecordProperty(
        subject_.source,
        fmt::format("{} points, {} numbers, {} of them ill-conditioned; worst other error {:.2g}", checked,
                    compared_, ill_conditioned_, worst_));
  }

 private:
  /// The value, or with `by` its derivative.
  Exact exact(const std::string& source, const Numbers& x, std::optional<std::size_t> by = {}) {
    Textbook::Names names;
    for (std::size_t i = 0; i < x.size(); ++i) names[subject_.names[i]] = x[i];
    if (!by) return textbook_(source, names);
    const Exact step = std::max(abs(Exact(x[*by])) * 1e-170, Exact(1e-300) * 1e-20);
    names[subject_.names[*by]] += step;
    const Exact above = textbook_(source, names);
    names[subject_.names[*by]] -= 2 * step;
    return (above - textbook_(source, names)) / (2 * step);
  }

  bool inside(const Numbers& x) { return exact(subject_.domain, x) != 0; }

  double draw_at(const Numbers& x) {
    Bench bench;
    bench.stream = Stream(Seed(static_cast<std::uint64_t>(stream_.uniform() * 1e15)));
    for (std::size_t i = 0; i < x.size(); ++i)
      bench.scope.bind(subject_.names[i], bench.graph.constant(x[i]));
    const double drawn = bench.run({}, {bench(subject_.draw)}, {})[0];
    const bool may_overflow = (subject_.draw.starts_with("neg_binomial_rng") && x[1] / x[2] > 1e290) ||
                              (subject_.draw.find("_log_rng") != std::string::npos && x[1] > 600);
    EXPECT_TRUE(may_overflow || !std::isnan(drawn))
        << subject_.draw << fmt::format(" at {}", fmt::join(x, ", "));
    return std::isnormal(drawn) && std::abs(drawn) < 1e300 ? drawn : x[0];
  }

  /// The value and the gradient, with the first `constants` arguments as data. Copies of the first argument
  /// bring in the rearrangements of a sum.
  Numbers computed(const Numbers& x, std::size_t constants, std::size_t copies) {
    Bench bench;
    Values inputs;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Value given =
          i < constants ? bench.graph.constant(x[i]) : inputs.emplace_back(bench.graph.input({}));
      bench.scope.bind(subject_.names[i], i == 0 && copies > 1 ? broadcast(given, {copies}) : given);
    }
    const Value total = sum_log_density(bench(subject_.source));
    Values outputs{total};
    for (std::size_t i = 0; i < x.size(); ++i)
      outputs.push_back(i < constants || is_whole(i) ? total : gradient(total, {inputs[i - constants]})[0]);
    Numbers result =
        bench.run(inputs, outputs, {x.begin() + static_cast<std::ptrdiff_t>(constants), x.end()});
    for (double& each : result) each /= static_cast<double>(copies);
    return result;
  }

  [[nodiscard]] bool is_whole(std::size_t i) const {
    return (' ' + subject_.whole + ' ').find(' ' + subject_.names[i] + ' ') != std::string::npos;
  }

  /// How far the exact answer moves when the arguments move by a few roundings. No formula can do better.
  double sensitivity(const Numbers& x, std::optional<std::size_t> by, const Exact& expected) {
    double total = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (is_whole(i) && std::abs(x[i]) < 0x1p53) continue;
      for (const double factor : {1 - 0x1p-50, 1 + 0x1p-50}) {
        Numbers moved = x;
        moved[i] *= factor;
        if (inside(moved)) total += static_cast<double>(abs(exact(subject_.textbook, moved, by) - expected));
      }
    }
    return std::isnan(total) ? HUGE_VAL : total;
  }

  /// Whether an error in the value, or in a slope, is small or could not be avoided. It keeps the tally.
  bool is_close(double error, double scale, const Numbers& x, std::optional<std::size_t> by,
                const Exact& expected, double value) {
    ++compared_;
    if (error <= tolerance * scale) {
      worst_ = std::max(worst_, error / scale);
      return true;
    }
    const bool excused = error <= sensitivity(x, by, expected) ||
                         (by && (at_a_corner(x, *by) || sensitivity(x, {}, value) > std::abs(value) / 1000));
    ill_conditioned_ += excused ? 1 : 0;
    return excused;
  }

  bool check(const Numbers& x) {
    const auto value = static_cast<double>(exact(subject_.textbook, x));
    if (!(std::abs(value) < huge)) return false;
    std::vector<std::pair<std::size_t, Numbers>> ways{{0, computed(x, 0, 1)},
                                                      {x.size(), computed(x, x.size(), 1)}};
    // A sum of normal densities squares a scale that varies, which is a limit in docs/formulas.md.
    const bool past_limit =
        subject_.source.find("normal_lpdf(y, mu") != std::string::npos && std::abs(std::log10(x[2])) > 150;
    if (!subject_.draw.empty() && subject_.textbook == subject_.source && !past_limit)
      ways.emplace_back(1, computed(x, 1, 4));
    for (std::size_t slot = 0; slot <= x.size(); ++slot) {
      const auto by = slot == 0 ? std::nullopt : std::optional(slot - 1);
      if (by && (is_whole(*by) || x[*by] == 0)) continue;
      const Exact expected = exact(subject_.textbook, x, by);
      // A slope counts by its effect over the size of its argument.
      const double size = by ? std::abs(x[*by]) : 1;
      const auto magnitude = static_cast<double>(abs(expected));
      // The reference's step is too long for the steepest slopes, and no sampler gets to the lowest
      // densities.
      if (by && !(magnitude < huge && magnitude * size < 1e150 && std::abs(value) < 1e150)) continue;
      const double least =
          by ? std::max(subject_.floor, std::min(std::abs(value), 1.0)) / size : subject_.floor;
      const double scale = std::max({magnitude, least, 1e-5 * std::abs(value) / size, 1e-300});
      for (const auto& [constants, found] : ways) {
        if (by && *by < constants) continue;
        if (is_close(static_cast<double>(abs(found[slot] - expected)), scale, x, by, expected, value))
          continue;
        ++faults_;
        ADD_FAILURE() << fmt::format("{} at {}, with {} constant: {} is {}, not {}", subject_.source,
                                     fmt::join(x, ", "), constants,
                                     by ? "the slope by " + subject_.names[*by] : "the value", found[slot],
                                     static_cast<double>(expected));
        break;
      }
    }
    return true;
  }

  /// At the edge of the domain there is no derivative.
  bool at_a_corner(Numbers x, std::size_t by) {
    const double at = x[by];
    return std::ranges::any_of(std::array{-HUGE_VAL, HUGE_VAL}, [&](double towards) {
      x[by] = std::nextafter(at, towards);
      return !inside(x);
    });
  }

  Subject subject_;
  Textbook textbook_;
  Stream stream_{Seed(1)};
  int faults_ = 0;
  int compared_ = 0;
  int ill_conditioned_ = 0;
  double worst_ = 0;
};

TEST(Accuracy, OfEveryFunctionByElement) {
  for (const Subject& subject : of_functions()) Sweep(subject).run();
}

class AccuracyOfAFamily : public ::testing::TestWithParam<std::string> {};

TEST_P(AccuracyOfAFamily, InItsDensityItsTailsAndTheirGradients) {
  for (const Subject& subject : of_families()) {
    if (subject.draw.starts_with(GetParam() + "_rng")) Sweep(subject).run();
  }
}

std::vector<std::string> families_of_one_variable() {
  std::vector<std::string> names;
  for (const auto& family : families()) {
    if (family.outcome.empty()) names.push_back(family.name);
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Accuracy, AccuracyOfAFamily, ::testing::ValuesIn(families_of_one_variable()),
                         [](const auto& each) { return each.param; });

TEST(Accuracy, TheSweepLeavesOutNoFunctionByElement) {
  std::string swept = "is_nan( is_inf( ";
  for (const auto& subjects : {of_functions(), of_families()}) {
    for (const Subject& subject : subjects) swept += ' ' + subject.source;
  }
  for (const std::string& name : standard_functions().names()) {
    if (std::isalpha(name[0]) == 0 || name.ends_with("_rng") || swept.find(name + '(') != std::string::npos)
      continue;
    const std::size_t arity = standard_functions().find(name).arity.least;
    const auto at = [&](const char* x) {
      const std::string source = fmt::format("{}({})", name, fmt::join(std::vector(arity, x), ", "));
      return Bench().numbers(source);
    };
    bool by_element = false;
    error_of([&] {
      Numbers each = at("0.25");
      for (const double x : at("0.5")) each.push_back(x);
      by_element = at("[0.25, 0.5]") == each && each != Numbers{0.25, 0.5};
    });
    EXPECT_FALSE(by_element) << name;
  }
}

}  // namespace
}  // namespace mixwell::formula
