#include "verification/kinds/steps_kind.h"

#include <sstream>

#include "mixwell/formula/syntax/parser.h"
#include "mixwell/models/steps/steps.h"
#include "verification/formats/models/model_file.h"

namespace mixwell {
namespace {

using models::Statement;

/// In a branch or a loop a sampler does not run once in each iteration, so a warm-up of its own would not end
/// with the run's.
models::Sampler build_untuned(const SamplerRequest& request, const Field& update,
                              models::SamplerScope& scope) {
  models::Lengths lengths = request.lengths;
  if (update.text("kind", "") != "steps") lengths.warmup = 0;
  try {
    return request.registry.build(update, scope, lengths, request.parameters);
  } catch (const Error&) {
    // Any other fault shows again.
    lengths.warmup = 1000;
    std::ignore = request.registry.build(update, scope, lengths, request.parameters);
    update.fail(
        "a sampler in an 'if' or a loop cannot tune itself; give it a 'step', and no 'metric' to learn");
  }
}

/// From "i in a:b".
Statement read_for(const Field& head) {
  std::istringstream words(head.is_text() ? head.text() : "");
  std::string counter;
  std::string in;
  if (!(words >> counter >> in >> std::ws) || words.eof() || in != "in" || !formula::is_plain_name(counter))
    head.fail("a loop has the form \"i in 1:n\"");
  std::string range = head.text();
  // Blanks keep the columns that messages give.
  std::fill_n(range.begin(), static_cast<std::streamoff>(words.tellg()), ' ');
  return {.kind = Statement::Kind::for_loop, .formula = {range, head.place()}, .counter = counter};
}

std::vector<Statement> read_statements(const SamplerRequest& request, const Field& list, bool branching);

Statement read_statement(const SamplerRequest& request, const Field& update, bool branching) {
  if (!update.is_object()) return {.formula = update.formula()};
  if (const auto condition = update.find("if")) {
    update.expect_keys({"if", "then", "else"});
    Statement choice{.kind = Statement::Kind::choice,
                     .formula = condition->formula(),
                     .body = read_statements(request, update["then"], true)};
    if (const auto otherwise = update.find("else"))
      choice.otherwise = read_statements(request, *otherwise, true);
    return choice;
  }
  if (const auto condition = update.find("while")) {
    update.expect_keys({"while", "do"});
    return {.kind = Statement::Kind::while_loop,
            .formula = condition->formula(),
            .body = read_statements(request, update["do"], true)};
  }
  if (const auto head = update.find("for")) {
    update.expect_keys({"for", "do"});
    Statement loop = read_for(*head);
    loop.body = read_statements(request, update["do"], true);
    return loop;
  }
  if (!update.find("kind") && (update.find("then") || update.find("else") || update.find("do")))
    update.fail("'then' and 'else' go in one object with their 'if', and 'do' with its 'while' or 'for'");
  return {.kind = Statement::Kind::sampler,
          .formula = formula::Formula(0.0, update.place()),
          .sampler = [&request, update, branching](models::SamplerScope& scope) {
            return branching ? build_untuned(request, update, scope)
                             : request.registry.build(update, scope, request.lengths, request.parameters);
          }};
}

std::vector<Statement> read_statements(const SamplerRequest& request, const Field& list, bool branching) {
  std::vector<Statement> statements;
  for (const Field& update : list.items()) statements.push_back(read_statement(request, update, branching));
  return statements;
}

}  // namespace

models::Sampler read_steps(const SamplerRequest& request) {
  request.expect_keys({"functions", "settings", "state", "tuned", "updates"});
  const Field& keys = request.keys;
  const models::StepsDefinition definition{.place = keys.place(),
                                           .settings = keys.named_formulas("settings"),
                                           .tuned = keys.named_formulas("tuned"),
                                           .state = keys.named_formulas("state"),
                                           .updates = read_statements(request, keys["updates"], false),
                                           .parameters = request.parameters,
                                           .lengths = request.lengths,
                                           .functions = read_functions(keys)};
  if (definition.updates.empty()) keys["updates"].fail("list at least one update");
  return steps(request.scope, definition);
}

}  // namespace mixwell
