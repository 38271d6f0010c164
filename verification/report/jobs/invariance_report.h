#pragma once

#include "verification/formats/json/field.h"
#include "verification/invariance/results.h"
#include "verification/report/publish/folder.h"

namespace mixwell::report {

/// Views of what `mixwell test-sampler` found.
struct InvarianceReport {
  std::string sampler;  // as the user named it
  const invariance::Result& result;
  std::string directory;  // of the report, if there is one

  [[nodiscard]] std::string summary() const;
  [[nodiscard]] std::string json() const;
  /// A page for each target. Given the sampler's `keys`, also an experiment for each.
  [[nodiscard]] Folder folder(const Field* keys) const;
};

}  // namespace mixwell::report
