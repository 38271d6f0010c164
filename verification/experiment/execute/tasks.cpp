#include "verification/experiment/execute/tasks.h"

#include <filesystem>

#include "mixwell/simd/dispatch.h"
#include "verification/experiment/execute/own_binary.h"
#include "verification/parallel.h"

namespace mixwell {

Seed seed_of(const Definition& definition, std::uint64_t seed) {
  return Seed(seed).derive(std::filesystem::path(definition.file).stem().string());
}

std::uint64_t program_hash() {
  static const std::size_t file = std::hash<std::string>{}(read_own_file(own_binary()).bytes);
  return Seed(file).derive(simd::has_fma() ? 1 : 0).key();
}

Assignment::Assignment(const Definition& definition, std::uint64_t users_seed, std::size_t most_at_once)
    : file(definition.file),
      text(source_text(definition)),
      seed(users_seed),
      own_seed(seed_of(definition, users_seed)),
      workers(most_at_once),
      hash(own_seed.derive(std::hash<std::string>{}(text))
               .derive(definition.source.value().named_files_hash())
               .key()) {}

Job::Job(Names& names, const Definition& definition, Point at, std::vector<std::string> measure_names)
    : point(std::move(at)),
      measures(std::move(measure_names)),
      where(names.grid().describe(point, names.grid().all())) {
  Values values;
  for (const std::string& name : measures) {
    const Value average = names.compile(Formula(name, ""), Stage::averages, point);
    values.push_back(average->constant ? average : names.measure_of(average)->in_replicate);
    destinations.emplace_back(nullptr, values.back()->size);
    size += values.back()->size;
  }
  plan.emplace(names, definition, point, values);
}

void Task::store(std::span<const double> values) const {
  for (const auto& [destination, size] : job->destinations) {
    std::ranges::copy(values.first(size), destination + replicate * size);
    values = values.subspan(size);
  }
}

std::uint64_t Task::key(const Assignment& assignment) const {
  Seed path = Seed(assignment.hash).derive(replicate);
  for (const std::size_t index : job->point) path = path.derive(index);
  for (const std::string& name : job->measures) path = path.derive(name);
  return path.key();
}

std::span<const Task> Tasks::take(std::size_t shares, std::size_t fewest) {
  const std::scoped_lock lock(mutex_);
  return take_up_to(std::max((tasks_.size() - next_) / shares, fewest));
}

std::span<const Task> Tasks::take_together(std::size_t workers) {
  const std::scoped_lock lock(mutex_);
  if (next_ == tasks_.size()) return {};
  const Job& job = *tasks_[next_].job;
  const std::size_t together =
      job.workload != nullptr ? job.workload->together() : job.plan.value().together();
  return take_up_to(std::min(together, (tasks_.size() - 1) / workers + 1));
}

std::span<const Task> Tasks::take_up_to(std::size_t most) {
  const auto left = std::span(tasks_).subspan(next_);
  std::size_t count = 0;
  while (count < std::min(most, left.size()) && left[count].job == left[0].job) ++count;
  next_ += count;
  return left.first(count);
}

void Tasks::fail(const Task& task, std::exception_ptr error) {
  const std::scoped_lock lock(mutex_);
  next_ = tasks_.size();
  if (failed_ != nullptr && failed_ < &task) return;
  failed_ = &task;
  error_ = std::move(error);
}

void Tasks::perform(Seed seed, std::size_t workers) {
  // A worker keeps its workspace while the job stays the same, since touching fresh memory costs as much as a
  // simple sampler's steps.
  for_each_index(std::min(workers, tasks_.size()), [&](std::size_t) {
    Workspace workspace;
    for (auto some = take_together(workers); !some.empty(); some = take_together(workers))
      make(some, seed, workspace);
  });
}

void Tasks::make(std::span<const Task> some, Seed seed, Workspace& workspace) {
  const Job& job = *some[0].job;
  std::size_t done = 0;
  std::exception_ptr error;
  try {
    std::vector<std::size_t> replicates;
    for (const Task& task : some) replicates.push_back(task.replicate);
    const auto receive = [&](std::size_t i, std::span<const double> values) {
      finish(some[i], job.workload != nullptr ? values : values.first(job.size));
      ++done;
    };
    if (job.workload != nullptr) return job.workload->make(replicates, receive);
    if (workspace.job != &job || !workspace.replicator)
      workspace.replicator.emplace((workspace.job = &job)->plan.value());
    return workspace.replicator->run(seed, replicates, receive);
  } catch (const std::exception&) {
    error = std::current_exception();
  } catch (...) {
    error = std::make_exception_ptr(Error("a sampler threw something that is no std::exception"));
  }
  workspace.replicator.reset();
  if (some.size() == 1) return fail(some[0], error);
  // One by one, so that the error is that of the first to fail.
  for (; done < some.size(); ++done) make(some.subspan(done, 1), seed, workspace);
}

void Tasks::throw_first_error() const {
  if (failed_ == nullptr) return;
  try {
    std::rethrow_exception(error_);
  } catch (const Error& error) {
    if (failed_->job->where.empty()) throw;
    mixwell::fail("{}\n    (at {})", error.what(), failed_->job->where);
  }
}

}  // namespace mixwell
