#include "mixwell/formula/compiler/compiler.h"

#include <limits>
#include <numbers>

#include "mixwell/formula/compiler/axes.h"
#include "mixwell/formula/compiler/slips.h"
#include "mixwell/formula/distributions/distributions.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/rewrites/loops.h"
#include "mixwell/formula/syntax/parser.h"
#include "mixwell/formula/syntax/unknown_name.h"
#include "mixwell/spelling.h"

namespace mixwell::formula {
namespace {

using Kind = Syntax::Kind;

/// How deep the compiler is in this thread's stack, within formulas and through the names that they use.
thread_local std::size_t nesting = 0;
constexpr std::size_t deepest = 600;
constexpr std::size_t longest_loop = 1'000'000;

const std::map<std::string, double, std::less<>> built_in_constants{
    {"pi", std::numbers::pi},
    {"e", std::numbers::e},
    {"inf", std::numeric_limits<double>::infinity()},
    {"true", 1},
    {"false", 0},
};

bool mentions(const Syntax& syntax, std::string_view name) {
  return (syntax.kind == Kind::name && syntax.text == name) ||
         std::ranges::any_of(syntax.children, [&](const Syntax& child) { return mentions(child, name); });
}

class Compiler {
 public:
  Compiler(const Formula& formula, Graph& graph)
      : formula_(formula.place().empty() ? formula : graph.keep(formula)), graph_(graph) {}

  /// Runs `work` as the work of `syntax`, which gets the blame for its nodes and its errors.
  template <class Work>
  auto at(const Syntax& syntax, Work work) {
    const Scoped origin(graph_.origin, built_in() ? graph_.origin : Origin{&formula_, syntax.offset});
    const Scoped deeper(nesting, nesting + 1);
    try {
      if (nesting > deepest) fail("formulas and the names in them nest more than {} deep; simplify", deepest);
      graph_.count_step();
      return work();
    } catch (const FormulaError&) {
      throw;
    } catch (const Error& error) {
      formula_.fail_at(syntax.offset, error.what());
    }
  }

  Value value(const Syntax& syntax, Scope& scope) {
    return at(syntax, [&] { return dispatch(syntax, scope); });
  }

  Values values(std::span<const Syntax> items, Scope& scope) {
    Values result;
    for (const Syntax& item : items) result.push_back(value(item, scope));
    return result;
  }

  std::vector<Subscript> subscripts(const Syntax& index, Scope& scope) {
    std::vector<Subscript> result;
    const auto end = [&](const Syntax& side) {
      return side.kind == Kind::open ? Value() : value(side, scope);
    };
    for (const Syntax& child : index.children) {
      if (child.kind == Kind::range) {
        result.push_back({.first = end(child.children[0]), .last = end(child.children[1])});
      } else {
        result.push_back({.indices = value(child, scope)});
        if (!built_in()) check_indices(result.back().indices);
      }
    }
    return result;
  }

  Value density(Value drawn, const Values& parameters) {
    const Syntax& law = formula_.root().children[1];
    return at(law, [&] {
      const Distribution& distribution = find_distribution(law.text);

      distribution.check_data(drawn, parameters);
      return sum_log_density(distribution.log_density(drawn, parameters));
    });
  }

 private:
  /// A loop that is being compiled, and the axis that its variable was seen to index.
  struct Loop {
    std::string_view variable;
    std::optional<Axis> axis;
    Loop* outer = nullptr;
  };

  /// The library's own formulas mean what they say, and are given draws as [chain, draw, ...].
  [[nodiscard]] bool built_in() const { return formula_.place().empty(); }

  Value dispatch(const Syntax& syntax, Scope& scope) {
    const auto& children = syntax.children;
    switch (syntax.kind) {
      case Kind::number:
        return graph_.constant(syntax.number);
      case Kind::array:
        return graph_.constant(formula_.literal()).with({.mask = formula_.literal().boolean});
      case Kind::name:
        return name(syntax, scope);
      case Kind::call:
        if (const Scope::Callee callee = scope.find_function(syntax.text); callee.function != nullptr)
          return call_written(callee, values(children, scope));
        return syntax.text == "scan" ? series(syntax, scope) : function(syntax, scope);
      case Kind::chain:
        return chain(syntax, scope);
      case Kind::choice:
        return choice(children, scope);
      case Kind::range: {
        const Values ends = values(children, scope);
        return range(ends[0], ends[1]);
      }
      case Kind::list:
        return list(values(children, scope));
      case Kind::formulas: {
        Values items;
        for (const Formula& item : formula_.items()) items.push_back(compile(item, scope));
        return list(items);
      }
      case Kind::comprehension:
        return comprehension(syntax, scope);
      case Kind::draw:
        fail("~ belongs in a log density, a proposal or an update; to draw a value here, write {}_rng(...)",
             children[1].text);
      default:
        fail("= belongs in an update; to compare, write ==");
    }
  }

