#include "verification/experiment/define/names.h"

#include <fmt/format.h>

#include <cmath>

#include "mixwell/formula/compiler/axes.h"
#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/graph/forecast.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/models/library.h"
#include "mixwell/spelling.h"
#include "verification/experiment/define/stored_draws.h"

namespace mixwell {

using Kind = Dictionary::Entry::Kind;

/// The experiment's names as one formula sees them.
class Names::View final : public formula::Scope {
 public:
  View(Names& names, const formula::Functions& functions, Stage stage, Point point, Axes stacked = {},
       bool crossed = true)
      : Scope(names.graph_, functions),
        names_(names),
        stage_(stage),
        point_(std::move(point)),
        stacked_(stacked),
        crossed_(crossed) {
    define_functions(names.definition_.functions);
  }

  Value find(std::string_view name) override {
    if (name.find('.') != std::string_view::npos) return names_.draws(name, stage_, point_);
    const Dictionary::Entry* entry = names_.dictionary_.find(name);
    if (entry != nullptr) {
      const Axes own = stacked_ & entry->dependence.axes;
      return names_.stacked_value(name, stage_, point_, crossed_ && own.any() ? stacked_ : own);
    }
    const auto& runs = names_.definition_.runs;
    if (stage_ == Stage::replicate && std::ranges::find(runs, name, &RunDefinition::name) != runs.end()) {
      fail("'{0}' is a run; name one of its quantities, as in {0}.accepted", name);
    }
    return {};
  }

  [[nodiscard]] std::vector<std::string> names() const override { return names_.dictionary_.names(); }

 private:
  Names& names_;
  Stage stage_;
  Point point_;
  Axes stacked_;
  bool crossed_;
};

/// What belongs to one sweep point.
struct Names::Site {
  Site(Names& names, const Point& point)
      : functions(&models::library_functions()), constants(names, functions, Stage::constants, point) {
    models::add_target_functions(functions, [this, &names](std::string_view name) -> const models::Model& {
      return target(names.definition_, name);
    });
  }

  const models::Model& target(const Definition& definition, std::string_view wanted) {
    std::vector<std::string> known;
    for (const auto& [name, model] : definition.targets) {
      known.push_back(name);
      if (name != wanted) continue;
      if (!targets[name]) targets[name] = std::make_unique<models::Model>(model, constants);
      return *targets[name];
    }
    fail("'{}' is not in 'targets'; {}", wanted, suggestion(wanted, known));
  }

