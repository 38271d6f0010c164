#include "verification/report/pages/value_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "verification/experiment/views/digits.h"
#include "verification/report/pages/results_json.h"
#include "verification/report/pages/wording.h"
#include "verification/report/text/numbers.h"

namespace mixwell::report {
namespace {

// A known name expands to its number, so that it can be the argument of another command.
constexpr std::string_view opening_of_values_tex =
    R"(% Written by mixwell run. After \input of this file, \mixwell{NAME} is a value.
\providecommand{\mixwell}[1]{\ifcsname mixwell:\detokenize{#1}\endcsname\csname mixwell:\detokenize{#1}\expandafter\endcsname\else\mixwellwithheld{#1}{no experiment has it}\fi}%
\DeclareRobustCommand{\mixwellwithheld}[2]{\PackageError{mixwell}{No value '\detokenize{#1}': #2}{Mend that, and run mixwell again.}\textbf{??}}%
)";

/// YAML would read some names as a number or as true or false.
std::string yaml_key(const std::string& name) {
  constexpr std::array words{"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
  std::string lower = name;
  for (char& byte : lower) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  const bool is_plain = lower[0] >= 'a' && std::ranges::count(words, lower) == 0;
  return is_plain ? name : json_string(name);
}

struct OwnedValue {
  const NamedValue* value;
  const ExperimentResult* experiment;
};

}  // namespace

Standing standing_of(const ExperimentResult& experiment) {
  if (experiment.freshness != Freshness::current) return Standing::stale;
  if (Tally(experiment).failed() > 0) return Standing::failed;
  return experiment.unchecked.empty() ? Standing::current : Standing::unchecked;
}

Standing standing_of(const NamedValue& value, const ExperimentResult& experiment) {
  const Standing standing = standing_of(experiment);
  return standing == Standing::current && std::ranges::count(value.texts, "NaN") > 0 ? Standing::undefined
                                                                                     : standing;
}

std::string why_withheld(Standing standing, const ExperimentResult& experiment) {
  switch (standing) {
    case Standing::failed:
      return fmt::format("a claim of {} fails", experiment.file);
    case Standing::stale:
      return fmt::format("the page of {} is out of date", experiment.file);
    case Standing::unchecked:
      return fmt::format("only some claims of {} were checked", experiment.file);
    case Standing::undefined:
      return fmt::format("{} gives NaN for it", experiment.file);
    default:
      return "";
  }
}

std::string latex_of(const NamedValue& value) {
  std::vector<std::string> texts = value.texts;
  for (std::string& text : texts) {
    if (text.find_first_not_of("0123456789.") != std::string::npos)
      text = "{\\ensuremath{" + number_in_tex(text) + "}}";  // the group may take a power
  }
  return fmt::to_string(fmt::join(texts, ", "));
}

void add_value_files(Folder& folder, const std::vector<ExperimentResult>& experiments) {
  std::map<std::string, OwnedValue> values;
  for (const ExperimentResult& experiment : experiments) {
    for (const NamedValue& value : experiment.values) {
      // A page that is out of date may still have a name that has moved to another.
      if (experiment.freshness == Freshness::current || !values.contains(value.name))
        values[value.name] = {&value, &experiment};
    }
  }
  if (values.empty()) return;
  constexpr std::array states{"current", "failed", "stale", "unchecked", "undefined"};
  std::vector<std::string> entries;
  std::string tex(opening_of_values_tex);
  std::string yaml = "# Written by mixwell run.\n";
  for (const auto& [name, owned] : values) {
    const auto& [value, experiment] = owned;
    const Standing standing = standing_of(*value, *experiment);
    const std::string why = why_withheld(standing, *experiment);
    const std::string text = json_string(plain_text_of(*value));
    entries.push_back(fmt::format(R"(  {}: {{"text":{},{},"file":{},"state":"{}"}})", json_string(name),
                                  why.empty() ? text : "null", estimates_json(value->estimates),
                                  json_string(experiment->file),
                                  states.at(static_cast<std::size_t>(standing))));
    // An error's message is not typeset, so it can hold only what is plain to TeX.
    std::string message = why;
    std::ranges::replace_if(
        message,
        [](char byte) {
          return byte < ' ' || byte >= '{' || std::string_view("\\%#^").find(byte) != std::string_view::npos;
        },
        '?');
    tex += fmt::format(
        "\\expandafter\\def\\csname mixwell:\\detokenize{{{}}}\\endcsname{{{}}}%\n", name,
        why.empty() ? latex_of(*value) : fmt::format("\\mixwellwithheld{{{}}}{{{}}}", name, message));
    yaml += fmt::format("{}: {}\n", yaml_key(name), why.empty() ? text : json_string("?? (" + why + ")"));
  }
  folder.add("values.json", fmt::format("{{\n{}\n}}\n", fmt::join(entries, ",\n")));
  folder.add("values.tex", std::move(tex));
  folder.add("values.yml", std::move(yaml));
}

}  // namespace mixwell::report
