#include "mixwell/samplers/kernels/tempering.h"

#include <cmath>
#include <utility>

#include "mixwell/samplers/tuning/warmup.h"

namespace mixwell {

/// Independent normals.
struct Tempering::Reference {
  simd::Buffer centre, sd, precision;

  void set_sds(simd::Buffer given) {
    precision = sd = std::move(given);
    for (double& each : precision) each = 1 / (each * each);
  }

  [[nodiscard]] double log_density(const double* x) const {
    double sum = 0;
    for (std::size_t i = 0; i < sd.size(); ++i) sum += (x[i] - centre[i]) * (x[i] - centre[i]) * precision[i];
    return -sum / 2;
  }

  void draw(Stream& stream, std::span<double> x) const {
    stream.fill(Variate::normal, x);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = centre[i] + sd[i] * x[i];
  }
};

/// One rung of the ladder: a tempered target, the point that is now on it, and the kernel that moves that.
class Tempering::Replica final : public Target {
 public:
  struct Point {
    simd::Buffer x;
    double of_target = 0, of_reference = 0;
    /// Since it was last at β = 0, it has not reached β = 1, or it has. It may never have been there.
    enum class Trip { none, rising, falling } trip = Trip::none;
  };

  Replica(Target& original, const Reference& reference, double rung, Point start)
      : Target(original.grid()),
        beta(rung),
        point(std::move(start)),
        original_(original),
        reference_(reference) {}

  [[nodiscard]] std::size_t work() const override { return original_.work(); }

  void move(Stream& stream) {
    if (!kernel) {
      reference_.draw(stream, point.x);
      return weigh();
    }
    if (std::exchange(is_new, false)) kernel->restart();
    before_ = point.x;
    kernel->step(stream);
    if (point.x == before_) return;
    if (!was_asked_)
      fail("a replica's kernel moved without asking its tempered target anything; choose another kernel");
    if (point.x != evaluated_) return weigh();
    point.of_target = target_there_;
    point.of_reference = reference_there_;
  }

  void weigh() {
    original_.log_density(point.x.data(), &point.of_target);
    point.of_reference = reference_.log_density(point.x.data());
  }

  /// The kernel keeps the address of the position.
  void swap_points(Replica& other) {
    std::ranges::swap_ranges(point.x, other.point.x);
    std::swap(point.of_target, other.point.of_target);
    std::swap(point.of_reference, other.point.of_reference);
    std::swap(point.trip, other.point.trip);
    is_new = other.is_new = true;
  }

  double beta;
  Point point;
  std::unique_ptr<Kernel> kernel;  // none at β = 0
  bool is_new = true;              // the kernel has yet to learn of the point

 private:
  void evaluate(const double* x, double* value, double* slopes) override {
    was_asked_ = true;
    slopes == nullptr ? original_.log_density(x, value) : original_.gradient(x, value, slopes);
    if (value != nullptr) {
      evaluated_.assign(x, x + point.x.size());
      target_there_ = *value;
      reference_there_ = reference_.log_density(x);
      if (beta < 1) *value = beta * *value + (1 - beta) * reference_there_;
    }
    if (slopes == nullptr || beta == 1) return;
    for (std::size_t i = 0; i < point.x.size(); ++i)
      slopes[i] = beta * slopes[i] - (1 - beta) * reference_.precision[i] * (x[i] - reference_.centre[i]);
  }

