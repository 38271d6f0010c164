#pragma once

// A sampler of the kind `steps`, compiled. Threads share it.

#include "mixwell/models/block.h"
#include "mixwell/models/steps/statement.h"

namespace mixwell::models {

struct StepsPlan {
  /// One of the sampler's own, as opposed to the model's.
  struct Variable {
    enum class Role { position, tuned, state, local, counter };

    std::string name;
    Role role = Role::local;
    Value input;
    bool by_row = false;   // it has two rows, and one is stored after the other
    bool watched = false;  // some chains may read it without having set it
  };

  /// A program whose inputs are the model's state, the iteration and each variable that it `reads`. Its
  /// outputs are a value and, if only part of a variable is written, the positions.
  struct Evaluation {
    Formula formula;
    formula::Program program;
    std::vector<std::size_t> reads;
    std::vector<std::size_t> perhaps_unset;  // of those
    bool needs_state = false, needs_position = false;
    std::size_t size = 0;
    bool partial = false;
  };

  struct Instruction {
    enum class Kind { write_own, write_state, sampler, choice, while_loop, for_loop };

    Kind kind = Kind::write_own;
    std::size_t evaluation = 0;
    std::size_t subject = 0;  // the index of a variable, a counter or a sampler, or an offset in the state
    std::vector<Instruction> body, otherwise;
    bool initial = false;     // it gives a variable its first value
    bool direct = false;      // the value can be computed in the variable's place
    bool may_be_nan = false;  // of a condition
  };

  std::string place;  // opens messages
  std::vector<Variable> variables;
  std::vector<Evaluation> evaluations;
  std::vector<Sampler> samplers;
  std::vector<Instruction> first_start, each_start, updates;
  std::vector<std::pair<std::string, std::size_t>> reported;  // variables that are statistics, by these names
  std::optional<Block> block;                                 // if there is a `position`
  std::optional<Gradient> target;                             // if it is asked for
  bool conditional = false;     // the target depends on parameters that are not in `position`
  bool moves_position = false;  // it assigns to `position`
  bool reads_others = false;
  std::size_t warmup = 0;
};

}  // namespace mixwell::models
