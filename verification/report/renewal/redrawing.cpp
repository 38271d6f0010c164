#include "verification/report/renewal/redrawing.h"

#include <unistd.h>

#include <sstream>

#include "mixwell/random/stream.h"
#include "verification/experiment/execute/packet.h"
#include "verification/formats/text/accesses.h"

namespace mixwell::report {
namespace {

constexpr const char* name_in_cache = "";  // no experiment's file has it

std::uint64_t stamp_of_gnuplot() {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/bin:/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::string file = std::filesystem::path(folder) / "gnuplot";
    if (const std::uint64_t stamp = stamp_of_file(file); stamp != 0 && access(file.c_str(), X_OK) == 0)
      return stamp;
  }
  return 0;
}

std::uint64_t hash_of_drawn(const Drawing& drawing, const std::string& bytes) {
  const std::hash<std::string> hash;
  return Seed(hash(drawing.script)).derive(hash(bytes)).key();
}

}  // namespace

std::vector<std::string> draw_changed(std::span<const Drawing> drawings, const Directory& directory,
                                      ReportCache& cache) {
  const std::uint64_t gnuplot = stamp_of_gnuplot();
  std::map<std::string, std::uint64_t> hashes;  // by the file's path
  const std::string earlier = cache.find(name_in_cache, gnuplot).value_or("");
  for (PacketReader reader(earlier); reader.left() > 0;) {
    const std::string path(reader.text());
    if (const std::uint64_t hash = reader.number(); directory.files().contains(path)) hashes[path] = hash;
  }
  std::vector<std::string> files(drawings.size());
  std::vector<Drawing> changed;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < drawings.size(); ++i) {
    if (const auto known = hashes.find(drawings[i].name); known != hashes.end()) {
      files[i] = directory.read(drawings[i].name);
      if (hash_of_drawn(drawings[i], files[i]) == known->second) continue;
    }
    changed.push_back(drawings[i]);
    places.push_back(i);
  }
  if (changed.empty()) return files;
  std::vector<std::string> drawn = draw_all(changed);
  for (std::size_t i = 0; i < changed.size(); ++i) {
    hashes[changed[i].name] = hash_of_drawn(changed[i], drawn[i]);
    files[places[i]] = std::move(drawn[i]);
  }
  Packet packet;
  for (const auto& [path, hash] : hashes) packet.put(path).put(hash);
  cache.keep(name_in_cache, gnuplot, std::move(packet.bytes));
  return files;
}

}  // namespace mixwell::report
