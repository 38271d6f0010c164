#pragma once

// What the analyses of a measure's graph ask of a node.

#include "mixwell/formula/operations/arrays.h"

namespace mixwell {

inline std::optional<simd::Op> loop_of(formula::Value node) {
  return node->operation == nullptr ? std::nullopt : node->operation->loop;
}

inline bool is_named(formula::Value node, std::initializer_list<std::string_view> names) {
  return node->operation != nullptr && std::ranges::count(names, node->operation->name) > 0;
}

/// The distance between neighbours along an axis.
inline std::size_t stride_of(formula::Value array, std::size_t axis) {
  std::size_t stride = 1;
  for (std::size_t i = 0; i < axis; ++i) stride *= array->shape.at(i);
  return stride;
}

inline bool compares(formula::Value node) {
  const std::optional<simd::Op> op = loop_of(node);
  return op == simd::Op::less || op == simd::Op::less_equal || op == simd::Op::equal;
}

/// It copies elements of its arguments to places that no draw can change.
inline bool rearranges(formula::Value node) {
  namespace operations = formula::operations;
  return node->is(operations::view) || node->is(operations::join) ||
         (node->is(operations::gathering) && node->arguments[1]->constant);
}

inline bool is_by_element(formula::Value node) {
  const auto fits = [&](formula::Value argument) {
    return argument->scalar() || argument->shape == node->shape;
  };
  const formula::Operation& operation = *node->operation;
  return (operation.loop || operation.partial || operation.tiling == formula::tiling_by_element) &&
         std::ranges::all_of(node->arguments, fits);
}

/// Each of its elements is the sum of one run of neighbours in its argument, or in the product of its two.
inline bool sums_runs(formula::Value node) {
  return formula::reduces(loop_of(node)) ||
         (is_named(node, {"mean"}) && node->size < node->arguments[0]->size);
}

}  // namespace mixwell
