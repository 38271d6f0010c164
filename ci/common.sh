# shellcheck shell=bash
# What the scripts here share. Sourcing it moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 2

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs
# Unlike a preset's generator, this one gives way to that of an existing build folder.
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}

# One choice for every script, so that none compiles again what another has. A newer compiler or library may
# warn of something new, which should not stop a first build.
strict=OFF
if grep --quiet --no-messages '^12\.' /etc/debian_version; then strict=ON; fi

build_program() {
  ci/setup build
  # A first build needs none of the test libraries; a later one keeps the folder's settings.
  local options=(--log-level=WARNING "-DMIXWELL_WARNINGS_AS_ERRORS=$strict")
  [[ -f build/CMakeCache.txt ]] || options+=(-DMIXWELL_TESTS=OFF -DMIXWELL_BENCHMARKS=OFF)
  cmake --preset release "${options[@]}" >&2
  cmake --build --preset release --target mixwell >&2
}

configure_everything() {
  cmake --preset release --log-level=WARNING -DMIXWELL_TESTS=ON -DMIXWELL_BENCHMARKS=ON "-DMIXWELL_WARNINGS_AS_ERRORS=$strict"
}

# Usage: conda_forge FOLDER PACKAGE...
conda_forge() {
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

# Usage: only_option_is_test "$@"
only_option_is_test() {
  [[ ${1:---test} != --test ]] || return 0
  echo "$0: there is no option '$1'; give --test or nothing" >&2
  exit 2
}
