#pragma once

#include "verification/experiment/define/dependence.h"
#include "verification/experiment/inspect/events.h"
#include "verification/experiment/inspect/halves.h"

namespace mixwell {

using formula::Value;
using formula::Values;

/// What a formula may see.
enum class Stage {
  constants,  // `let` and the sweep: for runs and targets
  replicate,  // also the draws and measures of one replicate
  averages,   // in their place, the averages of measures over replicates, and summaries
};

/// A measure at one sweep point.
struct Measure {
  Point point;
  /// All that a replicate keeps: the measure, any parts and margins of its halves, and its events' counts.
  Value in_replicate;
  Value average;  // an input of the graph
  std::string name;
  Value written;  // the measure alone
  std::optional<Halves> halves;
  Events events;
};

/// An experiment's names and runs at every sweep point, compiled into one graph. Making it checks them all.
class Names {
 public:
  Names(const Definition& definition, const Registry& registry);
  ~Names();

  [[nodiscard]] formula::Graph& graph() { return graph_; }
  [[nodiscard]] SweepGrid& grid() { return grid_; }
  [[nodiscard]] const Dictionary& dictionary() const { return dictionary_; }

  /// A name that varies along any of the `stacked` axes gains them all in front, or if not `crossed` only its
  /// own.
  Value compile(const Formula& formula, Stage stage, const Point& point, Axes stacked = {},
                bool crossed = true);

  /// A formula of constants, and of some more names that it alone sees.
  Value compile_with(const Formula& formula, const Point& point, const std::map<std::string, Value>& more);

  /// The points along `axes` that `at` selects.
  [[nodiscard]] std::vector<Point> select(Axes axes, const NamedFormulas& at);

  /// The measure whose average this input stands for, or null.
  [[nodiscard]] const Measure* measure_of(Value input) const;

  [[nodiscard]] const DrawsOfRuns& draws_of_runs() const { return draws_of_runs_; }

  /// In the order of the definition's.
  [[nodiscard]] const std::vector<std::unique_ptr<models::Run>>& runs_at(const Point& point);
  /// Every call of a random function in the measures.
  [[nodiscard]] const Values& generators_at(const Point& point);

 private:
  class View;
  struct Site;

  void add_axes();
  void check(const Point& point);
  Site& site(const Point& point);
  Value stacked_value(std::string_view name, Stage stage, Point point, Axes stacked);
  Value value(std::string_view name, Stage stage, const Point& point);
  Value average(std::string_view name, const Point& point);
  Value undefined_if_lost(Value measured, const Point& point);
  Value draws(std::string_view name, Stage stage, const Point& point);

  const Definition& definition_;
  const Registry& registry_;
  formula::Graph graph_;
  Dictionary dictionary_;
  SweepGrid grid_;
  std::map<std::tuple<const Dictionary::Entry*, Stage, Point>, Value> values_;
  std::map<std::size_t, Measure> measures_;  // by the id of the average
  DrawsOfRuns draws_of_runs_;
  std::map<Point, std::unique_ptr<Site>> sites_;
};

/// The measures that these quantities of the averages depend on.
[[nodiscard]] std::vector<const Measure*> measures_behind(const Names& names, const Values& quantities);

}  // namespace mixwell
