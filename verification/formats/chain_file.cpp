#include "verification/formats/chain_file.h"

#include <algorithm>
#include <numeric>

#include "mixwell/finite/validation.h"
#include "verification/formats/chain_entries.h"

namespace mixwell {
namespace {

using finite::Index;
using finite::SparseMatrix;

Entries read_entries(std::string bytes) {  // NOLINT(performance-unnecessary-value-param): freed on return
  std::optional<Entries> entries = read_matrix_market(bytes);
  return entries ? std::move(*entries) : read_chain_table(Delimited(bytes, "#%"));
}

/// Does what Eigen's setFromTriplets does, in half the time and without a second copy of the matrix.
void assemble(const std::vector<Entry>& entries, int states, SparseMatrix& matrix) {
  matrix.resize(states, states);
  matrix.resizeNonZeros(std::ssize(entries));
  int* const starts = matrix.outerIndexPtr();
  int* const columns = matrix.innerIndexPtr();
  double* const values = matrix.valuePtr();
  for (const Entry& entry : entries) ++starts[entry.from];
  std::partial_sum(starts, starts + matrix.rows() + 1, starts);
  for (const Entry& entry : entries) {
    const int place = --starts[entry.from];
    columns[place] = entry.to;
    values[place] = entry.weight;
  }
  std::vector<std::pair<int, double>> row;
  int size = 0;
  for (Index i = 0; i < matrix.rows(); ++i) {
    row.clear();
    for (int n = starts[i + 1] - 1; n >= starts[i]; --n) row.emplace_back(columns[n], values[n]);
    if (!std::ranges::is_sorted(row)) std::ranges::sort(row);
    starts[i] = size;
    for (const auto& [column, value] : row) {
      if (size > starts[i] && columns[size - 1] == column) {
        values[size - 1] += value;
      } else {
        columns[size] = column;
        values[size++] = value;
      }
    }
  }
  starts[matrix.rows()] = size;
  matrix.resizeNonZeros(size);
  matrix.prune([](Index /*row*/, Index /*column*/, double value) { return value != 0; });
}

/// Links that already have their equal reverses stay as they are.
void make_undirected(Entries& entries, SparseMatrix& matrix) {
  const auto has_reverse = [&](const Entry& entry) {
    return matrix.coeff(entry.from, entry.to) == matrix.coeff(entry.to, entry.from);
  };
  if (std::ranges::all_of(entries.list, has_reverse)) return;
  for (const Entry& entry : std::exchange(entries.list, {}))
    entries.add(entry.from, entry.to, entry.weight, true);
  assemble(entries.list, entries.states, matrix);
}

/// Whether the entries cannot be a transition matrix with a slip in it: they are all whole numbers, or most
/// rows have one above 1.
bool looks_like_weights(const SparseMatrix& matrix) {
  bool whole = true;
  Index rows = 0;
  Index rows_above_one = 0;
  for (Index i = 0; i < matrix.rows(); ++i) {
    double largest = 0;
    for (finite::Move move(matrix, i); move; ++move) {
      whole = whole && is_whole(move.value());
      largest = std::max(largest, move.value());
    }
    rows += largest > 0 ? 1 : 0;
    rows_above_one += largest > 1 ? 1 : 0;
  }
  return whole || 2 * rows_above_one > rows;
}

/// Percentages with a slip in them would pass for weights.
bool looks_like_percentages(const SparseMatrix& matrix) {
  const Index hundreds = ((finite::row_sums(matrix).array() - 100).abs() < 1e-9).count();
  return matrix.rows() > 1 && 2 * hundreds >= matrix.rows();
}

void make_walk(ChainFile& chain, const ChainOptions& options) {
  SparseMatrix& walk = chain.walk;
  finite::Names names;
  if (!chain.names.empty()) names = [&](Index state) { return excerpt(chain.names[state]); };
  finite::check_weights(walk, names);
  if (!chain.graph && looks_like_percentages(walk)) {
    chain.notes.emplace_back("The entries are read as percentages.");
    walk /= 100;
  } else if (!chain.graph && looks_like_weights(walk) && !finite::rows_sum_to_one(walk)) {
    chain.graph = true;
    chain.notes.emplace_back(
        "The rows do not sum to 1, so the entries are read as the weights of a graph's links.");
    if (finite::rows_sum_to_one(finite::transposed(walk))) {
      chain.notes.emplace_back(
          "The columns sum to 1; if a column holds the moves out of a state, add --transpose.");
    }
  }
  if (chain.graph) return finite::normalise_rows(walk);
  try {
    const std::string note = finite::make_stochastic(walk, names, options.dead_ends);
    if (!note.empty()) chain.notes.push_back(note);
  } catch (const Error& error) {
    fail("{} (--transpose reads the matrix by columns; --graph reads it as weights)", error.what());
  }
}

}  // namespace

ChainFile read_chain(Input input, const ChainOptions& options) {
  ChainFile chain;
  at_place(input.name, [&] {
    Entries entries = read_entries(std::move(input.bytes));
    if (options.transpose) {
      for (Entry& entry : entries.list) std::swap(entry.from, entry.to);
    }
    assemble(entries.list, entries.states, chain.walk);
    if (options.undirected) make_undirected(entries, chain.walk);
    entries.list = std::vector<Entry>();
    chain.names = std::move(entries.names);
    chain.notes = std::move(entries.notes);
    chain.graph = options.graph || options.undirected || !entries.weighted;
    make_walk(chain, options);
  });
  return chain;
}

}  // namespace mixwell
