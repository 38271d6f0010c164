#include "mixwell/simd/native/lowering.h"

#include <bit>
#include <map>
#include <stdexcept>

#include "mixwell/simd/dispatch.h"

namespace mixwell::simd::native {
namespace {

using Kind = Step::Kind;
using Index = Address::Index;

/// So few chains leave room in a vector for several elements.
bool is_packed(std::size_t chains, std::size_t width) {
  return std::has_single_bit(chains) && chains <= width;
}

/// A vector holds `chains_` chains of one or more elements, laid out as they are in memory.
class Lowering {
 public:
  Lowering(const Routine& routine, std::size_t width)
      : routine_(routine), all_chains_(routine.chains), width_(width) {}

  Lowered finish() && {
    std::size_t done = 0;
    if (all_chains_ >= 2 * width_) {
      done = all_chains_ / width_ * width_;
      mark(Kind::for_chains, width_, done);
      add_stages(width_, 0, Index::chain);
      mark(Kind::end_chains, width_, done);
    }
    for (std::size_t chains = width_; chains > 0; chains /= 2) {
      if (done + chains > all_chains_) continue;
      add_stages(chains, done, Index::none);
      done += chains;
    }
    find_needed();
    return std::move(result_);
  }

 private:
  /// Where an element that has been written still is.
  struct Held {
    Result vector;
    std::size_t elements, position;
  };
  /// For each sum of a stage, the vectors of its partial sums; or at last, its total.
  using Sums = std::vector<std::vector<Result>>;

  Result append(const Step& step, std::size_t array = SIZE_MAX) {
    result_.steps.push_back(step);
    arrays_.push_back(array);
    return static_cast<Result>(result_.steps.size() - 1);
  }
  Result once(const Step& step, std::size_t array = SIZE_MAX) {
    const auto [place, is_new] = seen_.try_emplace(step);
    return is_new ? place->second = append(step, array) : place->second;
  }
  Result apply(Kind kind, std::size_t lanes, Result a, Result b = no_result, Result c = no_result,
               Result d = no_result) {
    return once({kind, lanes, {a, b, c, d}});
  }
  void mark(Kind kind, std::size_t lanes, std::size_t count) {
    append({.kind = kind, .lanes = lanes, .count = count});
    forget();
  }
  void forget() {
    seen_.clear();
    held_.clear();
  }

  Result load(Address address, std::size_t count, std::size_t lanes, std::size_t array = SIZE_MAX) {
    return once({.lanes = lanes, .count = count, .address = address}, array);
  }
  void store(Address address, Result value, std::size_t lanes, std::size_t array = SIZE_MAX) {
    append({Kind::store, lanes, {value, no_result, no_result, no_result}, 0, address}, array);
  }
  Result literal(Literal which, std::size_t lanes, std::size_t count = 1) {
    return load({.base = Address::Base::literals, .offset = static_cast<std::size_t>(which)}, count, lanes);
  }

  /// `count` lanes from `first`, which is a multiple of it.
  Result part(Result vector, std::size_t lanes, std::size_t first, std::size_t count) {
    for (lanes /= 2; lanes >= count; lanes /= 2) {
      if ((first & lanes) != 0) vector = apply(Kind::upper_half, lanes, vector);
    }
    return vector;
  }

  [[nodiscard]] Address address_of(const Access& access, std::size_t element) const {
    const Array& array = routine_.arrays[access.array];
    const bool moves = looping_ && access.by_element;
    if (!array.by_chain)
      return {Address::Base::table, moves ? Index::element : Index::none, array.pointer,
              array.offset + element};
    return {Address::Base::table, moves ? Index::element_and_chain : chain_index_, array.pointer,
            array.offset + element * all_chains_ + first_chain_};
  }

  /// What has just been written is taken from its registers: a load that spans several stores would stall.
  Result fetch(const Access& access, std::size_t element, std::size_t elements) {
    const auto first = held_.lower_bound({access.array, element});
    if (first == held_.end() || first->first >= std::pair(access.array, element + elements))
      return load(address_of(access, element), elements * chains_, elements * chains_, access.array);
    const Held held = first->second;
    if (first->first.second == element && held.elements >= elements && held.position % elements == 0)
      return part(held.vector, held.elements * chains_, held.position * chains_, elements * chains_);
    const Result lower = fetch(access, element, elements / 2);
    return apply(Kind::join, elements * chains_, lower, fetch(access, element + elements / 2, elements / 2));
  }

