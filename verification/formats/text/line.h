#pragma once

#include <cstddef>
#include <string_view>

namespace mixwell {

struct Line {
  std::string_view text;  // without its line end
  std::size_t number;     // from 1, as an editor counts
};

struct Dialect {
  char separator = ',';  // ' ' stands for any run of spaces and tabs
  char decimal_mark = '.';
};

}  // namespace mixwell
