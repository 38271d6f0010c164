#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "verification/formats/text/stems.h"
#include "verification/report/publish/directory.h"
#include "verification/report/publish/drawing.h"

namespace mixwell::report {

struct Difference {
  enum class Kind { missing, different, stale };
  Kind kind;
  std::string path;  // within the folder

  bool operator==(const Difference&) const = default;
};

[[nodiscard]] const char* name_of(Difference::Kind kind);

/// A report in memory: files by their paths within it. A path is a fixed name, or a `unique_stem` with an
/// extension.
class Folder {
 public:
  using Drawer = std::function<std::vector<std::string>(std::span<const Drawing>)>;

  [[nodiscard]] Stems& stems() { return stems_; }
  [[nodiscard]] std::string unique_stem(std::string_view text, const std::string& parent = "") {
    return stems_.unique(text, parent);
  }

  void add(const std::string& path, std::string bytes);
  /// Its name is its path. The bytes depend on Gnuplot's version, so `differences` asks that they are those
  /// that were once drawn from the same script.
  void add(Drawing drawing);
  /// A file of the earlier report, as it is.
  void keep(const std::string& path);

  [[nodiscard]] const Paths& paths() const { return paths_; }
  [[nodiscard]] const std::map<std::string, std::string>& texts() const { return texts_; }

  /// Makes `directory` hold this report in place of an earlier one, or fails and leaves it as it was. Files
  /// that mixwell did not write are never touched. Returns the earlier report's files that it removed.
  Paths publish(Directory& directory, const Drawer& draw = draw_all) const;  // NOLINT(*-use-nodiscard)
  Paths publish(const std::filesystem::path& place) const;                   // NOLINT(*-use-nodiscard)
  /// For texts that took long to make: if Gnuplot fails, they are published without the figures. Returns that
  /// failure, or nothing.
  [[nodiscard]] std::string publish_despite_gnuplot(const std::filesystem::path& place) &&;

  /// How `directory` differs from this report, line ends aside. Draws nothing.
  [[nodiscard]] std::vector<Difference> differences(const Directory& directory) const;

 private:
  Paths write(Directory& directory, const std::vector<std::string>& drawn) const;  // NOLINT(*-use-nodiscard)
  [[nodiscard]] Paths stale_in(const Directory& directory) const;

  Stems stems_;
  Paths paths_;
  std::map<std::string, std::string> texts_;
  std::vector<Drawing> drawings_;
};

/// Fails now, before the long work, if a report with a README.md could not be published to `place`.
void require_publishable(const std::filesystem::path& place);

}  // namespace mixwell::report
