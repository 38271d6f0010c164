#include "verification/cli/program.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "mixwell/error.h"
#include "mixwell/simd/dispatch.h"
#include "mixwell/spelling.h"
#include "verification/cli/commands.h"
#include "verification/cli/host.h"
#include "verification/cli/streams.h"
#include "verification/comparison/sampler_run.h"
#include "verification/experiment/execute/cluster.h"
#include "verification/resources.h"

namespace mixwell::cli {
namespace {

namespace po = boost::program_options;

constexpr std::uint64_t most_threads = 4096;

po::options_description describe(const Command& command) {
  po::options_description description("Options", 100);
  for (const Option& option : options_of(command)) {
    if (option.value.empty()) {
      description.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      description.add_options()(option.name.c_str(), po::value<std::string>()->value_name(option.value),
                                option.help.c_str());
    }
  }
  return description;
}

void print_overview(std::ostream& out) {
  out << "mixwell checks claims about Markov chains and MCMC samplers.\n\nUsage: mixwell COMMAND ...\n\n";
  for (const Command& command : commands()) {
    out << fmt::format("  {:<14}{}\n  {:<14}$ {}\n", command.name, command.summary, "", command.example);
  }
  out << "\n'mixwell COMMAND --help' lists a command's options.\n"
         "Exit status: 0, what it checks holds; 1, something does not or is inconclusive; 2, it could not "
         "run.\n";
}

void print_help(const Command& command, std::ostream& out) {
  out << fmt::format("Usage: mixwell {} {}{}[OPTIONS]\n{}\n\n", command.name, command.operands,
                     command.operands.empty() ? "" : " ", command.summary)
      << describe(command) << "\nExample:\n  " << command.example << '\n';
}

/// Whether `word` is one more value of the option before it.
bool continues(const Command& command, const Option* last, const std::string& word) {
  if (last == nullptr || !last->repeats) return false;
  return last->takes != nullptr ? last->takes(word) : command.operands.empty();
}

void parse(const Command& command, const std::vector<std::string>& arguments, Invocation& invocation) {
  const std::vector<Option> known = options_of(command);
  const po::options_description description = describe(command);
  // An abbreviation would stop working as soon as a later option shared it.
  const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  po::command_line_parser parser(arguments);
  const Option* last = nullptr;
  for (const po::option& given :
       parser.options(description).style(style).allow_unregistered().run().options) {
    if (given.position_key >= 0) {
      const std::string& word = given.value.front();
      if (!continues(command, last, word)) last = nullptr;
      (last != nullptr ? invocation.options[last->name] : invocation.operands).push_back(word);
      continue;
    }
    const std::string name = given.string_key == "-h" ? "help" : given.string_key;
    const auto option = std::ranges::find(known, name, &Option::name);
    if (option == known.end()) {
      std::vector<std::string> names;
      for (const Option& each : known) names.push_back("--" + each.name);
      const std::string& token = given.original_tokens.front();
      std::error_code ignored;
      fail("{} has no option '{}'; {}", command.name, token,
           std::filesystem::exists(token, ignored) ? "for the file of that name, put ./ in front"
                                                   : suggestion(token, names));
    }
    if (given.original_tokens.size() > 1 && given.value.front().starts_with("--"))
      fail("--{} needs {}, but '{}' follows it", name, option->value, given.value.front());
    last = &*option;
    if (invocation.has(name) && !option->repeats) fail("--{} is given twice; keep one", name);
    invocation.options[name].push_back(given.value.empty() ? "" : given.value.front());
  }
}

Status execute(const Command& command, const Invocation& invocation) {
  if (command.operands.empty() && !invocation.operands.empty()) {
    fail("{} takes only options, but '{}' follows none; as in: {}", command.name, invocation.operands[0],
         command.example);
  }
  if (!command.operands.empty() && invocation.operands.empty()) {
    fail("{} needs {}, as in: {}", command.name, command.operands, command.example);
  }
  if (invocation.operands.size() > 1 && !command.operands.ends_with("...")) {
    fail("{} takes one {}, but '{}' is a second", command.name, command.operands, invocation.operands[1]);
  }
  const auto asked = invocation.whole_number("threads", 1);
  const std::uint64_t threads = asked ? *asked : usable_cores();
  if (threads > most_threads) fail("--threads takes at most {}", most_threads);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(static_cast<int>(threads)).execute([&] { return command.run(invocation); });
}

void choose_instruction_set() {
  if (const char* name = std::getenv("MIXWELL_SIMD"))
    at_place("MIXWELL_SIMD", [&] { simd::use_instruction_set(name); });
}

Status dispatch(const std::vector<std::string>& arguments, Invocation& invocation) {
  if (arguments.empty()) {
    print_overview(invocation.err);
    return cannot_run;
  }
  const std::string& first = arguments.front();
  if (first == "--help" || first == "-h" || first == "help") {
    print_overview(invocation.out);
    return holds;
  }
  if (first == "--version") {
    invocation.out << "mixwell " MIXWELL_VERSION "\n";
    return holds;
  }
  const Command command = command_called(first);
  parse(command, {arguments.begin() + 1, arguments.end()}, invocation);
  if (!invocation.has("help")) return execute(command, invocation);
  print_help(command, invocation.out);
  return holds;
}

bool uses_ranks(const std::vector<std::string>& arguments) {
  const auto asks_for_help = [](const std::string& argument) {
    return argument == "--help" || argument == "-h";
  };
  return !arguments.empty() && std::ranges::none_of(arguments, asks_for_help) &&
         std::ranges::any_of(commands(), [&](const Command& command) {
           return command.uses_ranks && command.name == arguments[0];
         });
}

/// A script may give each of srun's tasks a job of its own. Without one, all have the same command.
bool admits_unlinked_tasks(const Launch& launch) {
  if (launch.unlinked_tasks <= 1) return true;
  std::cerr << fmt::format(
      "mixwell: srun has started {} tasks without MPI, so each {} its whole job alone; to share one, use "
      "srun "
      "--mpi=pmix or mpirun{}\n",
      launch.unlinked_tasks, launch.is_task_itself ? "would do" : "does",
      launch.is_task_itself ? ", and for separate jobs start mixwell from a script" : "");
  return !launch.is_task_itself;
}

}  // namespace

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  options.push_back({"json", "", "print one JSON document, and nothing else, on standard output"});
  options.push_back({"threads", "N", "use N threads (default: all cores); results do not depend on it"});
  options.push_back({"help", "", "print this help"});
  return options;
}

