#include "verification/experiment/views/figure_types.h"

#include "verification/experiment/views/figure_histogram.h"

namespace mixwell {

std::span<const FigureType> figure_types() {
  static const std::vector<FigureType> types{
      histogram_type(),
      {"cloud", styles::cloud},
      {"trace", styles::path, FigureType::Takes::sequence},
      {"path", styles::path},
      {"line", styles::line},
      {"points", styles::points},
      {"marks", styles::marks},
  };
  return types;
}

}  // namespace mixwell
