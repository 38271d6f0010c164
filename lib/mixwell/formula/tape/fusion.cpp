#include "mixwell/formula/tape/fusion.h"

#include <map>

#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/tape/stages.h"

namespace mixwell::formula {
namespace {

namespace native = simd::native;

class Fuser {
 public:
  Fuser(std::span<const Instruction> instructions, std::size_t temporaries, std::size_t caller_arrays,
        std::size_t chains)
      : chains_(chains), lives_(temporaries) {
    fusion_->table.resize(Fusion::first_caller_pointer + caller_arrays);
    const auto groups = groups_of(instructions);
    stages_ = arrange_stages(groups, chains);
    std::size_t piece = 0;
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
      const auto joins = [&](std::size_t i) { return stages_[i].length > 0 && !stages_[i].flat; };
      const bool continues = stage > 0 && joins(stage - 1) && joins(stage);
      piece += continues ? 0 : 1;
      const std::size_t first = ordered_.size();
      for (const std::size_t group : stages_[stage].groups) {
        if (groups[group][0].tiling.length > 0) {
          order_tile(groups[group], stage);
        } else {
          ordered_.push_back(groups[group][0]);
        }
      }
      for (std::size_t i = first; i < ordered_.size(); ++i) {
        // Within a routine no space is used twice, as within a group.
        ordered_[i].continues = continues || i > first;
        note_uses(ordered_[i], stage, piece);
      }
      ends_.push_back(ordered_.size());
    }
  }

  std::unique_ptr<const Fusion> finish(std::vector<std::size_t> temporary_sizes) && {
    for (std::size_t i = 0; i < lives_.size(); ++i) {
      if (lives_[i] && !lives_[i]->leaves_stage && stages_[lives_[i]->stage].length > 0)
        temporary_sizes[i] = 0;
    }
    fusion_->scratch_size = share_scratch(ordered_, temporary_sizes);
    for (std::size_t stage = 0, first = 0; stage < stages_.size(); first = ends_[stage++])
      add(stage, std::span(ordered_).subspan(first, ends_[stage] - first));
    if (routines_.empty()) return nullptr;
    fusion_->table[Fusion::numbers_pointer] = fusion_->numbers.data();
    fusion_->code = native::Code::of(routines_);
    return fusion_->code ? std::move(fusion_) : nullptr;
  }

 private:
  /// Of a temporary.
  struct Life {
    std::size_t stage, piece;  // where it begins
    bool leaves_stage = false, leaves_piece = false;
  };

  void note_uses(const Instruction& instruction, std::size_t stage, std::size_t piece) {
    for (std::size_t i = 0; i <= instruction.in.size(); ++i) {
      if (instruction.place(i).kind != Place::Kind::scratch) continue;
      std::optional<Life>& life = lives_[instruction.place(i).array];
      if (!life) life = {stage, piece};
      life->leaves_stage = life->stage != stage;
      life->leaves_piece = life->piece != piece;
    }
  }

  void order_tile(std::span<const Instruction> group, std::size_t stage) {
    std::size_t first = 0;
    for (const GroupsInStage& inner : arrange_tile(group, chains_)) {
      for (const std::size_t i : inner.groups) ordered_.push_back(group[i]);
      if (inner.length > 0) in_tiles_[stage].push_back({first, first + inner.groups.size()});
      first += inner.groups.size();
    }
  }

  void add(std::size_t number, std::span<const Instruction> instructions) {
    const GroupsInStage& stage = stages_[number];
    if (stage.length == 0) {
      for (Fusion::InTile& part : in_tiles_[number]) add_routines(instructions, part);
      fusion_->pieces.push_back(
          {stage.groups[0], {instructions.begin(), instructions.end()}, std::move(in_tiles_[number])});
      return;
    }
    if (!instructions[0].continues) {
      fusion_->pieces.push_back({routines_.size()});
      routines_.push_back({stage.flat ? 1 : chains_});
      arrays_.clear();
    }
    routines_.back().stages.push_back(instructions[0].loop ? loops(stage.length, instructions)
                                                           : picks(instructions[0]));
  }

