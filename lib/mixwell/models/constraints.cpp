#include "mixwell/models/constraints.h"

#include <cmath>
#include <limits>

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/spelling.h"

namespace mixwell::models {

/// Each formula sees its argument as x, and the ends of an interval as a and b.
struct Constraint::Transform {
  /// How many unconstrained values a type of size n has.
  using FreeSize = std::size_t (*)(std::size_t n);

  Transform(std::string type, const char* forward, const char* jacobian, const char* inverse,
            const char* inside, const char* off_the_ends, FreeSize free = nullptr, bool matrix = false)
      : name(std::move(type)),
        constrain(forward, ""),
        log_jacobian(jacobian, ""),
        unconstrain(inverse, ""),
        contains(inside, ""),
        interior(off_the_ends, ""),
        free_size(free),
        square(matrix) {}

  std::string name;
  Formula constrain, log_jacobian, unconstrain, contains, interior;
  FreeSize free_size;  // null if it works by element, in any shape
  bool square;
};

namespace {

using formula::Syntax;
using Transform = Constraint::Transform;

/// A name with a space is chosen by mixwell, never written.
const std::vector<Transform>& transforms() {
  const auto same = [](std::size_t n) { return n; };
  constexpr const char* between = "all(x > a && x < b)";
  constexpr const char* clamped = "min(max(x, _above(a)), _below(b))";
  constexpr const char* stretch = "log(b / 2 - a / 2) + log(2) + x - 2 * log1p_exp(x)";
  static const std::vector<Transform> all{
      {"real", "x", "0", "x", "true", "x"},
      {"integer", "x", "0", "x", "all(x == floor(x))", "x"},
      {"positive", "exp(x)", "x", "log(x)", "all(x > 0)", "min(max(x, _above(0)), 1.797e308)"},
      // These three are one map, worked out from whichever of the ends and the middle is nearest to 0.
      {"interval", "a + (b - a) * inv_logit(x)", "log(b - a) + x - 2 * log1p_exp(x)",
       "log(x - a) - log(b - x)", between, clamped},
      {"interval from b", "b - (b - a) * inv_logit(-x)", stretch, "log(x - a) - log(b - x)", between,
       clamped},
      {"interval about 0", "b * tanh(x / 2)", stretch,
       "(x < 0 ? -1 : 1) * log1p(2 * (abs(x) / (b - abs(x))))", between, clamped},
      {"interval above", "a + exp(x)", "x", "log(x - a)", "all(x > a)", "min(max(x, _above(a)), 1.797e308)"},
      {"interval below", "b - exp(x)", "x", "log(b - x)", "all(x < b)", "max(min(x, _below(b)), -1.797e308)"},
      {"ordered", "cumulative_sum(concat(x[1], exp(x[2:])))", "x[2:]",
       "concat(x[1], log(x[2:] - x[:size(x) - 1]))", "all(x[2:] > x[:size(x) - 1])", "_without_ties(x)",
       same},
      {"positive_ordered", "cumulative_sum(exp(x))", "x", "log(x - concat(0, x[:size(x) - 1]))",
       "all(x > concat(0, x[:size(x) - 1]))", "_without_ties(max(x, _above(0)))", same},
      // Stick breaking, shifted so that zeros give equal parts. The Jacobian is the product of the parts.
      {"simplex", "exp(_log_breaks(x - log(reverse(1:size(x)))))", "_log_breaks(x - log(reverse(1:size(x))))",
       "log(x[:size(x) - 1] * reverse(1:size(x) - 1)) - log(reverse(cumulative_sum(reverse(x[2:]))))",
       "all(x > 0) && abs(sum(x) - 1) < 1e-8", "max(x, _above(0))", [](std::size_t n) { return n - 1; }},
      {"cholesky_factor_corr", "_correlation_factor(x)",
       "2 * _log_sech(x) + _below_diagonal(_log_lengths_left(x))", "_free_correlations(x)",
       "_is_correlation_factor(x)", "add_diag(x, 1e-300 * (diagonal(x) < 1e-300))",
       [](std::size_t n) { return n * (n - 1) / 2; }, true},
  };
  return all;
}

const Transform& find_transform(std::string_view name) {
  std::vector<std::string> known;
  for (const Transform& transform : transforms()) {
    if (transform.name == name) return transform;
    if (transform.name.find(' ') == std::string::npos) known.push_back(transform.name);
  }
  fail("unknown type '{}'; {}", name, suggestion(name, known));
}

struct TypeSyntax {
  const Syntax& base;
  std::span<const Syntax> extents;
};

TypeSyntax split(const Formula& type) {
  const Syntax& root = type.root();
  const bool sized = root.kind == Syntax::Kind::chain && root.children.size() == 2 &&
                     root.children[1].kind == Syntax::Kind::index;
  const Syntax& base = sized ? root.children[0] : root;
  if (base.kind != Syntax::Kind::name && base.kind != Syntax::Kind::call) {
    type.fail("expected a type, such as real, positive[n] or interval(0, 1)");
  }
  return {base, sized ? std::span<const Syntax>(root.children[1].children) : std::span<const Syntax>()};
}

const Transform& transform_of(const Formula& type) {
  return *blame(type, [&] { return &find_transform(split(type).base.text); });
}

}  // namespace

Shape Constraint::shape_of(const Formula& type, Scope& scope) {
  Shape shape;
  for (const Syntax& extent : split(type).extents) {
    const Value value = compile(type, extent, scope);
    shape.push_back(blame(type, [&] { return to_count(value, "a parameter's size", 1); }));
  }
  const Transform& transform = transform_of(type);
  if (transform.free_size != nullptr && shape.size() != 1)
    type.fail(fmt::format("write {}[n]", transform.name));
  if (transform.square) shape.push_back(shape[0]);
  return shape;
}

Constraint::Constraint(const Formula& type, Scope& scope) : free_shape_(shape_of(type, scope)) {
  const Syntax& base = split(type).base;
  transform_ = &transform_of(type);
  if (base.children.size() != (base.text == "interval" ? 2 : 0)) {
    type.fail(base.text == "interval" ? "interval takes its two ends, as in interval(0, 1)"
                                      : "a size goes in square brackets, as in real[3]");
  }
  if (transform_->free_size != nullptr) free_shape_ = {transform_->free_size(free_shape_[0])};
  for (const Syntax& end : base.children) {
    ends_.push_back(compile(type, end, scope));
    blame(type, [&] { return fit(ends_.back(), free_shape_); });
  }
  if (ends_.empty()) return;
  if (formula::call("all", {less(ends_[0], ends_[1])})->is(0))
    type.fail("the lower end must be below the upper end");
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const Value end : ends_) {
    if (!end->scalar() && std::ranges::any_of(end->values, [](double x) { return std::isinf(x); }))
      type.fail("an infinite end must be a scalar; declare the elements that have one as another parameter");
  }
  if (ends_[0]->is(-infinity)) {
    transform_ = &find_transform(ends_[1]->is(infinity) ? "real" : "interval below");
  } else if (ends_[1]->is(infinity)) {
    transform_ = &find_transform("interval above");
  } else if (formula::call("all", {equal(-ends_[0], ends_[1])})->is(1)) {
    transform_ = &find_transform("interval about 0");
  } else if (ends_[1]->is(0) || formula::call("all", {less(ends_[1], -ends_[0])})->is(1)) {
    transform_ = &find_transform("interval from b");
  }
}

bool Constraint::is_integer() const { return transform_->name == "integer"; }
bool Constraint::is_identity() const { return transform_->name == "real"; }

Value Constraint::apply(const Formula& body, Value argument) const {
  Values arguments{argument};
  arguments.insert(arguments.end(), ends_.begin(), ends_.end());
  return expand(*argument->graph, body, {"x", "a", "b"}, arguments);
}

Value Constraint::constrain(Value free) const { return apply(transform_->constrain, free); }
Value Constraint::log_jacobian(Value free) const {
  return sum_log_density(apply(transform_->log_jacobian, free));
}
Value Constraint::unconstrain(Value declared) const { return apply(transform_->unconstrain, declared); }
Value Constraint::interior(Value declared) const { return apply(transform_->interior, declared); }
Value Constraint::contains(Value declared) const { return apply(transform_->contains, declared); }

}  // namespace mixwell::models
