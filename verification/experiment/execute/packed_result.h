#pragma once

// All of an experiment's result as bytes, for the same program to read.

#include "verification/experiment/define/results.h"
#include "verification/experiment/execute/packet.h"

namespace mixwell {

void pack_result(const ExperimentResult& result, Packet& packet);
[[nodiscard]] ExperimentResult unpack_result(PacketReader& reader);

}  // namespace mixwell