  Value name(const Syntax& syntax, Scope& scope) {
    const std::string& text = syntax.text;
    // An argument is still the caller's expression: passing a variate to a function does not name it.
    if (const Value found = scope.find(text))
      return std::ranges::count(parameters_, text) > 0 ? found : with_marks_of_name(found);
    if (const auto found = built_in_constants.find(text); found != built_in_constants.end()) {
      return graph_.constant(found->second).with({.mask = text == "true" || text == "false"});
    }
    if (const UserFunction* function = scope.find_function(text).function)
      fail("'{}' is a function; call it, as in {}", text, function->signature());
    std::vector<std::string> known = scope.names();
    for (const auto& [constant, number] : built_in_constants) known.push_back(constant);
    try {
      formula_.fail_at(syntax.offset, fmt::format("unknown name '{}'; {}", text, suggestion(text, known)));
    } catch (const FormulaError& placed) {
      throw UnknownName(placed.what());
    }
  }

  Value function(const Syntax& syntax, Scope& scope) {
    const Function& function = find_built_in(syntax.text, scope);
    const auto [least, most] = function.arity;
    std::span<const Syntax> arguments = syntax.children;
    if (arguments.size() < least || arguments.size() > most) {
      const char* bound = arguments.size() < least ? "at least " : "at most ";
      const std::size_t count = arguments.size() < least ? least : most;
      fail("{} takes {}{} argument{}, not {}", syntax.text, least == most ? "" : bound, count,
           count == 1 ? "" : "s", arguments.size());
    }
    std::string_view subject;
    if (function.takes_name && arguments.size() == most) {
      if (arguments[0].kind != Kind::name)
        fail("the first argument of {} must be a target's name", syntax.text);
      subject = arguments[0].text;
      arguments = arguments.subspan(1);
    }
    const Scoped summed(summed_, syntax.text == "sum" ? arguments.data() : nullptr);
    return apply(function, {graph_, syntax.text, values(arguments, scope), subject});
  }

  static const Function& find_built_in(std::string_view name, const Scope& scope) {
    return scope.functions().find(name, [&] {
      std::vector<std::string> names = scope.function_names();
      names.emplace_back("scan");
      return names;
    });
  }

  Value call_written(Scope::Callee callee, const Values& arguments) {
    const UserFunction& function = *callee.function;
    const std::size_t count = function.parameters.size();
    if (arguments.size() != count)
      fail("{} takes {} argument{}, not {}", function.signature(), count, count == 1 ? "" : "s",
           arguments.size());
    Scope local(callee.home);
    for (std::size_t i = 0; i < count; ++i) local.bind(function.parameters[i], arguments[i]);
    Compiler body(function.body, graph_);
    body.parameters_ = function.parameters;
    try {
      return body.value(function.body.root(), local);
    } catch (const UnknownName&) {
      throw;
    } catch (const FormulaError& error) {
      // The fault may lie in the arguments.
      throw FormulaError(
          fmt::format("{}\n    (in {}, called at {})", error.what(), function.name, formula_.place()));
    }
  }

  /// The function that a scan applies to each state and input.
  std::function<Value(const Values&)> step_named(const std::string& text, Scope& scope) {
    const Scope::Callee callee = scope.find_function(text);
    if (callee.function != nullptr && callee.function->parameters.size() == 2)
      return [this, callee](const Values& arguments) { return call_written(callee, arguments); };
    const Function* function = callee.function == nullptr ? &find_built_in(text, scope) : nullptr;
    if (function == nullptr || function->takes_name || function->arity.least > 2 || function->arity.most < 2)
      fail("scan needs a function of two arguments, the last state and the next input, and {} is not one",
           text);
    return [this, function, &text](const Values& arguments) {
      return apply(*function, {graph_, text, arguments});
    };
  }

