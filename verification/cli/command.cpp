#include "verification/cli/command.h"

#include <charconv>

#include "mixwell/error.h"

namespace mixwell::cli {
namespace {

template <class Number>
std::optional<Number> parse(const std::string& text) {
  Number value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

}  // namespace

std::optional<std::string> Invocation::text(const std::string& option) const {
  if (!has(option)) return std::nullopt;
  return options.at(option).back();
}

std::vector<std::string> Invocation::texts(const std::string& option) const {
  return has(option) ? options.at(option) : std::vector<std::string>{};
}

std::optional<double> Invocation::number(const std::string& option) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  const auto value = parse<double>(*given);
  if (!value) fail("--{} takes a number, not '{}'", option, *given);
  return value;
}

std::optional<std::uint64_t> Invocation::whole_number(const std::string& option, std::uint64_t least) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  const auto value = parse<std::uint64_t>(*given);
  if (!value || *value < least) fail("--{} takes a whole number from {} up, not '{}'", option, least, *given);
  return value;
}

}  // namespace mixwell::cli
