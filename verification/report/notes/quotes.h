#pragma once

// Finding a claim's sentences by a few of their words.

#include <string>
#include <unordered_map>
#include <vector>

#include "verification/report/notes/prose.h"

namespace mixwell::report {

/// Whole words and numbers are compared, and the signs of arithmetic. The case of ASCII letters, spacing,
/// line breaks, punctuation and markup are not.
class QuoteFinder {
 public:
  /// Code is not searched. `blocks` must outlast it.
  QuoteFinder(const std::vector<ProseBlock>& blocks, Dialect dialect);

  /// The sentences that each occurrence touches. The quote may be copied from the source or from the page.
  [[nodiscard]] std::vector<std::vector<const Sentence*>> find(const std::string& quote) const;

 private:
  /// Where these words begin in `words_`, in order.
  [[nodiscard]] std::vector<std::size_t> places_of(const std::string& words) const;

  Dialect dialect_;
  std::string words_;                                                 // each after a space
  std::unordered_map<std::size_t, std::vector<std::size_t>> places_;  // of words, by their hashes
  std::vector<std::size_t> starts_;
  std::vector<std::size_t> joints_;  // the spaces within numbers, where no quote may begin or end
  std::vector<const Sentence*> sentences_;
};

}  // namespace mixwell::report
