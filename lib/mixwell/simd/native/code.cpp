#include "mixwell/simd/native/code.h"

#include <map>
#include <mutex>

#include "mixwell/simd/dispatch.h"
#include "mixwell/simd/native/x86.h"

namespace mixwell::simd::native {

std::shared_ptr<const Code> Code::of(const std::vector<Routine>& routines) {
  using Key = std::pair<std::size_t, std::vector<Routine>>;
  constexpr std::size_t most_remembered = 1024;
  static std::mutex mutex;
  static std::map<Key, std::shared_ptr<const Code>> remembered;

  const std::size_t width = fma_lanes();
  if (width == 0) return nullptr;
  Key key{width, routines};
  const std::scoped_lock lock(mutex);
  if (const auto found = remembered.find(key); found != remembered.end()) return found->second;
  Executable executable = assemble(routines, width);
  if (!executable.memory) return nullptr;
  const auto code = std::make_shared<Code>();
  code->memory_ = std::move(executable.memory);
  code->entries_ = std::move(executable.entries);
  if (remembered.size() == most_remembered) remembered.clear();
  return remembered[std::move(key)] = code;
}

Loop Code::loop(std::size_t routine, const double* const* table) const {
  Loop loop;
  loop.kernel = entries_[routine];
  loop.in[0] = static_cast<const double*>(static_cast<const void*>(table));
  return loop;
}

}  // namespace mixwell::simd::native
