#pragma once

#include "verification/experiment/execute/workload.h"

namespace mixwell {

class Cluster;
class SavedWork;

/// The values of each replicate. `cluster` and `saved` may be null. `on_made` is called after each, from any
/// thread, and stops the work by throwing.
[[nodiscard]] std::vector<std::vector<double>> make_workload(const Workload& workload, std::size_t replicates,
                                                             std::size_t workers, Cluster* cluster,
                                                             SavedWork* saved,
                                                             const std::function<void()>& on_made);

}  // namespace mixwell
