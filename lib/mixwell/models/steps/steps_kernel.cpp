#include "mixwell/models/steps/steps_kernel.h"

#include <cmath>

#include "mixwell/models/assignment.h"
#include "mixwell/models/steps/step_functions.h"
#include "mixwell/samplers/kernels/population.h"
#include "mixwell/samplers/sweep.h"
#include "mixwell/samplers/tuning/matrix.h"

namespace mixwell::models {
namespace {

constexpr std::size_t longest_while = 100'000;
/// Of any one loop in one iteration, however often it is entered.
constexpr std::size_t most_repeats = 10'000'000;

class StepsKernel final : public Kernel {
  using Instruction = StepsPlan::Instruction;
  using Role = StepsPlan::Variable::Role;

 public:
  StepsKernel(const StepsPlan& plan, Batch& batch)
      : plan_(plan), batch_(batch), all_(batch.chains), moved_(batch.chains), unbilled_(batch.chains) {
    if (plan.block) {
      BlockPosition& position = position_.emplace(*plan.block, batch);
      const CompiledTarget& target = plan.block->target();
      surroundings_.position = position.data();
      if (plan.target) {
        surroundings_.target = &target_.emplace(target.instantiate(batch.chains, batch.state.data()),
                                                *plan.target, position.data());
      }
      if (plan.moves_position) before_.resize(target.dimension() * batch.chains);
    }
    if (plan.reads_others) surroundings_.halves = &halves_.emplace(batch.chains);
    surroundings_.chains = batch.chains;
    add_variables();
    add_workspaces();
    std::vector<std::unique_ptr<Kernel>> kernels;
    for (const Sampler& sampler : plan.samplers)
      kernels_.push_back(kernels.emplace_back(sampler.make(batch)).get());
    statistics_ = std::make_unique<Sweep>(batch.chains, std::move(kernels));
  }

  void restart() override {
    note_new_state();
    restarted_ = true;
  }

  void step(Stream& stream) override {
    const formula::Scoped charges(current_charges, current_charges != nullptr ? current_charges : &unbilled_);
    const formula::Scoped<const double*> reached(current_charges->reached, nullptr);
    const formula::Scoped<const Surroundings*> surroundings(current_surroundings, &surroundings_);
    stream_ = &stream;
    ++steps_;
    // A restart has no stream to draw from, so its work waits for the step.
    if (steps_ == 1) begin();
    if (std::exchange(restarted_, false)) run(plan_.each_start, all_);
    if (plan_.moves_position) {
      need_position();
      ChainSet::copy_numbers(surroundings_.position, before_.size(), before_.data());
    }
    for (const std::size_t i : watched_) std::ranges::fill(set_[i], 0);
    if (halves_) {
      halves_->split(stream);
      for (const std::size_t half : {0, 1}) run(plan_.updates, halves_->let_move(half, stream));
    } else {
      run(plan_.updates, all_);
    }
    need_state();
  }

  const double* statistic(Statistic which) override {
    if (!plan_.moves_position || (which != Statistic::accepted && which != Statistic::accept_prob))
      return statistics_->statistic(which);
    need_position();
    moved_.choose_equal(all_, before_.size() / batch_.chains, before_.data(), surroundings_.position);
    moved_.choose_others(all_, moved_);
    return moved_.flags();
  }

  std::vector<OwnStatistic> own_statistics() override {
    std::vector<OwnStatistic> all = statistics_->own_statistics();
    for (const auto& [name, variable] : plan_.reported) all.push_back({name, variables_[variable].data()});
    return all;
  }

 private:
  /// What one evaluation needs for this batch.
  struct Workspace {
    Workspace(const StepsPlan::Evaluation& evaluation, std::size_t chains)
        : tape(evaluation.program, chains),
          values(evaluation.size * chains),
          positions(evaluation.partial ? values.size() : 0),
          copy({std::max<std::size_t>(evaluation.size, 1), chains}),
          inner(chains) {}

    formula::Tape tape;
    std::vector<const double*> inputs;
    std::vector<std::size_t> input_sizes;
    simd::Buffer values, positions;
    ChainCopy copy;
    ChainSet inner;  // those that go on into a branch or a loop
    bool needs_guard = false;
    std::size_t repeats = 0, counted_step = 0;
  };

