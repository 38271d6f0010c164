#include "mixwell/formula/rewrites/affine.h"

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"

namespace mixwell::formula {
namespace {

constexpr std::size_t most_coefficients = 256;
/// Shared nodes are visited once for each path to them, so a search without a bound could take for ever.
constexpr std::size_t most_visits = 4 * most_coefficients;

class Collector {
 public:
  explicit Collector(Graph& graph) : one_(graph.constant(1.0)), found_{.offset = graph.constant(0.0)} {}

  /// Adds weight * scale * value, where the weight is a constant and the scale a scalar. False if it cannot.
  bool add(Value value, Value weight, Value scale) {
    if (++visits_ > most_visits) return false;
    if (value->constant && scale == one_) {
      found_.offset = found_.offset + weight * value;
      return true;
    }
    if (value->constant) return add_columns(value, weight, scale);
    if (value->scalar()) return add_columns(one_, weight, scale * value);
    if (value->arguments.size() != 2) return false;
    const Value a = value->arguments[0];
    const Value b = value->arguments[1];
    if (value->is(operations::add)) return add(a, weight, scale) && add(b, weight, scale);
    if (value->operation->loop == simd::Op::subtract) return add(a, weight, scale) && add(b, -weight, scale);
    if (value->is(operations::multiply)) {
      if (a->constant) return add(b, weight * a, scale);
      return a->scalar() && add(b, weight, scale * a);
    }
    if (value->operation->loop == simd::Op::divide)
      return b->constant ? add(a, weight / b, scale) : b->scalar() && add(a, weight, scale / b);
    if (value->is(operations::matrix_product))
      return a->constant && b->shape.size() == 1 && add_columns(a, weight, scale * b);
    if (!value->is(operations::gathering) || !b->constant || found_.groups) return false;
    found_.effects = scale * view(a, 0, {a->size});
    found_.groups = b;
    found_.group_weight = weight;
    return true;
  }

  Affine finish() {
    found_.coefficients = join(*one_->graph, coefficients_);
    return found_;
  }

 private:
  bool add_columns(Value columns, Value weight, Value coefficients) {
    found_.design.insert(found_.design.end(), {columns, weight});
    coefficients_.push_back(coefficients);
    count_ += coefficients->size;
    return count_ <= most_coefficients;
  }

  Value one_;
  Affine found_;
  Values coefficients_;
  std::size_t count_ = 0;
  std::size_t visits_ = 0;
};

}  // namespace

std::optional<Affine> as_affine(Value array) {
  Collector collector(*array->graph);
  const Value one = array->graph->constant(1.0);
  return collector.add(array, one, one) ? std::optional(collector.finish()) : std::nullopt;
}

}  // namespace mixwell::formula
