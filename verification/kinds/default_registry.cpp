// What a Registry starts with. It stands apart, since those kinds are written in terms of the Registry.

#include "verification/kinds/flaws.h"
#include "verification/kinds/library_kinds.h"

namespace mixwell {

Registry::Registry() {
  add_library_kinds(*this);
  for (const auto& [kind, factory] : factories_) library_kinds_.insert(kind);
  for (const Flaw& flaw : flaws()) {
    add(flaw.name, flaw.make);
    flawed_kinds_.insert(flaw.name);
  }
}

}  // namespace mixwell
