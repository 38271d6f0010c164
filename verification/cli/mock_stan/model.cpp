// For tests: the faults of libraries that BridgeStan built, which those of cli/stan_test.cpp cannot show.
// They may be of another version, or not thread-safe. This one behaves as this Stan program would.
//
//   data { real centre; }
//   parameters { real mu; real<lower=0> s; }
//   model { if (mu > centre) reject("mu is too large"); mu ~ normal(centre, 1); s ~ gamma(3, 1); }
//
// It prints as it is made. Unless its data has the word "threads", it aborts if two threads enter it at once.
// With the word "overrun", an index out of range takes the place of the rejection.
// BridgeStan frees its one stream when a print callback is set, under any model that is printing. Here a
// model that has outlived its stream fails, so that the fault shows without a race.

#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming): BridgeStan chooses the names
struct bs_model {
  double centre;
  bool threads;
  bool overruns;
  int stream;
};

struct bs_rng {};
// NOLINTEND(readability-identifier-naming)

namespace {

void (*print)(const char*, std::size_t) = nullptr;
std::atomic<int> current_stream = 0;
std::atomic<int> callers = 0;

struct Call {
  explicit Call(const bs_model& model) {
    if (++callers > 1 && !model.threads) std::abort();
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { --callers; }
};

int refuse(const char* message, char** error) {
  if (error != nullptr) *error = strdup(message);
  return -1;
}

}  // namespace

extern "C" {

extern const int bs_major_version = MAJOR_VERSION;

bs_model* bs_model_construct(const char* data, unsigned /*seed*/, char** error) {
  const char* key = data != nullptr ? std::strstr(data, "\"centre\":") : nullptr;
  if (key == nullptr) {
    refuse("variable does not exist; variable name=centre\n", error);
    return nullptr;
  }
  constexpr std::string_view greeting = "The model prints this.\n";
  if (print == nullptr) std::abort();  // it would go to standard output
  print(greeting.data(), greeting.size());
  return new bs_model{std::strtod(std::strchr(key, ':') + 1, nullptr),
                      std::strstr(data, "threads") != nullptr, std::strstr(data, "overrun") != nullptr,
                      current_stream};
}

void bs_model_destruct(bs_model* model) { delete model; }
void bs_free_error_msg(char* message) { std::free(message); }

int bs_set_print_callback(void (*callback)(const char*, std::size_t), char** /*error*/) {
  print = callback;
  ++current_stream;
  return 0;
}

const char* bs_model_info(const bs_model* model) {
  return model->threads ? "Defines:\n\tSTAN_THREADS=true\n" : "Defines:\n\tSTAN_THREADS=false\n";
}

const char* bs_param_names(const bs_model* /*model*/, bool /*transformed*/, bool /*generated*/) {
  return "mu,s";
}

int bs_param_unc_num(const bs_model* /*model*/) { return 2; }

bs_rng* bs_rng_construct(unsigned /*seed*/, char** /*error*/) { return new bs_rng; }
void bs_rng_destruct(bs_rng* rng) { delete rng; }

int bs_param_constrain(const bs_model* model, bool /*transformed*/, bool /*generated*/, const double* x,
                       double* out, bs_rng* /*rng*/, char** /*error*/) {
  const Call call(*model);
  out[0] = x[0];
  out[1] = std::exp(x[1]);
  return 0;
}

int bs_log_density_gradient(const bs_model* model, bool /*propto*/, bool jacobian, const double* x,
                            double* value, double* gradient, char** error) {
  const Call call(*model);
  if (model->stream != current_stream) return refuse("it printed to a stream that was freed", error);
  if (model->overruns && x[0] > model->centre)
    return refuse("Exception: y[uni] indexing: accessing element out of range. index 4 out of range\n",
                  error);
  if (x[0] > model->centre) return refuse("Exception: mu is too large\n", error);
  const double power = jacobian ? 3 : 2;
  *value = -(x[0] - model->centre) * (x[0] - model->centre) / 2 + power * x[1] - std::exp(x[1]);
  gradient[0] = model->centre - x[0];
  gradient[1] = power - std::exp(x[1]);
  return 0;
}
}
