#include "verification/report/pages/junit.h"

#include <pugixml.hpp>
#include <sstream>

#include "verification/report/pages/wording.h"
#include "verification/report/text/text.h"

namespace mixwell::report {
namespace {

void set(pugi::xml_node node, const char* attribute, std::string_view value) {
  node.append_attribute(attribute) = printable(value).c_str();
}

pugi::xml_node add_group(pugi::xml_node parent, const char* element, std::string_view name,
                         const Tally& tally) {
  const pugi::xml_node group = parent.append_child(element);
  set(group, "name", name);
  set(group, "tests", std::to_string(tally.claims()));
  set(group, "failures", std::to_string(tally.failed()));
  set(group, "errors", "0");
  return group;
}

void add_test(pugi::xml_node suite, const ExperimentResult& experiment, const ClaimResult& claim) {
  pugi::xml_node test = suite.append_child("testcase");
  set(test, "name", claim.id);
  set(test, "classname", experiment.name);
  set(test, "file", experiment.file);
  if (!claim.weakness.empty())
    test.append_child("system-out").text() = (outcome(claim) + ": " + claim.weakness).c_str();
  if (claim.passed()) return;
  const pugi::xml_node failure = test.append_child("failure");
  set(failure, "type", name_of(claim.verdict));
  const auto worst = worst_cases(claim, 1);
  set(failure, "message", outcome(claim) + (worst.empty() ? "" : ": " + evidence(*worst.front())));
  std::string details;
  for (const std::string& line : explanation(claim)) details += line + '\n';
  details += "To replay: " + printable(replay_command(experiment));
  failure.text() = details.c_str();
}

}  // namespace

std::string junit_of(const std::vector<ExperimentResult>& experiments) {
  pugi::xml_document document;
  const pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set(declaration, "version", "1.0");
  set(declaration, "encoding", "UTF-8");
  const pugi::xml_node suites = add_group(document.root(), "testsuites", "mixwell", Tally(experiments));
  for (const ExperimentResult& experiment : experiments) {
    const pugi::xml_node suite = add_group(suites, "testsuite", experiment.name, Tally(experiment));
    for (const ClaimResult& claim : experiment.claims) add_test(suite, experiment, claim);
  }
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace mixwell::report
