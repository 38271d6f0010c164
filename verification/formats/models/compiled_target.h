#pragma once

#include "verification/formats/models/data_file.h"

namespace mixwell {

/// A Stan model as the target of an experiment in any folder. It cannot be copied in, and reads its data
/// itself. `written` has the key "library", and `data` takes the place of its own.
[[nodiscard]] nlohmann::ordered_json compiled_target(const Field& written, std::optional<DataSource> data);

}  // namespace mixwell
