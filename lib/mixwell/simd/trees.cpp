#include "mixwell/simd/trees.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/trees.cpp"
#include <hwy/foreach_target.h>

#include "mixwell/simd/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {
namespace {

using std::size_t;
constexpr hn::CappedTag<double, Trees::block> d;
constexpr hn::RebindToUnsigned<decltype(d)> bits;
constexpr size_t width = hn::MaxLanes(d);
using Vector = hn::Vec<decltype(d)>;
using Mask = hn::Mask<decltype(d)>;

/// One vector's worth of the lanes of an array.
template <class Number>
struct Rows {
  Number* data;
  size_t stride;

  HWY_INLINE Vector operator[](size_t row) const { return hn::LoadU(d, data + row * stride); }
  HWY_INLINE void set(size_t row, Vector value) const { hn::StoreU(value, d, data + row * stride); }
  HWY_INLINE void add(size_t row, Mask where, Vector value) const {
    set(row, hn::Add((*this)[row], hn::IfThenElseZero(where, value)));
  }
  HWY_INLINE void set(size_t row, Mask where, Vector value) const {
    set(row, hn::IfThenElse(where, value, (*this)[row]));
  }
};
template <class Number>
Rows(Number*, size_t) -> Rows<Number>;

/// Twice the kinetic energy. Its two parts take turns, so that no addition waits for the last.
struct Squares {
  Vector next, other;

