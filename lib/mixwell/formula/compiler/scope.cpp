#include "mixwell/formula/compiler/scope.h"

namespace mixwell::formula {

void Scope::bind(const std::string& name, Value value) { entries_[name] = {.value = value}; }

void Scope::bind(const std::string& name, std::function<Value()> make) {
  entries_[name] = {.make = std::move(make)};
}

Value Scope::find(std::string_view name) {
  const auto found = entries_.find(name);
  if (found == entries_.end()) return parent_ != nullptr ? parent_->find(name) : Value();
  Entry& entry = found->second;
  if (!entry.value) {
    if (entry.making) fail("'{}' is defined in terms of itself; break the cycle", name);
    const Scoped making(entry.making, true);
    entry.value = entry.make();
  }
  return entry.value;
}

std::vector<std::string> Scope::names() const {
  std::vector<std::string> names = parent_ != nullptr ? parent_->names() : std::vector<std::string>{};
  for (const auto& [name, entry] : entries_) names.push_back(name);
  return names;
}

Scope::Callee Scope::find_function(std::string_view name) {
  if (const UserFunction* function = own_functions_.find(name)) return {function, this};
  return parent_ != nullptr ? parent_->find_function(name) : Callee{};
}

std::vector<std::string> Scope::function_names() const {
  std::vector<std::string> names =
      parent_ != nullptr ? parent_->function_names() : std::vector<std::string>{};
  for (const UserFunction& function : own_functions_.all()) names.push_back(function.name);
  return names;
}

}  // namespace mixwell::formula
