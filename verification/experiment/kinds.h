#pragma once

// For a program that adds kinds of sampler to experiments and commands: Registry and one_chain_kind.

#include "verification/kinds/library_kinds.h"
