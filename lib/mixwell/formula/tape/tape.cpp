#include "mixwell/formula/tape/program.h"

namespace mixwell::formula {
namespace {

/// Makes a step for one chain serve a batch, by copying each chain's arrays out and back.
Step one_chain_at_a_time(Step step, const Node& node) {
  std::vector<simd::Buffer> copies;
  for (const Value argument : node.arguments) copies.emplace_back(argument->constant ? 0 : argument->size);
  return [step = std::move(step), copies, result = simd::Buffer(node.size),
          single = Frame{.grid = {node.size, 1}, .in = std::vector<Argument>(copies.size())}](
             const Frame& batch) mutable {
    single.out = result.data();
    for (std::size_t chain = 0; chain < batch.grid.chains; ++chain) {
      for (std::size_t i = 0; i < copies.size(); ++i) {
        for (std::size_t j = 0; j < copies[i].size(); ++j) copies[i][j] = batch.in[i](j, chain);
        single.in[i] = {copies[i].empty() ? batch.in[i].data : copies[i].data(), batch.in[i].size};
      }
      single.stream = batch.stream == nullptr ? nullptr : &batch.stream->of(chain);
      step(single);
      for (std::size_t j = 0; j < result.size(); ++j) batch.out[j * batch.grid.chains + chain] = result[j];
    }
  };
}

}  // namespace

/// Runs a group of instructions on one tile after another. It is the step of a call whose frame holds the
/// start of each of their arrays.
class Tape::Tiles {
 public:
  Tiles(std::span<const Instruction> instructions, std::size_t chains)
      : instructions_(instructions.begin(), instructions.end()),
        chains_(chains),
        so_far_(chains),
        add_so_far_(simd::Op::add, {1, chains}, nullptr, simd::each(nullptr), simd::each(so_far_.data())) {
    actions_.reserve(instructions.size());
    for (const Instruction& instruction : instructions) {
      const auto pointers =
          actions_.emplace_back(prepare(instruction, chains)).pointers(instruction.in.size());
      for (std::size_t i = 0; i < pointers.size(); ++i) {
        const Place::Kind kind = instruction.place(i).kind;
        const bool moves = instruction.runs_along(i) && kind != Place::Kind::tile;
        cursors_.push_back({pointers[i], !moves ? 0 : kind == Place::Kind::constant ? 1 : chains});
      }
    }
  }

  void run(const Frame& starts) {
    const std::size_t length = instructions_[0].tiling.length;
    for (std::size_t first = 0; first < length; first += tile_length) {
      for (std::size_t i = 0; i < cursors_.size(); ++i)
        *cursors_[i].pointer = starts.in[i].data + first * cursors_[i].step;
      const std::size_t count = std::min(tile_length, length - first);
      for (std::size_t i = 0; i < actions_.size(); ++i)
        run(actions_[i], instructions_[i].tiling, first, count);
    }
  }

 private:
  struct Cursor {
    const double** pointer;
    std::size_t step;  // for each element
  };

  void run(Action& action, const Tiling& tiling, std::size_t first, std::size_t count) {
    if (action.call) {
      Frame& frame = action.call->frame;
      frame.first = first;
      if (!tiling.reduces) frame.grid.elements = count;
      for (std::size_t i = 0; i < frame.in.size(); ++i) {
        if (tiling.runs_along(i)) frame.in[i].size = count;
      }
      return action.call->run(nullptr);
    }
    action.loop.cover(count);
    if (!tiling.reduces || first == 0) return action.loop();
    std::copy_n(action.loop.out, chains_, so_far_.begin());
    action.loop();
    add_so_far_.in[0] = add_so_far_.out = action.loop.out;
    add_so_far_();
  }

  std::vector<Instruction> instructions_;
  std::size_t chains_;
  simd::Buffer so_far_;
  simd::Loop add_so_far_;
  std::vector<Action> actions_;
  std::vector<Cursor> cursors_;
};

Tape::Tape(const Program& program, std::size_t chains)
    : scratch_(program.scratch_size_ * chains), uses_(program.caller_arrays_) {
  const auto groups = groups_of(program.instructions_);
  actions_.reserve(groups.size());
  for (const std::span<const Instruction> group : groups) {
    std::vector<const double**> pointers;
    if (group[0].tiling.length == 0) {
      pointers = actions_.emplace_back(prepare(group[0], chains)).pointers(group[0].in.size());
    } else {
      Step step = [tiles = std::make_shared<Tiles>(group, chains)](const Frame& frame) { tiles->run(frame); };
      actions_.push_back({.call = std::make_unique<Call>(Call{group[0].node, std::move(step)})});
      std::vector<Argument>& starts = actions_.back().call->frame.in;
      for (const Instruction& instruction : group) starts.resize(starts.size() + 1 + instruction.in.size());
      for (Argument& start : starts) pointers.push_back(&start.data);
    }
    auto pointer = pointers.begin();
    for (const Instruction& instruction : group) {
      for (std::size_t i = 0; i <= instruction.in.size(); ++i)
        attach(*pointer++, instruction.place(i), instruction.value(i), chains);
    }
  }
}

Tape::Action Tape::prepare(const Instruction& instruction, std::size_t chains) {
  const Value node = instruction.node;
  if (instruction.loop) return {loop_for(*instruction.loop, node->size, instruction.arguments, chains)};
  Step step = node->operation->prepare(*node);
  if (chains > 1 && !node->operation->batched) step = one_chain_at_a_time(std::move(step), *node);
  Frame frame{.grid = {node->size, chains}};
  for (const Value argument : instruction.arguments) {
    const bool shared = argument->constant;
    frame.in.push_back({nullptr, argument->size, shared ? 1 : chains, shared ? 0U : 1U});
  }
  return {.call = std::make_unique<Call>(Call{node, std::move(step), std::move(frame)})};
}

std::vector<const double**> Tape::Action::pointers(std::size_t arguments) {
  std::vector<const double**> all(1 + arguments);
  // Results are repointed by the same code as arguments.
  all[0] = const_cast<const double**>(call ? &call->frame.out : &loop.out);
  for (std::size_t i = 0; i < arguments; ++i) all[1 + i] = call ? &call->frame.in[i].data : &loop.in[i];
  return all;
}

void Tape::attach(const double** pointer, Place place, Value value, std::size_t chains) {
  if (place.kind == Place::Kind::constant) {
    *pointer = value->values.data();
  } else if (place.kind == Place::Kind::caller) {
    uses_[place.array].pointers.emplace_back(pointer, place.offset * chains);
  } else {
    *pointer = scratch_.data() + place.offset * chains;
  }
}

void Tape::Call::run(Stream* stream) {
  frame.stream = stream;
  try {
    step(frame);
  } catch (const FormulaError&) {
    throw;
  } catch (const Error& error) {
    node->fail(error.what());
  }
}

}  // namespace mixwell::formula
