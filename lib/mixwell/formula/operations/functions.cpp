#include "mixwell/formula/operations/functions.h"

#include <cmath>

#include "mixwell/formula/operations/built_in.h"
#include "mixwell/spelling.h"

namespace mixwell::formula {

Value Call::with_axes(std::size_t i, std::size_t axes) const {
  static constexpr std::array kinds{"a scalar", "a vector", "a matrix"};
  if (arguments[i]->shape.size() != axes) {
    fail("argument {} of {} must be {}, not {}", i + 1, name, kinds.at(axes), describe(arguments[i]->shape));
  }
  return arguments[i];
}

Value Call::square_matrix(std::size_t i) const {
  const Shape& shape = arguments[i]->shape;
  if (shape.size() != 2 || shape[0] != shape[1] || shape[0] == 0) {
    fail("argument {} of {} must be a square matrix, not {}", i + 1, name, describe(shape));
  }
  return arguments[i];
}

std::size_t Call::count(std::size_t i) const {
  return to_count(arguments[i], fmt::format("argument {} of {}", i + 1, name));
}

std::size_t to_count(Value value, std::string_view what, std::size_t least) {
  value = callbacks.loop_invariant(value);
  if (!value->scalar()) fail("{} must be a whole number, not {}", what, describe(value->shape));
  if (!value->constant) fail("{} must be a constant: it may not depend on draws or on anything random", what);
  const double number = value->values[0];
  if (!(number >= static_cast<double>(least) && number == std::floor(number))) {
    fail("{} must be a whole number from {} up, not {}", what, least, number);
  }
  if (number > 0x1p53) fail("{} is too large at {}; make it smaller", what, number);
  return static_cast<std::size_t>(number);
}

void Functions::add(const std::string& name, Function function) {
  if (function.takes_name) with_subject_.push_back(name);
  table_.insert_or_assign(name, std::move(function));
}

void Functions::define(const std::string& name, const std::vector<std::string>& parameters,
                       const std::string& body) {
  add(name, parameters.size(), [parameters, formula = BuiltIn(body)](const Call& call) {
    return callbacks.expand(call.graph, formula.get(), parameters, call.arguments);
  });
}

const Function& Functions::find(std::string_view name,
                                const std::function<std::vector<std::string>()>& others) const {
  for (const Functions* functions = this; functions != nullptr; functions = functions->parent_) {
    if (const auto found = functions->table_.find(name); found != functions->table_.end())
      return found->second;
  }
  std::vector<std::string> known = others ? others() : std::vector<std::string>{};
  std::ranges::move(names(), std::back_inserter(known));
  fail("unknown function '{}'; {}", name, function_suggestion(name, known));
}

std::vector<std::string> Functions::names() const {
  std::vector<std::string> names = parent_ != nullptr ? parent_->names() : std::vector<std::string>{};
  for (const auto& [name, function] : table_) names.push_back(name);
  return names;
}

std::vector<std::string> Functions::names_with_subject() const {
  std::vector<std::string> names;
  for (const Functions* functions = this; functions != nullptr; functions = functions->parent_) {
    std::ranges::copy_if(functions->with_subject_, std::back_inserter(names),
                         [&](const std::string& name) { return find(name).takes_name; });
  }
  return names;
}

Value call(std::string_view name, Values arguments) {
  Graph& graph = *arguments.at(0)->graph;
  return standard_functions().find(name).build({graph, name, std::move(arguments)});
}

}  // namespace mixwell::formula
