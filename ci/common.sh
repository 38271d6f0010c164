# shellcheck shell=bash
# What the scripts here share. Sourcing it moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 2

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs
# Unlike a preset's generator, this one gives way to that of an existing build folder.
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}

configure_everything() {
  cmake --preset release --log-level=WARNING -DMIXWELL_TESTS=ON -DMIXWELL_BENCHMARKS=ON -DMIXWELL_WARNINGS_AS_ERRORS=ON
}

# Usage: conda_forge FOLDER PACKAGE...
conda_forge() {
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}
