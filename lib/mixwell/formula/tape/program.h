#pragma once

#include "mixwell/formula/tape/instruction.h"

namespace mixwell::formula {

struct Fusion;
struct Listing;

/// The part of a graph that leads from some inputs to some outputs, put in order, with a place for every
/// array. It does not change, so threads share it; each runs it through a Tape of its own.
class Program {
 public:
  /// The values in each inner list lie one after another in one array of the caller's.
  Program(Graph& graph, const std::vector<Values>& inputs, const std::vector<Values>& outputs);

  /// The scratch space that one chain needs, in numbers.
  [[nodiscard]] std::size_t scratch_size() const { return scratch_size_; }
  /// The size of the largest array that it computes.
  [[nodiscard]] std::size_t widest() const { return widest_; }

 private:
  friend class Tape;
  class Planner;

  std::shared_ptr<Listing> listing_;
  std::size_t scratch_size_ = 0;
  std::size_t widest_ = 0;
};

/// A program made ready for a batch of chains. It is interpreted until its program has done enough work to
/// repay machine code, which gives the same numbers. Only its first run and that change may allocate.
class Tape {
 public:
  Tape(const Program& program, std::size_t chains);
  Tape(Tape&&) = default;

  /// Arrays are indexed [element][chain]. No output may overlap an input. Only a random program needs a
  /// stream.
  void run(std::span<const double* const> inputs, std::span<double* const> outputs,
           Stream* stream = nullptr) {
    if (patience_ > 0 && --patience_ == 0) count_runs();
    std::size_t array = 0;
    for (const double* input : inputs) point_to(array++, input);
    for (const double* output : outputs) point_to(array++, output);
    for (const Action& action : actions_) action.run(stream);
  }

  void run(std::initializer_list<const double*> inputs, std::initializer_list<double*> outputs,
           Stream* stream = nullptr) {
    run(std::span(inputs.begin(), inputs.size()), std::span(outputs.begin(), outputs.size()), stream);
  }

  /// Goes over to machine code without waiting. False if there is none for this program on this machine.
  bool make_native();

 private:
  struct Call {
    Value node;
    Step step;
    Frame frame;

    void run(Stream* stream);
  };
  /// An instruction, made ready.
  struct Action {
    simd::Loop loop;
    std::unique_ptr<Call> call;

    void run(Stream* stream) const { call ? call->run(stream) : loop(); }
    /// 0 is the result, and the arguments follow.
    [[nodiscard]] const double** pointer(std::size_t i);
  };
  class Tiles;
  /// The pointers that lead into one of the caller's arrays.
  struct Uses {
    const double* array = nullptr;
    std::vector<std::pair<const double**, std::size_t>> pointers;
  };

  void point_to(std::size_t array, const double* address) {
    Uses& uses = uses_[array];
    if (uses.array == address) return;
    uses.array = address;
    for (const auto& [pointer, offset] : uses.pointers) *pointer = address + offset;
  }

  static Action prepare(const Instruction& instruction, std::size_t chains);
  [[nodiscard]] Action prepare(std::span<const Instruction> group) const;
  void attach(Action& action, std::span<const Instruction> group);
  void attach(const double** pointer, Place place, Value value);
  void count_runs();
  void adopt(const Fusion& fusion);

  std::size_t patience_ = 0;  // the runs until it next counts them; 0 once that is over
  simd::Buffer scratch_;
  std::vector<Action> actions_;
  std::vector<Uses> uses_;
  std::vector<const double*> table_;  // of the machine code
  std::shared_ptr<Listing> listing_;
  std::size_t chains_;
  bool native_ = false;
};

}  // namespace mixwell::formula
