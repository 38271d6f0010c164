#pragma once

// For a program that adds a kind with the shared keys of tuning: Tunable, with_tuning and nuts_kind.

#include "verification/kinds/tuning.h"
