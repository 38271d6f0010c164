#include "mixwell/formula/tape/listing.h"
#include "mixwell/formula/tape/program.h"

namespace mixwell::formula {
namespace {

// The browser's build leaves out the files that make it.
#ifdef __x86_64__
constexpr bool has_native_code = true;
#else
constexpr bool has_native_code = false;
#endif
constexpr std::size_t runs_between_counts = 16;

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
      : instructions_(instructions.begin(), instructions.end()), chains_(chains) {
    actions_.reserve(instructions.size());
    for (const Instruction& instruction : instructions) {
      if (reduces(instruction.loop)) sums_.push_back(actions_.size());
      Action& action = actions_.emplace_back(prepare(instruction, chains));
      for (std::size_t i = 0; i <= instruction.in.size(); ++i) {
        const Place::Kind kind = instruction.place(i).kind;
        const bool moves = instruction.runs_along(i) && kind != Place::Kind::tile;
        cursors_.push_back({action.pointer(i), !moves ? 0 : kind == Place::Kind::constant ? 1 : chains});
      }
    }
    so_far_.resize(sums_.size() * chains);
  }

  /// Lets machine code stand for some of the instructions.
  void adopt(std::span<const Fusion::InTile> parts, const simd::native::Code& code) {
    table_.resize(cursors_.size());
    std::map<std::size_t, const double*> own;  // by temporary
    for (const Fusion::InTile& part : parts) {
      routines_.push_back({part.first, part.end, code.loop(part.routine, table_.data()),
                           code.loop(part.routine + 1, table_.data())});
      for (const std::size_t array : part.stored)
        own[array] = own_.emplace_back(tile_length * chains_).data();
    }
    for (std::size_t i = 0, k = 0; i < instructions_.size(); ++i) {
      for (std::size_t j = 0; j <= instructions_[i].in.size(); ++j, ++k) {
        const Place& place = instructions_[i].place(j);
        if (place.kind == Place::Kind::tile && own.contains(place.array)) cursors_[k].own = own[place.array];
      }
    }
  }

  static Action as_action(const std::shared_ptr<Tiles>& tiles) {
    Step step = [tiles](const Frame& frame) { tiles->run(frame); };
    Frame starts{.in = std::vector<Argument>(tiles->cursors_.size())};
    return {.call = std::make_unique<Call>(
                Call{tiles->instructions_[0].node, std::move(step), std::move(starts)})};
  }

 private:
  struct Cursor {
    const double** pointer;
    std::size_t step;             // for each element
    const double* own = nullptr;  // takes the place of the start
  };
  struct Routine {
    std::size_t first, end;  // of the instructions
    simd::Loop whole, last;
  };

  void run(const Frame& starts) {
    const std::size_t length = instructions_[0].tiling.length;
    for (std::size_t first = 0; first < length; first += tile_length) {
      for (std::size_t i = 0; i < cursors_.size(); ++i) {
        const auto [pointer, step, own] = cursors_[i];
        *pointer = own != nullptr ? own : starts.in[i].data + first * step;
        if (!table_.empty()) table_[i] = *pointer;
      }
      run_tile(first, std::min(tile_length, length - first));
    }
  }

  void run_tile(std::size_t first, std::size_t count) {
    // A sum's loop gives that of the tile, to which the earlier ones are added.
    for (std::size_t i = 0; first > 0 && i < sums_.size(); ++i)
      std::copy_n(actions_[sums_[i]].loop.out, chains_, &so_far_[i * chains_]);
    auto routine = routines_.begin();
    for (std::size_t i = 0; i < actions_.size();) {
      if (routine != routines_.end() && routine->first == i) {
        count == tile_length ? routine->whole() : routine->last();
        i = routine++->end;
      } else {
        run(actions_[i], instructions_[i].tiling, first, count);
        ++i;
      }
    }
    for (std::size_t i = 0; first > 0 && i < sums_.size(); ++i) {
      double* total = actions_[sums_[i]].loop.out;
      std::transform(total, total + chains_, &so_far_[i * chains_], total, std::plus{});
    }
  }

  static void run(Action& action, const Tiling& tiling, std::size_t first, std::size_t count) {
    if (!action.call) {
      action.loop.cover(count);
      return action.loop();
    }
    Frame& frame = action.call->frame;
    frame.first = first;
    if (!tiling.reduces) frame.grid.elements = count;
    for (std::size_t i = 0; i < frame.in.size(); ++i) {
      if (tiling.runs_along(i)) frame.in[i].size = count;
    }
    action.call->run(nullptr);
  }

