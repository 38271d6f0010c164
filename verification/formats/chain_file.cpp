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
void assemble(const std::vector<Entry>& entries, SparseMatrix& matrix) {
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
  finite::check_weights(walk, chain.names);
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
    const std::string note = finite::make_stochastic(walk, chain.names, options.dead_ends);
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
    const std::size_t given = entries.list.size();
    for (std::size_t i = 0; i < given; ++i) {
      if (options.transpose) std::swap(entries.list[i].from, entries.list[i].to);
      if (const Entry entry = entries.list[i]; options.undirected && entry.from != entry.to) {
        entries.add(entry.to, entry.from, entry.weight);
      }
    }
    chain.walk.resize(entries.states, entries.states);
    assemble(entries.list, chain.walk);
    entries.list = std::vector<Entry>();
    chain.names = std::move(entries.names);
    chain.notes = std::move(entries.notes);
    chain.graph = options.graph || options.undirected || !entries.weighted;
    make_walk(chain, options);
  });
  return chain;
}

}  // namespace mixwell
