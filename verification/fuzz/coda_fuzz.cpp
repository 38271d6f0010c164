// A CODA index and a chain, with a bar between them.

#include "verification/formats/draws/coda.h"
#include "verification/fuzz/fuzz.h"

void mixwell::fuzz::try_input(const std::string& bytes) {
  const std::size_t bar = bytes.find('|');
  std::ignore = read_coda_chain(bytes.substr(bar + 1), read_coda_index(bytes.substr(0, bar)));
}