Command command_called(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  fail("there is no command '{}'; {}", name, suggestion(name, names));
}

Status run_hosted(const std::string& command, const Invocation& call) {
  choose_instruction_set();
  return execute(command_called(command), call);
}

int run_program(const std::vector<std::string>& arguments, std::istream& in, std::ostream& out,
                std::ostream& err) {
  return run_program(arguments, in, out, err, Registry());
}

int run_program(const std::vector<std::string>& arguments, std::istream& in, std::ostream& out,
                std::ostream& err, const Registry& registry, Cluster* cluster) {
  const auto job = [&] {
    choose_instruction_set();
    if (cluster != nullptr) cluster->start();
    Invocation invocation{.registry = registry, .in = in, .out = out, .err = err, .cluster = cluster};
    return dispatch(arguments, invocation);
  };
  return status_of(job, out, err);
}

}  // namespace mixwell::cli

int mixwell::main(int argc, char** argv) { return main(argc, argv, Registry()); }

int mixwell::main(int argc, char** argv, const Registry& registry) {
  cli::prepare_streams();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const Launch launch = Launch::from_environment();
  if (!cli::admits_unlinked_tasks(launch)) return cli::cannot_run;
  const bool wants_ranks = launch.count > 1 && cli::uses_ranks(arguments);
  if (!wants_ranks || !launch.take_only_start()) {
    if (launch.own > 0) return cli::holds;
    if (wants_ranks) {
      std::cerr << "mixwell: MPI starts only once in a launch, so this command runs on rank 0 alone; to use "
                   "every rank, give each command an mpirun of its own\n";
    }
    return cli::run_program(arguments, std::cin, std::cout, std::cerr, registry);
  }
  const Ranks ranks(launch);
  if (ranks.own() > 0) {
    serve(ranks, registry, cli::choose_instruction_set, comparison::unpack_sampler_run);
    return cli::holds;
  }
  Cluster cluster(ranks);
  return cli::run_program(arguments, std::cin, std::cout, std::cerr, registry, &cluster);
}
