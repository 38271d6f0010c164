#pragma once

#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "mixwell/formula/syntax/formula.h"
#include "verification/formats/text/input.h"

namespace mixwell {

/// A value in a JSON file that knows where it stands, so that every complaint names the file and the key.
class Field {
 public:
  static constexpr std::size_t deepest_nesting = 64;
  static constexpr std::size_t most_keys = 10'000;  // in one object

  /// Comments are allowed; a key given twice is not.
  [[nodiscard]] static Field read(const std::string& path);
  /// `name` stands for the file in messages, and paths in the text are relative to it.
  [[nodiscard]] static Field parse(const std::string& text, const std::string& name,
                                   std::size_t keys_allowed = most_keys);
  /// For a value that was never text.
  [[nodiscard]] static Field of(nlohmann::ordered_json value, const std::string& name);

  /// "walk.json: runs.walk.sampler"
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(std::string_view message) const;

  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] const nlohmann::ordered_json& json() const { return *value_; }

  /// Fails, with a suggestion, on any other key. "$schema" is for editors, and always allowed.
  void expect_keys(const std::vector<std::string>& known) const;
  [[nodiscard]] std::optional<Field> find(const std::string& key) const;
  /// Fails if the key is missing.
  [[nodiscard]] Field operator[](const std::string& key) const;
  /// In the order written.
  [[nodiscard]] std::vector<std::pair<std::string, Field>> members() const;
  /// The same, where each key must be a name that formulas can use.
  [[nodiscard]] std::vector<std::pair<std::string, Field>> named_members() const;
  /// Those of a list; anything else counts as a list of one.
  [[nodiscard]] std::vector<Field> items() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool flag() const;
  /// A number, true or false, a formula in a string, or nested lists of these.
  [[nodiscard]] formula::Formula formula() const;
  [[nodiscard]] std::vector<formula::Formula> formulas() const;
  [[nodiscard]] formula::NamedFormulas named_formulas() const;

  // For keys that may be left out.
  [[nodiscard]] std::optional<formula::Formula> find_formula(const std::string& key) const;
  [[nodiscard]] formula::NamedFormulas named_formulas(const std::string& key) const;
  [[nodiscard]] std::string text(const std::string& key, const std::string& otherwise) const;
  [[nodiscard]] bool flag(const std::string& key) const;

  /// The file that a string names, relative to this one.
  [[nodiscard]] Input named_file() const { return file_beside(text()); }
  /// The same for a file that this value stands for in some other way.
  [[nodiscard]] Input file_beside(const std::string& relative_path) const;
  /// A hash of every file that has been read through a field of this file, or of those that it names.
  [[nodiscard]] std::uint64_t named_files_hash() const;
  /// Their paths, in order.
  [[nodiscard]] std::vector<std::string> named_files() const;
  /// Notes a file that was made from one of those, and whose path says how and from what.
  void note_product(const std::string& path) const;
  /// By path: `std::hash` of the bytes that were read of each named file, and 0 for each product.
  [[nodiscard]] std::map<std::string, std::uint64_t> hashes_of_inputs() const;
  /// For a string, the contents of that file. Anything else is itself.
  [[nodiscard]] Field or_file() const;

 private:
  struct Document;

  Field(std::shared_ptr<const Document> document, const nlohmann::ordered_json& value, std::string path)
      : document_(std::move(document)), value_(&value), path_(std::move(path)) {}

  [[nodiscard]] Field member(const std::string& key, const nlohmann::ordered_json& value) const;
  void require(bool holds, const char* wanted) const;

  std::shared_ptr<const Document> document_;
  const nlohmann::ordered_json* value_;
  std::string path_;
};

}  // namespace mixwell
