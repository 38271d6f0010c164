#pragma once

// Whether a page is still that of its experiment's files.

#include <filesystem>

#include "verification/experiment/define/definition.h"

namespace mixwell::report {

/// What an experiment is made of, before it runs.
struct Inputs {
  std::vector<std::string> claims;  // ids
  std::vector<std::string> named;
  std::string digest;

  /// Fills in `unchecked`, `named` and `digest`.
  void describe(ExperimentResult& result) const;
};

/// Once the experiment is compiled, as only that reads all the files that it names.
[[nodiscard]] Inputs inputs_of(const Definition& definition);

/// `file` is where the experiment should be now.
[[nodiscard]] Freshness freshness_of(const ExperimentResult& experiment, const std::filesystem::path& file);

/// Whether the file exists, or cannot be seen and so is not known to be gone.
[[nodiscard]] bool is_there(const std::filesystem::path& file);

}  // namespace mixwell::report
