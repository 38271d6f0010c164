#include "verification/formats/models/stan_library.h"

#include <dlfcn.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <cctype>
#include <cstdio>
#include <filesystem>
#include <limits>
#include <set>
#include <sstream>

#include "mixwell/error.h"
#include "verification/formats/stan/compile.h"

namespace mixwell {
namespace bridgestan {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// A loaded library. It stays loaded, as Stan leaves destructors of its own with every thread that calls it.
class Symbols {
 public:
  explicit Symbols(const std::string& path)
      : handle_(dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr)
      fail("cannot load it: {}; name a Stan program, or a library that BridgeStan built", dlerror());
    const int* version = find<const int>("bs_major_version");
    if (*version != 2)
      fail("it has version {} of BridgeStan's interface; rebuild it with version 2", *version);
  }

  /// The same for every path that leads to one library.
  [[nodiscard]] const void* identity() const { return handle_; }

  template <class T>
  T* find(const char* name) const {
    void* symbol = dlsym(handle_, name);
    if (symbol == nullptr)
      fail("it has no {}, so it is not a model built with BridgeStan 2; rebuild it with that", name);
    return reinterpret_cast<T*>(symbol);
  }

 private:
  void* handle_;
};

/// The library's function of this name.
template <class Signature>
struct Function {
  Function(const Symbols& symbols, const char* name) : call(symbols.find<Signature>(name)) {}
  Signature* call;
};

/// Standard output is kept for mixwell's own results.
void print_aside(const char* text, std::size_t size) { std::ignore = std::fwrite(text, 1, size, stderr); }

}  // namespace bridgestan

using namespace bridgestan;

struct StanLibrary::Interface {
  using Model = bs_model;
  using Rng = bs_rng;

  Symbols in;
  Function<Model*(const char* data, unsigned seed, char** error)> construct{in, "bs_model_construct"};
  Function<void(Model*)> destruct{in, "bs_model_destruct"};
  Function<void(char*)> free_error{in, "bs_free_error_msg"};
  Function<const char*(const Model*)> info{in, "bs_model_info"};
  Function<const char*(const Model*, bool transformed, bool generated)> names{in, "bs_param_names"};
  Function<int(const Model*)> dimension{in, "bs_param_unc_num"};
  Function<int(const Model*, bool transformed, bool generated, const double*, double*, Rng*, char** error)>
      constrain{in, "bs_param_constrain"};
  Function<int(const Model*, bool propto, bool jacobian, const double*, double* value, double*, char** error)>
      gradient{in, "bs_log_density_gradient"};
  Function<Rng*(unsigned seed, char** error)> construct_rng{in, "bs_rng_construct"};
  Function<void(Rng*)> destruct_rng{in, "bs_rng_destruct"};
  Function<int(void (*)(const char*, std::size_t), char** error)> redirect{in, "bs_set_print_callback"};

  /// Once for a library: its models share one stream, which BridgeStan frees when it is given another.
  void redirect_printing() const {
    static std::mutex mutex;
    static std::set<const void*> redirected;
    const std::scoped_lock lock(mutex);
    if (redirected.insert(in.identity()).second) redirect.call(print_aside, nullptr);
  }
};

bool is_library(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  return name.ends_with(".so") || name.ends_with(".dylib") ||
         (name.find(".so.") != std::string::npos &&
          std::isdigit(static_cast<unsigned char>(name.back())) != 0);
}

StanLibrary::StanLibrary(const std::string& path, const Input* data, unsigned seed, std::string program)
    : program_(std::move(program)),
      calls_(new Interface{Symbols(path)}),
      model_(nullptr, calls_->destruct.call) {
  calls_->redirect_printing();
  const auto lock = turn();
  char* error = nullptr;
  // The new line keeps the library from taking the text for a path, whatever it ends in.
  const std::string json = data != nullptr ? boost::erase_first_copy(data->bytes, "\uFEFF") + '\n' : "";
  model_.reset(calls_->construct.call(data != nullptr ? json.c_str() : nullptr, seed, &error));
  if (!model_) {
    fail("{}; {}", note_error(error), data != nullptr ? "check " + data->name : "give the model its data");
  }
  concurrent_ =
      std::string_view(calls_->info.call(model_.get())).find("STAN_THREADS=true") != std::string::npos;
}

StanLibrary::~StanLibrary() = default;

std::unique_lock<std::mutex> StanLibrary::turn() const {
  // Without STAN_THREADS, all models of a library work on one stack of derivatives.
  static std::mutex shared_stack;
  return concurrent_ ? std::unique_lock<std::mutex>() : std::unique_lock(shared_stack);
}

std::string StanLibrary::note_error(char* message) const {
  const std::unique_ptr<char, void (*)(char*)> owner(message, calls_->free_error.call);
  std::string text =
      stan::naming_program(message != nullptr ? message : "Stan failed, and gave no reason", program_);
  text.erase(text.find_last_not_of(" \n") + 1);
  const std::scoped_lock lock(error_mutex_);
  return last_error_ = std::move(text);
}

void StanLibrary::note_failure(int status, char* message) const {
  constexpr int fatal = -2;  // from stan/shim/interface.cc
  const std::string text = note_error(message);
  // BridgeStan has one status for all exceptions, so only Stan's words tell its faults from a rejection.
  const auto says = [&](const char* words) { return text.find(words) != std::string::npos; };
  if (status == fatal || says("accessing element out of range") || says(") must match in size"))
    fail("Stan stopped the program: {}", text);
}

std::string StanLibrary::last_error() const {
  const std::scoped_lock lock(error_mutex_);
  return last_error_;
}

std::size_t StanLibrary::dimension() const { return calls_->dimension.call(model_.get()); }

std::vector<std::string> StanLibrary::names(bool generated) const {
  std::istringstream list(calls_->names.call(model_.get(), true, generated));
  std::vector<std::string> names;
  for (std::string name; std::getline(list, name, ',');) names.push_back(name);
  return names;
}

double StanLibrary::log_density(const double* unconstrained, std::span<double> gradient) const {
  const auto lock = turn();
  double value = 0;
  char* error = nullptr;
  const int status =
      calls_->gradient.call(model_.get(), true, true, unconstrained, &value, gradient.data(), &error);
  if (status == 0) return value;
  note_failure(status, error);
  std::ranges::fill(gradient, nan);
  return -std::numeric_limits<double>::infinity();
}

StanLibrary::Generator StanLibrary::generator(unsigned seed) const {
  char* error = nullptr;
  bs_rng* rng = calls_->construct_rng.call(seed, &error);
  if (rng != nullptr) return {rng, calls_->destruct_rng.call};
  throw Error(note_error(error));
}

void StanLibrary::constrain(const double* unconstrained, const Generator& generator,
                            std::span<double> values) const {
  const auto lock = turn();
  char* error = nullptr;
  const int status = calls_->constrain.call(model_.get(), true, generator != nullptr, unconstrained,
                                            values.data(), generator.get(), &error);
  if (status == 0) return;
  note_failure(status, error);
  std::ranges::fill(values, nan);
}

}  // namespace mixwell
