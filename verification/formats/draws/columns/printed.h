#pragma once

// What R prints: a vector in rows that begin [1], [8] and so on, or a table whose columns wrap into blocks.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verification/formats/text/delimited.h"

namespace mixwell {

/// Some of the columns of a table. The first has the labels of the rows, and no name.
struct Block {
  std::vector<std::string> names;
  std::span<const Line> rows;
};

/// Whether a line near the top begins with [1] or [1,], whose comma is no separator.
[[nodiscard]] bool has_printed_labels(std::string_view text);

/// The values of each printed vector; none if the text is not of vectors.
[[nodiscard]] std::vector<std::vector<double>> printed_vectors(const Delimited& table);

/// The blocks of each printed table, of which a list of chains has several; none if the text is not such.
[[nodiscard]] std::vector<std::vector<Block>> printed_tables(const Delimited& table);

}  // namespace mixwell
