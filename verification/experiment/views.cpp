#include "verification/experiment/views.h"

#include "mixwell/formula/arithmetic.h"
#include "mixwell/formula/compiler.h"

namespace mixwell {
namespace {

std::vector<Estimate> in_reading_order(const std::vector<Estimate>& stored, Value value) {
  std::vector<Estimate> ordered;
  for (const std::size_t offset : formula::reading_order(value->shape)) ordered.push_back(stored[offset]);
  return ordered;
}

}  // namespace

TextView::TextView(const std::vector<PassageDefinition>& passages, Names& names) : passages_(passages) {
  constexpr std::size_t most_values = 1000;
  const Point origin = names.grid().points({})[0];
  for (const auto& [markdown, formula] : passages) {
    values_.push_back(
        formula ? names.compile(*formula, Stage::averages, origin, names.grid().all(), /*crossed=*/false)
                : Value());
    if (formula && values_.back()->size > most_values)
      formula->fail("this is too many numbers for a sentence; index it");
  }
}

void TextView::add_quantities(Values& quantities) const {
  std::ranges::copy_if(values_, std::back_inserter(quantities),
                       [](Value value) { return static_cast<bool>(value); });
}

std::vector<Passage> TextView::result(const Evidence& evidence) const {
  std::vector<Passage> passages;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    passages.push_back(
        {passages_[i].markdown, values_[i] ? in_reading_order(evidence.estimates(values_[i]), values_[i])
                                           : std::vector<Estimate>{}});
  }
  return passages;
}

TableView::TableView(const std::string& name, const Field& field, Names& names)
    : heading_{field.text("title", name)} {
  constexpr std::size_t most_rows = 100'000;
  std::vector<Formula> columns;
  Axes axes;
  for (const auto& [heading, column] : field.members()) {
    if (heading == "title") continue;
    heading_.columns.push_back(heading);
    axes |= names.dictionary().dependence(columns.emplace_back(column.formula())).axes;
  }
  if (columns.empty()) field.fail(R"(a table needs a column, as in {"heading": "formula"})");
  std::size_t rows = 0;
  for (const Point& point : names.grid().points(axes)) {
    Values& block = blocks_.emplace_back();
    formula::Shape shape;
    for (const Formula& column : columns) {
      block.push_back(names.compile(column, Stage::averages, point));
      shape = blame(column, [&] { return formula::common_shape(block); });
    }
    if ((rows += formula::size_of(shape)) > most_rows)
      field.fail(fmt::format("a table may have {} rows; index its columns", most_rows));
    for (Value& value : block) value = fit(value, shape);
  }
}

void TableView::add_quantities(Values& quantities) const {
  for (const Values& block : blocks_) quantities.insert(quantities.end(), block.begin(), block.end());
}

Table TableView::result(const Evidence& evidence) const {
  Table table = heading_;
  Values quantities;
  add_quantities(quantities);
  const auto estimates = evidence.estimates(quantities);
  auto next = estimates.begin();
  for (const Values& block : blocks_) {
    const std::size_t first = table.rows.size();
    table.rows.resize(first + block[0]->size);
    for (const Value column : block) {
      std::size_t row = first;
      for (const Estimate& cell : in_reading_order(*next++, column)) table.rows[row++].push_back(cell);
    }
  }
  return table;
}

}  // namespace mixwell
