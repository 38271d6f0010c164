#include "verification/formats/json/field.h"

#include <filesystem>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

#include "mixwell/formula/syntax/parser.h"
#include "mixwell/random/stream.h"
#include "mixwell/spelling.h"
#include "verification/formats/json/strict_json.h"
#include "verification/formats/text/tidy_path.h"

namespace mixwell {

using formula::Formula;

namespace {
using Json = nlohmann::ordered_json;
}  // namespace

struct Field::Document {
  std::string name;
  Json root;
  struct Named {
    std::mutex mutex;
    std::uint64_t hash = 0;
    std::set<std::string> paths;
    std::map<std::string, std::uint64_t> inputs;
  };
  mutable std::shared_ptr<Named> named = std::make_shared<Named>();
};

namespace {

/// Fills `array` if `value` is a full rectangle of numbers.
bool fill(const Json& value, formula::Array& array, std::size_t axis, std::size_t offset,
          std::size_t stride) {
  if (axis == array.shape.size()) {
    if (!value.is_number() && !value.is_boolean()) return false;
    array.boolean = value.is_boolean() && (offset == 0 || array.boolean);
    array.values[offset] = value.is_number() ? value.get<double>() : static_cast<double>(value.get<bool>());
    return true;
  }
  if (!value.is_array() || value.size() != array.shape[axis]) return false;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (!fill(value[i], array, axis + 1, offset + i * stride, stride * value.size())) return false;
  }
  return true;
}

std::size_t count_leaves(const Json& value) {
  if (!value.is_array()) return 1;
  std::size_t count = 0;
  for (const Json& item : value) count += count_leaves(item);
  return count;
}

std::optional<formula::Array> as_array(const Json& value) {
  formula::Array array;
  double size = 1;
  for (const Json* part = &value; part != nullptr && part->is_array();
       part = part->empty() ? nullptr : &part->front()) {
    array.shape.push_back(part->size());
    size *= static_cast<double>(part->size());
  }
  if (size != static_cast<double>(count_leaves(value))) return std::nullopt;
  array.values.resize(static_cast<std::size_t>(size));
  return fill(value, array, 0, 0, 1) ? std::optional(std::move(array)) : std::nullopt;
}

}  // namespace

Field Field::read(const std::string& path) { return parse(read_file(path).bytes, path); }

Field Field::parse(const std::string& text, const std::string& name, std::size_t keys_allowed) {
  return of(at_place(name, [&] { return parse_strictly(text, deepest_nesting, keys_allowed); }), name);
}

Field Field::of(Json value, const std::string& name) {
  const auto document = std::make_shared<Document>(Document{name});
  document->root = std::move(value);
  return {document, document->root, ""};
}

std::string Field::place() const { return path_.empty() ? document_->name : document_->name + ": " + path_; }

void Field::fail(std::string_view message) const {
  throw formula::FormulaError(fmt::format("{}: {}", place(), message));
}

bool Field::is_object() const { return value_->is_object(); }
bool Field::is_list() const { return value_->is_array(); }
bool Field::is_text() const { return value_->is_string(); }

void Field::require(bool holds, const char* wanted) const {
  if (!holds)
    fail(fmt::format("expected {}, but found {}", wanted,
                     value_->is_array() ? "a list" : value_->type_name()));
}

Field Field::member(const std::string& key, const Json& value) const {
  return {document_, value, path_.empty() ? key : path_ + "." + key};
}

void Field::expect_keys(const std::vector<std::string>& known) const {
  for (const auto& [key, field] : members()) {
    if (key != "$schema" && std::ranges::find(known, key) == known.end()) {
      fail(fmt::format("unknown key '{}'; {}", key, suggestion(key, known)));
    }
  }
}

std::optional<Field> Field::find(const std::string& key) const {
  require(is_object(), "an object, {...}");
  const auto found = value_->find(key);
  return found == value_->end() ? std::nullopt : std::optional(member(key, *found));
}

Field Field::operator[](const std::string& key) const {
  const auto found = find(key);
  if (!found) fail(fmt::format("the key '{}' is missing; add it", key));
  return *found;
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  require(is_object(), "an object, {...}");
  std::vector<std::pair<std::string, Field>> result;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>())
    result.emplace_back(key, member(key, value));
  return result;
}

std::vector<std::pair<std::string, Field>> Field::named_members() const {
  auto result = members();
  for (const auto& [key, field] : result) {
    if (!formula::is_plain_name(key)) {
      fail(fmt::format(
          "formulas cannot refer to '{}'; start a name with a letter, and go on with letters, digits or _",
          key));
    }
  }
  return result;
}

std::vector<Field> Field::items() const {
  if (!is_list()) return {*this};
  std::vector<Field> result;
  for (const Json& item : *value_)
    result.push_back({document_, item, fmt::format("{}[{}]", path_, result.size() + 1)});
  return result;
}

std::string Field::text() const {
  require(is_text(), "text in double quotes");
  return value_->get<std::string>();
}

bool Field::flag() const {
  require(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

Formula Field::formula() const {
  if (is_text()) return {text(), place()};
  if (auto array = as_array(*value_)) return {std::move(*array), place()};
  require(is_list(), "a number, a formula in double quotes or a list");
  return {formulas(), place()};
}

std::vector<Formula> Field::formulas() const {
  std::vector<Formula> result;
  for (const Field& item : items()) result.push_back(item.formula());
  return result;
}

formula::NamedFormulas Field::named_formulas() const {
  formula::NamedFormulas result;
  for (const auto& [name, field] : named_members()) result.push_back({name, field.formula()});
  return result;
}

std::optional<Formula> Field::find_formula(const std::string& key) const {
  const auto found = find(key);
  return found ? std::optional(found->formula()) : std::nullopt;
}

formula::NamedFormulas Field::named_formulas(const std::string& key) const {
  const auto found = find(key);
  return found ? found->named_formulas() : formula::NamedFormulas{};
}

std::string Field::text(const std::string& key, const std::string& otherwise) const {
  const auto found = find(key);
  return found ? found->text() : otherwise;
}

bool Field::flag(const std::string& key) const {
  const auto found = find(key);
  return found && found->flag();
}

Input Field::file_beside(const std::string& relative_path) const {
  const std::string path = tidy_path(std::filesystem::path(document_->name).parent_path() / relative_path);
  Input file = at_place(place(), [&] { return read_file(path); });
  Document::Named& named = *document_->named;
  const std::scoped_lock lock(named.mutex);
  const std::uint64_t hash = std::hash<std::string>{}(file.bytes);
  named.hash = Seed(named.hash).derive(hash).key();
  named.paths.insert(path);
  // A file that changed between two readings matches neither.
  if (std::uint64_t& known = named.inputs.emplace(path, hash).first->second; known != hash)
    known = named.hash;
  return file;
}

void Field::note_product(const std::string& path) const {
  const std::scoped_lock lock(document_->named->mutex);
  document_->named->inputs.emplace(path, 0);
}

std::map<std::string, std::uint64_t> Field::hashes_of_inputs() const {
  const std::scoped_lock lock(document_->named->mutex);
  return document_->named->inputs;
}

std::uint64_t Field::named_files_hash() const {
  const std::scoped_lock lock(document_->named->mutex);
  return document_->named->hash;
}

std::vector<std::string> Field::named_files() const {
  const std::scoped_lock lock(document_->named->mutex);
  return {document_->named->paths.begin(), document_->named->paths.end()};
}

Field Field::or_file() const {
  if (!is_text()) return *this;
  const Input file = named_file();
  Field root = parse(file.bytes, file.name);
  root.document_->named = document_->named;
  return root;
}

}  // namespace mixwell
