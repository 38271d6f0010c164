#include "mixwell/simd/trials.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/trials.cpp"
#include <hwy/foreach_target.h>

#include "mixwell/simd/gamma-inl.h"
#include "mixwell/simd/sweep-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {
namespace {

constexpr double failed = -1;
constexpr double least_mean_for_rejection = 10;

template <class D, class V>
HWY_INLINE V line(D d, double intercept, double slope, V x) {
  return hn::MulAdd(hn::Set(d, slope), x, hn::Set(d, intercept));
}

// Marsaglia and Tsang, "A simple method for generating gamma variables".
template <class D, class V>
HWY_INLINE V gamma_trial(D d, V shape, V z, V exponential) {
  const V one = hn::Set(d, 1.0);
  const V scale = hn::Sub(shape, hn::Set(d, 1.0 / 3));
  const V t = hn::Div(z, hn::Mul(hn::Set(d, 3.0), hn::Sqrt(scale)));
  const V root = hn::Add(one, t);
  const V cube = hn::Mul(root, hn::Mul(root, root));
  const V slack = hn::MulAdd(hn::Mul(z, z), hn::Set(d, 0.5), exponential);
  V margin = hn::MulAdd(scale, hn::Add(hn::Sub(one, cube), log_of(d, cube)), slack);
  // For a huge shape that is all rounding, and the first term of its series in t is as good as exact.
  const V zt = hn::Mul(z, t);
  margin = hn::IfThenElse(hn::Gt(shape, hn::Set(d, 1e7)),
                          hn::MulAdd(hn::Mul(zt, zt), hn::Set(d, -1.0 / 12), exponential), margin);
  const V drawn = hn::IfThenElse(hn::Gt(margin, hn::Zero(d)), hn::Mul(scale, cube), hn::Set(d, failed));
  const auto valid = hn::And(hn::Ge(shape, one), hn::Lt(shape, hn::Set(d, infinity)));
  return hn::IfThenElse(valid, drawn, hn::Set(d, not_a_number));
}

/// Inverts the distribution function of a count with P(k) = P(k - 1) (a / k - b).
template <class D, class V>
HWY_INLINE V search(D d, V u, V probability_of_zero, V a, V b) {
  constexpr int longest = 100;  // only rounding can take it so far
  V probability = probability_of_zero;
  V below = probability;
  V count = hn::Zero(d);
  for (int k = 1; k <= longest; ++k) {
    const auto beyond = hn::Gt(u, below);
    if (hn::AllFalse(d, beyond)) break;
    count = hn::IfThenElse(beyond, hn::Set(d, k < longest ? k : failed), count);
    probability = hn::Mul(probability, hn::Max(hn::MulSub(a, hn::Set(d, 1.0 / k), b), hn::Zero(d)));
    below = hn::Add(below, probability);
  }
  return count;
}

/// Hörmann's transformed rejection: a count, and the density of the hat's inverse there.
template <class V>
struct Hat {
  template <class D>
  HWY_INLINE Hat(D d, V u, V a, V b, V centre) {
    const V centred = hn::Sub(u, hn::Set(d, 0.5));
    const V steepness = hn::Div(hn::Set(d, 1.0), hn::Sub(hn::Set(d, 0.5), hn::Abs(centred)));
    count = hn::Floor(hn::MulAdd(hn::MulAdd(hn::Add(a, a), steepness, b), centred, centre));
    slope = hn::MulAdd(hn::Mul(a, steepness), steepness, b);
  }
  V count, slope;
};

// Hörmann, "The transformed rejection method for generating Poisson random variables".
template <class D, class V>
HWY_INLINE V poisson_by_rejection(D d, V mean, V u, V v) {
  const V spread = hn::Sqrt(mean);
  const V b = line(d, 0.931, 2.53, spread);
  const Hat<V> hat(d, u, line(d, -0.059, 0.02483, b), b, hn::Add(mean, hn::Set(d, 0.43)));
  // The published hat lies up to 0.6% under the probabilities, so it is raised by 1%.
  const V area = line(d, 1.01 * 1.1239, 1.01 * 1.1328, hn::Div(hn::Set(d, 1.0), hn::Sub(b, hn::Set(d, 3.4))));
  const V level = log_of(d, hn::Div(hn::Mul(hn::Mul(v, area), spread), hat.slope));
  const V excess = log_gamma_excess(d, hn::Add(hat.count, hn::Set(d, 1.0)), mean);
  // A negative count stands for a failure as it is.
  return hn::IfThenElse(hn::Le(hn::Add(level, excess), hn::Set(d, -log_root_two_pi)), hat.count,
                        hn::Set(d, failed));
}

template <class D, class V>
HWY_INLINE V poisson_trial(D d, V mean, V u, V v) {
  const V zero = hn::Zero(d);
  const auto valid = hn::And(hn::Ge(mean, zero), hn::Lt(mean, hn::Set(d, infinity)));
  const auto small = hn::And(valid, hn::Lt(mean, hn::Set(d, least_mean_for_rejection)));
  V count = search(d, hn::IfThenElseZero(small, u), exp_of(d, hn::Neg(mean)), mean, zero);
  if (!hn::AllTrue(d, small)) count = hn::IfThenElse(small, count, poisson_by_rejection(d, mean, u, v));
  return hn::IfThenElse(valid, count, hn::Set(d, not_a_number));
}

// Hörmann, "The generation of binomial random variates". p is at most 1/2.
template <class D, class V>
HWY_INLINE V binomial_by_rejection(D d, V n, V p, V u, V v) {
  const V one = hn::Set(d, 1.0);
  const V successes = hn::Mul(n, p);
  const V failures = hn::Sub(n, successes);
  const V spread = hn::Sqrt(hn::Mul(failures, p));
  const V b = line(d, 1.15, 2.53, spread);
  const V a = hn::MulAdd(hn::Set(d, 0.01), p, line(d, -0.0873, 0.0248, b));
  const Hat<V> hat(d, u, a, b, hn::Add(successes, hn::Set(d, 0.5)));
  const V area = hn::Mul(hn::Add(hn::Set(d, 2.83), hn::Div(hn::Set(d, 5.1), b)), spread);
  V margin = log_of(d, hn::Div(hat.slope, hn::Mul(v, area)));
  // Adds the log of the count's probability over the mode's.
  for (int sign = -1; sign <= 1; sign += 2) {
    const V k = sign < 0 ? hat.count : hn::Floor(hn::Add(successes, p));
    const V excess = hn::Add(log_gamma_excess(d, hn::Add(k, one), successes),
                             log_gamma_excess(d, hn::Add(hn::Sub(n, k), one), failures));
    margin = hn::MulAdd(hn::Set(d, sign), excess, margin);
  }
  return hn::IfThenElse(hn::Ge(margin, hn::Zero(d)), hat.count, hn::Set(d, failed));
}

template <class D, class V>
HWY_INLINE V binomial_trial(D d, V n, V probability, V u, V v) {
  const V zero = hn::Zero(d);
  const V one = hn::Set(d, 1.0);
  const auto flipped = hn::Gt(probability, hn::Set(d, 0.5));
  const V p = hn::IfThenElse(flipped, hn::Sub(one, probability), probability);
  const auto valid = hn::And(hn::And(hn::Ge(n, zero), hn::Lt(n, hn::Set(d, infinity))),
                             hn::And(hn::Eq(n, hn::Floor(n)), hn::Ge(p, zero)));
  const auto small = hn::And(valid, hn::Lt(hn::Mul(n, p), hn::Set(d, least_mean_for_rejection)));
  const V odds = hn::Div(p, hn::Sub(one, p));
  V count = search(d, hn::IfThenElseZero(small, u), exp_of(d, hn::Mul(n, hn::Log1p(d, hn::Neg(p)))),
                   hn::MulAdd(n, odds, odds), odds);
  if (!hn::AllTrue(d, small)) count = hn::IfThenElse(small, count, binomial_by_rejection(d, n, p, u, v));
  const auto possible = hn::And(hn::Ge(count, zero), hn::Le(count, n));
  count = hn::IfThenElse(possible, hn::IfThenElse(flipped, hn::Sub(n, count), count), hn::Set(d, failed));
  return hn::IfThenElse(valid, count, hn::Set(d, not_a_number));
}

template <Trial trial>
struct Round {
  const TrialArrays& arrays;