  Result read_shared(const Access& access, std::size_t element, std::size_t elements) {
    const std::size_t lanes = elements * chains_;
    const Address address = address_of(access, element);
    if (!access.by_element || elements == 1) return load(address, 1, lanes);
    const Result numbers = load(address, elements, elements);
    if (chains_ == 1) return numbers;
    if (lanes == 4) return apply(Kind::in_pairs, lanes, numbers);
    return apply(Kind::permute, lanes,
                 literal(chains_ == 2 ? Literal::in_pairs : Literal::in_fours, lanes, lanes), numbers);
  }

  Result read(const Access& access, std::size_t first, std::size_t elements) {
    const std::size_t lanes = elements * chains_;
    const std::size_t element = access.element + (access.by_element ? first : 0);
    if (!routine_.arrays[access.array].by_chain) return read_shared(access, element, elements);
    if (access.by_element || elements == 1) return fetch(access, element, elements);
    if (!held_.contains({access.array, element}))
      return load(address_of(access, element), chains_, lanes, access.array);
    Result value = fetch(access, element, 1);
    if (chains_ == 1) return apply(Kind::broadcast, lanes, value);
    for (std::size_t filled = 2 * chains_; filled <= lanes; filled *= 2)
      value = apply(Kind::join, filled, value, value);
    return value;
  }

  void write(const Access& access, std::size_t first, std::size_t elements, Result value) {
    const std::size_t element = access.element + first;
    store(address_of(access, element), value, elements * chains_, access.array);
    for (std::size_t i = 0; i < elements; ++i) held_[{access.array, element + i}] = {value, elements, i};
  }

  [[nodiscard]] bool is(Result value, Literal which) const {
    const Step& step = result_.steps[value];
    return step.kind == Kind::load && step.address.base == Address::Base::literals &&
           step.address.offset == static_cast<std::size_t>(which);
  }

  /// A condition that is a comparison is never made into a number.
  Result select(std::size_t lanes, Result condition, Result if_true, Result if_false) {
    const Step test = result_.steps[condition];
    if (test.kind >= Kind::if_equal && test.kind <= Kind::if_at_most && is(test.in[2], Literal::one) &&
        is(test.in[3], Literal::zero))
      return apply(test.kind, lanes, test.in[0], test.in[1], if_true, if_false);
    return apply(Kind::if_equal, lanes, condition, literal(Literal::zero, lanes), if_false, if_true);
  }

  /// As `compute` in loop.cpp.
  Result compute(Op op, std::size_t lanes, Result a, Result b, Result c) {
    const auto step = [&](Kind kind, auto... operands) { return apply(kind, lanes, operands...); };
    const auto zero = [&] { return literal(Literal::zero, lanes); };
    const auto one = [&] { return literal(Literal::one, lanes); };
    const auto truth = [&](Kind test) {
      const Result yes = one();
      return step(test, a, b, yes, zero());
    };
    switch (op) {
      case Op::copy:
        return a;
      case Op::abs:
        return step(Kind::bitwise_and, a, literal(Literal::all_but_sign, lanes));
      case Op::floor:
        return step(Kind::floor, a);
      case Op::ceil:
        return step(Kind::ceil, a);
      case Op::sqrt:
        return step(Kind::sqrt, a);
      case Op::add:
        return step(Kind::add, a, b);
      case Op::subtract:
        return step(Kind::subtract, a, b);
      case Op::multiply:
        return step(Kind::multiply, a, b);
      case Op::divide:
        return step(Kind::divide, a, b);
      case Op::modulo:
        return step(Kind::subtract, a, step(Kind::multiply, b, step(Kind::floor, step(Kind::divide, a, b))));
      case Op::offset: {
        const Result none = literal(Literal::not_a_number, lanes);
        const Result less_one = step(Kind::subtract, a, one());
        const Result whole = step(Kind::if_equal, a, step(Kind::floor, a), less_one, none);
        return step(Kind::if_at_most, one(), a, step(Kind::if_at_most, a, b, whole, none), none);
      }
      case Op::multiply_or_zero:
        return select(lanes, a, step(Kind::multiply, a, b), zero());
      case Op::minimum:
        return step(Kind::if_equal, a, a, step(Kind::if_less, a, b, a, b), a);
      case Op::maximum:
        return step(Kind::if_equal, a, a, step(Kind::if_less, b, a, a, b), a);
      case Op::less:
        return truth(Kind::if_less);
      case Op::less_equal:
        return truth(Kind::if_at_most);
      case Op::equal:
        return truth(Kind::if_equal);
      case Op::both:
        return select(lanes, a, select(lanes, b, one(), zero()), zero());
      case Op::either:
        return select(lanes, a, one(), select(lanes, b, one(), zero()));
      case Op::select:
        return select(lanes, a, b, c);
      case Op::multiply_add:
        return step(Kind::add, step(Kind::multiply, a, b), c);
      default:
        throw std::logic_error("an operation that has no machine code was given to a routine");
    }
  }

