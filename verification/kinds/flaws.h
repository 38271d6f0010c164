#pragma once

#include "verification/kinds/registry.h"

namespace mixwell {

/// A sampler that is wrong on purpose. It takes the keys of the kind that it stands in for.
struct Flaw {
  std::string name;  // its own kind
  std::string replaces;
  std::string mistake;
  Registry::Factory make;
  /// False where the mistake makes no difference, as a missing Hastings term makes none to a symmetric
  /// proposal.
  bool (*matters)(const SamplerRequest&) = [](const SamplerRequest&) { return true; };
};

[[nodiscard]] const std::vector<Flaw>& flaws();

}  // namespace mixwell
