#pragma once

#include "mixwell/models/model.h"
#include "verification/formats/field.h"

namespace mixwell {

/// A target, written in place or in the file that `field` names.
[[nodiscard]] models::ModelDefinition read_model(const Field& field);

/// Stan's JSON data format, written in place or in the file that `field` names.
[[nodiscard]] formula::NamedFormulas read_data(const Field& field);

/// Gives the model this data, in place of any of the same names.
void supply_data(models::ModelDefinition& model, const formula::NamedFormulas& data);

/// An object of formulas, or a list of names that stand for themselves.
[[nodiscard]] formula::NamedFormulas read_records(const Field& owner);

}  // namespace mixwell