  Result add_term(Op op, std::size_t lanes, Result a, Result b, Result total) {
    return op == Op::sum ? apply(Kind::add, lanes, a, total)
                         : apply(Kind::fused_multiply_add, lanes, a, b, total);
  }

  /// Works out one vector of every term. `add(sum, op, a, b)` takes those of the sums.
  template <class Add>
  void add_vector(const Stage& stage, std::size_t first, std::size_t elements, Add add) {
    std::size_t sum = 0;
    for (const Term& term : stage.terms) {
      std::array<Result, 3> in{no_result, no_result, no_result};
      for (std::size_t i = 0; i < arity(term.op); ++i) in[i] = read(term.in[i], first, elements);
      if (reduces(term.op)) {
        add(sum++, term.op, in[0], in[1]);
      } else {
        write(term.out, first, elements, compute(term.op, elements * chains_, in[0], in[1], in[2]));
      }
    }
  }

  void add_unrolled(const Stage& stage, std::size_t length, Sums& sums) {
    const std::size_t lanes = elements_ * chains_;
    for (std::vector<Result>& partial : sums)
      partial.assign((length < partial_sums ? sum_group : partial_sums) / elements_,
                     literal(Literal::zero, lanes));
    for (std::size_t first = 0; first < length; first += elements_) {
      const std::size_t row =
          first % (first < length / partial_sums * partial_sums ? partial_sums : sum_group);
      add_vector(stage, first, elements_, [&](std::size_t sum, Op op, Result a, Result b) {
        Result& partial = sums[sum][row / elements_];
        partial = add_term(op, lanes, a, b, partial);
      });
    }
  }

  void add_loop(const Stage& stage, std::size_t length, Sums& sums) {
    const std::size_t lanes = elements_ * chains_;
    const std::size_t rows = length < partial_sums ? sum_group : partial_sums;
    const auto place = [&](std::size_t sum, std::size_t row, Index index = Index::none) {
      return Address{.base = Address::Base::sums, .index = index, .offset = (sum * rows + row) * chains_};
    };
    result_.sums = std::max(result_.sums, sums.size() * rows * chains_);
    for (std::size_t row = 0; row < sums.size() * rows; row += elements_)
      store(place(0, row), literal(Literal::zero, lanes), lanes);
    mark(Kind::for_elements, elements_, length);
    looping_ = true;
    add_vector(stage, 0, elements_, [&](std::size_t sum, Op op, Result a, Result b) {
      const Address partial = place(sum, 0, Index::partial_sum);
      store(partial, add_term(op, lanes, a, b, load(partial, lanes, lanes)), lanes);
    });
    looping_ = false;
    mark(Kind::end_elements, elements_, length);
    for (std::size_t sum = 0; sum < sums.size(); ++sum) {
      for (std::size_t row = 0; row < rows; row += elements_)
        sums[sum].push_back(load(place(sum, row), lanes, lanes));
    }
  }

  /// In the order of `reduce_row` in loop.cpp.
  Result fold(Op op, std::vector<Result> partial) {
    std::size_t lanes = elements_ * chains_;
    const auto add = [&](Result a, Result b) { return apply(Kind::add, lanes, a, b); };
    const std::size_t group = sum_group / elements_;
    const bool whole = partial.size() > group;
    for (std::size_t i = 0; whole && i < group; ++i)
      partial[i] =
          add(add(partial[i], partial[i + group]), add(partial[i + 2 * group], partial[i + 3 * group]));
    for (std::size_t half = group / 2; half > 0; half /= 2) {
      for (std::size_t i = 0; i < half; ++i) partial[i] = add(partial[i], partial[i + half]);
    }
    Result total = partial[0];
    while (lanes > chains_) {
      lanes /= 2;
      total = add(total, apply(Kind::upper_half, lanes, total));
    }
    // The partial sums that were never begun would make 0 of a product that underflowed to -0.
    return whole || op == Op::sum ? total : add(total, literal(Literal::zero, lanes));
  }

  Result pick(const Stage& stage, std::size_t first, std::size_t elements) {
    const Term& term = stage.terms[0];
    const std::size_t lanes = elements * chains_;
    const std::vector<std::size_t>& picks = stage.picks[first];
    for (std::size_t i = 1; i < elements; ++i) {
      const auto follows = [i](std::size_t a, std::size_t b) { return a + i == b; };
      if (std::ranges::equal(picks, stage.picks[first + i], follows)) continue;
      const Result lower = pick(stage, first, elements / 2);
      return apply(Kind::join, lanes, lower, pick(stage, first + elements / 2, elements / 2));
    }
    if (term.op == Op::copy) return read(term.in[0], picks[0], elements);
    Result total = literal(Literal::zero, lanes);
    for (const std::size_t each : picks)
      total = apply(Kind::add, lanes, total, read(term.in[0], each, elements));
    return total;
  }

