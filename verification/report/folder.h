#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace mixwell::report {

struct Difference {
  enum class Kind { missing, different, stale };
  Kind kind;
  std::string path;  // within the folder

  bool operator==(const Difference&) const = default;
};

[[nodiscard]] const char* name_of(Difference::Kind kind);

/// A report in memory: files by their paths within it.
class Folder {
 public:
  /// `parent`/name, where the name is made from any `text`, is valid on every common file system and in a
  /// link, has no extension, and differs from all earlier ones and from README and results.
  [[nodiscard]] std::string unique_stem(std::string_view text, const std::string& parent = "");

  /// `path` is a fixed name, or a `unique_stem` with an extension.
  void add(const std::string& path, std::string bytes);

  /// A file whose bytes depend on an outside program. `publish` calls `draw`, from any thread; `differences`
  /// asks only that the file exists.
  void add_drawing(const std::string& path, std::function<std::string()> draw);

  [[nodiscard]] const std::map<std::string, std::string>& texts() const { return texts_; }

  /// Makes `directory` hold this report in place of an earlier one, or fails and leaves it as it was. Files
  /// that mixwell did not write are never touched. Returns the earlier report's files that it removed.
  std::vector<std::string> publish(const std::filesystem::path& directory) const;  // NOLINT(*-use-nodiscard)

  /// How `directory` differs from this report. Writes nothing and draws nothing.
  [[nodiscard]] std::vector<Difference> differences(const std::filesystem::path& directory) const;

 private:
  void require_new(const std::string& path) const;

  std::map<std::string, std::string> texts_;
  std::map<std::string, std::function<std::string()>> drawings_;
  std::set<std::string> stems_{"readme", "results"};
  std::map<std::string, std::size_t> repeats_;
};

/// Fails now, before the long work, if a report with a README.md could not be published to `directory`.
void require_publishable(const std::filesystem::path& directory);

}  // namespace mixwell::report
