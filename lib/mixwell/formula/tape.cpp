#include "mixwell/formula/program.h"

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
    single.stream = batch.stream;
    for (std::size_t chain = 0; chain < batch.grid.chains; ++chain) {
      for (std::size_t i = 0; i < copies.size(); ++i) {
        for (std::size_t j = 0; j < copies[i].size(); ++j) copies[i][j] = batch.in[i](j, chain);
        single.in[i] = {copies[i].empty() ? batch.in[i].data : copies[i].data(), batch.in[i].size};
      }
      step(single);
      for (std::size_t j = 0; j < result.size(); ++j) batch.out[j * batch.grid.chains + chain] = result[j];
    }
  };
}

/// Outputs are repointed by the same code as inputs.
const double*& as_input(double*& pointer) { return const_cast<const double*&>(pointer); }

}  // namespace

Tape::Tape(const Program& program, std::size_t chains)
    : scratch_(program.scratch_size_ * chains),
      instructions_(program.instructions_.size()),
      uses_(program.caller_arrays_) {
  for (std::size_t i = 0; i < instructions_.size(); ++i) {
    const auto& [node, op, arguments, out, in] = program.instructions_[i];
    if (op) {
      simd::Loop& loop = instructions_[i].loop = loop_for(*op, *node, arguments, chains);
      attach(as_input(loop.out), out, node, chains);
      for (std::size_t j = 0; j < in.size(); ++j) attach(loop.in[j], in[j], arguments[j], chains);
      continue;
    }
    Step step = node->operation->prepare(*node);
    if (chains > 1 && !node->operation->batched) step = one_chain_at_a_time(std::move(step), *node);
    calls_.push_back(std::make_unique<Call>(Call{node, std::move(step), {.grid = {node->size, chains}}}));
    instructions_[i].call = calls_.back().get();
    Frame& frame = calls_.back()->frame;
    attach(as_input(frame.out), out, node, chains);
    frame.in.resize(in.size());
    for (std::size_t j = 0; j < in.size(); ++j) {
      const bool shared = arguments[j]->constant;
      frame.in[j] = {nullptr, arguments[j]->size, shared ? 1 : chains, shared ? 0U : 1U};
      attach(frame.in[j].data, in[j], arguments[j], chains);
    }
  }
}

void Tape::attach(const double*& pointer, Program::Place place, Value value, std::size_t chains) {
  using Kind = Program::Place::Kind;
  if (place.kind == Kind::constant) pointer = value->values.data();
  if (place.kind == Kind::scratch) pointer = scratch_.data() + place.offset * chains;
  if (place.kind == Kind::caller) uses_[place.array].pointers.emplace_back(&pointer, place.offset * chains);
}

void Tape::run(Call& call) {
  call.frame.stream = stream_;
  try {
    call.step(call.frame);
  } catch (const FormulaError&) {
    throw;
  } catch (const Error& error) {
    call.node->fail(error.what());
  }
}

}  // namespace mixwell::formula
