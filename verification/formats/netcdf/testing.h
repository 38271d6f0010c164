#pragma once

// Writing NetCDF as xarray does, for tests.

#include <netcdf.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace mixwell::testing {

class NetcdfWriter {
 public:
  using Dimensions = std::vector<std::pair<std::string, std::size_t>>;

  explicit NetcdfWriter(const std::string& path, int format = NC_NETCDF4) {
    check(nc_create(path.c_str(), format, &root_));
    group_ = root_;
  }
  NetcdfWriter(const NetcdfWriter&) = delete;
  NetcdfWriter& operator=(const NetcdfWriter&) = delete;
  ~NetcdfWriter() {
    if (nc_close(root_) != NC_NOERR) nc_abort(root_);  // or else it stays open, and cannot be made again
  }

  /// Fails if the library cannot store what it was given.
  void flush() const {
    nc_enddef(root_);
    check(nc_sync(root_));
  }

  /// What follows goes into it.
  void group(const char* name) {
    check(nc_def_grp(root_, name, &group_));
    array_ = NC_GLOBAL;
  }

  /// With no values, nothing is written.
  void numbers(const char* name, const Dimensions& dimensions, const std::vector<double>& values,
               nc_type type = NC_DOUBLE, const double* fill = nullptr) {
    define(name, dimensions, type);
    if (fill != nullptr) attribute("_FillValue", *fill, type);
    nc_enddef(group_);
    if (!values.empty()) check(nc_put_var_double(group_, array_, values.data()));
  }

  void strings(const char* name, const Dimensions& dimensions, std::vector<const char*> values) {
    define(name, dimensions, NC_STRING);
    check(nc_put_var_string(group_, array_, values.data()));
  }

  void letters(const char* name, const Dimensions& dimensions, const char* values) {
    define(name, dimensions, NC_CHAR);
    nc_enddef(group_);
    check(nc_put_var_text(group_, array_, values));
  }

  /// Of the last array, or of a group that has none yet.
  void attribute(const char* key, const std::string& text) const {
    check(nc_put_att_text(group_, array_, key, text.size(), text.data()));
  }
  void attribute(const char* key, double value, nc_type type = NC_DOUBLE) const {
    check(nc_put_att_double(group_, array_, key, type, 1, &value));
  }

 private:
  static void check(int status) {
    if (status != NC_NOERR) throw std::runtime_error(nc_strerror(status));
  }

  void define(const char* name, const Dimensions& dimensions, nc_type type) {
    nc_redef(group_);
    std::vector<int> ids;
    for (const auto& [dimension, size] : dimensions) {
      if (nc_inq_dimid(group_, dimension.c_str(), &ids.emplace_back()) != NC_NOERR)
        check(nc_def_dim(group_, dimension.c_str(), size, &ids.back()));
    }
    check(nc_def_var(group_, name, type, static_cast<int>(ids.size()), ids.data(), &array_));
  }

  int root_ = 0, group_ = 0, array_ = NC_GLOBAL;
};

}  // namespace mixwell::testing
