#include "verification/formats/stan/compile.h"

#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fstream>
#include <map>

#include "mixwell/error.h"
#include "verification/embedded_files.h"
#include "verification/formats/json/field.h"
#include "verification/formats/stan/cache.h"
#include "verification/formats/stan/cmdstan.h"
#include "verification/formats/text/input.h"
#include "verification/formats/text/words.h"

namespace mixwell::stan {
namespace {

namespace fs = std::filesystem;

constexpr const char* name_in_messages = "(program)";

std::string text_of_program(const std::string& path) {
  constexpr std::string_view byte_order_mark = "\uFEFF";
  std::string text = read_file(path).bytes;
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  boost::replace_all(text, "\r\n", "\n");
  return text;
}

void write_text(const fs::path& file, const std::string& text) {
  if (!(std::ofstream(file, std::ios::binary) << text << std::flush))
    fail("cannot write '{}'; make room there, or set XDG_CACHE_HOME to another folder", file.string());
}

/// Each begins a line with "Warning".
std::vector<std::string> warnings_in(const std::string& text) {
  std::vector<std::string> warnings;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find("\nWarning", start), text.size());
    std::string warning;
    for (const char c : printable(text.substr(start, end - start))) {
      if (c != ' ' || !(warning.empty() || warning.ends_with(' '))) warning += c;
    }
    if (!warning.empty()) warnings.push_back(boost::trim_copy(warning));
    start = end + 1;
  }
  return warnings;
}

/// The part of the cache that belongs to one CmdStan, with one compiler and its flags.
class Builder {
 public:
  Builder(const CmdStan& cmdstan, const Monitor& monitor) : cmdstan_(cmdstan), monitor_(monitor) {
    std::string identity = cmdstan.identity();
    constexpr std::string_view prefix = "stan/";
    for (const auto& [name, text] : embedded_files()) {
      if (name.starts_with(prefix)) identity += shim_[name.substr(prefix.size())] = text;
    }
    folder_ = cache_folder() / (cmdstan.version() + '-' + content_name(identity));
  }

  [[nodiscard]] fs::path library(const std::string& code, const std::string& name) const {
    return made_once(folder_ / (content_name(code) + ".so"), monitor_,
                     [&](const fs::path& output) { build(code, name, output); });
  }

 private:
  void build(const std::string& code, const std::string& name, const fs::path& output) const {
    for (const auto& file : shim_)
      made_once(folder_ / file.first, monitor_, [&](const fs::path& to) { write_text(to, file.second); });
    const fs::path prelude = folder_ / "prelude.hh";
    if (cmdstan_.has_recipe("precompile"))
      std::ignore = part("prelude.hh.gch", "precompile", "Stan's headers", prelude);
    const fs::path source = output.parent_path() / "program.cc";
    const fs::path object = output.parent_path() / "program.o";
    write_text(source, code + shim_.at("model.cc"));
    cmdstan_.follow("compile_model", {object, source, prelude}, "compiling " + name);
    std::vector<std::string> linked{
        output, object,
        part("interface.o", "compile_interface", "the interface to Stan", folder_ / "interface.cc"),
        "-Xlinker", "--version-script=" + (folder_ / "exports.map").string()};
    add_solvers(read_own_file(object).bytes, linked);
    cmdstan_.follow("link", linked, "linking " + name);
  }

  /// Those of SUNDIALS that an object file calls for. Most programs need none.
  void add_solvers(const std::string& object, std::vector<std::string>& linked) const {
    constexpr std::array<std::pair<const char*, const char*>, 4> symbols{{{"SUNContext_Create", "sundials"},
                                                                          {"CVodeCreate", "cvodes"},
                                                                          {"IDACreate", "idas"},
                                                                          {"KINCreate", "kinsol"}}};
    for (const auto& [symbol, recipe] : symbols) {
      if (object.find(symbol) != std::string::npos)
        linked.push_back(part(std::string(recipe) + ".o", recipe, "Stan's solvers"));
    }
  }

  /// What all programs share.
  [[nodiscard]] fs::path part(const std::string& file, const std::string& recipe, const std::string& title,
                              const fs::path& source = {}) const {
    return made_once(folder_ / file, monitor_, [&](const fs::path& output) {
      cmdstan_.follow(recipe, {output, source}, fmt::format("compiling {} (once)", title));
    });
  }

  const CmdStan& cmdstan_;
  const Monitor& monitor_;
  std::map<std::string, std::string> shim_;  // the files of shim/, by name
  fs::path folder_;
};

Compiled compile_text(const std::string& text, const std::string& path, const Monitor& monitor) {
  const CmdStan cmdstan(find_cmdstan(Places::of_environment()), monitor);
  const auto stanc = [&](const char* option) {
    Printed printed = cmdstan.stanc(text, fs::absolute(path).parent_path(),
                                    {std::string("--filename-in-msg=") + name_in_messages, option});
    printed.errors = boost::trim_copy(naming_program(printed.errors, path));
    if (!printed.failure.empty())
      fail("Stan refuses this program:\n{}", printed.errors.empty() ? printed.failure : printed.errors);
    return printed;
  };
  // The C++ has the included files in it, so it alone decides whether the cache has the library.
  const Printed translated = stanc("--o=/dev/stdout");
  Compiled compiled{
      .library =
          Builder(cmdstan, monitor).library(translated.output, printable(fs::path(path).filename().string())),
      .warnings = warnings_in(translated.errors)};
  if (text.find("#include") == std::string::npos) return compiled;
  for (const Field& file : Field::parse(stanc("--info").output, "stanc --info")["included_files"].items())
    compiled.included.push_back(file.text());
  return compiled;
}

}  // namespace

bool is_program(const std::string& path) { return boost::iends_with(path, ".stan"); }

Compiled compile(const std::string& path, const Monitor& monitor) {
  const std::string text = text_of_program(path);
  return at_place(path, [&] { return compile_text(text, path, monitor); });
}

std::string naming_program(std::string message, const std::string& path) {
  boost::replace_all(message, fmt::format("'{}'", name_in_messages), "'" + path + "'");
  return message;
}

}  // namespace mixwell::stan