  HWY_INLINE Squares() : next(hn::Zero(d)), other(hn::Zero(d)) {}
  HWY_INLINE void add(Vector momentum, double variance) {
    const Vector sum = hn::MulAdd(hn::Mul(momentum, hn::Set(d, variance)), momentum, next);
    next = other;
    other = sum;
  }
  [[nodiscard]] HWY_INLINE Vector energy(Vector log_density) const {
    return hn::MulSub(hn::Add(next, other), hn::Set(d, 0.5), log_density);
  }
};

enum CandidateRow : size_t { candidate_weight, candidate_energy, candidate_log_density, candidate_point };

HWY_INLINE Vector number(double value) { return hn::Set(d, value); }
HWY_INLINE Mask growing(Rows<double> tree) { return hn::Not(hn::Eq(tree[Trees::step], hn::Zero(d))); }

/// xoroshiro128++ (Blackman and Vigna).
HWY_INLINE Vector next_uniform(Rows<double> tree) {
  const auto a = hn::BitCast(bits, tree[Trees::key]);
  const auto b = hn::BitCast(bits, tree[Trees::key + 1]);
  const auto word = hn::Add(hn::RotateRight<64 - 17>(hn::Add(a, b)), a);
  const auto both = hn::Xor(a, b);
  tree.set(Trees::key,
           hn::BitCast(d, hn::Xor(hn::Xor(hn::RotateRight<64 - 49>(a), both), hn::ShiftLeft<21>(both))));
  tree.set(Trees::key + 1, hn::BitCast(d, hn::RotateRight<64 - 28>(both)));
  return hn::Sub(hn::Or(hn::BitCast(d, hn::ShiftRight<12>(word)), number(1)), number(1 - 0x1p-53));
}

/// The 52 random bits of a uniform variate, and a 1 that keeps the state from being all zeros.
HWY_INLINE Vector key_from(Vector uniform) {
  const auto word = hn::ShiftLeft<12>(hn::BitCast(bits, hn::Add(uniform, number(1 - 0x1p-53))));
  return hn::BitCast(d, hn::Or(word, hn::Set(bits, 1)));
}

HWY_INLINE Mask draw_reversal(Rows<double> tree) {
  const Mask reverses = hn::Lt(next_uniform(tree), number(0.5));
  tree.set(Trees::step, reverses, hn::Neg(tree[Trees::step]));
  return reverses;
}

void plant(const Trees& given, const Roots& roots) {
  const Trees trees = given;
  const size_t n = trees.dimension;
  for (size_t lane = 0; lane < trees.busy; lane += width) {
    const Rows tree{trees.kept + lane, trees.lanes};
    const Rows first{trees.first() + lane, trees.lanes};
    const Rows root{roots.point + lane, roots.stride};
    const Rows normals{roots.normals + lane, roots.stride};
    const Rows keys{roots.keys + lane, roots.stride};
    for (size_t i = 0; i < 2 * n; ++i) {
      const Vector value = root[1 + i];
      tree.set(Trees::choice + i, value);
      first.set(i, value);
    }
    Squares squares;
    for (size_t i = 0; i < n; ++i) {
      const Vector momentum = hn::Mul(normals[i], number(trees.momentum_sds[i]));
      first.set(2 * n + i, momentum);
      squares.add(momentum, trees.variances[i]);
    }
    const Vector energy = squares.energy(root[0]);
    tree.set(Trees::log_density, root[0]);
    for (const size_t row : {Trees::energy, Trees::first_energy, Trees::energy_of_unit_weight})
      tree.set(row, energy);
    for (size_t row = Trees::acceptance; row <= Trees::moved; ++row) tree.set(row, hn::Zero(d));
    tree.set(Trees::weight, number(1));
    tree.set(Trees::key, key_from(keys[0]));
    tree.set(Trees::key + 1, key_from(keys[1]));
    tree.set(Trees::step, number(roots.step));
    draw_reversal(tree);
  }
}

void depart(const Trees& given, const double* from, double* to) {
  const Trees trees = given;
  const size_t n = trees.dimension;
  for (size_t lane = 0; lane < trees.busy; lane += width) {
    const Vector step = hn::LoadU(d, trees.row(Trees::step) + lane);
    const Vector half = hn::Mul(step, number(0.5));
    const Rows old{from + lane, trees.lanes};
    const Rows fresh{to + lane, trees.lanes};
    for (size_t i = 0; i < n; ++i) {
      const Vector momentum = hn::MulAdd(half, old[n + i], old[2 * n + i]);
      fresh.set(i, hn::MulAdd(hn::Mul(step, number(trees.variances[i])), momentum, old[i]));
      fresh.set(2 * n + i, momentum);
    }
  }
}

/// Far out in a tail the energy can fall by more than a weight can express.
constexpr double largest_log_weight = 300;

HWY_NOINLINE void rescale_weights(Rows<double> tree, Rows<double> candidate, Vector energy) {
  const Vector fall = hn::Sub(tree[Trees::energy_of_unit_weight], energy);
  const Mask far = hn::Gt(fall, number(largest_log_weight));
  const Vector shrinkage = exp_of(d, hn::Neg(fall));
  tree.set(Trees::weight, far, hn::Mul(tree[Trees::weight], shrinkage));
  candidate.set(candidate_weight, far, hn::Mul(candidate[candidate_weight], shrinkage));
  tree.set(Trees::energy_of_unit_weight, far, energy);
}

/// Ends the trees that diverge, and gives those that have ended a harmless energy.
HWY_INLINE bool kick_and_judge(const Trees trees, double* reached, const double* log_densities,
                               double divergence, double* energies) {
  const size_t n = trees.dimension;
  Mask any = hn::FirstN(d, 0);
  for (size_t lane = 0; lane < trees.busy; lane += width) {
    const Rows tree{trees.kept + lane, trees.lanes};
    const Rows point{reached + lane, trees.lanes};
    const Vector step = tree[Trees::step];
    const Vector half = hn::Mul(step, number(0.5));
    Squares squares;
    for (size_t i = 0; i < n; ++i) {
      const Vector momentum = hn::MulAdd(half, point[n + i], point[2 * n + i]);
      point.set(2 * n + i, momentum);
      squares.add(momentum, trees.variances[i]);
    }
    const Vector found = squares.energy(hn::LoadU(d, log_densities + lane));
    const Vector first_energy = tree[Trees::first_energy];
    const Mask stepped = growing(tree);
    const Mask sound = hn::AndNot(hn::Gt(hn::Sub(found, first_energy), number(divergence)),
                                  hn::And(stepped, hn::Lt(hn::Abs(found), number(infinity))));
    tree.add(Trees::leapfrogs, stepped, number(1));
    tree.add(Trees::divergent, hn::AndNot(sound, stepped), number(1));
    tree.set(Trees::step, hn::IfThenElseZero(sound, step));
    any = hn::Or(any, sound);
    hn::StoreU(hn::IfThenElse(sound, found, first_energy), d, energies + lane);
  }
  return !hn::AllFalse(d, any);
}

// Three loops, since one would be too long for the processor to overlap its iterations.
bool arrive(const Trees& given, double* reached, const double* log_densities, double divergence) {
  const Trees trees = given;
  double* energies = trees.scratch;
  double* ratios = trees.scratch + trees.lanes;
  if (!kick_and_judge(trees, reached, log_densities, divergence, energies)) return false;
  for (size_t lane = 0; lane < trees.busy; lane += width) {
    const Vector first_energy = hn::LoadU(d, trees.row(Trees::first_energy) + lane);
    hn::StoreU(exp_of(d, hn::Sub(first_energy, hn::LoadU(d, energies + lane))), d, ratios + lane);
  }
  for (size_t lane = 0; lane < trees.busy; lane += width) {
    const Rows tree{trees.kept + lane, trees.lanes};
    const Rows candidate{trees.candidate + lane, trees.lanes};
    const Rows point{reached + lane, trees.lanes};
    const Vector first_energy = tree[Trees::first_energy];
    const Vector energy = hn::LoadU(d, energies + lane);
    const Vector fall = hn::Sub(first_energy, energy);
    const Vector ratio = hn::LoadU(d, ratios + lane);
    Vector weight = ratio;
    if (HWY_UNLIKELY(!hn::AllFalse(d, hn::Or(hn::Gt(fall, number(largest_log_weight)),
                                             hn::Lt(tree[Trees::energy_of_unit_weight], first_energy))))) {
      rescale_weights(tree, candidate, energy);
      weight = exp_of(d, hn::Sub(tree[Trees::energy_of_unit_weight], energy));
    }
    tree.add(Trees::acceptance, growing(tree), hn::Min(ratio, number(1)));

    // What a tree that has ended does with its candidate is never read.
    const Vector total = hn::Add(candidate[candidate_weight], weight);
    const Mask taken = hn::Lt(hn::Mul(next_uniform(tree), total), weight);
    candidate.set(candidate_weight, total);
    candidate.set(candidate_energy, taken, energy);
    candidate.set(candidate_log_density, taken, hn::LoadU(d, log_densities + lane));
    for (size_t i = 0; i < 2 * trees.dimension; ++i) candidate.set(candidate_point + i, taken, point[i]);
  }
  return true;
}

template <size_t Count>
HWY_INLINE bool end_where_any_approach(const Trees trees, const std::array<Stretches, Count>& pairs) {
  const size_t n = trees.dimension;
  Mask any = hn::FirstN(d, 0);
  for (size_t lane = 0; lane < trees.busy; lane += width) {
    Vector rates[2 * Count];
#pragma GCC unroll 6
    for (Vector& rate : rates) rate = hn::Zero(d);
    for (size_t i = 0; i < n; ++i) {
#pragma GCC unroll 3
      for (size_t pair = 0; pair < Count; ++pair) {
        const Rows first{pairs[pair].first + lane, trees.lanes};
        const Rows last{pairs[pair].last + lane, trees.lanes};
        const Vector span = hn::Sub(last[i], first[i]);
        rates[2 * pair] = hn::MulAdd(span, first[2 * n + i], rates[2 * pair]);
        rates[2 * pair + 1] = hn::MulAdd(span, last[2 * n + i], rates[2 * pair + 1]);
      }
    }
    const Rows tree{trees.kept + lane, trees.lanes};
    const Vector step = tree[Trees::step];
    Mask apart = growing(tree);
#pragma GCC unroll 6
    for (const Vector& rate : rates) apart = hn::And(apart, hn::Gt(hn::Mul(rate, step), hn::Zero(d)));
    tree.set(Trees::step, hn::IfThenElseZero(apart, step));
    any = hn::Or(any, apart);
  }
  return !hn::AllFalse(d, any);
}

bool end_at_turns(const Trees& trees, Stretches earlier, Stretches later) {
  const Stretches whole{earlier.first, later.last};
  if (later.first == later.last) return end_where_any_approach<1>(trees, {whole});
  return end_where_any_approach<3>(trees,
                                   {{whole, {earlier.first, later.first}, {earlier.last, later.last}}});
}

void choose(const Trees& given) {
  const Trees trees = given;
  for (size_t lane = 0; lane < trees.busy; lane += width) {
    const Rows tree{trees.kept + lane, trees.lanes};
    const Rows candidate{trees.candidate + lane, trees.lanes};
    const Mask whole = growing(tree);
    const Vector added = candidate[candidate_weight];
    const Mask taken = hn::And(whole, hn::Lt(hn::Mul(next_uniform(tree), tree[Trees::weight]), added));
    tree.add(Trees::depth, whole, number(1));
    tree.add(Trees::weight, whole, added);
    tree.set(Trees::moved, taken, number(1));
    for (size_t i = candidate_energy; i < trees.candidate_rows(); ++i)
      tree.set(Trees::energy + i - candidate_energy, taken, candidate[i]);
  }
}

void extend(const Trees& given, const double* newest) {
  const Trees trees = given;
  for (size_t lane = 0; lane < trees.busy; lane += width) {
    const Mask reverses = draw_reversal({trees.kept + lane, trees.lanes});
    const Rows first{trees.first() + lane, trees.lanes};
    const Rows last{trees.last() + lane, trees.lanes};
    const Rows added{newest + lane, trees.lanes};
    for (size_t i = 0; i < 3 * trees.dimension; ++i) {
      const Vector behind = first[i];
      const Vector ahead = added[i];
      first.set(i, hn::IfThenElse(reverses, ahead, behind));
      last.set(i, hn::IfThenElse(reverses, behind, ahead));
    }
  }
}

void report(const Trees& given, double* outcomes, size_t stride) {
  const Trees trees = given;
  for (size_t lane = 0; lane < trees.busy; lane += width) {
    const Rows from{trees.row(Trees::first_energy) + lane, trees.lanes};
    const Rows to{outcomes + lane, stride};
    for (size_t i = 0; i < trees.outcome_rows(); ++i) to.set(i, from[i]);
  }
}

}  // namespace

TreePasses choose_tree_passes() { return {plant, depart, arrive, end_at_turns, choose, extend, report}; }

}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

HWY_EXPORT(choose_tree_passes);

TreePasses tree_passes() { return HWY_DYNAMIC_DISPATCH(choose_tree_passes)(); }

}  // namespace mixwell::simd
#endif
