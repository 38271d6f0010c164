#include "verification/formats/chain_entries.h"

#include "mixwell/error.h"

namespace mixwell {

void Entries::add(int from, int to, double weight, bool both_ways) {
  if (weight == 0) return;
  if (list.size() >= most_chain_entries) fail("a chain may have up to {} entries", most_chain_entries);
  list.push_back({from, to, weight});
  if (both_ways && from != to) list.push_back({to, from, weight});
}

std::optional<double> chain_number(const Delimited& table, std::string_view cell) {
  const bool percent = cell.ends_with('%');
  const std::size_t end = percent ? cell.size() - 1 : cell.find('/');
  if (end == std::string_view::npos) return table.number(cell);
  const std::optional<double> above = table.number(cell.substr(0, end));
  const std::optional<double> below = percent ? 100 : table.number(cell.substr(end + 1));
  return above && below ? std::optional(*above / *below) : std::nullopt;
}

}  // namespace mixwell
