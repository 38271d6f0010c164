#include "verification/report/table_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "verification/report/numbers.h"
#include "verification/report/text.h"

namespace mixwell::report {
namespace {

using Commands = std::map<std::string, std::string, std::less<>>;

/// What LaTeX would take for markup, print as another glyph, or not know under pdflatex.
const Commands& latex_commands() {
  static const Commands all = [] {
    Commands commands{{"\\", "\\textbackslash{}"},
                      {"^", "\\textasciicircum{}"},
                      {"~", "\\textasciitilde{}"},
                      {"<", "\\textless{}"},
                      {">", "\\textgreater{}"},
                      {"|", "\\textbar{}"},
                      {"\"", "\\texttt{\"}"},
                      {"`", "\\textasciigrave{}"},
                      {"\uFFFD", "?"},
                      {"−", "$-$"}};
    for (const char byte : std::string_view("#$%&_{}")) commands[{byte}] = {'\\', byte};
    // After the \\ that ends a row, these would be its options.
    for (const char byte : std::string_view("[*")) commands[{byte}] = {'{', byte, '}'};
    std::istringstream symbols(
        "α alpha β beta γ gamma δ delta ε varepsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda μ mu ν nu "
        "ξ xi π pi ρ rho σ sigma τ tau υ upsilon φ varphi χ chi ψ psi ω omega Γ Gamma Δ Delta Θ Theta "
        "Λ Lambda Ξ Xi Π Pi Σ Sigma Φ Phi Ψ Psi Ω Omega ∞ infty ≈ approx ≤ leq ≥ geq ≠ neq √ surd ∇ nabla");
    for (std::string symbol, name; symbols >> symbol >> name;) commands[symbol] = "$\\" + name + "$";
    return commands;
  }();
  return all;
}

std::string latex_text(std::string_view text) {
  const std::string line = printable(text);
  std::string result;
  for (std::string_view rest = line; !rest.empty();) {
    std::size_t length = 1;
    while (characters(rest.substr(0, length + 1)) == 1 && length < rest.size()) ++length;
    const std::string_view character = rest.substr(0, length);
    const auto command = latex_commands().find(character);
    if (rest[0] == '-' && result.ends_with('-')) result += "{}";  // two would join into a dash
    result += command != latex_commands().end() ? command->second : character;
    rest.remove_prefix(length);
  }
  return result;
}

std::string latex_number(std::string_view cell) {
  std::string result;
  for (const char byte : latex_text(cell)) result += byte == '-' ? "$-$" : std::string(1, byte);
  return result;
}

std::string latex_row(std::vector<std::string> cells, std::size_t text_columns) {
  for (std::size_t j = 0; j < cells.size(); ++j)
    cells[j] = j < text_columns ? latex_text(cells[j]) : latex_number(cells[j]);
  return fmt::format("{} \\\\\n", fmt::join(cells, " & "));
}

bool has_interval(const Estimate& estimate) { return estimate.low < estimate.high; }

}  // namespace

std::vector<std::vector<std::string>> cells_of(const Table& table, std::size_t most_rows) {
  std::vector<std::vector<std::string>> rows(std::min(table.rows.size(), most_rows));
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    std::vector<Estimate> column;
    for (std::size_t i = 0; i < rows.size(); ++i) column.push_back(table.rows[i].at(j));
    const std::vector<std::string> values = numbers(column);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].push_back(values[i]);
      if (has_interval(column[i])) rows[i].back().append(" ").append(interval(column[i]));
    }
  }
  return rows;
}

std::string latex_of(const Table& table) {
  return latex_of(table.columns, cells_of(table, table.rows.size()), 0);
}

std::string latex_of(const std::vector<std::string>& headings,
                     const std::vector<std::vector<std::string>>& rows, std::size_t text_columns) {
  const std::string alignment =
      std::string(text_columns, 'l') + std::string(headings.size() - text_columns, 'r');
  std::string text = fmt::format("\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n", alignment,
                                 latex_row(headings, headings.size()));
  for (const auto& row : rows) text += latex_row(row, text_columns);
  return text + "\\hline\n\\end{tabular}\n";
}

std::string csv_of(const Table& table) {
  std::vector<std::vector<std::string>> lines(1 + table.rows.size());
  const auto add_column = [&](std::size_t j, const char* suffix, double Estimate::*part) {
    lines[0].push_back(csv_text(table.columns[j] + suffix));
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      const double value = table.rows[i][j].*part;
      lines[i + 1].push_back(std::isnan(value) ? "" : fmt::to_string(value));
    }
  };
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    add_column(j, "", &Estimate::value);
    if (std::ranges::none_of(table.rows, [&](const auto& row) { return has_interval(row[j]); })) continue;
    add_column(j, " low", &Estimate::low);
    add_column(j, " high", &Estimate::high);
  }
  std::string text;
  for (const auto& line : lines) text += fmt::format("{}\n", fmt::join(line, ","));
  return text;
}

}  // namespace mixwell::report
