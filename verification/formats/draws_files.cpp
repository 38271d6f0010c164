#include "verification/formats/draws_files.h"

#include <algorithm>
#include <filesystem>

#include "mixwell/error.h"
#include "verification/formats/coda.h"
#include "verification/formats/draws_pool.h"
#include "verification/formats/draws_table.h"

namespace mixwell {
namespace {

void refuse_containers(const Input& input) {
  const std::string_view bytes = input.bytes;
  if (bytes.starts_with("\x89HDF") || bytes.starts_with("CDF\x01") || bytes.starts_with("CDF\x02")) {
    fail("mixwell does not read netCDF; save the posterior as CSV, from ArviZ's data frame, or as .npy");
  }
  if (bytes.starts_with("PK\x03\x04")) {
    fail("this is a zip archive, such as .npz or .xlsx; give the .npy files in it, or save it as CSV");
  }
  if (bytes.starts_with("\x1F\x8B"))
    fail("this is compressed; unpack it, as in: zcat FILE | mixwell diagnose -");
}

void add_file(DrawsPool& pool, const Input& input, Axes axes) {
  at_place(input.name, [&] {
    refuse_containers(input);
    if (!is_npy(input.bytes))
      return read_table(input.bytes, [&](Draws part) { pool.add_chains(input.name, std::move(part)); });
    NumpyDraws array = read_npy(input.bytes, std::filesystem::path(input.name).stem(), axes);
    if (array.has_chain_axis) return pool.add_chains_or_variables(input.name, std::move(array.draws));
    pool.add_chains(input.name, std::move(array.draws));
  });
}

}  // namespace

void refuse_repeats(std::vector<std::string> paths, const std::vector<std::string>& more) {
  paths.insert(paths.end(), more.begin(), more.end());
  std::vector<std::pair<std::string, std::string>> files;
  for (const std::string& path : paths) {
    std::error_code error;
    const std::string real = std::filesystem::canonical(path, error);
    files.emplace_back(error ? path : real, path);
  }
  std::ranges::sort(files);
  const auto twice = std::ranges::adjacent_find(files, {}, [](const auto& file) { return file.first; });
  if (twice != files.end()) {
    fail("{}: the same file is given twice, which would make the chains seem to agree; give it once",
         std::next(twice)->second);
  }
}

Draws read_draws(const std::vector<std::string>& paths, std::istream& standard_input, Axes axes) {
  refuse_repeats(paths, {});
  const auto index_path = std::ranges::find_if(paths, starts_like_coda_index);
  std::optional<CodaIndex> index;
  if (index_path != paths.end()) {
    const Input input = read_file(*index_path);
    index = at_place(input.name, [&] { return read_coda_index(input.bytes); });
    if (paths.size() == 1) fail("{}: this is a CODA index; give its chain files too", input.name);
  }
  DrawsPool pool(paths.size() - (index ? 1 : 0));
  for (auto path = paths.begin(); path != paths.end(); ++path) {
    if (path == index_path) continue;
    const Input input = read_input(*path, standard_input);
    if (index) {
      at_place(input.name, [&] { pool.add_chains(input.name, read_coda_chain(input.bytes, *index)); });
    } else {
      add_file(pool, input, axes);
    }
  }
  return std::move(pool).finish();
}

Draws read_draws(const Input& input, Axes axes) {
  DrawsPool pool(1);
  add_file(pool, input, axes);
  return std::move(pool).finish();
}

}  // namespace mixwell
