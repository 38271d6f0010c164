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

# Clang's checks of pointers keep every vector in memory, and a file then takes minutes to compile. The address
# sanitizer still sees each access.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*undefined")
  file(GLOB vector_code mixwell/simd/*.cpp)
  list(FILTER vector_code EXCLUDE REGEX "_test\\.cpp$")
  set_source_files_properties(${vector_code} PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=fuzzer-no-link;-fno-sanitize=null,alignment,object-size,pointer-overflow,vptr")
  # Even so, Clang 14 takes many minutes to optimise this one.
  set_property(SOURCE mixwell/simd/trials.cpp APPEND PROPERTY COMPILE_OPTIONS -O0)
endif()

# Without AsmJit, formulas are interpreted, which gives the same numbers.
set(MIXWELL_HAS_ASMJIT OFF PARENT_SCOPE)
if(MIXWELL_NATIVE AND CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_package(asmjit CONFIG QUIET)
  if(asmjit_FOUND)
    include(CheckCXXSourceCompiles)
    set(CMAKE_REQUIRED_LIBRARIES asmjit::asmjit)
    check_cxx_source_compiles([[
      #include <asmjit/core/api-config.h>
      static_assert(ASMJIT_LIBRARY_VERSION >= 0x010900 && ASMJIT_LIBRARY_VERSION < 0x011000);
      int main() {}]] MIXWELL_ASMJIT_FITS)
    unset(CMAKE_REQUIRED_LIBRARIES)
  endif()
  if(asmjit_FOUND AND MIXWELL_ASMJIT_FITS)
    set(MIXWELL_HAS_ASMJIT ON PARENT_SCOPE)
    target_link_libraries(mixwell_core PRIVATE $<LINK_ONLY:asmjit::asmjit>)
    # Debian's archive can go into a shared library only if that does not export it.
    target_link_options(mixwell_core INTERFACE LINKER:--exclude-libs,libasmjit.a)
    set_source_files_properties(mixwell/simd/native/x86.cpp PROPERTIES COMPILE_DEFINITIONS MIXWELL_ASMJIT
      COMPILE_OPTIONS $<TARGET_PROPERTY:asmjit::asmjit,INTERFACE_COMPILE_OPTIONS>)
    target_include_directories(mixwell_core SYSTEM PRIVATE $<TARGET_PROPERTY:asmjit::asmjit,INTERFACE_INCLUDE_DIRECTORIES>)
  else()
    message(STATUS "AsmJit 1.9 to 1.15 was not found, so formulas will be interpreted, which is slower")
  endif()
endif()

if(MIXWELL_TESTS)
  # Boost.Multiprecision's own arithmetic is too slow for the sweep of formulas' accuracy.
  find_library(MPFR_LIBRARY mpfr REQUIRED)
  find_library(GMP_LIBRARY gmp REQUIRED)
  target_link_libraries(formula_test PRIVATE ${MPFR_LIBRARY} ${GMP_LIBRARY})
endif()
