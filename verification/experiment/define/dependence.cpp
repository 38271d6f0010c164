#include "verification/experiment/define/dependence.h"

#include <fmt/format.h>

#include "mixwell/spelling.h"

namespace mixwell {

using Kind = Dictionary::Entry::Kind;

void Dependence::add(const Dependence& other) {
  axes |= other.axes;
  draws = draws || other.draws;
  measures = measures || other.measures;
  summaries = summaries || other.summaries;
}

Dictionary::Dictionary(const Definition& definition) : definition_(definition) {
  const auto add = [&](const std::string& name, const Entry& entry) {
    if (const auto [first, fresh] = entries_.emplace(name, entry); !fresh) {
      entry.formula.fail(
          fmt::format("'{}' is already defined at {}; rename one", name, first->second.formula.place()));
    }
  };
  std::vector<std::string> axes;
  for (const AxisDefinition& axis : definition.sweep) {
    if (axes.size() == most_axes)
      axis.values[0].fail(fmt::format("a sweep may have at most {} axes", most_axes));
    add(axis.name, {Kind::axis, axis.values[0], axes.size()});
    all_.set(axes.size());
    axes.push_back(axis.name);
  }
  for (const auto& [name, formula] : definition.let) add(name, {Kind::let, formula});
  for (const auto& [name, formula] : definition.measures) add(name, {Kind::measure, formula});
  for (const auto& [over, measures] : definition.summaries) {
    const auto axis = std::ranges::find(axes, over.text());
    if (axis == axes.end())
      over.fail(
          fmt::format("'{}' is not an axis of the sweep; {}", over.text(), suggestion(over.text(), axes)));
    for (const auto& [name, formula] : measures)
      add(name, {Kind::summary, formula, static_cast<std::size_t>(axis - axes.begin())});
  }
  std::vector<std::string> path;
  std::map<std::string, bool> resolved;
  for (const auto& [name, entry] : entries_) resolve(name, path, resolved);
}

void Dictionary::resolve(const std::string& name, std::vector<std::string>& path,
                         std::map<std::string, bool>& resolved) {
  constexpr std::size_t longest_chain = 200;
  const auto found = entries_.find(name);
  if (found == entries_.end() || resolved[name]) return;
  Entry& entry = found->second;
  if (const auto start = std::ranges::find(path, name); start != path.end()) {
    entry.formula.fail(fmt::format("'{}' is defined in terms of itself: {} -> {}; break the cycle", name,
                                   fmt::join(start, path.end(), " -> "), name));
  }
  if (path.size() == longest_chain)
    entry.formula.fail(fmt::format("names nest more than {} deep; simplify", longest_chain));
  if (entry.kind == Kind::axis) {
    entry.dependence.axes.set(entry.axis);
  } else {
    path.push_back(name);
    for (const std::string& used : definition_.functions.free_names(entry.formula))
      resolve(used, path, resolved);
    path.pop_back();
    entry.dependence = dependence(entry.formula);
  }
  if (entry.kind == Kind::measure) entry.dependence = {.axes = all_, .measures = true};
  if (entry.kind == Kind::summary)
    entry.dependence = {.axes = entry.dependence.axes.reset(entry.axis), .measures = true, .summaries = true};
  resolved[name] = true;
}

const Dictionary::Entry* Dictionary::find(std::string_view name) const {
  const auto found = entries_.find(name);
  return found == entries_.end() ? nullptr : &found->second;
}

std::vector<std::string> Dictionary::names() const {
  std::vector<std::string> names;
  for (const auto& [name, entry] : entries_) names.push_back(name);
  return names;
}

Dependence Dictionary::dependence(const Formula& formula) const {
  Dependence result{.draws = definition_.functions.draws(formula)};
  for (const std::string& name : definition_.functions.free_names(formula)) {
    if (const Entry* entry = find(name)) result.add(entry->dependence);
    if (name.find('.') != std::string::npos) result.add({.axes = all_, .draws = true});
    // A target may use any constant.
    if (std::ranges::any_of(definition_.targets, [&](const auto& target) { return target.first == name; }))
      result.axes = all_;
  }
  return result;
}

}  // namespace mixwell
