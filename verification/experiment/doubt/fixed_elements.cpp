#include "verification/experiment/doubt/fixed_elements.h"

#include <numeric>

#include "mixwell/formula/rewrites/affine.h"
#include "verification/experiment/inspect/node_kinds.h"

namespace mixwell {
namespace {

namespace operations = formula::operations;
using simd::Op;

/// One for each element. Two elements with the same tag other than `fixed_mark` are copies of one number. A
/// tag is negative where the draws cancel, as in x / x: that is constant unless it is NaN. They are doubles
/// so that the operations that rearrange arrays can rearrange them.
using Tags = simd::Buffer;
constexpr double fixed_mark = 0;

/// Any other operation might turn a rare NaN into a number, as `is_nan` and `fmax` do.
bool keeps_nan(std::optional<Op> op) {
  constexpr std::array ops{Op::add,  Op::subtract, Op::multiply, Op::divide, Op::abs,
                           Op::sqrt, Op::exp,      Op::expm1,    Op::log,    Op::log1p};
  return std::ranges::count(ops, op) > 0;
}

class Tagger {
 public:
  explicit Tagger(Names& names) : names_(names) {}

  /// `root` comes after what it needs, but nothing behind a reduction of the draws is visited.
  const Tags& tags_of(Value root) {
    for (Values pending{root}; !pending.empty();) {
      const Value node = pending.back();
      const Values needs = tags_.contains(node->id) ? Values{} : needs_of(node);
      const std::size_t before = pending.size();
      std::ranges::copy_if(needs, std::back_inserter(pending),
                           [&](Value need) { return !tags_.contains(need->id); });
      if (pending.size() > before) continue;
      if (!tags_.contains(node->id)) tags_[node->id] = tag(node, needs);
      pending.pop_back();
    }
    return tags_.at(root->id);
  }

 private:
  Values needs_of(Value node) {
    if (!node->random) return {};
    if (const Measure* measure = names_.measure_of(node)) return {measure->written};
    if (node->operation == nullptr || node->operation->random) return {};
    return rearranges(node) || is_by_element(node) ? node->arguments : Values{};
  }

  Tags tag(Value node, const Values& needs) {
    Tags tags(node->size, fixed_mark);
    if (!node->random) return tags;
    std::iota(tags.begin(), tags.end(), next_);
    next_ += static_cast<double>(node->size);
    if (needs.empty()) {
      fix_lag_zero(node, tags);
    } else if (node->operation == nullptr) {
      tags = tags_.at(needs[0]->id);
    } else if (rearranges(node)) {
      rearrange(node, tags);
    } else {
      for (std::size_t i = 0; i < tags.size(); ++i) tags[i] = tag_of_element(node, i, tags[i]);
    }
    return tags;
  }

  static void fix_lag_zero(Value node, Tags& tags) {
    if (node->operation == nullptr || node->operation->name != "autocorrelation") return;
    const simd::Buffer& lags = node->arguments[1]->values;
    for (std::size_t i = 0; !lags.empty() && i < tags.size(); ++i) {
      if (lags[i % lags.size()] == 0) tags[i] = -tags[i];
    }
  }

  void rearrange(Value node, Tags& tags) const {
    formula::Frame frame{.grid = {node->size, 1}, .out = tags.data()};
    for (const Value argument : node->arguments) {
      const bool is_position = !frame.in.empty() && !node->is(operations::join);
      frame.in.push_back({(is_position ? argument->values : tags_.at(argument->id)).data(), argument->size});
    }
    node->operation->prepare (*node)(frame);
  }

  [[nodiscard]] double tag_of_element(Value node, std::size_t element, double unused_tag) const {
    const auto at = [&](Value argument) { return argument->scalar() ? 0 : element; };
    const auto tag = [&](Value argument) { return tags_.at(argument->id)[at(argument)]; };
    const auto is_zero = [&](Value argument) {
      return argument->constant && argument->values[at(argument)] == 0;
    };
    const Values& in = node->arguments;
    const std::optional<Op> op = node->operation->loop;
    if (op == Op::copy) return tag(in[0]);
    if (op == Op::select && in[0]->constant) return tag(in[is_zero(in[0]) ? 2 : 1]);
    const bool cancels = ((op == Op::divide || op == Op::subtract) && tag(in[0]) == tag(in[1])) ||
                         (op == Op::multiply && std::ranges::any_of(in, is_zero));
    if (std::ranges::all_of(in, [&](Value each) { return tag(each) == fixed_mark; })) return fixed_mark;
    // 0 * x has the sign of x, which a division by it would show.
    const bool stays = keeps_nan(op) && (op != Op::divide || tag(in[1]) == fixed_mark) &&
                       std::ranges::all_of(in, [&](Value each) { return tag(each) <= fixed_mark; });
    return cancels || stays ? -unused_tag : unused_tag;
  }

  Names& names_;
  std::unordered_map<std::size_t, Tags> tags_;
  double next_ = 1;
};

}  // namespace

std::vector<bool> fixed_elements(Value quantity, Names& names) {
  Tagger tagger(names);
  std::vector<bool> result;
  for (const double tag : tagger.tags_of(quantity)) result.push_back(tag <= fixed_mark);
  return result;
}

}  // namespace mixwell