  std::vector<Instruction> instructions_;
  std::size_t chains_;
  std::vector<std::size_t> sums_;  // the instructions that are
  simd::Buffer so_far_;
  std::vector<Action> actions_;
  std::vector<Cursor> cursors_;
  std::vector<Routine> routines_;
  std::vector<const double*> table_;
  std::vector<simd::Buffer> own_;
};

Tape::Tape(const Program& program, std::size_t chains)
    : uses_(program.listing_->caller_arrays), listing_(program.listing_), chains_(chains) {
  if constexpr (has_native_code) {
    if (listing_->is_hot() && make_native()) return;
    patience_ = listing_->is_hot() ? 0 : runs_between_counts;
  }
  scratch_.resize(program.scratch_size_ * chains);
  const auto groups = groups_of(std::as_const(listing_->instructions));
  actions_.reserve(groups.size());
  for (const auto group : groups) attach(actions_.emplace_back(prepare(group)), group);
}

void Tape::count_runs() {
  if constexpr (has_native_code) {
    listing_->count(runs_between_counts, chains_);
    patience_ = runs_between_counts;
    if (listing_->is_hot()) make_native();
  }
}

bool Tape::make_native() {
  patience_ = 0;
  if constexpr (has_native_code) {
    if (const Fusion* fusion = native_ ? nullptr : listing_->fusion_for(chains_)) adopt(*fusion);
  }
  return native_;
}

#ifdef __x86_64__
/// Steps that work on whole arrays are kept, with whatever state they have.
void Tape::adopt(const Fusion& fusion) {
  simd::Buffer scratch(fusion.scratch_size * chains_);
  std::vector<Action> earlier(fusion.pieces.size());
  earlier.swap(actions_);
  scratch_.swap(scratch);
  std::ranges::fill(uses_, Uses{});
  table_ = fusion.table;
  table_[Fusion::scratch_pointer] = scratch_.data();
  for (std::size_t array = 0; array < uses_.size(); ++array)
    uses_[array].pointers.emplace_back(&table_[Fusion::first_caller_pointer + array], 0);
  for (std::size_t i = 0; i < actions_.size(); ++i) {
    const Fusion::Piece& piece = fusion.pieces[i];
    if (piece.group.empty()) {
      actions_[i].loop = fusion.code->loop(piece.number, table_.data());
      continue;
    }
    if (piece.group[0].tiling.length > 0) {
      const auto tiles = std::make_shared<Tiles>(piece.group, chains_);
      tiles->adopt(piece.in_tiles, *fusion.code);
      actions_[i] = Tiles::as_action(tiles);
    } else {
      actions_[i] = earlier.empty() ? prepare(piece.group) : std::move(earlier[piece.number]);
    }
    attach(actions_[i], piece.group);
  }
  native_ = true;
}
#endif

Tape::Action Tape::prepare(std::span<const Instruction> group) const {
  if (group[0].tiling.length == 0) return prepare(group[0], chains_);
  return Tiles::as_action(std::make_shared<Tiles>(group, chains_));
}

void Tape::attach(Action& action, std::span<const Instruction> group) {
  const bool tiled = group[0].tiling.length > 0;
  std::size_t count = 0;
  for (const Instruction& instruction : group) {
    for (std::size_t i = 0; i <= instruction.in.size(); ++i) {
      attach(tiled ? &action.call->frame.in[count++].data : action.pointer(i), instruction.place(i),
             instruction.value(i));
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

const double** Tape::Action::pointer(std::size_t i) {
  // Results are repointed by the same code as arguments.
  if (i == 0) return const_cast<const double**>(call ? &call->frame.out : &loop.out);
  return call ? &call->frame.in[i - 1].data : &loop.in[i - 1];
}

void Tape::attach(const double** pointer, Place place, Value value) {
  if (place.kind == Place::Kind::constant) {
    *pointer = value->values.data();
  } else if (place.kind == Place::Kind::caller) {
    uses_[place.array].pointers.emplace_back(pointer, place.offset * chains_);
  } else {
    *pointer = scratch_.data() + (place.start + place.offset) * chains_;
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
