#pragma once

// For targets whose input is JSON. Most changes to its bytes would only test the parser, so its tree is
// changed.

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <random>

#include "verification/fuzz/fuzz.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace mixwell::fuzz {

using Json = nlohmann::ordered_json;

/// A file may name others, and a fuzzer must stay in its own folder.
inline bool may_name_other_folder(const std::string& bytes) {
  constexpr std::array signs{"..", "\"/", ": /", "\\/", "\\u002", "\\u003", "\\u0000"};
  return std::ranges::any_of(signs, [&](const char* sign) { return bytes.find(sign) != std::string::npos; });
}

inline std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::ignore);
}

/// Null if it is not JSON.
inline Json tree_of(std::string_view text) {
  Json tree = Json::parse(text, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true);
  return tree.is_discarded() ? Json() : std::move(tree);
}

class TreeChanger {
 public:
  explicit TreeChanger(unsigned seed) : engine_(seed) {}

  /// Makes one change, which may graft a part of `donor`.
  void change(Json& tree, Json& donor) {
    const auto [key, graft] = any_part(donor);
    Json& node = *any_part(tree).second;
    if (below(8) == 0) {
      node = Json(*graft);
    } else if (below(6) == 0 || (node.is_primitive() && !node.is_string())) {
      node = odd_value();
    } else if (node.is_string()) {
      node = changed(node.get<std::string>());
    } else if (!node.empty() && below(3) == 0) {
      node.erase(std::next(node.begin(), static_cast<std::ptrdiff_t>(below(node.size()))));
    } else if (node.is_array()) {
      node.push_back(Json(node.empty() || below(2) == 0 ? *graft : node[below(node.size())]));
    } else {
      Json copy = *graft;
      node[below(4) == 0 ? changed(key) : key] = std::move(copy);
    }
  }

 private:
  using Part = std::pair<std::string, Json*>;  // with its key, if it has one

  std::size_t below(std::size_t count) { return engine_() % count; }

  Part any_part(Json& tree) {
    std::vector<Part> parts{{"", &tree}};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      Json& node = *parts[i].second;
      for (auto each = node.begin(); node.is_structured() && each != node.end(); ++each)
        parts.emplace_back(node.is_object() ? each.key() : "", &*each);
    }
    return parts[below(parts.size())];
  }

  Json odd_value() {
    static const Json values =
        tree_of(R"([0, 1, 2, 3, 7, -1, 0.5, 1e-300, 1e300, -1e300, 18446744073709551615,
        true, false, null, "", "x", "0 / 0", "inf", "1:0", "1:3", [], [[]], [1, 2], [[1, 0], [0, 1]], {}])");
    return values[below(values.size())];
  }

  static std::string changed(std::string text) {
    const std::size_t size = text.size();
    text.resize(size + 32);
    text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
    return text;
  }

  std::mt19937 engine_;
};

/// Writes `tree` with one change. Returns the size, which is 0 if there is no room.
inline std::size_t write_changed(Json& tree, Json& donor, unsigned seed, std::uint8_t* out,
                                 std::size_t most) {
  TreeChanger(seed).change(tree, donor);
  const std::string text = text_of(tree);
  return text.size() > most ? 0 : std::ranges::copy(text, out).out - out;
}

}  // namespace mixwell::fuzz

// NOLINTBEGIN(misc-definitions-in-headers): each program has one source.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  auto tree = mixwell::fuzz::tree_of({reinterpret_cast<const char*>(data), size});
  if (tree.is_null() || seed % 16 == 0) return LLVMFuzzerMutate(data, size, most);
  return mixwell::fuzz::write_changed(tree, tree, seed, data, most);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second, std::size_t second_size,
                                                 std::uint8_t* out, std::size_t most, unsigned seed) {
  auto tree = mixwell::fuzz::tree_of({reinterpret_cast<const char*>(first), first_size});
  auto donor = mixwell::fuzz::tree_of({reinterpret_cast<const char*>(second), second_size});
  return mixwell::fuzz::write_changed(tree, donor, seed, out, most);
}
// NOLINTEND(misc-definitions-in-headers)
