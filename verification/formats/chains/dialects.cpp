// What the first lines of a file declare, and the forms that have to be known before it is cut into cells.

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "mixwell/error.h"
#include "verification/formats/chains/edge_list.h"
#include "verification/formats/text/cells.h"

namespace mixwell {
namespace {

/// Forms that are not read, by how they begin.
constexpr std::array<std::pair<std::string_view, const char*>, 9> other_forms{
    {{"*vertices ", "Pajek's format"},
     {"*network ", "Pajek's format"},
     {"graph [", "GML"},
     {"creator \"", "GML"},
     {"<?xml", "XML"},
     {"<graphml", "XML"},
     {"digraph ", "Graphviz's DOT"},
     {"{\"", "JSON"},
     {"\x93NUMPY", "a NumPy array"}}};

/// KONECT's first line is one of these and one of the next. Its rows are two nodes, a weight and a time, of
/// which the last two may be missing.
struct Format {
  std::string_view name;
  bool both_ways, bipartite;
};
constexpr std::array<Format, 3> konect_formats{
    {{"sym", true, false}, {"asym", false, false}, {"bip", true, true}}};

struct Weighting {
  std::string_view name;
  std::string_view note;
  bool is_signed = false;
};
constexpr std::string_view ratings = "The ratings are taken for weights.";
constexpr std::array<Weighting, 9> konect_weightings{
    {{"unweighted"},
     {"positive"},
     {"posweighted"},
     {"multiposweighted"},
     {"weighted", ratings},
     {"multiweighted", ratings},
     {"dynamic", "Links come and go; these are the ones that are left at the end."},
     {"signed", "", true},
     {"multisigned", "", true}}};

/// In lower case.
Cells words_of(const Line& line) {
  constexpr std::size_t longest = 400;
  Cells words;
  boost::split(words, boost::to_lower_copy(std::string(line.text.substr(0, longest)), std::locale::classic()),
               !boost::is_alnum(std::locale::classic()));
  std::erase(words, "");
  return words;
}

/// A download that broke off has fewer rows than it declares.
void check_edge_count(double declared, const Delimited& table, Reading& reading) {
  if (declared <= static_cast<double>(table.rows().size())) return;
  reading.chain.notes.push_back(fmt::format("The file declares {} edges, but has {}; it may be cut short.",
                                            declared, table.rows().size()));
}

bool read_konect(const Delimited& table, Reading& reading) {
  const std::span<const Line> comments = comments_above_rows(table);
  const Cells words = comments.empty() ? Cells() : words_of(comments[0]);
  if (words.size() < 2) return false;
  const auto* format = std::ranges::find(konect_formats, words[0], &Format::name);
  const auto* weighting = std::ranges::find(konect_weightings, words[1], &Weighting::name);
  if (format == konect_formats.end() || weighting == konect_weightings.end()) return false;
  if (weighting->is_signed && text_of(table.rows()).find('-') != nowhere)
    fail(
        "line {}: the links are signed, and a walk cannot follow a negative one; remove those, or their "
        "signs",
        comments[0].number);
  EdgeColumns columns{.weight = 2,
                      .count = 4,
                      .ragged = true,
                      .both_ways = format->both_ways,
                      .bipartite = format->bipartite};
  const Cells sizes = comments.size() > 1 ? words_of(comments[1]) : Cells();
  if (sizes.size() >= 3 && std::ranges::all_of(sizes, [](const std::string& size) {
        return is_whole_index(plain_number(size).value_or(0.5));
      })) {
    check_edge_count(*plain_number(sizes[0]), table, reading);
    for (const int side : {0, 1}) {
      const double nodes = *plain_number(sizes[side + 1]);
      check_states(nodes);
      columns.declared_nodes.at(side) = static_cast<int>(nodes);
    }
  }
  read_edges(table, table.rows(), columns, reading);
  reading.chain.graph = true;
  if (format->both_ways) {
    reading.chain.notes.push_back(fmt::format("Line {} declares the graph {}, so each link runs both ways.",
                                              comments[0].number,
                                              format->bipartite ? "bipartite" : "undirected"));
  }
  if (!weighting->note.empty()) reading.chain.notes.emplace_back(weighting->note);
  return true;
}

/// Such as SNAP's "Undirected graph" and "Nodes: 5 Edges: 8", or "directed: false".
void read_declarations(const Delimited& table, Reading& reading) {
  const auto comments = comments_above_rows(table);
  std::vector<Line> lines(comments.begin(), comments.end());
  // A title has no comment's mark.
  if (!names_both_ends(table.filled_cells(table.rows()[0]))) lines.push_back(table.rows()[0]);
  bool settled = false;
  for (const Line& line : lines) {
    const Cells words = words_of(line);
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string next = i + 1 < words.size() ? words[i + 1] : "";
      if (words[i] == "edges" && i == 2 && words[0] == "nodes")
        check_edge_count(plain_number(next).value_or(0), table, reading);
      if ((words[i] != "directed" && words[i] != "undirected") || std::exchange(settled, true)) continue;
      const bool denied =
          (i > 0 && (words[i - 1] == "not" || words[i - 1] == "non")) || next == "false" || next == "no";
      if ((words[i] == "undirected") != denied) reading.direction = Direction::declared_undirected;
    }
  }
}

/// Where the dictionary begins that NetworkX puts after an edge's nodes.
std::size_t start_of_attributes(std::string_view text) {
  const std::size_t start = std::min(text.find("{'"), text.find("{}"));
  const std::size_t last = text.find_last_not_of(" \t,;\"");
  const bool follows_nodes =
      start != nowhere && start > 2 && std::string_view(" \t,;\"").find(text[start - 1]) != nowhere;
  return follows_nodes && text[last] == '}' ? start : nowhere;
}

/// As for NetworkX, an edge without a weight has 1.
double weight_in(std::string_view attributes, std::size_t line) {
  constexpr std::string_view key = "'weight': ";
  const std::size_t place = attributes.find(key);
  if (place == nowhere) return 1;
  std::string_view value = attributes.substr(place + key.size());
  value = value.substr(0, value.find_first_of(",})"));
  if (value.starts_with("np.")) value.remove_prefix(value.find('(') + 1);  // as in np.float64(0.5)
  const std::optional<double> weight = plain_number(value);
  if (!weight) fail("line {}: the weight {} is not a number", line, excerpt(value));
  return *weight;
}

bool read_attributed_edges(Delimited& table, Reading& reading) {
  std::vector<Line> rows = table.marked_lines();
  const std::vector<Line>& telling = table.rows().empty() ? rows : table.rows();
  if (telling.empty() || start_of_attributes(telling.back().text) == nowhere) return false;
  std::erase_if(rows, [](const Line& line) { return start_of_attributes(line.text) == nowhere; });
  std::vector<Line> marked = std::exchange(rows, table.rows());
  std::vector<double> weights;
  std::optional<Line> unweighted;
  for (std::vector<Line>* lines : {&rows, &marked}) {
    for (Line& line : *lines) {
      const std::size_t start = start_of_attributes(line.text);
      const std::string_view attributes = line.text.substr(std::min(start, line.text.size()));
      weights.resize(std::max(weights.size(), line.number + 1));
      weights[line.number] = weight_in(attributes, line.number);
      if (!unweighted && attributes.starts_with("{'") && attributes.find("'weight': ") == nowhere)
        unweighted = {attributes, line.number};
      if (start != nowhere)
        line.text = line.text.substr(0, line.text[start - 1] == '"' ? start - 2 : start - 1);
    }
  }
  table.replace_rows(std::move(rows));
  restore_marked_rows(table, marked, reading.chain.notes);
  read_edges(table, table.rows(), {.line_weights = weights}, reading);
  if (unweighted) {
    reading.chain.notes.push_back(fmt::format("Line {} has the weight 1, as there is no 'weight' in {}.",
                                              unweighted->number, excerpt(unweighted->text)));
  }
  return true;
}

/// NetworkX's three comments are the command, the time and the graph's name. Adjacency lists follow.
bool read_stamped_lists(Delimited& table, Reading& reading) {
  constexpr std::size_t stamps = 3;
  if (table.comments().size() < stamps || !table.comments()[1].text.starts_with(" GMT ")) return false;
  std::vector<Line> rows;
  std::ranges::merge(table.rows(), std::span(table.marked_lines()).subspan(stamps), std::back_inserter(rows),
                     {}, &Line::number, &Line::number);
  std::erase_if(rows, [](const Line& row) { return row.text.starts_with("# "); });
  if (std::ranges::any_of(rows, [](const Line& row) { return row.text.ends_with('}'); }))
    fail("a multiline adjacency list is not read; save the graph with write_edgelist");
  const auto has_blank = [](const Line& row) { return row.text.find_first_of(" \t") != nowhere; };
  const bool tabs = text_of(rows).find('\t') != nowhere;
  const char separator = tabs ? '\t' : std::ranges::any_of(rows, has_blank) ? ' ' : ',';
  table.replace_rows(std::move(rows), Dialect{separator});
  read_adjacency_lists(table, reading);
  return true;
}

}  // namespace

void read_chain_text(std::string_view text, Reading& reading) {
  for (const auto& [start, form] : other_forms) {
    if (boost::istarts_with(text, start, std::locale::classic()))
      fail("{} is not read; save the matrix or the list of edges as CSV", form);
  }
  Delimited table(text, chain_comment_marks);
  if (!table.rows().empty()) {
    if (read_konect(table, reading)) return;
    read_declarations(table, reading);
  }
  if (read_stamped_lists(table, reading) || read_attributed_edges(table, reading)) {
    reading.chain.graph = true;
    if (reading.direction == Direction::as_read) reading.direction = Direction::unsaid;
    return;
  }
  restore_marked_rows(table, table.marked_lines(), reading.chain.notes);
  std::string rewritten;
  if (!table.rows().empty()) undo_printing(table, rewritten);
  read_chain_table(table, reading);
}

}  // namespace mixwell
