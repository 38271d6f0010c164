#include "mixwell/models/steps/own_target.h"

#include "mixwell/models/sampler.h"

namespace mixwell::models {
namespace {

void charge(simd::Buffer& bill, const ChainSet& chains, const double* amounts) {
  const double* flags = chains.flags();
  for (std::size_t chain = 0; chain < bill.size(); ++chain) bill[chain] += flags[chain] * amounts[chain];
}

}  // namespace

OwnTarget::Memory::Memory(Grid grid, Gradient gradients)
    : point(grid.size()),
      density(grid.chains),
      gradient(gradients == Gradient::used ? grid.size() : 0),
      known(grid.chains, -1) {}

OwnTarget::OwnTarget(std::unique_ptr<Target> target, Gradient gradient, const double* position)
    : target_(std::move(target)),
      grid_(target_->grid()),
      position_(position),
      home_(grid_, gradient),
      last_(grid_, gradient),
      all_(grid_.chains),
      at_home_(grid_.chains),
      at_last_(grid_.chains),
      missing_(grid_.chains),
      copy_vector_(grid_),
      copy_number_({1, grid_.chains}),
      density_(grid_.chains),
      counts_(grid_.chains),
      zeros_(grid_.chains),
      ones_(grid_.chains, 1),
      path_(gradient == Gradient::used ? grid_ : Grid{0, 0}),
      leapfrog_(*target_) {}

void OwnTarget::log_density(const ChainSet& asking, const double* point, double* density) {
  if (recall(asking, point, 0, density)) return;
  target_->log_density(point, density);
  charge(current_charges->densities, missing_, ones_.data());
  remember(missing_, point, density, nullptr);
}

void OwnTarget::gradient(const ChainSet& asking, const double* point, double* gradient) {
  if (recall(asking, point, 1, gradient)) return;
  target_->gradient(point, density_.data(), gradient);
  charge(current_charges->gradients, missing_, ones_.data());
  remember(missing_, point, density_.data(), gradient);
}

void OwnTarget::leapfrog(const ChainSet& asking, const double* point, const double* momentum,
                         const double* sizes, const double* counts, double* end) {
  counts = checked_counts(asking, counts);
  gradient(asking, point, path_.gradient.data());
  if (!settled_) settle();
  copy_vector_.all(point, path_.position.data());
  copy_vector_.all(momentum, path_.momentum.data());
  leapfrog_.advance(path_, sizes, counts);
  charge(current_charges->gradients, asking, counts);
  copy_vector_.all(path_.position.data(), end);
  copy_vector_.all(path_.momentum.data(), end + grid_.size());
  if (!asking.all())
    return remember(asking, path_.position.data(), path_.log_density.data(), path_.gradient.data());
  last_.point.swap(path_.position);
  last_.density.swap(path_.log_density);
  last_.gradient.swap(path_.gradient);
  copy_number_.all(ones_.data(), last_.known.data());
  last_.least_known = 1;
}

const double* OwnTarget::checked_counts(const ChainSet& asking, const double* counts) {
  const auto checked = [](double count) {
    if (!positive_count.holds(count))
      fail("the number of steps must be {}, not {}", positive_count.description, count);
    return count;
  };
  const double usual = checked(counts[asking.first()]);
  if (grid_.chains == 1 || std::memcmp(counts, counts + 1, (grid_.chains - 1) * sizeof(double)) == 0)
    return counts;
  for (std::size_t chain = 0; chain < grid_.chains; ++chain)
    counts_[chain] = asking.has(chain) ? checked(counts[chain]) : usual;
  return counts_.data();
}

void OwnTarget::forget() {
  for (Memory* memory : {&home_, &last_}) std::ranges::fill(memory->known, memory->least_known = -1);
  settled_ = false;
}

void OwnTarget::settle() {
  settled_ = true;
  find(at_home_, all_, home_, position_, 0);
  missing_.choose_others(all_, at_home_);
  find(at_last_, missing_, last_, position_, 0);
  store(home_, at_last_, last_.point.data(), last_.density.data(),
        last_.gradient.empty() ? nullptr : last_.gradient.data(), last_.known.data(), last_.least_known);
  all_at_home_ = at_last_.count() == missing_.count();
}

void OwnTarget::find(ChainSet& found, const ChainSet& among, Memory& memory, const double* point,
                     double order) {
  if (memory.least_known >= order)
    return found.choose_equal(among, grid_.elements, memory.point.data(), point);
  found.choose(among,
               [order, known = memory.known.data()](std::size_t chain) { return known[chain] >= order; });
  if (found.all()) memory.least_known = order;
  found.choose_equal(found, grid_.elements, memory.point.data(), point);
}

bool OwnTarget::recall(const ChainSet& asking, const double* point, double order, double* out) {
  if (!settled_) settle();
  ChainCopy& copy = order == 0 ? copy_number_ : copy_vector_;
  const auto wanted = [order](const Memory& memory) {
    return (order == 0 ? memory.density : memory.gradient).data();
  };
  if (point == position_ && all_at_home_ && home_.least_known >= order) {
    copy.all(wanted(home_), out);
    return true;
  }
  find(at_last_, asking, last_, point, order);
  if (at_last_.count() == asking.count()) {
    copy.all(wanted(last_), out);
    return true;
  }
  missing_.choose_others(asking, at_last_);
  find(at_home_, missing_, home_, point, order);
  missing_.choose_others(missing_, at_home_);
  if (!missing_.none()) return false;
  copy.all(wanted(home_), out);
  copy(at_last_, wanted(last_), out);
  return true;
}

void OwnTarget::remember(const ChainSet& chains, const double* point, const double* density,
                         const double* gradient) {
  const bool slope = gradient != nullptr;
  store(point == position_ ? home_ : last_, chains, point, density, gradient,
        slope ? ones_.data() : zeros_.data(), slope ? 1 : 0);
  // The point may be a copy of the position.
  settled_ = all_at_home_;
}

void OwnTarget::store(Memory& memory, const ChainSet& chains, const double* point, const double* density,
                      const double* gradient, const double* known, double least_known) {
  if (chains.none()) return;
  copy_vector_(chains, point, memory.point.data());
  copy_number_(chains, density, memory.density.data());
  copy_number_(chains, known, memory.known.data());
  if (gradient != nullptr) copy_vector_(chains, gradient, memory.gradient.data());
  memory.least_known = chains.all() ? least_known : std::min(memory.least_known, least_known);
}

}  // namespace mixwell::models