  Value series(const Syntax& syntax, Scope& scope) {
    const Syntax* function = scanned_function(syntax);
    if (function == nullptr)
      fail("scan takes the name of a function, a first state and the inputs, as in scan(advance, 0, 1:n)");
    const auto step = at(*function, [&] { return step_named(function->text, scope); });
    const Value first = value(syntax.children[1], scope);
    const Value rows = value(syntax.children[2], scope);
    if (rows->scalar()) fail("the inputs of scan must be a range such as 1:n or an array, not a scalar");
    const std::vector<Axis> axes = axes_of(rows);
    Values last{first};
    const Value result = scan(first, rows, [&](Value state, Value row) {
      return last[0] = step({with_axes(state, axes_of(first)),
                             with_axes(with_marks_of_row(row, rows), {axes.begin() + 1, axes.end()})});
    });
    return with_axes_of_stack(with_marks_of_stack(result, last), last,
                              rows.meaning().axes != 0 ? std::optional(axes[0]) : std::nullopt);
  }

  Value apply(const Function& function, Call call) const {
    if (built_in()) return function.build(call);
    if (call.name == "sum" || call.name == "row_sums" || call.name == "column_sums") check_sum(call[0]);
    const Values given = call.arguments;
    if (function.pools) check_pooled(call.name, given[0]);
    if (function.pools) call.arguments = arranged_for_pooling(call.name, *function.pools, given);
    const Value result = with_marks_of_call(function.build(call), call.name, given);
    const bool pooled = function.pools && function.pools->others == Pools::keeps_others;
    return pooled ? with_axes(result, {}) : with_axes_of_call(result, call.name, given);
  }

  Value list(const Values& items) {
    return with_axes_of_stack(with_marks_of_stack(stack(graph_, items), items), items, std::nullopt);
  }

  Value chain(const Syntax& syntax, Scope& scope) {
    const std::span links = syntax.children;
    Value result = value(links[0], scope);
    for (const Syntax& link : links.subspan(1)) {
      result = at(link, [&] {
        if (link.kind == Kind::index) return indexed(result, link, scope);
        const Value right = value(link.children[0], scope);
        if (link.text == "*" && !built_in()) check_product(result, right, &syntax == summed_);
        const auto name = std::string_view(link.text).substr(link.text.starts_with('.') ? 1 : 0);
        return apply(standard_functions().find(name), {graph_, name, {result, right}});
      });
    }
    return result;
  }

  Value indexed(Value array, const Syntax& link, Scope& scope) {
    const std::vector<Subscript> given = subscripts(link, scope);
    const Value result = index(array, given);
    if (built_in()) return result;
    for (std::size_t i = 0; i < given.size() && array.meaning().axes != 0; ++i) {
      if (!given[i].indices || !given[i].indices->scalar()) continue;
      for (Loop* each = loop_; each != nullptr; each = each->outer) {
        if (mentions(link.children[i], each->variable)) each->axis = array.meaning().axis(i);
      }
    }
    return with_axes_of_index(with_marks_of_index(result, array, given), array, given);
  }

  Value choice(std::span<const Syntax> parts, Scope& scope) {
    const Value condition = decided(value(parts[0], scope));
    // In a loop, the branch not taken may well index out of range.
    if (condition->constant && condition->scalar()) return value(parts[condition->is(0) ? 2 : 1], scope);
    const Values branches = values(parts.subspan(1), scope);
    if (is_vectorising() && condition->scalar() && branches[0]->shape != branches[1]->shape)
      fail("the shape of this choice may depend on the iteration");
    const Values all{condition, branches[0], branches[1]};
    return with_axes_of_call(with_marks_of_call(select(all[0], all[1], all[2]), "?:", all), "?:", all);
  }

  Value comprehension(const Syntax& syntax, Scope& scope) {
    const Value rows = value(syntax.children[1], scope);
    if (rows->scalar()) fail("'for' needs a range such as 1:n or an array, not a scalar");
    if (rows->shape[0] > longest_loop)
      fail("a loop may have at most {} iterations; work on whole arrays", longest_loop);
    Scope inner(&scope);
    const std::vector<Axis> axes = axes_of(rows);
    Loop here{syntax.text, rows.meaning().axes != 0 ? std::optional(axes[0]) : std::nullopt, loop_};
    const Scoped current(loop_, &here);
    Values last_iteration;
    const auto body = [&](Value row) {
      inner.bind(syntax.text, with_axes(with_marks_of_row(row, rows), {axes.begin() + 1, axes.end()}));
      last_iteration = {value(syntax.children[0], inner)};
      return last_iteration[0];
    };
    const Value result = loop(rows, body);
    return with_axes_of_stack(with_marks_of_stack(result, last_iteration), last_iteration, here.axis);
  }

