#include "verification/experiment/views/figure_types.h"

// Declares the function that a type's own file defines, and calls it.
#define FROM_ITS_FILE(function)   \
  [] {                            \
    extern FigureType function(); \
    return function();            \
  }()

namespace mixwell {

std::span<const FigureType> figure_types() {
  static const std::vector<FigureType> types{
      FROM_ITS_FILE(histogram_type),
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
