#include "verification/formats/chains/chain_file.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <unordered_map>

#include "mixwell/finite/structure/matrices.h"
#include "mixwell/finite/structure/validation.h"
#include "verification/formats/chains/entries.h"

namespace mixwell {
namespace {

using finite::Index;
using finite::SparseMatrix;

/// In a list that someone typed, they are likely to be one node.
void note_near_names(ChainFile& chain) {
  constexpr std::size_t most_typed = 10'000;
  if (chain.names.size() > most_typed) return;
  std::unordered_map<std::string, std::string_view> seen;
  for (const std::string& name : chain.names) {
    const std::string key =
        boost::trim_right_copy_if(boost::to_lower_copy(name, std::locale::classic()), boost::is_any_of("."));
    if (const auto [first, is_new] = seen.try_emplace(key, name); !is_new) {
      chain.notes.push_back(fmt::format("{} and {} are read as two nodes; if they are one, spell them alike.",
                                        excerpt(first->second), excerpt(name)));
      return;
    }
  }
}

Direction read_entries(std::string& bytes, ChainFile& chain) {
  Reading reading{chain, {}};
  if (!read_matrix_market(bytes, reading)) read_chain_text(bytes, reading);
  std::string().swap(bytes);
  if (reading.entries.states > 0) {
    reading.entries.assemble(chain.walk);
    note_near_names(chain);
  }
  return reading.direction;
}

/// Whether some link between two nodes has a link back, or else whether some has none.
bool has_link(const SparseMatrix& matrix, bool with_link_back) {
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (finite::Move move(matrix, i); move; ++move) {
      if (move.col() != i && (matrix.coeff(move.col(), i) != 0) == with_link_back) return true;
    }
  }
  return false;
}

/// Links that already have their equal reverses stay as they are.
void make_undirected(SparseMatrix& matrix) {
  SparseMatrix reverses = finite::transposed(matrix);
  const auto same = [&](auto part, Index count) {
    return std::equal(part(matrix), part(matrix) + count, part(reverses));
  };
  if (same([](const SparseMatrix& m) { return m.outerIndexPtr(); }, matrix.rows()) &&
      same([](const SparseMatrix& m) { return m.innerIndexPtr(); }, matrix.nonZeros()) &&
      same([](const SparseMatrix& m) { return m.valuePtr(); }, matrix.nonZeros()))
    return;
  check_entries(2 * matrix.nonZeros());
  reverses.prune([](Index row, Index column, double /*weight*/) { return row != column; });
  matrix += reverses;
  matrix.prune([](Index /*row*/, Index /*column*/, double weight) { return weight != 0; });
}

/// Whether the entries cannot be a transition matrix with a slip in it: they are all whole numbers, or most
/// rows have one above 1.
bool looks_like_weights(const SparseMatrix& matrix) {
  const std::span values(matrix.valuePtr(), matrix.nonZeros());
  Index rows_above_one = 0;
  for (Index i = 0; i < matrix.rows(); ++i) {
    const auto row = values.subspan(matrix.outerIndexPtr()[i], matrix.row(i).nonZeros());
    rows_above_one += std::ranges::any_of(row, [](double value) { return value > 1; }) ? 1 : 0;
  }
  return 2 * rows_above_one > matrix.rows() - finite::count_empty_rows(matrix) ||
         std::ranges::all_of(values, is_whole_index);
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
    if (finite::columns_sum_to_one(walk)) {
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
    const Direction direction = read_entries(input.bytes, chain);
    // Links that are listed both ways, as those of a walk's transition matrix are, keep their own weights.
    const bool declared = direction == Direction::declared_undirected && has_link(chain.walk, false);
    if (declared)
      chain.notes.emplace_back("The file declares the graph undirected, so each link runs both ways.");
    if (direction == Direction::unsaid && !options.undirected && !has_link(chain.walk, true)) {
      chain.notes.emplace_back(
          "No link has one back. NetworkX writes an undirected graph in that way; if this is one, add "
          "--undirected.");
    }
    if (options.transpose) finite::transposed(chain.walk).swap(chain.walk);
    if (options.undirected || declared) make_undirected(chain.walk);
    chain.graph = chain.graph || options.graph || options.undirected || declared;
    make_walk(chain, options);
  });
  return chain;
}

}  // namespace mixwell