  const Formula& formula_;
  Graph& graph_;
  const Syntax* summed_ = nullptr;  // the argument of the innermost call, if that is sum
  Loop* loop_ = nullptr;
  std::span<const std::string> parameters_;  // if the formula is the body of a user's function
};

}  // namespace

void Scope::define(const NamedFormulas& definitions) {
  for (const NamedFormula& each : definitions) {
    bind(each.name, [this, formula = each.formula] { return compile(formula, *this); });
  }
}

Value compile(const Formula& formula, Scope& scope) { return compile(formula, formula.root(), scope); }

Value compile(const Formula& formula, const Syntax& part, Scope& scope) {
  const Scoped as_written(scope.graph().regrouping, false);
  return Compiler(formula, scope.graph()).value(part, scope);
}

Value compile_constant(const Formula& formula, Scope& scope) {
  const Value value = compile(formula, scope);
  if (!value->constant)
    formula.fail("this must be a constant: it may not depend on draws or on anything random");
  return value;
}

std::size_t compile_count(const Formula& formula, Scope& scope, std::size_t least) {
  return blame(formula, [&] { return to_count(compile(formula, scope), "this", least); });
}

Value compile_term(const Formula& formula, Scope& scope) {
  Compiler compiler(formula, scope.graph());
  const Syntax& root = formula.root();
  if (root.kind == Kind::draw) {
    const Value drawn = compiler.value(root.children[0], scope);
    return compiler.density(drawn, compiler.values(root.children[1].children, scope));
  }
  return compiler.at(root, [&] {
    const Value terms = compiler.value(root, scope);
    check_log_densities(terms);
    return sum_log_density(terms);
  });
}

Value fit_move(Value value, const Shape& shape) {
  check_variates(value, shape);
  return fit(value, shape);
}

Value compile_density_of(Value drawn, const Formula& formula, const Values& parameters) {
  return Compiler(formula, *drawn->graph).density(drawn, parameters);
}

Value expand(Graph& graph, const Formula& body, const std::vector<std::string>& parameters,
             const Values& arguments) {
  Scope scope(graph, standard_functions());
  for (std::size_t i = 0; i < arguments.size(); ++i) scope.bind(parameters[i], arguments[i]);
  return Compiler(body, graph).value(body.root(), scope);
}

Update compile_update(const Formula& formula, Scope& scope) {
  const Syntax& root = formula.root();
  if (root.kind != Kind::draw && root.kind != Kind::assignment) {
    formula.fail("an update has the form 'x ~ distribution(...)' or 'x = formula'");
  }
  const Syntax& left = root.children[0];
  const Syntax& right = root.children[1];
  const bool indexed =
      left.kind == Kind::chain && left.children.size() == 2 && left.children[1].kind == Kind::index;
  const Syntax& variable = indexed ? left.children[0] : left;
  if (variable.kind != Kind::name) {
    formula.fail_at(left.offset, "the left side must be a variable, or part of one such as x[i] or m[i, j]");
  }
  if (!scope.find(variable.text))
    formula.fail_at(
        variable.offset,
        fmt::format("unknown variable '{}'; check its spelling, or declare it in the run's 'start'",
                    variable.text));
  Compiler compiler(formula, scope.graph());
  Update update{variable.text};
  Shape shape = compiler.value(variable, scope)->shape;
  if (indexed) {
    const Syntax& index = left.children[1];
    update.positions = compiler.at(
        index, [&] { return positions(scope.graph(), shape, compiler.subscripts(index, scope)); });
    shape = update.positions->shape;
  }
  update.value = compiler.at(right, [&] {
    if (root.kind == Kind::assignment) return fit_move(compiler.value(right, scope), shape);
    update.parameters = compiler.values(right.children, scope);
    return fit(find_distribution(right.text).draw(scope.graph(), update.parameters, shape), shape);
  });
  return update;
}

}  // namespace mixwell::formula
