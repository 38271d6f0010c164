// The library's side of finite_jobs.py. The input is a transition matrix, as doubles by columns.

#include <filesystem>
#include <fstream>
#include <numeric>

#include "mixwell/finite/laws/absorption.h"
#include "mixwell/finite/laws/evolution.h"
#include "mixwell/finite/laws/pagerank.h"
#include "mixwell/finite/laws/stationary.h"
#include "mixwell/finite/spectrum/spectrum.h"
#include "mixwell/finite/structure/metropolis.h"
#include "mixwell/finite/structure/simulation.h"
#include "mixwell/random/stream.h"
#include "verification/benchmarks/checked.h"

namespace mixwell::finite {
namespace {

Matrix load(const char* path) {
  const auto bytes = static_cast<std::streamsize>(std::filesystem::file_size(path));
  const Index size = std::lround(std::sqrt(bytes / 8));
  Matrix chain(size, size);
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(chain.data()), bytes);
  return chain;
}

void add(const std::string& name, Matrix (*work)(const Matrix&)) {
  benchmarks::add_checked("finite/" + name, load, work, [](const Matrix& x) { return x.squaredNorm(); });
}

Matrix evolution(const Matrix& chain) {
  const Vector start = Vector::Unit(chain.rows(), 0);
  const Vector law = distribution_after(chain, start, 100);
  return (Vector(law.size() + 1) << law, total_variation(law, limit_from(chain, start))).finished();
}

Matrix mean_state(const Matrix& chain) {
  std::vector<double> uniforms(1'000'000);
  Stream(Seed(1)).fill(Variate::uniform, uniforms);
  std::vector<int> path(uniforms.size());
  Simulator(chain).run(0, uniforms, path);
  return Matrix{{std::reduce(path.begin(), path.end(), 0.0) / static_cast<double>(path.size()) + 1}};
}

[[maybe_unused]] const bool added = [] {
  add("stationary", [](const Matrix& p) -> Matrix { return stationary(p); });
  add("classes", [](const Matrix& p) {
    const Classes classes = classify(p);
    return Matrix{{static_cast<double>(classes.list.size()), static_cast<double>(classes.period_of(0))}};
  });
  add("reversible", [](const Matrix& p) { return Matrix{{is_reversible(p) ? 1.0 : 0.0}}; });
  add("modulus", [](const Matrix& p) { return Matrix{{second_eigenvalue_modulus(p)}}; });
  add("eigenvalues", [](const Matrix& p) -> Matrix { return eigenvalues(p).cwiseAbs(); });
  add("hitting", [](const Matrix& p) -> Matrix { return hitting(p, std::array<Index, 1>{}).mean_steps; });
  add("evolution", evolution);
  add("metropolis", [](const Matrix& p) {
    return metropolis_kernel(Vector::LinSpaced(p.rows(), 1, static_cast<double>(p.rows())), p);
  });
  add("path", mean_state);
  add("pagerank", [](const Matrix& p) -> Matrix { return pagerank(p, 0.85); });
  return true;
}();

}  // namespace
}  // namespace mixwell::finite
