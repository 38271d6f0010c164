#pragma once

// For the commands that write experiments.

#include <nlohmann/json_fwd.hpp>

#include "mixwell/models/model.h"

namespace mixwell {

/// A model of formulas as `read_model` reads it back, with its data written out.
[[nodiscard]] nlohmann::ordered_json json_of(const models::ModelDefinition& model);

/// Keeps on one line what fits there, as people write JSON.
[[nodiscard]] std::string laid_out(const nlohmann::ordered_json& value, const std::string& indent = "");

}  // namespace mixwell
