#pragma once

#include <map>

#include "mixwell/formula/graph.h"

namespace mixwell::formula {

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

  /// Offsets count elements; in a batch, each element takes one number for each chain.
  struct Place {
    enum class Kind { scratch, caller, constant } kind = Kind::scratch;
    std::size_t array = 0;  // which of the caller's: inputs first, then outputs
    std::size_t offset = 0;
  };

  struct Instruction {
    Value node;
    std::optional<simd::Op> loop;
    Values arguments;
    Place out;
    std::vector<Place> in;
  };

  std::vector<Instruction> instructions_;
  std::size_t caller_arrays_;
  std::size_t scratch_size_ = 0;
  std::size_t widest_ = 0;
};

/// A program made ready for a batch of chains. Running it allocates nothing.
class Tape {
 public:
  Tape(const Program& program, std::size_t chains);
  Tape(Tape&&) = default;

  /// Arrays are indexed [element][chain]. No output may overlap an input. Only a random program needs a
  /// stream.
  void run(std::span<const double* const> inputs, std::span<double* const> outputs,
           Stream* stream = nullptr) {
    std::size_t array = 0;
    for (const double* input : inputs) point_to(array++, input);
    for (const double* output : outputs) point_to(array++, output);
    stream_ = stream;
    for (const Instruction& instruction : instructions_) {
      if (instruction.call == nullptr) {
        instruction.loop();
      } else {
        run(*instruction.call);
      }
    }
  }

  void run(std::initializer_list<const double*> inputs, std::initializer_list<double*> outputs,
           Stream* stream = nullptr) {
    run(std::span(inputs.begin(), inputs.size()), std::span(outputs.begin(), outputs.size()), stream);
  }

 private:
  struct Call {
    Value node;
    Step step;
    Frame frame;
  };
  struct Instruction {
    simd::Loop loop;
    Call* call = nullptr;
  };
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

  void attach(const double*& pointer, Program::Place place, Value value, std::size_t chains);
  void run(Call& call);

  simd::Buffer scratch_;
  std::vector<Instruction> instructions_;
  std::vector<std::unique_ptr<Call>> calls_;
  std::vector<Uses> uses_;
  Stream* stream_ = nullptr;
};

}  // namespace mixwell::formula