  void add_picks(const Stage& stage) {
    for (std::size_t done = 0; done < stage.length;) {
      const std::size_t elements = std::min(elements_, std::bit_floor(stage.length - done));
      write(stage.terms[0].out, done, elements, pick(stage, done, elements));
      done += elements;
    }
  }

  void add_stage(const Stage& stage) {
    constexpr std::size_t most_unrolled = 16, most_unrolled_terms = 256;
    std::vector<const Term*> summed;
    for (const Term& term : stage.terms) {
      if (reduces(term.op)) summed.push_back(&term);
    }
    const std::size_t unit = summed.empty() ? elements_ : sum_group;
    std::size_t done = stage.length / unit * unit;
    const std::size_t vectors = done / elements_;
    Sums sums(summed.size());
    if (vectors > most_unrolled || (vectors > 2 && vectors * stage.terms.size() > most_unrolled_terms)) {
      add_loop(stage, done, sums);
    } else if (vectors > 0) {
      add_unrolled(stage, done, sums);
    }
    std::vector<Result> totals;
    for (std::size_t i = 0; i < sums.size(); ++i)
      totals.push_back(done > 0 ? fold(summed[i]->op, sums[i]) : literal(Literal::zero, chains_));
    while (done < stage.length) {
      const std::size_t elements = std::min(elements_, std::bit_floor(stage.length - done));
      add_vector(stage, done, elements, [&](std::size_t sum, Op op, Result a, Result b) {
        for (std::size_t lane = 0; lane < elements * chains_; lane += chains_) {
          const auto one = [&](Result all) { return part(all, elements * chains_, lane, chains_); };
          totals[sum] = add_term(op, chains_, one(a), op == Op::dot ? one(b) : b, totals[sum]);
        }
      });
      done += elements;
    }
    for (std::size_t i = 0; i < totals.size(); ++i) write(summed[i]->out, 0, 1, totals[i]);
  }

  void add_stages(std::size_t chains, std::size_t first_chain, Index chain_index) {
    forget();
    chains_ = chains;
    first_chain_ = first_chain;
    chain_index_ = chain_index;
    elements_ = is_packed(all_chains_, width_) ? width_ / chains : 1;
    for (const Stage& stage : routine_.stages) stage.picks.empty() ? add_stage(stage) : add_picks(stage);
  }

  void find_needed() {
    std::vector<bool>& needed = result_.needed;
    needed.resize(result_.steps.size());
    std::vector<bool> loaded(routine_.arrays.size());
    for (std::size_t i = needed.size(); i-- > 0;) {
      const Step& step = result_.steps[i];
      const std::size_t array = arrays_[i];
      if (step.kind == Kind::store)
        needed[i] = array == SIZE_MAX || loaded[array] || routine_.arrays[array].kept;
      if (step.kind >= Kind::for_chains) needed[i] = true;
      if (!needed[i]) continue;
      if (step.kind == Kind::load && array != SIZE_MAX) loaded[array] = true;
      for (const Result operand : step.in) {
        if (operand != no_result) needed[operand] = true;
      }
    }
  }

  const Routine& routine_;
  std::size_t all_chains_, width_;
  std::size_t chains_ = 1, elements_ = 1, first_chain_ = 0;
  Index chain_index_ = Index::none;
  bool looping_ = false;  // over elements
  Lowered result_;
  std::vector<std::size_t> arrays_;  // that each step loads or stores, if any
  std::map<Step, Result> seen_;
  std::map<std::pair<std::size_t, std::size_t>, Held> held_;  // by array and element
};

}  // namespace

bool has_code(Op op) {
  return has_fma() && (op < Op::exp || op > Op::digamma) && op != Op::log_sum_exp && op != Op::accept;
}

Fit fit_of(Grid grid) {
  constexpr std::size_t few = 4, cached = 4096, aliasing = 128;
  const std::size_t width = fma_lanes();
  if (grid.elements <= few || is_packed(grid.chains, width)) return Fit::good;
  const std::size_t vectors = grid.chains / width + std::popcount(grid.chains % width);
  if (4 * grid.chains <= 3 * vectors * width) return Fit::gaps;
  if (grid.size() <= cached || grid.chains <= 8) return Fit::good;
  return grid.chains % aliasing == 0 ? Fit::conflicts : Fit::strides;
}

Lowered lower(const Routine& routine, std::size_t width) { return Lowering(routine, width).finish(); }

}  // namespace mixwell::simd::native
