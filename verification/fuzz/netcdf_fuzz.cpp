// The groups and arrays of a NetCDF file, described in JSON. The netCDF library writes the file, which is
// thus sound, so that what is tested is mixwell's reading of it.

#include <cmath>

#include "verification/formats/draws/files.h"
#include "verification/formats/netcdf/testing.h"
#include "verification/fuzz/json_input.h"
#include "verification/testing.h"

// The linter may be installed without <sanitizer/lsan_interface.h>.
extern "C" void __lsan_disable();  // NOLINT
extern "C" void __lsan_enable();   // NOLINT

namespace mixwell::fuzz {
namespace {

constexpr std::size_t most_elements = 256;

void write_array(testing::NetcdfWriter& file, const std::string& name, const Json& array) {
  constexpr std::size_t most_axes = 4;
  constexpr std::size_t longest = 4;
  testing::NetcdfWriter::Dimensions dimensions;
  for (const auto& [axis, size] : array.at("axes").items()) {
    if (dimensions.size() < most_axes)
      dimensions.emplace_back(axis, size.is_number_unsigned() ? size.get<std::size_t>() % (longest + 1) : 0);
  }
  const Json& values = array.at("values");
  const auto repeated = [&](std::size_t i) -> const Json& {
    return values.at(i % std::max<std::size_t>(values.size(), 1));
  };
  if (values.is_string()) {
    file.letters(name.c_str(), dimensions,
                 (values.get<std::string>() + std::string(most_elements, '\0')).data());
  } else if (values.at(0).is_string()) {
    std::vector<const char*> texts(most_elements);
    for (std::size_t i = 0; i < texts.size(); ++i)
      texts[i] = repeated(i).get_ref<const std::string&>().c_str();
    file.strings(name.c_str(), dimensions, texts);
  } else {
    std::vector<double> numbers(most_elements);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = repeated(i).is_null() ? NAN : repeated(i).get<double>();
    const auto type = array.find("type");
    const bool is_typed = type != array.end() && type->is_number_unsigned();
    file.numbers(name.c_str(), dimensions, numbers,
                 is_typed ? static_cast<nc_type>(type->get<std::size_t>() % NC_STRING) : NC_DOUBLE);
  }
}

/// A member with "axes" is an array, and any other an attribute of the array or group before it.
void write_group(testing::NetcdfWriter& file, const Json& group) {
  for (const auto& [name, member] : group.items()) {
    if (member.is_string()) {
      file.attribute(name.c_str(), member.get<std::string>());
    } else if (member.is_number()) {
      file.attribute(name.c_str(), member.get<double>());
    } else {
      write_array(file, name, member);
    }
  }
}

/// False if they describe no file.
bool write_groups(const std::string& path, const Json& groups) try {
  testing::NetcdfWriter file(path);
  for (const auto& [name, group] : groups.items()) {
    if (!name.empty()) file.group(name.c_str());
    write_group(file, group);
  }
  file.flush();
  return true;
} catch (const std::exception&) {
  return false;
}

}  // namespace

void try_input(const std::string& bytes) {
  const testing::Scratch scratch;
  __lsan_disable();  // the library leaks where it fails to write
  const bool is_written = write_groups(scratch.path("fit.nc"), tree_of(bytes));
  __lsan_enable();
  if (!is_written) return;
  Positions positions;
  const Draws draws = read_draws(read_file(scratch.path("fit.nc")), {.positions = &positions});
  for (const Variable& variable : draws.variables)
    require(variable.values.size() == draws.chains * draws.length, "ragged draws");
}

}  // namespace mixwell::fuzz