  formula::Functions functions;
  View constants;
  std::map<std::string, std::unique_ptr<models::Model>> targets;
  std::vector<std::unique_ptr<models::Run>> runs;
  Values generators;
};

Names::Names(const Definition& definition, const Registry& registry)
    : definition_(definition), registry_(registry), dictionary_(definition) {
  add_axes();
  const std::vector<Point> points = grid_.points(grid_.all());
  const auto check_point = [&](std::size_t i) {
    const Point& point = points[i];
    try {
      check(point);
    } catch (const Error& error) {
      if (points.size() == 1) throw;
      fail("{}\n    (at {})", error.what(), grid_.describe(point, grid_.all()));
    }
  };
  const std::string items = fmt::format("points of the sweep in {}", definition.file);
  formula::within_limits(graph_, points.size(), {items, "sweep fewer points, or split the experiment"},
                         check_point);
  for (const std::string& name : dictionary_.names()) {
    const Dependence& dependence = dictionary_.find(name)->dependence;
    if (!dependence.summaries) continue;
    for (const Point& point : grid_.points(dependence.axes)) value(name, Stage::averages, point);
  }
}

Names::~Names() = default;

void Names::add_axes() {
  const Point origin(definition_.sweep.size());
  for (const AxisDefinition& axis : definition_.sweep) {
    Values values;
    for (const Formula& formula : axis.values) {
      if (dictionary_.dependence(formula).axes.any()) {
        formula.fail(
            "the values of an axis cannot depend on the sweep; sweep a factor, and combine the two in 'let'");
      }
      values.push_back(compile_constant(formula, site(origin).constants));
    }
    blame(axis.values[0], [&] {
      if (const Value all = values[0]; axis.rows && !all->scalar()) {
        values.clear();
        for (std::size_t i = 0; i < std::min(all->shape[0], most_points + 1); ++i)
          values.push_back(row(all, i));
      }
      grid_.add_axis(axis.name, values);
    });
  }
}

void Names::check(const Point& point) {
  Site& here = site(point);
  for (const auto& target : definition_.targets) here.target(definition_, target.first);
  for (const RunDefinition& run : definition_.runs) {
    models::Run::Definition sized = run.run;
    sized.lengths = {compile_count(run.chains, here.constants, 1),
                     compile_count(run.warmup, here.constants, 0),
                     compile_count(run.draws, here.constants, 1), compile_count(run.thin, here.constants, 1),
                     compile_count(run.restart, here.constants, 0)};
    here.runs.push_back(std::make_unique<models::Run>(
        sized, here.constants,
        [&](models::SamplerScope& scope) { return registry_.build(run.sampler, scope, sized.lengths); }));
  }
  Values measures;
  for (const auto& each : definition_.measures) measures.push_back(value(each.name, Stage::replicate, point));
  for (const Value node : formula::dependencies(measures)) {
    if (node->operation != nullptr && node->operation->random) here.generators.push_back(node);
  }
  for (const auto& each : definition_.let) {
    if (!dictionary_.find(each.name)->dependence.summaries) value(each.name, Stage::replicate, point);
  }
}

Names::Site& Names::site(const Point& point) {
  auto& found = sites_[point];
  if (!found) found = std::make_unique<Site>(*this, point);
  return *found;
}

Value Names::compile(const Formula& formula, Stage stage, const Point& point, Axes stacked, bool crossed) {
  if (stage != Stage::replicate && definition_.functions.draws(formula)) {
    formula.fail(stage == Stage::constants
                     ? "runs and targets cannot use a random 'let'; draw in the run's 'start' or its updates"
                     : "only a measure can draw at random; put this in 'measures', and use its name here");
  }
  View view(*this, site(point).functions, stage, point, stacked, crossed);
  return formula::compile(formula, view);
}

Value Names::compile_with(const Formula& formula, const Point& point,
                          const std::map<std::string, Value>& more) {
  if (definition_.functions.draws(formula)) formula.fail("this cannot draw at random");
  formula::Scope scope(&site(point).constants);
  for (const auto& [name, given] : more) scope.bind(name, given);
  return formula::compile(formula, scope);
}

Value Names::stacked_value(std::string_view name, Stage stage, Point point, Axes stacked) {
  if (stacked.none()) return value(name, stage, point);
  std::size_t axis = 0;
  while (!stacked[axis]) ++axis;
  stacked.reset(axis);
  Values items;
  for (point[axis] = 0; point[axis] < grid_.axes()[axis].count; ++point[axis]) {
    items.push_back(stacked_value(name, stage, point, stacked));
  }
  return with_axes_of_stack(stack(graph_, items), items, formula::Axis::sweep);
}

Value Names::value(std::string_view name, Stage stage, const Point& point) {
  const Dictionary::Entry& entry = *dictionary_.find(name);
  const Dependence& dependence = entry.dependence;
  if (entry.kind == Kind::axis) return grid_.axes()[entry.axis].values[point[entry.axis]];
  if (stage == Stage::constants && dependence.measures) {
    fail("'{}' is measured from the runs, so a run, a target or the sweep cannot use it; use a constant",
         name);
  }
  if (stage == Stage::replicate && entry.kind == Kind::summary) {
    fail(
        "'{}' is a summary of all replicates, so a measure cannot use it; use it in a claim or another "
        "summary",
        name);
  }
  if (!dependence.draws && !dependence.measures) stage = Stage::constants;
  const Point here = SweepGrid::restricted(point, dependence.axes);
  Value& known = values_[{&entry, stage, here}];
  if (known) return known;
  if (entry.kind == Kind::measure && stage == Stage::averages) return known = average(name, here);
  return known = compile(entry.formula, stage, here,
                         entry.kind == Kind::summary ? Axes().set(entry.axis) : Axes());
}

Value Names::average(std::string_view name, const Point& point) {
  const Value measured = value(name, Stage::replicate, point);
  if (measured->constant) return measured;
  const Value input =
      graph_.input(measured->shape, {.random = measured->random, .logical = measured->logical});
  const auto halves = halves_of(measured, draws_of_runs_);
  const Events events = events_in(measured);
  Values all{undefined_if_lost(measured, point)};
  if (halves) {
    all.insert(all.end(), halves->parts.begin(), halves->parts.end());
    for (const Margin& margin : halves->margins)
      all.insert(all.end(), margin.parts.begin(), margin.parts.end());
  }
  for (const Event& event : events.found) all.push_back(event.count);
  const Value kept = all.size() > 1 ? join(graph_, all) : all[0];
  measures_[input->id] = {point, kept, input, std::string(name), measured, halves, events};
  return input.with(measured.meaning());
}

/// Comparisons turn NaN into false, so a measure of a chain that blew up could otherwise pass for a number.
Value Names::undefined_if_lost(Value measured, const Point& point) {
  for (const Value node : formula::dependencies({measured})) {
    for (const auto& run : site(point).runs) {
      if (run->stores(node))
        measured = formula::select(sum(run->lost(node)), graph_.constant(std::nan("")), measured);
    }
  }
  return measured;
}

Value Names::draws(std::string_view name, Stage stage, const Point& point) {
  const std::string_view run_name = name.substr(0, name.find('.'));
  const std::string_view quantity = name.substr(run_name.size() + 1);
  const auto run = std::ranges::find(definition_.runs, run_name, &RunDefinition::name);
  if (run == definition_.runs.end()) {
    if (stage == Stage::constants) return {};
    std::vector<std::string> known;
    for (const RunDefinition& each : definition_.runs) known.push_back(each.name);
    fail("unknown run '{}'; {}", run_name, suggestion(run_name, known));
  }
  if (stage == Stage::constants)
    fail("'{}' holds draws, so a run, a target or the sweep cannot use it", name);
  if (stage == Stage::averages) {
    fail("'{}' holds the draws of one replicate; reduce them in 'measures', and use the measure's name here",
         name);
  }
  models::Run& compiled = *site(point).runs.at(run - definition_.runs.begin());
  if (const Value stored = compiled.stored(quantity)) {
    if (!draws_of_runs_.contains(stored->id))
      draws_of_runs_[stored->id] = describe_draws(compiled, *run, quantity, definition_.functions);
    return stored;
  }
  fail("the run '{}' has no '{}'; {}", run_name, quantity, suggestion(quantity, compiled.names()));
}

std::vector<Point> Names::select(Axes axes, const NamedFormulas& at) {
  std::vector<Point> points = grid_.points(axes);
  const Point origin = points[0];
  for (const auto& each : at) {
    blame(each.formula, [&] {
      if (dictionary_.dependence(each.formula).axes.any()) fail("give a value of the axis or a list of them");
      const std::size_t axis = grid_.find(each.name);
      const auto indices = grid_.indices_of(axis, compile_constant(each.formula, site(origin).constants));
      if (axes[axis])
        std::erase_if(points,
                      [&](const Point& point) { return std::ranges::count(indices, point[axis]) == 0; });
    });
  }
  return points;
}

const Measure* Names::measure_of(Value input) const {
  const auto found = measures_.find(input->id);
  return found == measures_.end() ? nullptr : &found->second;
}

const std::vector<std::unique_ptr<models::Run>>& Names::runs_at(const Point& point) {
  return site(point).runs;
}

const Values& Names::generators_at(const Point& point) { return site(point).generators; }

std::vector<const Measure*> measures_behind(const Names& names, const Values& quantities) {
  std::vector<const Measure*> measures;
  for (const Value node : formula::dependencies(quantities)) {
    if (const Measure* measure = names.measure_of(node)) measures.push_back(measure);
  }
  return measures;
}

}  // namespace mixwell
