find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(pegtl REQUIRED)

add_library(mixwell_core STATIC mixwell/spelling.cpp mixwell/words.cpp)
add_library(mixwell::core ALIAS mixwell_core)
mixwell_compile_options(mixwell_core)
target_include_directories(mixwell_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(mixwell_core
  PUBLIC Boost::headers Eigen3::Eigen fmt::fmt
  PRIVATE hwy::hwy hwy::hwy_contrib $<BUILD_INTERFACE:taocpp::pegtl>)
# Eigen sizes the blocks of its products by the CPU's caches, which would change their rounding.
target_compile_definitions(mixwell_core PUBLIC EIGEN_NO_CPUID)
# CPUs without FMA run the portable code; two more targets would add to the build time and little else.
target_compile_definitions(mixwell_core PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")

mixwell_folders(mixwell_core
  mixwell/simd mixwell/random mixwell/finite mixwell/diagnostics mixwell/samplers mixwell/formula mixwell/models)

if(MIXWELL_TESTS)
  # Boost.Multiprecision's own arithmetic is too slow for the sweep of formulas' accuracy.
  find_library(MPFR_LIBRARY mpfr REQUIRED)
  find_library(GMP_LIBRARY gmp REQUIRED)
  target_link_libraries(formula_test PRIVATE ${MPFR_LIBRARY} ${GMP_LIBRARY})
endif()
