#include "mixwell/models/steps/usage.h"

namespace mixwell::models {
namespace {

using formula::Syntax;

void note_syntax(Usage& usage, const Syntax& syntax, const Syntax* assigned) {
  if (syntax.kind == Syntax::Kind::name && &syntax != assigned) usage.read.insert(syntax.text);
  // With one more argument, these are functions of a named target.
  const auto calls = [&](const char* function, std::size_t arguments) {
    return syntax.kind == Syntax::Kind::call && syntax.text == function &&
           syntax.children.size() == arguments;
  };
  usage.asks_gradients = usage.asks_gradients || calls("grad", 1) || calls("leapfrog", 4);
  usage.asks_target = usage.asks_target || usage.asks_gradients || calls("log_density", 1);
  usage.reads_others = usage.reads_others || calls("other", 1);
  for (const Syntax& child : syntax.children) note_syntax(usage, child, assigned);
}

void note_formula(Usage& usage, const Formula& formula) {
  const Syntax* assigned = assigned_name(formula);
  if (assigned != nullptr) ++usage.assigned[assigned->text];
  note_syntax(usage, formula.root(), assigned);
  for (const Formula& item : formula.items()) note_formula(usage, item);
}

void note_statements(Usage& usage, const std::vector<Statement>& statements) {
  for (const Statement& statement : statements) {
    if (statement.kind == Statement::Kind::sampler) continue;
    usage.branches = usage.branches || statement.kind != Statement::Kind::assignment;
    note_formula(usage, statement.formula);
    note_statements(usage, statement.body);
    note_statements(usage, statement.otherwise);
  }
}

}  // namespace

Usage::Usage(const StepsDefinition& definition) {
  for (const formula::UserFunction& function : definition.functions.all()) {
    // Its arguments are none of the file's names.
    const std::set<std::string> before = read;
    note_formula(*this, function.body);
    for (const std::string& name : function.parameters) {
      if (!before.contains(name)) read.erase(name);
    }
  }
  for (const NamedFormulas* group : {&definition.settings, &definition.tuned, &definition.state}) {
    for (const auto& each : *group) note_formula(*this, each.formula);
  }
  note_statements(*this, definition.updates);
}

const Syntax* assigned_name(const Formula& update) {
  const Syntax& root = update.root();
  if (root.kind != Syntax::Kind::assignment && root.kind != Syntax::Kind::draw) return nullptr;
  const Syntax& left = root.children[0];
  const bool indexed = left.kind == Syntax::Kind::chain && left.children.size() == 2 &&
                       left.children[1].kind == Syntax::Kind::index;
  const Syntax& name = indexed ? left.children[0] : left;
  return name.kind == Syntax::Kind::name ? &name : nullptr;
}

}  // namespace mixwell::models