  template <class D>
  HWY_INLINE void operator()(D d, std::size_t i) const {
    const auto parameter = hn::LoadU(d, arrays.parameter + i);
    const auto u = hn::LoadU(d, arrays.noise + i);
    const auto v = hn::LoadU(d, arrays.second_noise + i);
    if constexpr (trial == Trial::gamma) hn::StoreU(gamma_trial(d, parameter, u, v), d, arrays.out + i);
    if constexpr (trial == Trial::poisson) hn::StoreU(poisson_trial(d, parameter, u, v), d, arrays.out + i);
    if constexpr (trial == Trial::binomial) {
      hn::StoreU(binomial_trial(d, parameter, hn::LoadU(d, arrays.second_parameter + i), u, v), d,
                 arrays.out + i);
    }
  }
};

template <Trial trial>
void run_round(const TrialArrays& arrays, std::size_t count) {
  sweep(count, Round<trial>{arrays});
}

}  // namespace

TrialLoop choose_trial(Trial trial) {
  if (trial == Trial::gamma) return run_round<Trial::gamma>;
  return trial == Trial::poisson ? run_round<Trial::poisson> : run_round<Trial::binomial>;
}

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

HWY_EXPORT(choose_trial);

TrialLoop trial_loop(Trial trial) { return HWY_DYNAMIC_DISPATCH(choose_trial)(trial); }

}  // namespace mixwell::simd
#endif