  void add_variables() {
    storage_.reserve(plan_.variables.size());
    for (const StepsPlan::Variable& variable : plan_.variables) {
      const std::size_t size = variable.input->size * batch_.chains;
      if (variable.watched) watched_.push_back(variables_.size());
      const bool is_position = variable.role == Role::position && position_;
      variables_.emplace_back(is_position ? position_->data() : storage_.emplace_back(size).data(), size);
      set_.emplace_back(variable.watched ? batch_.chains : 0);
    }
  }

  void add_workspaces() {
    workspaces_.reserve(plan_.evaluations.size());
    for (const StepsPlan::Evaluation& evaluation : plan_.evaluations) {
      Workspace& space = workspaces_.emplace_back(evaluation, batch_.chains);
      space.inputs = {batch_.state.data(), batch_.iteration.data()};
      space.input_sizes = {evaluation.needs_state ? batch_.state.size() : 0, batch_.chains};
      for (const std::size_t i : evaluation.reads) {
        space.inputs.push_back(variables_[i].data());
        space.input_sizes.push_back(variables_[i].size());
      }
    }
  }

  void begin() {
    if (halves_) {
      need_position();
      const Block& block = plan_.block.value();
      blame(Formula(0.0, plan_.place), [&] {
        refuse_flat_population({block.target().dimension(), batch_.chains}, surroundings_.position,
                               [&](std::size_t i) { return fmt::format("'{}'", block.name_at(i)); });
      });
    }
    run(plan_.first_start, all_);
  }

  [[nodiscard]] bool is_frozen(std::size_t variable) const {
    return plan_.variables[variable].role == Role::tuned &&
           batch_.iteration[0] > static_cast<double>(plan_.warmup);
  }

  // `position` and the declared state follow each other only when they are read.
  void need_position() {
    if (std::exchange(position_is_old_, false) && position_) position_->read_state();
  }
  void need_state() {
    if (std::exchange(state_is_old_, false) && position_) position_->write_state();
  }
  void note_new_state() {
    position_is_old_ = true;
    if (!target_) return;
    target_->note_move();
    if (plan_.conditional) target_->forget();
  }

  void run(const std::vector<Instruction>& instructions, const ChainSet& reached) {
    if (reached.none()) return;
    for (const Instruction& instruction : instructions) {
      switch (instruction.kind) {
        case Instruction::Kind::write_own:
          write_own(instruction, reached);
          break;
        case Instruction::Kind::write_state:
          need_state();
          write(instruction, reached, batch_.state.data() + instruction.subject * batch_.chains);
          note_new_state();
          break;
        case Instruction::Kind::sampler:
          run_sampler(*kernels_[instruction.subject]);
          break;
        case Instruction::Kind::choice:
          run_choice(instruction, reached);
          break;
        case Instruction::Kind::while_loop:
          run_while(instruction, reached);
          break;
        case Instruction::Kind::for_loop:
          run_for(instruction, reached);
          break;
      }
    }
  }

  /// All the chains have reached it: under a condition, a batch is one chain.
  void run_sampler(Kernel& kernel) {
    need_state();
    current_charges->reached = nullptr;
    kernel.restart();
    kernel.step(*stream_);
    note_new_state();
  }

  void write_own(const Instruction& instruction, const ChainSet& reached) {
    const std::size_t i = instruction.subject;
    const Role role = plan_.variables[i].role;
    if (!instruction.initial && is_frozen(i)) return;
    if (role == Role::position) need_position();
    if (instruction.direct && reached.all()) {
      evaluate(instruction.evaluation, reached, variables_[i].data());
    } else {
      write(instruction, reached, variables_[i].data());
    }
    if (role == Role::position) {
      state_is_old_ = true;
      if (target_) target_->note_move();
    }
    for (std::size_t chain = 0; chain < set_[i].size(); ++chain) set_[i][chain] += reached.flags()[chain];
  }

