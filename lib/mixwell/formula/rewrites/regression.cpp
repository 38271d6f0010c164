#include "mixwell/formula/rewrites/regression.h"

#include <cmath>
#include <limits>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/operations/functions.h"
#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/rewrites/affine.h"
#include "mixwell/simd/logistic.h"

namespace mixwell::formula {
namespace {

using simd::Op;

/// Turns the columns of a tall matrix A into a short one, R, with |R u| = |A u| for every u. This is modified
/// Gram–Schmidt, whose R is exact for data within a few roundings of the given; A'A would square the error.
class Reduction {
 public:
  Reduction(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns), tall_(rows * columns) {}

  double* column(std::size_t j) { return tall_.data() + j * rows_; }

  /// Whether squares of the data can neither overflow nor vanish.
  [[nodiscard]] bool is_tame() {
    for (std::size_t j = 0; j < columns_; ++j) {
      const double square = dot(j, j);
      if (!(square < greatest_square) ||
          (square < least_square && std::any_of(column(j), column(j + 1), std::identity())))
        return false;
    }
    return true;
  }

  /// Column 0 stands for one column for each group, with its entries in that group's rows alone. Takes all of
  /// them out of the other columns, and writes a row of R for each.
  void remove_groups(const Argument& groups, std::size_t count, double* r, std::size_t stride) {
    const auto group = [&](std::size_t row) { return static_cast<std::size_t>(groups(row)); };
    const auto dots = [&](std::size_t j) {
      std::vector<double> sums(count);
      for (std::size_t row = 0; row < rows_; ++row) sums[group(row)] += column(0)[row] * column(j)[row];
      return sums;
    };
    const std::vector<double> squares = dots(0);
    for (std::size_t g = 0; g < count; ++g) r[g] = std::sqrt(squares[g]);
    for (std::size_t j = 1; j < columns_; ++j) {
      for (int pass = 0; pass < passes; ++pass) {
        std::vector<double> shares = dots(j);
        for (std::size_t g = 0; g < count; ++g) {
          shares[g] = squares[g] > negligible ? shares[g] / squares[g] : 0;
          r[g + j * stride] += shares[g] * r[g];
        }
        for (std::size_t row = 0; row < rows_; ++row) column(j)[row] -= shares[group(row)] * column(0)[row];
      }
    }
  }

  /// Takes column i out of the later ones, and writes its row of R.
  void remove(std::size_t i, double* r, std::size_t stride) {
    const double square = dot(i, i);
    if (square <= negligible) return;
    r[i * stride] = std::sqrt(square);
    for (std::size_t j = i + 1; j < columns_; ++j) {
      for (int pass = 0; pass < passes; ++pass) {
        const double share = -dot(i, j) / square;
        r[j * stride] -= share * r[i * stride];
        simd::Loop(Op::multiply_add, {rows_, 1}, column(j), simd::everywhere(&share), simd::each(column(i)),
                   simd::each(column(j)))();
      }
    }
  }

 private:
  static constexpr int passes = 2;  // the second takes out the rounding of the first's long sums
  static constexpr double least_square = 1e-200;
  static constexpr double greatest_square = 1e200;
  static constexpr double negligible = 1e-280;

  double dot(std::size_t i, std::size_t j) {
    double result = 0;
    simd::Loop(Op::dot, {rows_, 1}, &result, simd::each(column(i)), simd::each(column(j)))();
    return result;
  }

