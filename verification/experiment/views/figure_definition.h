#pragma once

#include "verification/experiment/define/names.h"
#include "verification/experiment/views/figure_types.h"

namespace mixwell {

/// A figure as written.
struct FigureDefinition {
  /// One formula under a type's key. It may give several series.
  struct Layer {
    const FigureType* type;
    std::string label;
    std::optional<Formula> x;
    Formula y;
    std::size_t number;  // among the layers of its key
    bool labelled;       // even if with "", which keeps the formula out of the legend
    std::optional<std::size_t> colour;

    [[nodiscard]] bool is_theory() const { return type->style == styles::line; }
  };

  Figure frame;  // with no series
  std::vector<Layer> layers;
  NamedFormulas at;
  std::size_t bins = 60;
};

[[nodiscard]] FigureDefinition read_figure(const std::string& name, const Field& field, Names& names);

}  // namespace mixwell
