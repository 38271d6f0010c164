#include "verification/report/publish/seals.h"

#include "verification/report/text/digest.h"

namespace mixwell::report {

std::string seal_of_file(const std::string& path, const std::string& bytes) {
  const bool binary = path.ends_with(".pdf") || path.ends_with(".png");
  return binary ? digest_of(bytes) : digest_of(with_unix_line_ends(bytes));
}

bool is_as_written(const Directory& directory, const std::string& path) {
  return directory.seal_of(path).ends_with(seal_of_file(path, directory.read(path)));
}

}  // namespace mixwell::report
