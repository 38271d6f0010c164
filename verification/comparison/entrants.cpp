#include "verification/comparison/entrants.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "mixwell/formula/syntax/parser.h"
#include "verification/formats/text/stems.h"
#include "verification/kinds/sampler_argument.h"

namespace mixwell::comparison {

std::vector<Entrant> read_entrants(const std::vector<std::string>& arguments) {
  std::vector<Entrant> entrants;
  for (const std::string& argument : arguments) {
    try {
      for (const auto& [label, keys] : read_samplers(argument, "--sampler"))
        entrants.push_back({.label = label, .json = keys.json().dump()});
    } catch (const std::exception& error) {
      entrants.push_back({.label = argument, .error = error.what()});
    }
  }
  if (entrants.size() > most_samplers)
    fail("--sampler: a comparison may have {} samplers, settings included; split it", most_samplers);
  Stems names;
  std::map<std::string, int> labels;
  for (Entrant& entrant : entrants) {
    entrant.run = names.unique(entrant.label);
    if (const int count = ++labels[entrant.label]; count > 1) entrant.label += fmt::format(" ({})", count);
    std::ranges::replace(entrant.run, '-', '_');
    while (!formula::is_plain_name(entrant.run) ||
           std::ranges::count(entrants, entrant.run, &Entrant::run) > 1)
      entrant.run = fmt::format("s{}", entrant.run);
  }
  return entrants;
}

}  // namespace mixwell::comparison
