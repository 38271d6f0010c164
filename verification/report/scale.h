#pragma once

#include <string>
#include <vector>

#include "verification/experiment/figure.h"

namespace mixwell::report {

/// The extent of an axis. It is always one that Gnuplot accepts, which is not so of Gnuplot's own choice.
class Scale {
 public:
  /// Takes in all of `values` that the axis can show, unless `axis` has a usable range of its own.
  Scale(const Axis& axis, const std::vector<double>& values);

  [[nodiscard]] static bool can_show(const Axis& axis, double value);

  /// Makes 0 the lower end if that is where the values begin, as under bars.
  void rest_on_zero();

  /// The end of an interval, or a value just off the axis if that end cannot be shown.
  [[nodiscard]] double end_of_interval(double end) const;

  /// `value` with enough digits to place it on the axis.
  [[nodiscard]] std::string text(double value) const;

  /// Gnuplot's settings for the axis `name`, 'x' or 'y'.
  [[nodiscard]] std::string settings(char name) const;

 private:
  [[nodiscard]] std::string logarithmic_tics() const;

  Axis axis_;
  double least_ = 0;  // of the values
  double low_ = 0;
  double high_ = 0;
  int digits_ = 0;
};

}  // namespace mixwell::report
