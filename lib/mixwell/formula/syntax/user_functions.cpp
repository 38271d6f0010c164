#include "mixwell/formula/syntax/user_functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "mixwell/formula/syntax/parser.h"

namespace mixwell::formula {
namespace {

UserFunction function_from(const NamedFormula& written) {
  const Formula& body = written.formula;
  Syntax head;
  try {
    head = parse(written.name);
  } catch (const SyntaxError&) {
    head = {};  // the message below says more than the parser's
  }
  const auto is_parameter = [](const Syntax& each) {
    return each.kind == Syntax::Kind::name && is_plain_name(each.text);
  };
  if (head.kind != Syntax::Kind::call || !is_plain_name(head.text) ||
      !std::ranges::all_of(head.children, is_parameter)) {
    body.fail("a function's key is its name and the names of its arguments, as in \"distance(a, b)\"");
  }
  if (head.text == "scan") body.fail("scan is part of the language; give this function another name");
  if (body.root().kind == Syntax::Kind::draw || body.root().kind == Syntax::Kind::assignment)
    body.fail(
        "a function is one expression, without ~ or =; for a log density, write normal_lpdf(y, ...) or the "
        "like");
  UserFunction function{head.text, {}, body};
  for (const Syntax& parameter : head.children) {
    if (std::ranges::count(function.parameters, parameter.text) > 0)
      body.fail(fmt::format("{} has two arguments named '{}'; rename one", head.text, parameter.text));
    function.parameters.push_back(parameter.text);
  }
  return function;
}

void collect_calls(const Syntax& syntax, std::vector<std::string_view>& names) {
  if (syntax.kind == Syntax::Kind::call) names.emplace_back(syntax.text);
  if (const Syntax* function = scanned_function(syntax)) names.emplace_back(function->text);
  for (const Syntax& child : syntax.children) collect_calls(child, names);
}

void collect_calls(const Formula& formula, std::vector<std::string_view>& names) {
  collect_calls(formula.root(), names);
  for (const Formula& item : formula.items()) collect_calls(item, names);
}

}  // namespace

std::string UserFunction::signature() const {
  return fmt::format("{}({})", name, fmt::join(parameters, ", "));
}

UserFunctions::UserFunctions(const NamedFormulas& written) {
  if (written.empty()) return;
  Table table;
  for (const NamedFormula& each : written) {
    const UserFunction& function = table.functions.emplace_back(function_from(each));
    const auto [first, is_new] = table.indices.emplace(function.name, table.functions.size() - 1);
    if (!is_new) {
      function.body.fail(fmt::format("there is already a function {}; rename one",
                                     table.functions[first->second].signature()));
    }
  }
  table_ = std::make_shared<const Table>(std::move(table));
  std::vector<std::string> path;
  Sizes known;
  for (const UserFunction& function : all()) count_calls(function, path, known);
}

std::size_t UserFunctions::count_calls(const UserFunction& function, std::vector<std::string>& path,
                                       Sizes& known) const {
  constexpr std::size_t longest_path = 100;
  constexpr std::size_t most_calls = 100'000;
  if (const auto found = known.find(&function); found != known.end()) return found->second;
  if (const auto start = std::ranges::find(path, function.name); start != path.end()) {
    function.body.fail(fmt::format(
        "a function may not call itself, as in {} -> {}; for a series, write scan(name, first, inputs)",
        fmt::join(start, path.end(), " -> "), function.name));
  }
  if (path.size() == longest_path)
    function.body.fail(fmt::format("functions call one another more than {} deep; simplify", longest_path));
  path.push_back(function.name);
  std::size_t calls = 1;
  for (const UserFunction* callee : called_by(function.body)) {
    calls += count_calls(*callee, path, known);
    if (calls <= most_calls) continue;
    function.body.fail(fmt::format(
        "one call of {} leads to more than {} others; to repeat a step, write scan(name, first, inputs)",
        function.name, most_calls));
  }
  path.pop_back();
  return known[&function] = calls;
}

std::span<const UserFunction> UserFunctions::all() const {
  if (!table_) return {};
  return table_->functions;
}

const UserFunction* UserFunctions::find(std::string_view name) const {
  if (!table_) return nullptr;
  const auto found = table_->indices.find(name);
  return found == table_->indices.end() ? nullptr : &table_->functions[found->second];
}

std::vector<const UserFunction*> UserFunctions::called_by(const Formula& formula) const {
  std::vector<std::string_view> names;
  if (table_) collect_calls(formula, names);
  std::vector<const UserFunction*> called;
  for (const std::string_view name : names) {
    if (const UserFunction* function = find(name)) called.push_back(function);
  }
  return called;
}

std::vector<const UserFunction*> UserFunctions::reached_from(const Formula& formula) const {
  std::vector<const UserFunction*> reached;
  std::set<const UserFunction*> seen;
  const auto visit = [&](const Formula& caller) {
    for (const UserFunction* function : called_by(caller)) {
      if (seen.insert(function).second) reached.push_back(function);
    }
  };
  visit(formula);
  std::size_t done = 0;
  while (done < reached.size()) visit(reached[done++]->body);
  return reached;
}

std::vector<std::string> UserFunctions::free_names(const Formula& formula) const {
  std::vector<std::string> names = formula.free_names();
  for (const UserFunction* function : reached_from(formula)) {
    for (const std::string& name : function->body.free_names()) {
      if (std::ranges::count(function->parameters, name) == 0 && std::ranges::count(names, name) == 0)
        names.push_back(name);
    }
  }
  return names;
}

bool UserFunctions::draws(const Formula& formula) const {
  return formula.draws() || std::ranges::any_of(reached_from(formula), [](const UserFunction* function) {
           return function->body.draws();
         });
}

}  // namespace mixwell::formula
