cmake_minimum_required(VERSION 3.25)
project(mixwell VERSION 0.1.0 DESCRIPTION "Checks claims about Markov chains and MCMC samplers" LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_EXTENSIONS OFF)

option(MIXWELL_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MIXWELL_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(MIXWELL_MPI "Spread replicates over ranks, if MPI is installed" ON)
option(MIXWELL_FUZZ "Build the libFuzzer targets; needs Clang" OFF)
option(MIXWELL_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

include(cmake/targets.cmake)
add_subdirectory(lib)
add_subdirectory(verification)
include(cmake/install.cmake)
