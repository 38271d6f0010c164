#include "verification/formats/json/array_json.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace mixwell {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const formula::Array& array, std::size_t axis, std::size_t offset, std::size_t stride) {
  if (axis == array.shape.size()) {
    const double value = array.values[offset];
    if (std::isnan(value)) return "0 / 0";
    return std::isinf(value) ? Json(fmt::to_string(value)) : Json(value);
  }
  Json list = Json::array();
  for (std::size_t i = 0; i < array.shape[axis]; ++i)
    list.push_back(json_of(array, axis + 1, offset + i * stride, stride * array.shape[axis]));
  return list;
}

}  // namespace

Json nested_lists(const formula::Array& array) { return json_of(array, 0, 0, 1); }

}  // namespace mixwell
