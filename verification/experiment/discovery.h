#pragma once

#include "verification/experiment/definition.h"

namespace mixwell {

/// Reads the experiments in these files and below these folders, in a fixed order. In a folder, targets,
/// samplers, data, schemas and reports are passed over. Fails if there is none, or if two claims share an id.
[[nodiscard]] std::vector<Definition> read_experiments(const std::vector<std::string>& paths,
                                                       const Registry& registry);

}  // namespace mixwell
