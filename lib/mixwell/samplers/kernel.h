#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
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

class Kernel;

/// A target for a few of a crowd's chains at a time.
struct Lanes {
  std::shared_ptr<Target> target;
  /// Says which chains its first lanes hold. Empty if all chains have one density.
  std::function<void(std::span<const std::size_t> chains)> seat;
};

/// A wide batch, whose chains need not all ask for the density equally often. It and its lanes each hold a
/// multiple of `block` chains.
struct Crowd {
  static constexpr std::size_t block = 8;

  Target& target;  // of them all
  double* position;
  Lanes lanes;
};

using CrowdMaker = std::function<std::unique_ptr<Kernel>(const Crowd&)>;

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

  /// This very transition for a crowd, once nothing will change it. Empty if there is none. A kernel
  /// with unit mass takes `variances`, if there are any, as a diagonal inverse metric.
  virtual CrowdMaker for_crowd(std::span<const double> /*variances*/) { return {}; }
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

  /// One that takes whatever value this number has.
  static Setting following(std::size_t chains, const double& number) {
    Setting setting(chains, [&number, chains](Stream&, double* out) { std::fill_n(out, chains, number); });
    setting.followed_ = &number;
    return setting;
  }

  /// Its value, unless it is drawn afresh.
  [[nodiscard]] std::optional<double> steady() const {
    if (followed_ != nullptr) return *followed_;
    return redraw_ ? std::nullopt : std::optional(values_[0]);
  }

  /// A kernel calls this once at the start of a step.
  void refresh(Stream& stream) {
    if (redraw_) redraw_(stream, values_.data());
  }

  /// The address is the same for the setting's whole life.
  [[nodiscard]] double* values() { return values_.data(); }

 private:
  simd::Buffer values_;
  Redraw redraw_;
  const double* followed_ = nullptr;
};

}  // namespace mixwell
