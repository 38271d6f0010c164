#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "verification/report/jobs/chain_report.h"
#include "verification/report/text/numbers.h"
#include "verification/report/text/terminal.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

using finite::Answer;
using finite::Index;

constexpr std::size_t most_states_shown = 20;
constexpr std::size_t most_classes = 6;
constexpr std::size_t most_members = 8;
constexpr std::size_t longest_label = 40;

std::string label(const chain_analysis::Result& report, Index state) {
  return shortened(report.file.label(state), longest_label);
}

void print_rest(std::size_t count, std::size_t shown, std::ostream& out) {
  if (count > shown) out << fmt::format("  ... and {} more, which --json lists\n", count - shown);
}

template <class Value>
std::string shown(const Answer<Value>& answer, auto show) {
  return answer.value ? show(*answer.value) : "not found: " + answer.reason;
}

std::string describe_modulus(double modulus) {
  constexpr double rounding_noise = 1e-13;
  if (modulus < rounding_noise) return "0";
  // Keep three digits of the distance from 1, which is what sets the speed.
  const int digits = modulus < 1 ? std::clamp(3 - static_cast<int>(std::log10(1 - modulus)), 6, 16) : 6;
  return number(modulus, digits);
}

void print_properties(const chain_analysis::Result& report, std::ostream& out) {
  const finite::Analysis& analysis = report.analysis;
  const finite::Classes& classes = analysis.classes;
  const auto yes_or_no = [](bool yes) { return std::string(yes ? "yes" : "no"); };
  const std::size_t transient = classes.list.size() - classes.closed.size();
  TextTable rows{
      {"irreducible", classes.irreducible() ? "yes"
                                            : fmt::format("no: its classes are {} closed and {} transient",
                                                          classes.closed.size(), transient)},
      {"period", shown(analysis.period, [](auto period) { return std::to_string(period); })},
      {transient > 0 ? "closed classes reversible" : "reversible", shown(analysis.reversible, yes_or_no)},
      {"second eigenvalue modulus", shown(analysis.second_eigenvalue_modulus, describe_modulus)}};
  const std::optional<double> inside = analysis.largest_modulus_below_one.value;
  if (!classes.converges_to_one_law() && inside > 0) {
    rows.push_back({"largest modulus below 1", describe_modulus(*inside)});
  } else if (inside > 0) {
    const Answer<double>& gap = analysis.spectral_gap;
    rows.push_back(gap.value ? TextRow{"relaxation time", number(report.relaxation_time(), 4) + " steps"}
                             : TextRow{"spectral gap", "not found: " + gap.reason});
  }
  out << aligned_words(rows);
}

void print_classes(const chain_analysis::Result& report, std::ostream& out) {
  const std::vector<finite::Class>& list = report.analysis.classes.list;
  TextTable rows{{"class", "kind", "period", "size", "states"}};
  for (std::size_t index = 0; index < std::min(list.size(), most_states_shown); ++index) {
    const finite::Class& each = list[index];
    TextRow members;
    for (std::size_t i = 0; i < std::min(each.states.size(), most_members); ++i)
      members.push_back(label(report, each.states[i]));
    if (each.states.size() > most_members) members.emplace_back("...");
    const char* closed_kind = each.states.size() == 1 ? "absorbing" : "closed";
    rows.push_back({std::to_string(index + 1), each.closed ? closed_kind : "transient",
                    each.period == 0 ? "none" : std::to_string(each.period),
                    std::to_string(each.states.size()), fmt::to_string(fmt::join(members, ", "))});
  }
  out << "\nClasses\n";
  out << aligned_words(rows);
  print_rest(list.size(), most_states_shown, out);
}

