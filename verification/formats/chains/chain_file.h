#pragma once

#include <string>
#include <vector>

#include "mixwell/finite/structure/types.h"
#include "verification/formats/text/input.h"

namespace mixwell {

struct ChainOptions {
  bool graph = false;       // the entries are weights, whatever they look like
  bool transpose = false;   // a column holds the moves out of a state
  bool undirected = false;  // every link also runs backwards
  bool dead_ends = false;   // a transition matrix may have empty rows
};

struct ChainFile {
  finite::SparseMatrix walk;       // each row sums to 1 or is empty
  std::vector<std::string> names;  // of the states, if the file has any
  bool graph = false;
  std::vector<std::string> notes;  // sentences on how the file was understood

  /// The state's name, or else its number from 1.
  [[nodiscard]] std::string label(finite::Index state) const {
    return names.empty() ? std::to_string(state + 1) : names[state];
  }
};

/// Reads a transition matrix or a graph from Matrix Market, a table or an edge list.
[[nodiscard]] ChainFile read_chain(Input input, const ChainOptions& options);

}  // namespace mixwell
