#include "mixwell/samplers/trajectory.h"

#include <stdexcept>

namespace mixwell {
namespace {
constexpr std::size_t block = simd::TrajectoryPasses::block;
}  // namespace

Trajectory::Trajectory(Target& target, std::size_t places)
    : target_(target),
      dimension_(target.grid().elements),
      length_((dimension_ + block - 1) / block * block),
      points_(3 * length_ * places),
      log_densities_(places) {
  if (target.grid().chains != 1) throw std::logic_error("a trajectory needs a batch of one chain");
}

void Trajectory::start(Place place, const double* position) {
  std::copy_n(position, dimension_, point(place));
  evaluate(place);
}

}  // namespace mixwell