void print_law(const chain_analysis::Result& report, int index, std::ostream& out) {
  const finite::Classes& classes = report.analysis.classes;
  const finite::Vector& law = *report.analysis.stationary.value;
  std::vector<int> states = classes.list[index].states;
  const std::size_t count = std::min(states.size(), most_states_shown);
  const bool ranked = report.damping || states.size() > count;
  if (ranked) {
    // Single precision keeps states in their order when only rounding tells them apart.
    std::ranges::partial_sort(states, states.begin() + static_cast<Index>(count), {},
                              [&](int state) { return std::pair(-static_cast<float>(law[state]), state); });
  }
  out << fmt::format("\n{}{}{}\n", report.damping ? "PageRank" : "Stationary law",
                     classes.irreducible() ? "" : fmt::format(" on class {}", index + 1),
                     ranked ? ", largest first" : "");
  TextTable rows{{"state", "probability", "mean return time"}};
  for (std::size_t i = 0; i < count; ++i) {
    rows.push_back({label(report, states[i]), number(law[states[i]]), number(report.return_time(states[i]))});
  }
  out << aligned_words(rows);
  print_rest(states.size(), count, out);
}

void print_laws(const chain_analysis::Result& report, std::ostream& out) {
  const finite::Analysis& analysis = report.analysis;
  if (!analysis.stationary.value) {
    out << "\nStationary law not found: " << analysis.stationary.reason << '\n';
    return;
  }
  std::vector<int> closed = analysis.classes.closed;
  // The law on an absorbing state goes without saying.
  if (!analysis.classes.irreducible()) {
    std::erase_if(closed, [&](int index) { return analysis.classes.list[index].states.size() == 1; });
  }
  for (std::size_t i = 0; i < std::min(closed.size(), most_classes); ++i) print_law(report, closed[i], out);
  if (closed.size() > most_classes) out << "\nStationary laws on other classes\n";
  print_rest(closed.size(), most_classes, out);
}

void print_absorption(const chain_analysis::Result& report, std::ostream& out) {
  const finite::Analysis& analysis = report.analysis;
  const std::vector<int> transient = analysis.classes.transient_states();
  if (transient.empty()) return;
  const auto& steps = analysis.mean_steps_to_absorption;
  const auto& chances = analysis.absorption_probabilities;
  const std::vector<int>& closed = analysis.classes.closed;
  const Index ends = chances.value ? static_cast<Index>(std::min(closed.size(), most_classes)) : 0;
  TextTable rows{{"from", "mean steps"}};
  for (Index end = 0; end < ends; ++end) {
    const std::vector<int>& states = analysis.classes.list[closed[end]].states;
    rows[0].push_back(states.size() == 1 ? "ends at " + label(report, states[0])
                                         : fmt::format("ends in class {}", closed[end] + 1));
  }
  for (std::size_t i = 0; i < std::min(transient.size(), most_states_shown); ++i) {
    rows.push_back({label(report, transient[i]), steps.value ? number((*steps.value)[transient[i]]) : "?"});
    for (Index end = 0; end < ends; ++end) rows.back().push_back(number((*chances.value)(transient[i], end)));
  }
  out << "\nAbsorption\n";
  if (steps.value || chances.value) {
    out << aligned_words(rows);
    print_rest(transient.size(), most_states_shown, out);
  }
  if (chances.value && closed.size() > most_classes) out << "  --json has the other closed classes too\n";
  if (!steps.value) out << "  mean steps not found: " << steps.reason << '\n';
  if (!chances.value) out << "  probabilities not found: " << chances.reason << '\n';
}

}  // namespace

void print_chain(const chain_analysis::Result& report, std::ostream& out) {
  const std::size_t states = report.analysis.classes.class_of.size();
  out << (report.file.graph ? "Random walk on a graph of " + counted(states, "node")
                            : "Chain of " + counted(states, "state"));
  if (report.damping) out << ", with restarts at damping " << number(*report.damping, 15);
  out << '\n';
  print_properties(report, out);
  if (!report.analysis.classes.irreducible()) print_classes(report, out);
  print_laws(report, out);
  print_absorption(report, out);
  if (!report.file.notes.empty()) out << '\n';
  for (const std::string& note : report.file.notes) out << "Note: " << printable(note) << '\n';
}

}  // namespace mixwell::report
