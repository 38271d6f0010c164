#pragma once

// Files for tests.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

namespace mixwell::testing {

/// Reference material kept beside the checkout. A test that needs it skips aloud where it is absent.
inline std::filesystem::path shared_folder() {
  return std::filesystem::path(MIXWELL_SOURCE_DIR).parent_path() / "shared";
}

/// A new folder that lasts as long as this object.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "mixwell-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    root_ = name;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  [[nodiscard]] std::string path(const std::string& name = "") const { return root_ / name; }

  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& content) const {  // NOLINT(*-use-nodiscard)
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
  }

 private:
  std::filesystem::path root_;
};

}  // namespace mixwell::testing
