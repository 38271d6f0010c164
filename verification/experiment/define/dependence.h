#pragma once

#include "verification/experiment/define/definition.h"
#include "verification/experiment/define/sweep.h"

namespace mixwell {

/// What a name or formula depends on, read from the text alone.
struct Dependence {
  Axes axes;
  bool draws = false;     // of a run or a random function, other than through a measure
  bool measures = false;  // or summaries
  bool summaries = false;

  void add(const Dependence& other);
};

/// The names that an experiment defines.
class Dictionary {
 public:
  struct Entry {
    enum class Kind { let, axis, measure, summary } kind;
    Formula formula;
    std::size_t axis = 0;  // the axis itself, or the one that a summary folds
    Dependence dependence;
  };

  /// Throws if a name is defined twice or in terms of itself.
  explicit Dictionary(const Definition& definition);

  [[nodiscard]] const Entry* find(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] Dependence dependence(const Formula& formula) const;

 private:
  void resolve(const std::string& name, std::vector<std::string>& path,
               std::map<std::string, bool>& resolved);

  const Definition& definition_;
  Axes all_;
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace mixwell
