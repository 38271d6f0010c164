#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "mixwell/formula/tape/fusion.h"

namespace mixwell::formula {

/// What the tapes of a program share, on any thread.
struct Listing {
  std::vector<Instruction> instructions;
  std::vector<std::size_t> temporaries;  // their sizes
  std::size_t caller_arrays = 0, scratch_size = 0;

  void count(std::size_t runs, std::size_t chains);
  /// Whether machine code would by now have saved the time that it takes to make.
  [[nodiscard]] bool is_hot() const;
  /// It is made at the first call, and lasts as long as the listing. Null if there is none.
  [[nodiscard]] const Fusion* fusion_for(std::size_t chains);

 private:
  std::atomic<std::uint64_t> saving_ = 0;  // in picoseconds
  std::mutex mutex_;
  std::map<std::size_t, std::unique_ptr<const Fusion>> fusions_;  // by the number of chains
};

}  // namespace mixwell::formula
