#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace mixwell {

/// Names for files and anchors, without an extension.
class Stems {
 public:
  /// `parent`/name, where the name is made from any `text`, is valid on every common file system and in a
  /// link, and differs from all earlier ones and from README and results.
  [[nodiscard]] std::string unique(std::string_view text, const std::string& parent = "");

  /// Takes a stem that an earlier report gave out. Returns whether it was free.
  bool reserve(const std::string& stem) { return taken_.insert(stem).second; }

 private:
  std::set<std::string> taken_{"readme", "results"};
  std::map<std::string, std::size_t> repeats_;
};

}  // namespace mixwell
