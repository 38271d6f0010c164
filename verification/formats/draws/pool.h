#pragma once

#include <string>
#include <unordered_map>

#include "verification/formats/draws/options.h"
#include "verification/formats/draws/part.h"

namespace mixwell {

/// Joins the draws of several files, and refuses those that cannot be of one run. A part's `origins` say
/// where in its file each chain lies.
class DrawsPool {
 public:
  explicit DrawsPool(std::size_t files) : files_(files) {}
  DrawsPool(const DrawsPool&) = delete;
  DrawsPool& operator=(const DrawsPool&) = delete;

  void add_chains(const std::string& file, DrawsPart chains);
  /// Adds further variables of the same chains, or further chains if the names are not new.
  void add_chains_or_variables(const std::string& file, DrawsPart chains);

  /// Leaves out the burn-in, and then the start of each chain that is longer than the shortest.
  [[nodiscard]] Draws finish(const DrawsOptions& options) &&;

 private:
  void add_remarks(const std::string& file, const Draws& part);
  void add_names(const Draws& part);
  void require_same_columns(const Draws& part) const;

  std::size_t files_;
  DrawsPart all_;
  Draws& draws_ = all_.draws;
  std::string first_file_;
  std::unordered_map<std::string, std::size_t> places_;  // of the variables
};

}  // namespace mixwell