  std::size_t rows_, columns_;
  simd::Buffer tall_;
};

/// The arguments are the number of rows, the groups, and a design whose first column is the groups' weight.
/// The result is R, with the rows of the groups first, or NaN if the data is too wild.
Step prepare_reduction(const Node& node) {
  return [height = node.shape[0], columns = node.shape[1]](const Frame& frame) {
    const auto rows = static_cast<std::size_t>(frame.in[0](0));
    Reduction reduction(rows, columns);
    for_design(std::span(frame.in).subspan(2), rows,
               [&](std::size_t row, std::size_t j, double value) { reduction.column(j)[row] = value; });
    const bool tame = reduction.is_tame();
    std::fill_n(frame.out, frame.grid.elements, tame ? 0 : std::numeric_limits<double>::quiet_NaN());
    if (!tame) return;
    const std::size_t groups = height - (columns - 1);
    if (groups > 0) reduction.remove_groups(frame.in[1], groups, frame.out, height);
    for (std::size_t j = 1; j < columns; ++j) reduction.remove(j, frame.out + groups + j - 1, height);
  };
}

/// The arguments are the number of rows and a design. Rows of zeros fill the last block.
Step prepare_packing(const Node& node) {
  return [width = node.shape[1]](const Frame& frame) {
    constexpr std::size_t block = simd::logistic_block;
    std::fill_n(frame.out, frame.grid.elements, 0);
    for_design(std::span(frame.in).subspan(1), static_cast<std::size_t>(frame.in[0](0)),
               [&](std::size_t row, std::size_t j, double value) {
                 frame.out[(row / block * width + j) * block + row % block] = value;
               });
  };
}

std::size_t whole_blocks(std::size_t rows) {
  return (rows + simd::logistic_block - 1) / simd::logistic_block;
}

constexpr double absent_row = -std::numeric_limits<double>::infinity();  // as an offset, it adds nothing

/// From an offset, coefficients and packed predictors: the derivatives by the first two, and at the end the
/// sum.
Step prepare_logistic(const Node& node) {
  return [scratch = simd::Buffer(8 * node.arguments[1]->size)](const Frame& frame) mutable {
    const std::size_t count = frame.in[0].size;
    const std::span rows(frame.out, whole_blocks(count) * simd::logistic_block);
    std::copy_n(frame.in[0].data, count, rows.data());
    std::ranges::fill(rows.subspan(count), absent_row);
    frame.out[frame.grid.elements - 1] = simd::sum_log1p_exp(frame.in[2].data, frame.in[1].span(), rows,
                                                             rows.data(), frame.out + count, scratch.data());
  };
}

/// The same with no derivatives by the offset, which fills whole blocks.
Step prepare_logistic_of_coefficients(const Node& node) {
  return [scratch = simd::Buffer(8 * node.arguments[1]->size)](const Frame& frame) mutable {
    frame.out[frame.grid.elements - 1] = simd::sum_log1p_exp(
        frame.in[2].data, frame.in[1].span(), frame.in[0].span(), nullptr, frame.out, scratch.data());
  };
}

// As operations on constants, the first two are carried out once however often a density is compiled.
const Operation reduction{.name = "the QR reduction of a regression", .prepare = prepare_reduction};
const Operation packing{.name = "the packing of predictors", .prepare = prepare_packing};
const Operation logistic{.name = "the gradient of a logistic regression", .prepare = prepare_logistic};
const Operation logistic_of_coefficients{.name = "the gradient of a logistic regression by its coefficients",
                                         .prepare = prepare_logistic_of_coefficients};

/// The sum of squares of an affine array, at a cost that does not depend on its length.
Value reduced_sum_of_squares(Value array) {
  constexpr std::size_t shortest = 32;
  const auto affine = array->size >= shortest && !array->constant ? as_affine(array) : std::nullopt;
  if (!affine) return {};
  const std::size_t width = affine->coefficients->size;
  const std::size_t groups = affine->groups ? affine->effects->size : 0;
  const std::size_t height = groups + width + 1;
  if (array->size < 2 * height) return {};

  Graph& graph = *array->graph;
  const Value one = graph.constant(1.0);
  Values arguments{graph.constant(static_cast<double>(array->size)), groups > 0 ? affine->groups : one, one,
                   groups > 0 ? affine->group_weight : one};
  arguments.insert(arguments.end(), affine->design.begin(), affine->design.end());
  arguments.insert(arguments.end(), {affine->offset, one});
  const Value r = graph.add(reduction, {height, width + 2}, arguments);
  if (std::isnan(r->values[0])) return {};

  Value reduced = view(r, height * (width + 1), {height});
  if (width == 1) reduced = reduced + view(r, height, {height}) * view(affine->coefficients, 0, {});
  if (width > 1) reduced = reduced + call("@", {view(r, height, {height, width}), affine->coefficients});
  if (groups > 0) {
    // The effect of a group with no rows has no bearing, even if it is not finite.
    const Value norms = view(r, 0, {groups});
    const bool all_used = std::ranges::count(norms->values, 0.0) == 0;
    const Value effects = all_used ? affine->effects : select(norms, affine->effects, graph.constant(0.0));
    reduced = reduced + join(graph, {norms * effects, zeros(graph, {width + 1})});
  }
  return sum(reduced * reduced);
}

/// The sum of log1p_exp(array), found together with its gradient.
Value fused_sum_log1p_exp(Value array) {
  constexpr std::size_t shortest = 32;
  constexpr std::size_t shortest_with_no_predictors = 128;  // as a batch must copy each chain's array
  constexpr std::size_t most_packed = Graph::most_constant_elements / 8;  // as packing copies the predictors
  if (array->size < shortest) return {};
  Graph& graph = *array->graph;
  auto affine = as_affine(array);
  if (!affine || affine->groups || array->size * affine->coefficients->size > most_packed)
    affine = {.offset = array, .coefficients = join(graph, {})};
  if (affine->design.empty() && array->size < shortest_with_no_predictors) return {};
  Values design{graph.constant(static_cast<double>(array->size))};
  design.insert(design.end(), affine->design.begin(), affine->design.end());
  const std::size_t width = affine->coefficients->size;
  const Value packed = graph.add(packing, {simd::logistic_block, width, whole_blocks(array->size)}, design);
  const Value offset = broadcast(affine->offset, array->shape);
  if (offset->constant) {
    const Value padded =
        graph.constant({whole_blocks(array->size) * simd::logistic_block},
                       [&](std::size_t i) { return i < array->size ? offset->values[i] : absent_row; });
    return with_gradient(
        graph.add(logistic_of_coefficients, {width + 1}, {padded, affine->coefficients, packed}),
        {affine->coefficients});
  }
  return with_gradient(graph.add(logistic, {array->size + simd::logistic_block + width},
                                 {offset, affine->coefficients, packed}),
                       {offset, affine->coefficients});
}

}  // namespace

Value faster_sum(Value terms) {
  if (terms->operation == nullptr) return {};
  if (terms->operation->loop == Op::log1p_exp) return fused_sum_log1p_exp(terms->arguments[0]);
  const bool squares = terms->is(operations::multiply) && terms->arguments[0] == terms->arguments[1];
  return squares ? reduced_sum_of_squares(terms->arguments[0]) : Value();
}

}  // namespace mixwell::formula