  void add_routines(std::span<const Instruction> group, Fusion::InTile& part) {
    native::Routine routine{.chains = chains_, .stages = {{tile_length}}};
    // An array's pointer moves from tile to tile, and that to its first element does not.
    std::map<std::tuple<Place::Kind, std::size_t, std::size_t, bool>, std::size_t> arrays;
    std::size_t pointer = 0;
    for (const Instruction& before : group.first(part.first)) pointer += 1 + before.in.size();
    for (const Instruction& instruction : group.subspan(part.first, part.end - part.first)) {
      native::Term& term = routine.stages[0].terms.emplace_back(native::Term{instruction.loop.value()});
      for (std::size_t i = 0; i <= instruction.in.size(); ++i, ++pointer) {
        const Place& place = instruction.place(i);
        const bool constant = place.kind == Place::Kind::constant;
        const auto [found, is_new] =
            arrays.try_emplace({place.kind, constant ? instruction.value(i)->id : place.array, place.offset,
                                instruction.runs_along(i)},
                               arrays.size());
        const bool own_tile = i == 0 && place.kind == Place::Kind::tile;
        const bool kept = !own_tile || is_read(place, group.subspan(part.end));
        if (is_new) routine.arrays.push_back({pointer, 0, !constant, kept});
        if (own_tile && kept) part.stored.push_back(place.array);
        (i == 0 ? term.out : term.in.at(i - 1)) = {found->second, 0, instruction.runs_along(i)};
      }
    }
    part.routine = routines_.size();
    routines_.push_back(routine);
    routine.stages[0].length = (group[0].tiling.length - 1) % tile_length + 1;
    routines_.push_back(std::move(routine));
  }

  static bool is_read(const Place& temporary, std::span<const Instruction> instructions) {
    return std::ranges::any_of(instructions, [&](const Instruction& instruction) {
      return std::ranges::any_of(instruction.in, [&](const Place& place) {
        return place.kind == temporary.kind && place.array == temporary.array;
      });
    });
  }

  /// The elements of the last routine for one of the program's: more than one if it is flat.
  [[nodiscard]] std::size_t scale() const { return chains_ / routines_.back().chains; }

  native::Stage loops(std::size_t length, std::span<const Instruction> instructions) {
    native::Stage stage{length * scale()};
    for (const Instruction& instruction : instructions) {
      native::Term& term = stage.terms.emplace_back(native::Term{instruction.loop.value_or(simd::Op::copy)});
      for (std::size_t i = 0; i <= simd::arity(term.op); ++i)
        (i == 0 ? term.out : term.in.at(i - 1)) = access(instruction.place(i), instruction.value(i));
    }
    return stage;
  }

  native::Stage picks(const Instruction& instruction) {
    native::Stage stage = loops(instruction.node->size, std::span(&instruction, 1));
    const bool gathers = instruction.node->is(operations::gathering);
    if (!gathers) stage.terms[0].op = simd::Op::sum;
    stage.picks.resize(stage.length);
    const simd::Buffer& positions = instruction.arguments[1]->values;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const auto position = static_cast<std::size_t>(positions[i]);
      stage.picks[gathers ? i : position].push_back(gathers ? position : i);
    }
    return stage;
  }

  native::Access access(const Place& place, Value value) {
    std::vector<native::Array>& arrays = routines_.back().arrays;
    const bool constant = place.kind == Place::Kind::constant;
    const auto [found, is_new] =
        arrays_.try_emplace({place.kind, constant ? value->id : place.array}, arrays.size());
    if (is_new) arrays.push_back(array_at(place, value));
    return {found->second, place.offset * scale(), value->size > 1};
  }

  native::Array array_at(const Place& place, Value value) {
    if (place.kind == Place::Kind::caller) return {Fusion::first_caller_pointer + place.array, 0, true};
    if (place.kind == Place::Kind::scratch)
      return {Fusion::scratch_pointer, place.start * chains_, true, lives_[place.array].value().leaves_piece};
    if (value->size == 1) {
      fusion_->numbers.push_back(value->values[0]);
      return {Fusion::numbers_pointer, fusion_->numbers.size() - 1};
    }
    fusion_->table.push_back(value->values.data());
    return {fusion_->table.size() - 1};
  }

  std::size_t chains_;
  std::unique_ptr<Fusion> fusion_ = std::make_unique<Fusion>();
  std::vector<GroupsInStage> stages_;
  std::vector<Instruction> ordered_;
  std::vector<std::size_t> ends_;  // of the stages, among those
  std::vector<std::optional<Life>> lives_;
  std::map<std::size_t, std::vector<Fusion::InTile>> in_tiles_;  // by stage
  std::vector<native::Routine> routines_;
  std::map<std::pair<Place::Kind, std::size_t>, std::size_t> arrays_;  // of the last routine
};

}  // namespace

std::unique_ptr<const Fusion> fuse(std::span<const Instruction> instructions,
                                   std::vector<std::size_t> temporary_sizes, std::size_t caller_arrays,
                                   std::size_t chains) {
  constexpr std::size_t most_instructions = 20'000;
  if (instructions.size() > most_instructions) return nullptr;
  Fuser fuser(instructions, temporary_sizes.size(), caller_arrays, chains);
  return std::move(fuser).finish(std::move(temporary_sizes));
}

}  // namespace mixwell::formula