  void write(const Instruction& instruction, const ChainSet& reached, double* variable) {
    Workspace& space = workspaces_[instruction.evaluation];
    if (space.values.empty()) return;
    evaluate(instruction.evaluation, reached, space.values.data());
    if (space.positions.empty()) return space.copy(reached, space.values.data(), variable);
    blame(plan_.evaluations[instruction.evaluation].formula, [&] {
      write_elements(space.values, space.positions, batch_.chains, current_charges->reached, variable);
    });
  }

  /// Those of `reached` for which the condition holds.
  ChainSet& test(const Instruction& instruction, const ChainSet& reached) {
    Workspace& space = workspaces_[instruction.evaluation];
    const double* truth = space.values.data();
    evaluate(instruction.evaluation, reached, space.values.data());
    for (std::size_t chain = 0; instruction.may_be_nan && chain < batch_.chains; ++chain) {
      if (std::isnan(truth[chain]) && reached.has(chain)) {
        plan_.evaluations[instruction.evaluation].formula.fail(
            "this condition is NaN, so neither true nor false; write it as a comparison");
      }
    }
    space.inner.choose(reached, [truth](std::size_t chain) { return truth[chain] != 0; });
    return space.inner;
  }

  void run_choice(const Instruction& instruction, const ChainSet& reached) {
    ChainSet& chosen = test(instruction, reached);
    run(instruction.body, chosen);
    if (instruction.otherwise.empty()) return;
    chosen.choose_others(reached, chosen);
    run(instruction.otherwise, chosen);
  }

  void run_while(const Instruction& instruction, const ChainSet& reached) {
    const ChainSet* going = &test(instruction, reached);
    for (std::size_t repeats = 0; !going->none(); ++repeats) {
      if (repeats == longest_while) refuse_runaway(instruction);
      count_repeats(instruction, 1);
      run(instruction.body, *going);
      going = &test(instruction, *going);
    }
  }

  /// The name of a frozen variable that one of these would assign to.
  [[nodiscard]] const std::string* passed_over(const std::vector<Instruction>& instructions) const {
    for (const Instruction& each : instructions) {
      if (each.kind == Instruction::Kind::write_own && is_frozen(each.subject))
        return &plan_.variables[each.subject].name;
      for (const auto* inner : {&each.body, &each.otherwise}) {
        if (const std::string* name = passed_over(*inner)) return name;
      }
    }
    return nullptr;
  }

  void refuse_runaway(const Instruction& loop) const {
    std::string remedy =
        "see that its 'do' changes the condition, and that a NaN or an infinite density ends it";
    if (const std::string* name = passed_over(loop.body)) {
      remedy = fmt::format(
          "'{}' is tuned, so its updates are passed over after warm-up; if the loop waits for it, put the "
          "loop "
          "under an 'if' of warming_up",
          *name);
    }
    plan_.evaluations[loop.evaluation].formula.fail(fmt::format(
        "this while loop is a runaway: it has not ended after {} repeats; {}", longest_while, remedy));
  }

  void run_for(const Instruction& instruction, const ChainSet& reached) {
    Workspace& space = workspaces_[instruction.evaluation];
    evaluate(instruction.evaluation, reached, space.values.data());
    const double* first = space.values.data();
    const double* last = first + batch_.chains;
    double longest = 0;
    for (std::size_t chain = 0; chain < batch_.chains; ++chain) {
      if (!reached.has(chain)) continue;
      for (const double end : {first[chain], last[chain]}) {
        if (std::abs(end) < 0x1p53 && end == std::floor(end)) continue;
        plan_.evaluations[instruction.evaluation].formula.fail(
            fmt::format("the ends of this loop's range must be whole numbers, not {}", end));
      }
      longest = std::max(longest, last[chain] - first[chain] + 1);
    }
    const auto repeats = static_cast<std::size_t>(longest);
    count_repeats(instruction, repeats);
    double* counter = variables_[instruction.subject].data();
    for (std::size_t i = 0; i < repeats; ++i) {
      for (std::size_t chain = 0; chain < batch_.chains; ++chain)
        counter[chain] = first[chain] + static_cast<double>(i);
      space.inner.choose(reached, [=](std::size_t chain) { return counter[chain] <= last[chain]; });
      run(instruction.body, space.inner);
    }
  }

