#pragma once

#include <optional>

#include "mixwell/error.h"
#include "mixwell/samplers/kernel.h"
#include "mixwell/samplers/learner.h"
#include "mixwell/samplers/step_size.h"

namespace mixwell {

/// A coordinate ran off during warm-up, as it does where a density cannot be normalised.
class Improper : public Error {
 public:
  /// `what` names the coordinate with this index.
  Improper(std::size_t coordinate, std::string_view what)
      : Error(fmt::format(
            "the target looks improper: during warm-up, {} spread out without limit; give it a proper prior",
            what)),
        coordinate_(coordinate) {}
  explicit Improper(std::size_t coordinate)
      : Improper(coordinate, fmt::format("coordinate {}", coordinate + 1)) {}

  [[nodiscard]] std::size_t coordinate() const { return coordinate_; }

 private:
  std::size_t coordinate_;
};

enum class Adaptation { fisher, stan };

/// What a warm-up is to learn, and how.
struct Tuning {
  std::size_t warmup = 0;
  /// The mean `accept_prob` to tune the step for. None if the kernel has a step of its own.
  std::optional<double> target_acceptance;
  /// Whether transitions that diverge or are hardly accepted raise that target.
  bool heeds_failures = false;
  MetricKind metric = MetricKind::unit;
  /// One to keep from first to last. `metric` is then `dense` if it is to be reported as a matrix.
  std::optional<Metric> given_metric;
  Adaptation adaptation = Adaptation::fisher;
  /// Whether the target has any. Fisher adaptation of a metric needs them.
  bool gradients = true;
  /// Replaces the adaptation's own windows.
  std::optional<std::vector<Window>> windows;
};

/// Gives a kernel that is written for unit mass a metric and a step. They adapt during the first `warmup`
/// transitions and never afterwards. It needs a batch of one chain.
class Tuned final : public Kernel {
 public:
  /// `step` points to the tuned step, which stays at that address.
  using Maker = std::function<std::unique_ptr<Kernel>(Target& target, double* position, const double* step)>;

  Tuned(Target& target, double* position, Tuning tuning, const Maker& make);

  void restart() override;
  void step(Stream& stream) override;
  const double* statistic(Statistic which) override;
  const double* proposed() override;
  InverseMetric inverse_metric() override;

 private:
  void begin(Stream& stream);
  void adapt(Stream& stream);
  void heed_failure();
  void observe();
  void end_window(Stream& stream);
  void restart_averaging(double step);
  void search_for_step(Stream& stream);
  void check_proper() const;
  void check_growth(const simd::Buffer& before, const simd::Buffer& after);

  Target& target_;
  double* position_;
  Tuning tuning_;
  bool learns_metric_;
  Metric metric_;
  Whitened whitened_;
  simd::Buffer whitened_position_, scratch_, reported_metric_;
  double step_ = 1;
  std::unique_ptr<Kernel> kernel_;

  std::size_t iteration_ = 0;
  std::vector<Window> windows_;
  std::size_t next_window_ = 0;
  double gradients_before_window_ = 0;
  std::vector<unsigned> leaps_;  // the windows in a row in which each variance has leapt
  std::unique_ptr<MetricLearner> learner_;
  DualAveraging averaging_{1, DualAveraging::published};
};

/// A setting that takes the value at this address in each transition.
[[nodiscard]] Setting following(const double* value);

}  // namespace mixwell
