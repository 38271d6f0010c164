#include "verification/experiment/execute/make_workload.h"

#include "verification/experiment/execute/cluster.h"
#include "verification/experiment/execute/saved_work.h"

namespace mixwell {

std::vector<std::vector<double>> make_workload(const Workload& workload, std::size_t replicates,
                                               std::size_t workers, Cluster* cluster, SavedWork* saved,
                                               const std::function<void()>& on_made) {
  Assignment assignment;
  assignment.hash = workload.hash();
  assignment.workers = workers;
  if (cluster != nullptr) assignment.text = workload.packed();
  const Job job(workload);
  std::vector<std::vector<double>> made(replicates);
  std::vector<Task> missing;
  for (Task task{&job, 0}; task.replicate < replicates; ++task.replicate) {
    if (auto values = saved != nullptr ? saved->find(task.key(assignment)) : std::nullopt) {
      made[task.replicate] = std::move(*values);
      on_made();
    } else {
      missing.push_back(task);
    }
  }
  Tasks tasks(std::move(missing), [&](const Task& task, std::span<const double> values) {
    made[task.replicate].assign(values.begin(), values.end());
    if (saved != nullptr) saved->add(task.key(assignment), values);
    try {
      on_made();
    } catch (...) {
      tasks.fail(task, std::current_exception());  // the cluster's own thread may be the caller
    }
  });
  if (cluster != nullptr) {
    cluster->perform(tasks, assignment);
  } else {
    tasks.perform(assignment.own_seed, workers);
  }
  tasks.throw_first_error();
  return made;
}

}  // namespace mixwell