  void count_repeats(const Instruction& loop, std::size_t more) {
    Workspace& space = workspaces_[loop.evaluation];
    if (std::exchange(space.counted_step, steps_) != steps_) space.repeats = 0;
    space.repeats += more;
    if (space.repeats <= most_repeats) return;
    plan_.evaluations[loop.evaluation].formula.fail(fmt::format(
        "this loop is a runaway: it would repeat more than {} times in one iteration; shorten it, or "
        "work on whole arrays",
        most_repeats));
  }

  [[gnu::flatten]] void evaluate(std::size_t index, const ChainSet& reached, double* out) {
    const StepsPlan::Evaluation& evaluation = plan_.evaluations[index];
    Workspace& space = workspaces_[index];
    if (evaluation.needs_state) need_state();
    if (evaluation.needs_position) need_position();
    for (const std::size_t i : evaluation.perhaps_unset) check_set(evaluation, i, reached);
    surroundings_.reached = &reached;
    current_charges->reached = reached.all() ? nullptr : reached.flags();
    const std::array outputs{out, space.positions.data()};
    if (reached.all()) return space.tape.run(space.inputs, outputs, stream_);
    try {
      if (!space.needs_guard) return space.tape.run(space.inputs, outputs, stream_);
    } catch (const Error&) {
      space.needs_guard = true;
    }
    run_guarded(space, reached, outputs);
  }

  /// A condition may be there to keep some chains from an error. They then compute what a chain that has
  /// reached the formula does, so that only a true error is left.
  [[gnu::noinline]] void run_guarded(Workspace& space, const ChainSet& reached,
                                     std::span<double* const> outputs) {
    const std::size_t model = reached.first();
    std::vector<simd::Buffer> copies;
    copies.reserve(space.inputs.size());
    std::vector<const double*> inputs;
    for (std::size_t i = 0; i < space.inputs.size(); ++i) {
      simd::Buffer& copy = copies.emplace_back(space.input_sizes[i]);
      for (std::size_t first = 0; first < copy.size(); first += batch_.chains) {
        for (std::size_t chain = 0; chain < batch_.chains; ++chain)
          copy[first + chain] = space.inputs[i][first + (reached.has(chain) ? chain : model)];
      }
      inputs.push_back(copy.data());
    }
    space.tape.run(inputs, outputs, stream_);
  }

  [[gnu::noinline]] void check_set(const StepsPlan::Evaluation& evaluation, std::size_t variable,
                                   const ChainSet& reached) const {
    for (std::size_t chain = 0; chain < batch_.chains; ++chain) {
      if (!reached.has(chain) || set_[variable][chain] != 0) continue;
      evaluation.formula.fail(fmt::format(
          "'{}' is read before it is set: a chain came here without passing an update that sets it; set it "
          "before the 'if' or the loop, or to keep it between iterations, declare it in 'state'",
          plan_.variables[variable].name));
    }
  }

  const StepsPlan& plan_;
  Batch& batch_;
  ChainSet all_, moved_;
  Charges unbilled_;  // for a caller that counts no costs
  std::optional<BlockPosition> position_;
  std::optional<OwnTarget> target_;
  std::optional<Halves> halves_;
  Surroundings surroundings_;
  std::vector<simd::Buffer> storage_;
  std::vector<std::span<double>> variables_;
  std::vector<simd::Buffer> set_;  // for each variable that is watched, 0 for the chains that have not set it
  std::vector<std::size_t> watched_;
  std::vector<Workspace> workspaces_;
  std::vector<Kernel*> kernels_;
  std::unique_ptr<Sweep> statistics_;  // it owns those kernels, and only combines what they report
  simd::Buffer before_;                // the position at the start of the step
  Stream* stream_ = nullptr;
  std::size_t steps_ = 0;
  bool restarted_ = true, position_is_old_ = true, state_is_old_ = false;
};

}  // namespace

std::unique_ptr<Kernel> make_steps_kernel(const StepsPlan& plan, Batch& batch) {
  return std::make_unique<StepsKernel>(plan, batch);
}

}  // namespace mixwell::models
