#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "mixwell/random/stream.h"
#include "mixwell/samplers/target.h"
#include "mixwell/simd/buffer.h"

namespace mixwell {

/// What a kernel can tell of its last transition, with one value for each chain.
enum class Statistic { accepted, accept_prob, energy, energy_error, divergent, leapfrogs, depth, step };

/// Their names in formulas.
inline constexpr std::array<std::pair<const char*, Statistic>, 8> statistic_names{{
    {"accepted", Statistic::accepted},
    {"accept_prob", Statistic::accept_prob},
    {"energy", Statistic::energy},
    {"energy_error", Statistic::energy_error},
    {"divergent", Statistic::divergent},
    {"leapfrogs", Statistic::leapfrogs},
    {"depth", Statistic::depth},
    {"step", Statistic::step},
}};

/// One more of a kernel's own. Its values, one for each chain, stay at this address.
struct OwnStatistic {
  std::string name;
  const double* values = nullptr;
};

/// How a kernel treats chains.
enum class Batching {
  one_chain,    // it moves one at a time
  independent,  // it moves any number at once, and none affects another
  population,   // they affect one another, so all the chains of a run are one batch
};

/// Each chain's inverse metric, indexed [element][chain]: its diagonal, or the whole matrix if `dense`.
struct InverseMetric {
  const double* values = nullptr;  // null if the kernel has no metric
  std::size_t dimension = 0;
  bool dense = false;
};

/// A Markov transition for a batch of chains. It is built on an array of positions, indexed
/// [element][chain], which it moves in place and which must outlive it.
class Kernel {
 public:
  /// A subclass declares its own.
  static constexpr Batching batching = Batching::independent;

  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  /// Comes before the first step, and again whenever something else has changed the positions or the target.
  virtual void restart() {}

  virtual void step(Stream& stream) = 0;

  /// Null if this kind of kernel has no such statistic. Costly ones are worked out only when asked for.
  virtual const double* statistic(Statistic /*which*/) { return nullptr; }

  /// Runs offer these beside the usual ones.
  virtual std::vector<OwnStatistic> own_statistics() { return {}; }

  /// The points that the last step considered, laid out as the positions. Null if it has no single proposal.
  virtual const double* proposed() { return nullptr; }

  /// The target's gradient at the positions, if the kernel has it at hand. It saves a warm-up asking for it.
  virtual const double* gradient() { return nullptr; }

  /// The values last until the next call.
  virtual InverseMetric inverse_metric() { return {}; }
};

/// A kernel that works through another, and reports what that one does.
class KernelWrapper : public Kernel {
 public:
  void restart() override { inner_->restart(); }
  const double* statistic(Statistic which) override { return inner_->statistic(which); }
  std::vector<OwnStatistic> own_statistics() override { return inner_->own_statistics(); }
  const double* proposed() override { return inner_->proposed(); }
  InverseMetric inverse_metric() override { return inner_->inverse_metric(); }

 protected:
  std::unique_ptr<Kernel> inner_;
};

/// A number that steers a kernel, with a value for each chain: fixed, or drawn afresh at each iteration.
class Setting {
 public:
  using Redraw = std::function<void(Stream&, double* values)>;

  Setting(std::size_t chains, double value) : values_(chains, value) {}
  Setting(std::size_t chains, Redraw redraw) : values_(chains), redraw_(std::move(redraw)) {}

  /// A kernel calls this once at the start of a step.
  void refresh(Stream& stream) {
    if (redraw_) redraw_(stream, values_.data());
  }

  /// The address is the same for the setting's whole life.
  [[nodiscard]] double* values() { return values_.data(); }

 private:
  simd::Buffer values_;
  Redraw redraw_;
};

}  // namespace mixwell
