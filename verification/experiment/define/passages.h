#pragma once

// An experiment's text, cut at each {{formula}}.

#include "verification/formats/json/field.h"

namespace mixwell {

struct PassageDefinition {
  std::string markdown;
  std::optional<formula::Formula> value;
  /// It stands where TeX takes an argument, as in `\frac{{n}}{2}`. The braces may then be TeX's own.
  bool is_tex_argument = false;
};

/// The items are paragraphs.
[[nodiscard]] std::vector<PassageDefinition> read_passages(const std::vector<Field>& paragraphs);

}  // namespace mixwell
