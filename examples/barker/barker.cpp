// mixwell with one more kind of sampler: the Barker proposal, which turns each coordinate's random step
// uphill with a chance that grows with the gradient.

#include <verification/cli/program.h>
#include <verification/experiment/kinds.h>

#include <cmath>

class Barker final : public mixwell::Kernel {
 public:
  Barker(mixwell::Target& target, double* position, mixwell::Setting step)
      : target_(target), x_(position), step_(std::move(step)), y_(target.grid().elements) {}

  void restart() override { target_.gradient(x_, &log_p_x_, slope_x_.data()); }

  void step(mixwell::Stream& stream) override {
    step_.refresh(stream);
    for (std::size_t i = 0; i < y_.size(); ++i) {
      const double z = *step_.values() * stream.normal();
      y_[i] = x_[i] + (stream.uniform() * (1 + std::exp(-z * slope_x_[i])) < 1 ? z : -z);
    }
    double log_p_y = 0;
    target_.gradient(y_.data(), &log_p_y, slope_y_.data());
    double log_ratio = log_p_y - log_p_x_;
    for (std::size_t i = 0; i < y_.size(); ++i)
      log_ratio += log1p_exp((x_[i] - y_[i]) * slope_x_[i]) - log1p_exp((y_[i] - x_[i]) * slope_y_[i]);

    accept_prob_ = std::isnan(log_ratio) ? 0 : std::exp(std::min(log_ratio, 0.0));
    if (stream.uniform() >= accept_prob_) return;
    std::ranges::copy(y_, x_);
    std::swap(slope_x_, slope_y_);
    log_p_x_ = log_p_y;
  }

  // With this, warm-up can tune the step.
  const double* statistic(mixwell::Statistic which) override {
    return which == mixwell::Statistic::accept_prob ? &accept_prob_ : nullptr;
  }

 private:
  static double log1p_exp(double a) { return std::max(a, 0.0) + std::log1p(std::exp(-std::abs(a))); }

  mixwell::Target& target_;
  double* x_;
  mixwell::Setting step_;
  std::vector<double> y_, slope_x_ = y_, slope_y_ = y_;
  double log_p_x_ = 0, accept_prob_ = 0;
};

int main(int argc, char** argv) {
  mixwell::Registry registry;
  registry.add("barker", mixwell::one_chain_kind<Barker>(/*acceptance=*/0.574));
  // The same kernel with a key of its own, and no tuning.
  registry.add("plain_barker", [](const mixwell::SamplerRequest& request) {
    request.expect_keys({"width"});
    const auto make = [width = request.setting("width")](auto& target, double* position, auto& batch) {
      return std::make_unique<Barker>(target, position, width(batch));
    };
    auto sampler = request.generic(mixwell::models::Gradient::used, make);
    sampler.one_chain_only = true;
    return sampler;
  });
  return mixwell::main(argc, argv, registry);
}
