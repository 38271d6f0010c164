#include "verification/report/plot/scale.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <tuple>

namespace mixwell::report {
namespace {

constexpr double smallest = Scale::smallest;

bool has_width(double low, double high) {
  return std::abs(high - low) > std::max(smallest, 1e-11 * std::max(std::abs(low), std::abs(high)));
}

std::pair<double, double> with_margins(double low, double high, bool logarithmic) {
  constexpr double margin = 0.04;
  if (logarithmic) {
    const double decades = has_width(low, high) ? margin * (std::log10(high) - std::log10(low)) : 1;
    const double factor = std::pow(10.0, std::min(decades, 5.0));
    return {low / factor, high * factor};
  }
  const double alone = std::abs(low) > smallest ? std::abs(low) / 10 : 1;
  const double space = has_width(low, high) ? margin * (high - low) : alone;
  return {low - space, high + space};
}

/// "10⁻³"
std::string power_of_ten(int exponent) {
  constexpr std::array digits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char letter : std::to_string(exponent)) text += letter == '-' ? "⁻" : digits.at(letter - '0');
  return text;
}

}  // namespace

Scale::Scale(const Axis& axis, Extent extent) : axis_(axis) {
  if (extent.least > extent.most) extent.least = extent.most = axis.logarithmic ? 1 : 0;
  least_ = extent.least;
  std::tie(low_, high_) = with_margins(extent.least, extent.most, axis.logarithmic);
  if (axis.range) {
    const double low = can_show(axis, axis.range->first) ? axis.range->first : low_;
    const double high = can_show(axis, axis.range->second) ? axis.range->second : high_;
    if (has_width(low, high)) std::tie(low_, high_) = std::minmax(low, high);
  }
  if (axis.logarithmic && axis.powers_of_ten && high_ < 10 * low_) {
    const double widening = std::sqrt(10 * low_ / high_);
    low_ /= widening;
    high_ *= widening;
  }
  digits_ = 6 + static_cast<int>(std::max(0.0, std::log10(std::max(-low_, high_) / (high_ - low_))));
}

double Scale::share_of(double value) const {
  if (!axis_.logarithmic) return (value - low_) / (high_ - low_);
  return (std::log(std::max(value, 0.0)) - std::log(low_)) / (std::log(high_) - std::log(low_));
}

double Scale::value_at(double share) const {
  return axis_.logarithmic ? std::exp(std::lerp(std::log(low_), std::log(high_), share))
                           : std::lerp(low_, high_, share);
}

void Scale::rest_on_zero() {
  if (!axis_.range && least_ == 0) low_ = 0;
}

double Scale::end_of_interval(double end) const {
  if (can_show(axis_, end)) return end;
  const auto [below, above] = with_margins(low_, high_, axis_.logarithmic);
  return end > high_ ? above : below;
}

std::string Scale::text(double value) const {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::general, digits_).ptr};
}

std::string Scale::tics_in_powers() const {
  const double decades = std::log10(high_) - std::log10(low_);
  const int stride = 1 + static_cast<int>(decades / 9);
  std::string list;
  for (auto exponent = static_cast<int>(std::floor(std::log10(low_))); exponent <= std::log10(high_);
       ++exponent) {
    for (const int factor : {1, 2, 5}) {
      const double tic = factor * std::pow(10.0, exponent);
      if (tic < low_ || tic > high_ || exponent % stride != 0 || (factor > 1 && decades > 2)) continue;
      list += fmt::format("{}'{}{}' {}", list.empty() ? "" : ", ",
                          factor > 1 ? fmt::format("{}×", factor) : "", power_of_ten(exponent), text(tic));
    }
  }
  return "(" + list + ")";
}

/// Over a few decades or less, Gnuplot's own tics can leave an axis with one number or none.
std::string Scale::logarithmic_tics() const {
  if (axis_.powers_of_ten) return tics_in_powers();
  const double decades = std::log10(high_) - std::log10(low_);
  if (decades > 3) return "autofreq";
  std::vector<double> tics;
  if (decades < 1) {
    const double unit = std::pow(10.0, std::floor(std::log10((high_ - low_) / 2)));
    const double step = (high_ - low_) / unit > 8 ? 2 * unit : unit;
    for (int i = 0; i <= 10; ++i) tics.push_back((std::ceil(low_ / step) + i) * step);
  } else {
    for (int i = 0; i <= 3; ++i) {
      const double power = std::pow(10.0, std::floor(std::log10(low_)) + i);
      tics.insert(tics.end(), {power, 2 * power, 5 * power});
    }
  }
  std::string list;
  for (const double tic : tics) {
    if (tic >= low_ && tic <= high_) list += (list.empty() ? "" : ", ") + text(tic);
  }
  return "(" + list + ")";
}

std::string Scale::settings(char name) const {
  std::string script = fmt::format("set {0}range [{1}:{2}]\nset format {0} '%.{3}g'\n", name, text(low_),
                                   text(high_), digits_);
  if (axis_.logarithmic)
    script += fmt::format("set logscale {0}\nset {0}tics {1}\n", name, logarithmic_tics());
  return script;
}

}  // namespace mixwell::report
