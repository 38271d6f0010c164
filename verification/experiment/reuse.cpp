#include "verification/experiment/reuse.h"

#include "verification/experiment/execute/packed_result.h"
#include "verification/formats/text/accesses.h"

namespace mixwell {

Reuse::Reuse(const Definition& definition, std::uint64_t seed, ReportCache& cache)
    : definition_(definition), cache_(cache) {
  if (stamp_of_file(definition.file) == 0) return;
  // The text is what was parsed, whatever has been saved since. The bytes tell apart what it writes as null.
  Packet all;
  all.put(seed).put(source_text(definition)).put(read_file(definition.file).bytes);
  key_ = std::hash<std::string>{}(all.bytes);
}

std::optional<Findings> Reuse::find() const {
  const auto bytes = key_ ? cache_.find(definition_.file, *key_) : std::nullopt;
  if (!bytes) return std::nullopt;
  PacketReader reader(*bytes);
  const Field& source = definition_.source.value();
  std::map<std::string, std::uint64_t> now = source.hashes_of_inputs();
  std::vector<std::string> read_by_compiling;
  for (std::size_t count = reader.number(); count > 0; --count) {
    const std::string path(reader.text());
    const std::uint64_t hash = reader.number();
    if (const auto known = now.extract(path)) {
      if (known.mapped() != hash) return std::nullopt;
    } else if (stamp_of_file(path) != 0 && std::hash<std::string>{}(read_file(path).bytes) == hash) {
      read_by_compiling.push_back(path);
    } else {
      return std::nullopt;
    }
  }
  if (!now.empty()) return std::nullopt;
  const std::filesystem::path folder = std::filesystem::path(definition_.file).parent_path();
  for (const std::filesystem::path path : read_by_compiling)
    std::ignore = source.file_beside(path.lexically_proximate(folder));
  Findings findings;
  findings.requests.resize(reader.number());
  for (std::string& request : findings.requests) request = reader.text();
  findings.result = unpack_result(reader);
  findings.result.name = definition_.name;  // which depends on the folder that was given
  return findings;
}

void Reuse::keep(const std::vector<std::string>& requests, const ExperimentResult& result) const {
  if (!key_) return;
  const auto inputs = definition_.source.value().hashes_of_inputs();
  Packet packet;
  packet.put(inputs.size());
  for (const auto& [path, hash] : inputs) packet.put(path).put(hash);
  packet.put(requests.size());
  for (const std::string& request : requests) packet.put(request);
  pack_result(result, packet);
  cache_.keep(definition_.file, *key_, std::move(packet.bytes));
}

OwnKinds::OwnKinds(const Registry& registry)
    : registry_(std::make_shared<Registry>(registry)), kinds_(registry.kinds()) {
  std::erase_if(kinds_, [&](const std::string& kind) { return registry.is_the_librarys(kind); });
}

std::shared_ptr<const Registry> OwnKinds::noting_use(std::atomic<bool>& used) const {
  if (registry_->on_options) used = true;
  if (kinds_.empty()) return registry_;
  const auto copy = std::make_shared<Registry>(*registry_);
  for (const std::string& kind : kinds_) {
    copy->exchange(kind, [&used, build = copy->exchange(kind, {})](const SamplerRequest& request) {
      used = true;
      return build(request);
    });
  }
  return copy;
}

}  // namespace mixwell
