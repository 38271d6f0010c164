#include "mixwell/simd/native/x86.h"

#ifdef MIXWELL_ASMJIT

#include <asmjit/x86.h>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>

#if defined(ASMJIT_STATIC) && defined(__PIC__) && !defined(__PIE__)
// Debian's archive has these in the one member that a shared library cannot take. So it is left out.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
const char* asmjit::DebugUtils::errorAsString(Error /*error*/) noexcept { return "an error of AsmJit"; }
void asmjit::DebugUtils::debugOutput(const char* text) noexcept { std::fputs(text, stderr); }
void asmjit::DebugUtils::assertionFailed(const char* file, int line, const char* message) noexcept {
  std::fprintf(stderr, "%s:%d: %s\n", file, line, message);
  std::abort();
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#endif

namespace mixwell::simd::native {
namespace {

namespace x86 = asmjit::x86;
namespace Inst = x86::Inst;

constexpr std::size_t number_bytes = sizeof(double), vector_bytes = 64;

x86::Vec vector_register(std::uint32_t id, std::size_t lanes) {
  if (lanes == 8) return x86::zmm(id);
  if (lanes == 4) return x86::ymm(id);
  return x86::xmm(id);
}

/// Remembers whether any instruction was refused.
struct Faults final : asmjit::ErrorHandler {
  void handleError(asmjit::Error /*error*/, const char* /*message*/,
                   asmjit::BaseEmitter* /*origin*/) override {
    any = true;
  }
  bool any = false;
};

/// Writes one function, for the System V convention. When it runs out of registers, it gives up the value
/// that is needed last. A load is put off until its value is needed, and repeated rather than spilled.
class FunctionWriter {
 public:
  FunctionWriter(x86::Assembler& out, const asmjit::Label& literals, const Lowered& lowered,
                 std::size_t chains, std::size_t width, std::size_t spill_slots)
      : out_(out),
        literals_(literals),
        lowered_(lowered),
        steps_(lowered.steps),
        chains_(chains),
        avx512_(width == 8),
        frame_((lowered.sums * number_bytes + vector_bytes - 1) / vector_bytes + spill_slots),
        first_slot_(frame_ - spill_slots),
        values_(steps_.size()),
        owners_(avx512_ ? 32 : 15, no_result) {
    for (auto i = static_cast<Result>(steps_.size()); i-- > 0;) {
      for (const Result operand : steps_[i].in) {
        if (lowered.needed[i] && operand != no_result) values_[operand].uses.push_back(i);
      }
    }
    choose_bases();
  }

  /// Returns the slots that it spilled to. If it was given fewer, it must be written again.
  std::size_t write() {
    enter();
    for (Result i = 0; i < steps_.size(); ++i) {
      if (!lowered_.needed[i] || steps_[i].kind == Step::Kind::load) continue;
      steps_[i].kind >= Step::Kind::for_chains ? write_mark(i) : write_step(i);
    }
    leave();
    return slots_;
  }

  /// Whether every address was near enough to its base.
  [[nodiscard]] bool in_reach() const { return in_reach_; }

 private:
  using Kind = Step::Kind;
  using Index = Address::Index;

  struct Value {
    std::vector<Result> uses;  // those still to come, the next one last
    std::optional<std::uint32_t> reg;
    std::optional<std::size_t> slot;
    bool pinned = false;  // for the whole of a loop
  };

  // rax is for the moment. Indices count bytes.
  static constexpr auto table = x86::rdi, chain = x86::rcx, element_and_chain = x86::rdx, element = x86::rsi,
                        partial_sum = x86::r8;
  static constexpr std::uint32_t mask_register = 15;  // under AVX2

  std::int32_t bytes(std::size_t numbers) {
    in_reach_ = in_reach_ && numbers < INT32_MAX / number_bytes;
    return static_cast<std::int32_t>(numbers * number_bytes);
  }

  /// The pointers that are used most stay in registers.
  void choose_bases() {
    constexpr std::size_t weight_in_a_loop = 1000;
    std::map<std::size_t, std::size_t> weights;
    std::vector<x86::Gp> free{x86::r9, x86::r10, x86::r11};
    bool loops = false;
    for (std::size_t i = 0, weight = 1; i < steps_.size(); ++i) {
      const Step& step = steps_[i];
      if (!lowered_.needed[i]) continue;
      if (step.kind == Kind::for_elements) weight = weight_in_a_loop;
      if (step.kind == Kind::end_elements) weight = 1;
      loops = loops || weight > 1;
      wide_ = wide_ || step.lanes > 2;
      if (step.kind <= Kind::store && step.address.base == Address::Base::table)
        weights[step.address.pointer] += weight;
    }
    if (!loops) free.insert(free.end(), {element_and_chain, element, partial_sum});
    const std::size_t unsaved = free.size();
    if (loops) free.insert(free.end(), {x86::rbx, x86::r12, x86::r13, x86::r14, x86::r15});
    std::vector<std::pair<std::size_t, std::size_t>> ranked(weights.begin(), weights.end());
    std::ranges::stable_sort(ranked, std::greater{}, [](const auto& each) { return each.second; });
    for (std::size_t i = 0; i < std::min(free.size(), ranked.size()); ++i) {
      bases_.emplace(ranked[i].first, free[i]);
      if (i >= unsaved) saved_.push_back(free[i]);
    }
  }

  void enter() {
    for (const x86::Gp& saved : saved_) out_.push(saved);
    if (frame_ > 0) {
      out_.push(x86::rbp);
      out_.mov(x86::rbp, x86::rsp);
      out_.and_(x86::rsp, -static_cast<int>(vector_bytes));
      // A page at a time, so that the guard of a stack is never passed over.
      constexpr std::size_t page = 4096;
      for (std::size_t left = frame_ * vector_bytes; left > 0; left -= std::min(left, page)) {
        out_.sub(x86::rsp, std::min(left, page));
        if (left > page) out_.test(x86::ptr(x86::rsp), x86::rax);
      }
    }
    out_.mov(table, x86::ptr(x86::rdi, offsetof(Loop, in)));
    for (const auto& [pointer, reg] : bases_) out_.mov(reg, x86::ptr(table, bytes(pointer)));
  }

  void leave() {
    if (wide_) out_.vzeroupper();
    if (frame_ > 0) out_.leave();
    for (std::size_t i = saved_.size(); i-- > 0;) out_.pop(saved_[i]);
    out_.ret();
  }

  x86::Mem memory(const Step& step) {
    const Address& address = step.address;
    const std::int32_t offset = bytes(address.offset);
    if (address.base == Address::Base::literals) return x86::ptr(literals_, offset);
    if (address.base == Address::Base::sums) {
      if (address.index == Index::none) return x86::ptr(x86::rsp, offset);
      return x86::ptr(x86::rsp, partial_sum, std::countr_zero(step.lanes / elements_), offset);
    }
    const auto found = bases_.find(address.pointer);
    const x86::Gp base = found == bases_.end() ? x86::Gp(x86::rax) : found->second;
    if (found == bases_.end()) out_.mov(base, x86::ptr(table, bytes(address.pointer)));
    if (address.index == Index::none) return x86::ptr(base, offset);
    if (address.index == Index::chain) return x86::ptr(base, chain, 0, offset);
    return x86::ptr(base, address.index == Index::element ? element : element_and_chain, 0, offset);
  }

  x86::Mem slot(std::size_t number) { return x86::ptr(x86::rsp, bytes((first_slot_ + number) * 8)); }
  static asmjit::InstId move(std::size_t lanes) { return lanes == 1 ? Inst::kIdVmovsd : Inst::kIdVmovupd; }

  void write_load(const Step& step, const x86::Vec& to) {
    asmjit::InstId id = move(step.lanes);
    if (step.count < step.lanes) {
      if (step.count == 1) id = step.lanes == 2 ? Inst::kIdVmovddup : Inst::kIdVbroadcastsd;
      if (step.count == 2) id = avx512_ ? Inst::kIdVbroadcastf64x2 : Inst::kIdVbroadcastf128;
      if (step.count == 4) id = Inst::kIdVbroadcastf64x4;
    }
    out_.emit(id, to, memory(step));
  }

  /// A register for `result`, which is none of those that hold the operands of `user`.
  std::uint32_t claim(Result result, const Step& user) {
    const auto urgency = [&](Result owner) -> std::int64_t {
      if (owner == no_result) return INT64_MIN;
      if (values_[owner].pinned || std::ranges::count(user.in, owner) > 0) return INT64_MAX;
      return -std::int64_t{values_[owner].uses.back()};
    };
    const auto reg =
        static_cast<std::uint32_t>(std::ranges::min_element(owners_, {}, urgency) - owners_.begin());
    if (const Result owner = owners_[reg]; owner != no_result) {
      Value& value = values_[owner];
      value.reg.reset();
      if (steps_[owner].kind != Kind::load && !value.slot) {
        if (vacant_.empty()) vacant_.push_back(slots_++);
        value.slot = vacant_.back();
        vacant_.pop_back();
        out_.emit(move(steps_[owner].lanes), slot(*value.slot), vector_register(reg, steps_[owner].lanes));
      }
    }
    owners_[reg] = result;
    values_[result].reg = reg;
    return reg;
  }

  std::uint32_t bring(Result operand, const Step& user) {
    const Value& value = values_[operand];
    if (value.reg) return *value.reg;
    const std::uint32_t reg = claim(operand, user);
    const Step& source = steps_[operand];
    if (value.slot) {
      out_.emit(move(source.lanes), vector_register(reg, source.lanes), slot(*value.slot));
    } else {
      write_load(source, vector_register(reg, source.lanes));
    }
    return reg;
  }

  void use(Result operand) {
    Value& value = values_[operand];
    value.uses.pop_back();
    if (!value.uses.empty() || value.pinned) return;
    if (value.reg) owners_[*value.reg] = no_result;
    if (value.slot) vacant_.push_back(*value.slot);
  }

  void write_step(Result i) {
    const Step& step = steps_[i];
    std::array<std::uint32_t, 4> in{};
    for (std::size_t k = 0; k < in.size() && step.in[k] != no_result; ++k) in[k] = bring(step.in[k], step);
    for (std::size_t k = 0; k < in.size() && step.in[k] != no_result; ++k) use(step.in[k]);
    if (step.kind == Kind::store) {
      out_.emit(move(step.lanes), memory(step), vector_register(in[0], step.lanes));
    } else if (step.kind >= Kind::upper_half) {
      write_shuffle(step, claim(i, step), in[0], in[1]);
    } else {
      const auto at = [&](std::uint32_t reg) { return vector_register(reg, step.lanes); };
      write_arithmetic(step, at(claim(i, step)), {at(in[0]), at(in[1]), at(in[2]), at(in[3])});
    }
  }

  void write_arithmetic(const Step& step, const x86::Vec& to, const std::array<x86::Vec, 4>& in) {
    const auto& [a, b, c, d] = in;
    const auto emit = [&](asmjit::InstId scalar, asmjit::InstId packed, const auto&... operands) {
      out_.emit(step.lanes == 1 ? scalar : packed, operands...);
    };
    constexpr int down = 9, up = 10, equal = 0x00, less = 0x11, at_most = 0x12;
    switch (step.kind) {
      case Kind::add:
        return emit(Inst::kIdVaddsd, Inst::kIdVaddpd, to, a, b);
      case Kind::subtract:
        return emit(Inst::kIdVsubsd, Inst::kIdVsubpd, to, a, b);
      case Kind::multiply:
        return emit(Inst::kIdVmulsd, Inst::kIdVmulpd, to, a, b);
      case Kind::divide:
        return emit(Inst::kIdVdivsd, Inst::kIdVdivpd, to, a, b);
      case Kind::fused_multiply_add:
        if (to == a || to == b)
          return emit(Inst::kIdVfmadd213sd, Inst::kIdVfmadd213pd, to, to == a ? b : a, c);
        if (to != c) out_.emit(Inst::kIdVmovapd, to, c);
        return emit(Inst::kIdVfmadd231sd, Inst::kIdVfmadd231pd, to, a, b);
      case Kind::sqrt:
        step.lanes == 1 ? out_.emit(Inst::kIdVsqrtsd, to, a, a) : out_.emit(Inst::kIdVsqrtpd, to, a);
        return;
      case Kind::floor:
      case Kind::ceil:
        out_.emit(avx512_ ? Inst::kIdVrndscalepd : Inst::kIdVroundpd, to, a,
                  step.kind == Kind::floor ? down : up);
        return;
      case Kind::bitwise_and:
        return emit(Inst::kIdVandpd, Inst::kIdVandpd, to, a, b);
      default:
        const int test = step.kind == Kind::if_equal ? equal : step.kind == Kind::if_less ? less : at_most;
        if (avx512_) {
          emit(Inst::kIdVcmpsd, Inst::kIdVcmppd, x86::k1, a, b, test);
          out_.k(x86::k1).emit(Inst::kIdVblendmpd, to, d, c);
        } else {
          const x86::Vec mask = vector_register(mask_register, step.lanes);
          emit(Inst::kIdVcmpsd, Inst::kIdVcmppd, mask, a, b, test);
          out_.emit(Inst::kIdVblendvpd, to, d, c, mask);
        }
    }
  }

  void write_shuffle(const Step& step, std::uint32_t result, std::uint32_t first, std::uint32_t second) {
    const std::size_t lanes = step.lanes;
    const x86::Vec to = vector_register(result, lanes);
    const x86::Vec a = vector_register(first, lanes);
    if (step.kind == Kind::upper_half && lanes == 1) {
      out_.emit(Inst::kIdVunpckhpd, to, a, a);
    } else if (step.kind == Kind::upper_half) {
      const asmjit::InstId of_four = avx512_ ? Inst::kIdVextractf64x2 : Inst::kIdVextractf128;
      out_.emit(lanes == 4 ? Inst::kIdVextractf64x4 : of_four, to, vector_register(first, 2 * lanes), 1);
    } else if (step.kind == Kind::join && lanes == 2) {
      out_.emit(Inst::kIdVunpcklpd, to, a, x86::xmm(second));
    } else if (step.kind == Kind::join) {
      const asmjit::InstId of_four = avx512_ ? Inst::kIdVinsertf64x2 : Inst::kIdVinsertf128;
      out_.emit(lanes == 8 ? Inst::kIdVinsertf64x4 : of_four, to, a, vector_register(second, lanes / 2), 1);
    } else if (step.kind == Kind::broadcast) {
      out_.emit(lanes == 2 ? Inst::kIdVmovddup : Inst::kIdVbroadcastsd, to, x86::xmm(first));
    } else if (step.kind == Kind::in_pairs) {
      out_.emit(Inst::kIdVpermpd, to, a, 0b01'01'00'00);
    } else {
      out_.emit(Inst::kIdVpermpd, to, a, vector_register(second, lanes));
    }
  }

  /// What is the same for all elements is loaded before their loop, into half of the registers at most.
  void begin_elements(Result mark) {
    const Step& loop = steps_[mark];
    elements_ = loop.lanes;
    bool sums = false;
    std::size_t pinned = 0;
    for (Result i = mark + 1; steps_[i].kind != Kind::end_elements; ++i) {
      if (!lowered_.needed[i] || steps_[i].kind != Kind::load) continue;
      sums = sums || steps_[i].address.index == Index::partial_sum;
      if (steps_[i].address.index > Index::chain || pinned == owners_.size() / 2) continue;
      bring(i, loop);
      values_[i].pinned = true;
      ++pinned;
    }
    in_chains_ ? out_.mov(element_and_chain, chain) : out_.xor_(element_and_chain, element_and_chain);
    out_.xor_(element, element);
    out_.align(asmjit::AlignMode::kCode, 16);
    out_.bind(each_element_ = out_.newLabel());
    if (!sums) return;
    const std::size_t rest = loop.count % partial_sums;
    out_.mov(partial_sum, bytes(rest == loop.count ? sum_group : partial_sums) - 1);
    if (rest > sum_group && rest < loop.count) {
      out_.mov(x86::rax, bytes(sum_group) - 1);
      out_.cmp(element, bytes(loop.count - rest));
      out_.cmovae(partial_sum, x86::rax);
    }
    out_.and_(partial_sum, element);
  }

  void write_mark(Result i) {
    const Step& step = steps_[i];
    std::ranges::fill(owners_, no_result);
    if (step.kind == Kind::for_elements) return begin_elements(i);
    if (step.kind == Kind::end_elements) {
      out_.add(element_and_chain, bytes(step.lanes * chains_));
      out_.add(element, bytes(step.lanes));
      out_.cmp(element, bytes(step.count));
      out_.jb(each_element_);
      return;
    }
    in_chains_ = step.kind == Kind::for_chains;
    if (in_chains_) {
      out_.xor_(chain, chain);
      out_.bind(each_chain_ = out_.newLabel());
    } else {
      out_.add(chain, bytes(step.lanes));
      out_.cmp(chain, bytes(step.count));
      out_.jb(each_chain_);
    }
  }

  x86::Assembler& out_;
  asmjit::Label literals_, each_chain_, each_element_;
  const Lowered& lowered_;
  const std::vector<Step>& steps_;
  std::size_t chains_;
  bool avx512_;
  std::size_t frame_, first_slot_;  // in vectors; partial sums come first
  std::vector<Value> values_;
  std::vector<Result> owners_;  // of the vector registers
  std::map<std::size_t, x86::Gp> bases_;
  std::vector<x86::Gp> saved_;
  std::vector<std::size_t> vacant_;
  std::size_t slots_ = 0;
  std::size_t elements_ = 1;  // in a vector of the open loop
  bool wide_ = false, in_chains_ = false, in_reach_ = true;
};

/// In the order of `Literal`.
asmjit::Label write_literals(x86::Assembler& out) {
  const asmjit::Label start = out.newLabel();
  out.bind(start);
  for (const double number : {0.0, 1.0, std::numeric_limits<double>::quiet_NaN()}) out.embedDouble(number);
  out.embedUInt64(INT64_MAX);
  for (const std::uint64_t copies : {2, 4}) {
    for (std::uint64_t lane = 0; lane < 8; ++lane) out.embedUInt64(lane / copies);
  }
  return start;
}

/// The memory is never writable and executable at once.
std::shared_ptr<void> load_executable(const asmjit::CodeBuffer& code) {
  namespace memory = asmjit::VirtMem;
  void* start = nullptr;
  const std::size_t size = code.size();
  if (memory::alloc(&start, size, memory::MemoryFlags::kAccessRW) != asmjit::kErrorOk) return nullptr;
  std::shared_ptr<void> owner(start, [size](void* pages) { memory::release(pages, size); });
  std::copy_n(code.data(), size, static_cast<std::uint8_t*>(start));
  if (memory::protect(start, size, memory::MemoryFlags::kAccessRX) != asmjit::kErrorOk) return nullptr;
  return owner;
}

}  // namespace

Executable assemble(const std::vector<Routine>& routines, std::size_t width) {
  constexpr std::size_t most_slots = 512;  // a chain's stack may be small
  Faults faults;
  asmjit::CodeHolder code;
  if (code.init(asmjit::Environment::host()) != asmjit::kErrorOk) return {};
  code.setErrorHandler(&faults);
  x86::Assembler out(&code);
  const asmjit::Label literals = write_literals(out);
  std::vector<std::size_t> starts;
  for (const Routine& routine : routines) {
    const Lowered lowered = lower(routine, width);
    out.align(asmjit::AlignMode::kCode, vector_bytes);
    starts.push_back(out.offset());
    FunctionWriter writer(out, literals, lowered, routine.chains, width, 0);
    const std::size_t slots = writer.write();
    if (!writer.in_reach() || slots > most_slots) return {};
    if (slots == 0) continue;
    out.setOffset(starts.back());
    FunctionWriter(out, literals, lowered, routine.chains, width, slots).write();
  }
  if (faults.any) return {};
  Executable result{load_executable(code.textSection()->buffer())};
  if (!result.memory) return {};
  for (const std::size_t start : starts) {
    result.entries.push_back(
        reinterpret_cast<void (*)(const Loop&)>(static_cast<std::uint8_t*>(result.memory.get()) + start));
  }
  return result;
}

}  // namespace mixwell::simd::native

#else

mixwell::simd::native::Executable mixwell::simd::native::assemble(const std::vector<Routine>& /*routines*/,
                                                                  std::size_t /*width*/) {
  return {};
}

#endif
