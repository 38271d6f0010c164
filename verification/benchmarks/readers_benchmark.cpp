// The library's side of readers_jobs.py. The time includes reading the file.

#include <filesystem>
#include <iostream>

#include "verification/benchmarks/checked.h"
#include "verification/formats/chains/chain_file.h"
#include "verification/formats/draws/files.h"
#include "verification/formats/models/data_file.h"

namespace mixwell::benchmarks {
namespace {

std::string as_given(const char* path) { return path; }

/// Those of a folder, or the one file.
std::vector<std::string> files_in(const char* path) {
  if (!std::filesystem::is_directory(path)) return {path};
  std::vector<std::string> paths;
  for (const auto& file : std::filesystem::directory_iterator(path)) paths.push_back(file.path());
  return paths;
}

[[maybe_unused]] const bool added = [] {
  add_checked(
      "readers/draws", files_in, [](const auto& paths) { return read_draws(paths, std::cin); },
      [](const Draws& draws) {
        double sum = 0;
        for (const Variable& variable : draws.variables) sum += sum_of_squares(variable.values);
        return sum;
      });
  add_checked(
      "readers/chain", as_given,
      [](const auto& path) {
        return std::unique_ptr<ChainFile>(new ChainFile(read_chain(read_file(path), {})));
      },
      [](const auto& file) { return file->walk.squaredNorm(); });
  add_checked(
      "readers/data", as_given, [](const auto& path) { return DataSource(read_file(path)).read(); },
      [](const Data& data) {
        double sum = 0;
        for (const auto& [name, formula] : data.values) sum += sum_of_squares(formula.literal().values);
        return sum;
      });
  return true;
}();

}  // namespace
}  // namespace mixwell::benchmarks
