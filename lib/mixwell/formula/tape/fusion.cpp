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
      const bool continues = stage > 0 && stages_[stage - 1].length > 0 && stages_[stage].length > 0;
      piece += continues ? 0 : 1;
      const std::size_t first = ordered_.size();
      for (const std::size_t group : stages_[stage].groups) {
        for (const Instruction& instruction : groups[group]) {
          // Within a routine no space is used twice, as within a group.
          ordered_.push_back(instruction);
          ordered_.back().continues = continues || ordered_.size() > first + 1;
          note_uses(instruction, stage, piece);
        }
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
      add(stages_[stage], std::span(ordered_).subspan(first, ends_[stage] - first));
    if (routines_.empty()) return nullptr;
    fusion_->table[Fusion::numbers_pointer] = fusion_->numbers.data();
    fusion_->code = native::Code::of(routines_, chains_);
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

  void add(const GroupsInStage& stage, std::span<const Instruction> instructions) {
    if (stage.length == 0) {
      fusion_->pieces.push_back({stage.groups[0], {instructions.begin(), instructions.end()}});
      return;
    }
    if (!instructions[0].continues) {
      fusion_->pieces.push_back({routines_.size()});
      routines_.emplace_back();
      arrays_.clear();
    }
    routines_.back().stages.push_back(instructions[0].loop ? loops(stage.length, instructions)
                                                           : picks(instructions[0]));
  }

  native::Stage loops(std::size_t length, std::span<const Instruction> instructions) {
    native::Stage stage{length};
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
    return {found->second, place.offset, value->size > 1};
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
  std::vector<native::Routine> routines_;
  std::map<std::pair<Place::Kind, std::size_t>, std::size_t> arrays_;  // of the last routine
};

}  // namespace

std::unique_ptr<const Fusion> fuse(std::span<const Instruction> instructions,
                                   std::vector<std::size_t> temporary_sizes, std::size_t caller_arrays,
                                   std::size_t chains) {
  constexpr std::size_t most_instructions = 20'000;
  if (instructions.size() > most_instructions) return nullptr;
  return Fuser(instructions, temporary_sizes.size(), caller_arrays, chains)
      .finish(std::move(temporary_sizes));
}

}  // namespace mixwell::formula