  Target& original_;
  const Reference& reference_;
  simd::Buffer before_, evaluated_;
  double target_there_ = 0, reference_there_ = 0;
  bool was_asked_ = false;
};

Tempering::Tempering(Target& target, double* position, Batch& batch, KernelMaker make,
                     const TemperingOptions& options, std::size_t warmup)
    : target_(target),
      position_(position),
      batch_(batch),
      make_(std::move(make)),
      options_(options),
      reference_(std::make_unique<Reference>()),
      mean_(target.grid().elements),
      squares_(mean_.size()) {
  // Each round is as long as all before it.
  constexpr std::size_t shortest_round = 12;
  for (std::size_t end = warmup / 2; end >= shortest_round; end /= 2) round_ends_.push_back(end);
  reference_->centre = mean_;
  reference_->set_sds(simd::Buffer(mean_.size(), options.width));
  ladder_.push_back(std::make_unique<Replica>(target, *reference_, 1, Replica::Point{mean_}));
  ladder_[0]->kernel = make_(*ladder_[0], ladder_[0]->point.x.data(), batch);
}

Tempering::~Tempering() = default;

/// The other replicas keep their points, which are independent of this one. If the target itself has changed,
/// they must first find it again.
void Tempering::restart() {
  Replica& top = *ladder_.back();
  if (ladder_.size() > 1) {
    const double before = top.point.of_target;
    top.weigh();
    // The value may have come with a gradient, and differ by rounding.
    constexpr double rounding = 1e-9;
    if (!(std::abs(top.point.of_target - before) <= rounding * (1 + std::abs(before)))) {
      if (changed_at_ && transitions_ == *changed_at_ + 1)
        fail(
            "the target changes at every iteration, and the replicas would lag behind it; let tempering move "
            "all the parameters");
      changed_at_ = transitions_;
    }
  }
  std::copy_n(position_, mean_.size(), top.point.x.begin());
  top.weigh();
  top.is_new = true;
}

void Tempering::step(Stream& stream) {
  if (transitions_++ == 0) {
    reference_->centre = ladder_.back()->point.x;
    build(first_ladder(stream));
  }
  if (changed_at_ == transitions_ - 1) {
    constexpr std::size_t to_settle = 64;
    for (const auto& replica : ladder_) {
      replica->weigh();
      replica->is_new = true;
    }
    for (std::size_t i = 0; i < to_settle; ++i) explore_and_swap(ladder_.size() - 1, stream);
  }
  explore_and_swap(ladder_.size(), stream);
  count_round_trips();
  std::ranges::copy(ladder_.back()->point.x, position_);
  if (!round_ends_.empty()) learn();
}

double Tempering::preference_of(const Replica& replica) const {
  return preference(replica.point.of_target, replica.point.of_reference);
}

/// Among the lowest `count` replicas. Even and odd pairs take turns, so that a point keeps its direction
/// along the ladder until a swap is rejected.
void Tempering::explore_and_swap(std::size_t count, Stream& stream) {
  for (std::size_t i = 0; i < count; ++i) ladder_[i]->move(stream);
  // Every pair's chance counts towards the tuning, whether or not it is its turn.
  barrier_ = 0;
  for (std::size_t i = 0; i + 1 < count; ++i) {
    const Replica& low = *ladder_[i];
    const Replica& high = *ladder_[i + 1];
    const double log_ratio = (high.beta - low.beta) * (preference_of(low) - preference_of(high));
    const bool possible = std::isfinite(low.point.of_target) && !std::isnan(log_ratio);
    chances_[i] = possible ? std::exp(std::min(log_ratio, 0.0)) : 0;
    rejections_[i] += 1 - chances_[i];
    barrier_ += 1 - chances_[i];
  }
  for (std::size_t i = swaps_++ % 2; i + 1 < count; i += 2) {
    if (stream.uniform() < chances_[i]) ladder_[i]->swap_points(*ladder_[i + 1]);
  }
}

void Tempering::count_round_trips() {
  using Trip = Replica::Point::Trip;
  round_trips_ = std::exchange(ladder_.front()->point.trip, Trip::rising) == Trip::falling ? 1 : 0;
  if (Trip& trip = ladder_.back()->point.trip; trip == Trip::rising) trip = Trip::falling;
}

/// Each new replica takes the point of the old one next above it, which is inside the support.
void Tempering::build(const std::vector<double>& betas) {
  std::vector<std::unique_ptr<Replica>> built;
  std::size_t old = 0;
  for (const double beta : betas) {
    while (ladder_[old]->beta < beta) ++old;
    Replica& replica = *built.emplace_back(
        std::make_unique<Replica>(target_, *reference_, beta, Replica::Point{ladder_[old]->point.x}));
    replica.weigh();
    if (beta > 0) replica.kernel = make_(replica, replica.point.x.data(), batch_);
  }
  ladder_ = std::move(built);
  replicas_ = static_cast<double>(betas.size());
  rejections_.assign(betas.size() - 1, 0);
  chances_.resize(rejections_.size());
}

/// Geometric, from the β at which the target begins to tell draws of the reference apart.
std::vector<double> Tempering::first_ladder(Stream& stream) {
  constexpr int draws = 16;
  constexpr double least_beta = 1e-30;
  constexpr double most_beta = 0.1;
  constexpr std::size_t usual_replicas = 12;
  Replica probe(target_, *reference_, 0, {mean_});
  std::vector<double> seen;
  for (int i = 0; i < draws; ++i) {
    probe.move(stream);
    if (std::isfinite(probe.point.of_target)) seen.push_back(preference_of(probe));
  }
  std::ranges::sort(seen);
  const double spread = seen.empty() ? 0 : seen.back() - seen[seen.size() / 2];
  const double first = std::clamp(1 / spread, least_beta, most_beta);
  std::vector<double> betas(options_.replicas.value_or(usual_replicas));
  const auto gaps = static_cast<double>(betas.size() - 2);
  for (std::size_t i = 1; i + 1 < betas.size(); ++i)
    betas[i] = std::pow(first, 1 - static_cast<double>(i - 1) / gaps);
  betas.back() = 1;
  return betas;
}

/// A ladder on which all swaps would be rejected equally often, going by this round. If its length is free,
/// that is somewhat under half the time, which gives the most round trips for the work.
std::vector<double> Tempering::even_ladder() const {
  constexpr double least_rate = 1e-6;  // keeps the rungs apart
  constexpr double rungs_for_a_rejection = 2.5;
  constexpr double fewest = 4;
  constexpr double most_chosen = 64;
  std::vector<double> barrier{0};
  for (const double sum : rejections_)
    barrier.push_back(barrier.back() + std::max(sum / observed_, least_rate));
  const double suitable =
      std::clamp(std::ceil(rungs_for_a_rejection * barrier.back()) + 1, fewest, most_chosen);
  std::vector<double> betas(options_.replicas.value_or(static_cast<std::size_t>(suitable)));
  std::size_t below = 0;
  for (std::size_t i = 1; i + 1 < betas.size(); ++i) {
    const double level = barrier.back() * static_cast<double>(i) / static_cast<double>(betas.size() - 1);
    while (barrier[below + 1] < level) ++below;
    const double share = (level - barrier[below]) / (barrier[below + 1] - barrier[below]);
    const double low = ladder_[below]->beta;
    const double high = ladder_[below + 1]->beta;
    // Away from the reference, the barrier grows with log β.
    betas[i] = std::min(high, below == 0 ? share * high : low * std::pow(high / low, share));
  }
  betas.back() = 1;
  return betas;
}

void Tempering::learn() {
  check_proper(target_.grid(), position_);
  ++observed_;
  for (std::size_t i = 0; i < mean_.size(); ++i) {
    const double deviation = position_[i] - mean_[i];
    mean_[i] += deviation / observed_;
    squares_[i] += deviation * (position_[i] - mean_[i]);
  }
  if (transitions_ < round_ends_.back()) return;
  round_ends_.pop_back();
  const std::vector<double> betas = even_ladder();
  // The last ladder is fitted to the reference that it will have.
  if (!round_ends_.empty()) {
    reference_->centre = mean_;
    simd::Buffer sds = squares_;
    for (double& each : sds) each = std::max(options_.width, 2 * std::sqrt(each / observed_));
    reference_->set_sds(std::move(sds));
  }
  build(betas);
  observed_ = 0;
  std::ranges::fill(mean_, 0);
  std::ranges::fill(squares_, 0);
}

const double* Tempering::statistic(Statistic which) {
  // After a swap the draw is no longer the end of that kernel's trajectory.
  const bool of_a_trajectory = which == Statistic::energy || which == Statistic::energy_error ||
                               which == Statistic::depth || which == Statistic::leapfrogs;
  return of_a_trajectory ? nullptr : ladder_.back()->kernel->statistic(which);
}

std::vector<OwnStatistic> Tempering::own_statistics() {
  return {{"replicas", &replicas_}, {"barrier", &barrier_}, {"round_trips", &round_trips_}};
}

}  // namespace mixwell
