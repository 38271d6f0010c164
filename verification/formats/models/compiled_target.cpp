#include "verification/formats/models/compiled_target.h"

#include <filesystem>
#include <nlohmann/json.hpp>

namespace mixwell {

nlohmann::ordered_json compiled_target(const Field& written, std::optional<DataSource> data) {
  using Json = nlohmann::ordered_json;
  using std::filesystem::absolute;
  if (!data && written.find("data")) data.emplace(written["data"]);
  Json json = written.json();
  json["library"] = absolute(written["library"].named_file().name).string();
  if (data)
    json["data"] =
        data->in_place() ? Json::parse(data->json().bytes) : Json(absolute(data->json().name).string());
  return json;
}

}  // namespace mixwell
