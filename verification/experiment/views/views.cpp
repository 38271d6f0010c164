#include "verification/experiment/views/views.h"

#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/operations/arithmetic.h"

namespace mixwell {
namespace {

std::vector<Estimate> in_reading_order(const std::vector<Estimate>& stored, Value value) {
  std::vector<Estimate> ordered;
  for (const std::size_t offset : formula::reading_order(value->shape)) ordered.push_back(stored[offset]);
  return ordered;
}

/// Empty unless it is a single number, which TeX's own braces round a symbol are not.
Value compile_tex_argument(const std::function<Value()>& compile) try {
  const Value value = compile();
  return value->size == 1 ? value : Value();
} catch (const Error&) {
  return {};
}

}  // namespace

TextView::TextView(const std::vector<PassageDefinition>& passages, Names& names) : passages_(passages) {
  constexpr std::size_t most_values = 1000;
  const Point origin = names.grid().points({})[0];
  for (const PassageDefinition& passage : passages) {
    Value& value = values_.emplace_back();
    if (!passage.value) continue;
    const Formula& formula = *passage.value;
    const auto compile = [&] {
      return names.compile(formula, Stage::averages, origin, names.grid().all(), /*crossed=*/false);
    };
    value = passage.is_tex_argument ? compile_tex_argument(compile) : compile();
    if (value && value->size > most_values) formula.fail("this is too many numbers for a sentence; index it");
  }
}

void TextView::add_quantities(Values& quantities) const {
  std::ranges::copy_if(values_, std::back_inserter(quantities),
                       [](Value value) { return static_cast<bool>(value); });
}

std::vector<Passage> TextView::result(Estimator& estimator) const {
  Values quantities;
  add_quantities(quantities);
  const auto estimates = estimator.estimates(quantities);
  auto next = estimates.begin();
  std::vector<Passage> passages;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const auto& [markdown, formula, is_tex_argument] = passages_[i];
    if (!values_[i]) {
      passages.push_back({formula ? markdown + "{{" + formula->text() + "}}" : markdown});
      continue;
    }
    passages.push_back({markdown + (is_tex_argument ? "{" : ""), in_reading_order(*next++, values_[i])});
    if (is_tex_argument) passages.push_back({"}"});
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

TableView::Cells TableView::rows_of(const Cells& estimates) const {
  Cells rows;
  auto next = estimates.begin();
  for (const Values& block : blocks_) {
    const std::size_t first = rows.size();
    rows.resize(first + block[0]->size);
    for (const Value column : block) {
      std::size_t row = first;
      for (const Estimate& cell : in_reading_order(*next++, column)) rows[row++].push_back(cell);
    }
  }
  return rows;
}

Table TableView::result(Estimator& estimator) const {
  Table table = heading_;
  Values quantities;
  add_quantities(quantities);
  table.rows = rows_of(estimator.estimates(quantities));
  return table;
}

}  // namespace mixwell
