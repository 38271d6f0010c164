#include "verification/experiment/execute/packed_result.h"

#include <bit>
#include <mutex>
#include <set>
#include <tuple>

namespace mixwell {
namespace packing {
namespace {

// A structured binding must name every member, so a new one cannot be forgotten here: it would not compile.
// NOLINTBEGIN(*-macro-usage, *-macro-parentheses)
#define MEMBERS(Type, ...)                                  \
  template <class Whole>                                    \
  requires std::is_same_v<std::remove_const_t<Whole>, Type> \
  auto members_of(Whole& whole) {                           \
    auto& [__VA_ARGS__] = whole;                            \
    return std::tie(__VA_ARGS__);                           \
  }
// NOLINTEND(*-macro-usage, *-macro-parentheses)

MEMBERS(Coordinate, axis, value)
MEMBERS(Case, at, element, estimate, expected, within, above, below, verdict, cause, element_name)
MEMBERS(Trials, count, failure_rate_ruled_out)
MEMBERS(Estimate, value, low, high, replicates)
MEMBERS(Quotes, words, file)
MEMBERS(ClaimResult, id, says, statement, expect, verdict, cases, trials, sources, weakness, estimates,
        quotes)
MEMBERS(Table, name, columns, rows, row_names, key)
MEMBERS(NamedValue, name, estimates, texts)
MEMBERS(Passage, markdown, values)
MEMBERS(InteractiveFigure, name, title, settings)
MEMBERS(Style, drawn, thinning, with_intervals, has_bars)
MEMBERS(Series, style, label, colour, x, y, low, high)
MEMBERS(Axis, label, logarithmic, range, powers_of_ten, names)
MEMBERS(Raster, kind, rows, columns, values, x, y, colours)
MEMBERS(StateGraph::Move, from, to, probability)
MEMBERS(StateGraph, states, moves, law, places)
MEMBERS(Medium, width, height, font_size, serif)
MEMBERS(Figure, name, title, x, y, equal_scales, series, note, has_maths, raster, graph, panels,
        panels_across, shared_scales, medium)
MEMBERS(ExperimentResult, name, file, title, text, setup, remarks, seed, claims, figures, tables, unchecked,
        named, digest, freshness, interactive, values)
#undef MEMBERS

/// A pair or an array.
template <class Whole>
requires(std::tuple_size<Whole>::value > 0) Whole& members_of(Whole& whole) { return whole; }

template <class Value>
concept Scalar = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;
template <class Value>
concept Optional = requires(Value value) {
  value.has_value();
};
template <class Value>
concept List = requires(Value value) {
  value.emplace_back();
};

/// A style only views its words, so they must outlast every result.
std::string_view lasting(std::string_view words) {
  static std::mutex mutex;
  static std::set<std::string> all;
  const std::scoped_lock lock(mutex);
  return *all.emplace(words).first;
}

template <class Value>
void put(const Value& value, Packet& packet) {
  if constexpr (std::is_same_v<Value, double>) {
    packet.put(std::bit_cast<std::uint64_t>(value));
  } else if constexpr (Scalar<Value>) {
    packet.put(static_cast<std::uint64_t>(value));
  } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
    packet.put(value);
  } else if constexpr (std::is_same_v<Value, std::vector<double>>) {
    packet.put_all<double>(value);
  } else if constexpr (Optional<Value>) {
    put(value.has_value(), packet);
    if (value) put(*value, packet);
  } else if constexpr (List<Value>) {
    packet.put(value.size());
    for (const auto& item : value) put(item, packet);
  } else {
    std::apply([&](const auto&... member) { (put(member, packet), ...); }, members_of(value));
  }
}

template <class Value>
void take(Value& value, PacketReader& reader) {
  if constexpr (std::is_same_v<Value, double>) {
    value = std::bit_cast<double>(reader.number());
  } else if constexpr (Scalar<Value>) {
    value = static_cast<Value>(reader.number());
  } else if constexpr (std::is_same_v<Value, std::string_view>) {
    value = lasting(reader.text());
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = reader.text();
  } else if constexpr (std::is_same_v<Value, std::vector<double>>) {
    value = reader.all<double>();
  } else if constexpr (Optional<Value>) {
    if (reader.number() != 0) take(value.emplace(), reader);
  } else if constexpr (List<Value>) {
    value.resize(reader.number());
    for (auto& item : value) take(item, reader);
  } else {
    std::apply([&](auto&... member) { (take(member, reader), ...); }, members_of(value));
  }
}

}  // namespace
}  // namespace packing

void pack_result(const ExperimentResult& result, Packet& packet) { packing::put(result, packet); }

ExperimentResult unpack_result(PacketReader& reader) {
  ExperimentResult result;
  packing::take(result, reader);
  return result;
}

}  // namespace mixwell
