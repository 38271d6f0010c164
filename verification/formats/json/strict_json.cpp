#include "verification/formats/json/strict_json.h"

#include <nlohmann/json.hpp>
#include <set>

#include "mixwell/error.h"

namespace mixwell {
namespace {

using Json = nlohmann::ordered_json;

std::string explain(const Json::exception& error) {
  constexpr std::size_t longest = 300;
  std::string message = error.what();
  message = message.substr(message.find("] ") + 2, longest);
  const auto mentions = [&](const char* text) { return message.find(text) != std::string::npos; };
  if (mentions("unexpected '}'; expected string") || mentions("unexpected ']'; expected '['")) {
    return message + "; remove the comma before it";
  }
  if (mentions("; expected '}'") || mentions("; expected ']'"))
    return message + "; a comma or a bracket is missing";
  if (mentions("after backslash")) return message + "; write a backslash twice";
  if (mentions("line 1, column 1:")) return message + "; the file must be JSON, saved as UTF-8";
  return message + "; names and formulas go in double quotes";
}

/// The library's own builder searches an object for each new key, which is too slow for a large one.
class Builder final : public Json::json_sax_t {
 public:
  Builder(Json& root, std::size_t deepest, std::size_t most_keys)
      : root_(root), deepest_(deepest), most_keys_(most_keys) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string& /*text*/) override { return add(value); }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& key) override {
    Open& object = open_.back();
    object.last = key;
    if (!object.keys.insert(key).second) fail("{}: duplicate key; keep one of the two", path());
    if (object.keys.size() > most_keys_) fail("an object may have at most {} keys; use an array", most_keys_);
    return true;
  }

  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Json::exception& error) override {
    throw Error(explain(error));
  }

 private:
  struct Open {
    Json value;
    std::set<std::string> keys;
    std::string last;
  };

  bool add(Json value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (Open& parent = open_.back(); parent.value.is_array()) {
      parent.value.push_back(std::move(value));
    } else {
      parent.value.get_ref<Json::object_t&>().emplace_back(parent.last, std::move(value));
    }
    return true;
  }

  bool open(Json empty) {
    if (open_.size() == deepest_) fail("lists and objects nest more than {} deep; flatten them", deepest_);
    open_.push_back({std::move(empty)});
    return true;
  }

  bool close() {
    Json value = std::move(open_.back().value);
    open_.pop_back();
    return add(std::move(value));
  }

  [[nodiscard]] std::string path() const {
    std::string path;
    for (const Open& each : open_) {
      if (each.value.is_object()) path += (path.empty() ? "" : ".") + each.last;
    }
    return path;
  }

  Json& root_;
  std::size_t deepest_, most_keys_;
  std::vector<Open> open_;
};

}  // namespace

Json parse_strictly(const std::string& text, std::size_t deepest, std::size_t most_keys) {
  Json root;
  Builder builder(root, deepest, most_keys);
  Json::sax_parse(text, static_cast<Json::json_sax_t*>(&builder), Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return root;
}

}  // namespace mixwell
