# How every target of the project is declared.

if(MIXWELL_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
  include(GoogleTest)
endif()

function(mixwell_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Contraction into FMA would make results depend on the compiler's choices.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow
                                           -Wno-missing-field-initializers)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${MIXWELL_WARNINGS_AS_ERRORS})
endfunction()

# Compiles sources as one file, since most of a file's time goes into the templates that all use. So no two of
# them may have a private name in common.
function(mixwell_compile_as_one target group)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
endfunction()

function(mixwell_compile_by_folder target)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    mixwell_compile_as_one(${target} ${group} ${source})
  endforeach()
endfunction()

# Adds each folder's sources to `library`, or to the target mixwell_folder_<folder> if there is one, and builds its
# *_test.cpp files as the program <folder>_test.
function(mixwell_folders library)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/mock_stan/")
    set(tests ${sources})
    list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
    list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
    cmake_path(GET folder FILENAME name)
    set(owner ${library})
    if(TARGET mixwell_folder_${name})
      set(owner mixwell_folder_${name})
    endif()
    target_sources(${owner} PRIVATE ${sources})
    if(name MATCHES "^(formula|formats)$") # their subfolders need the same short names
      mixwell_compile_by_folder(${owner} ${sources})
    elseif(NOT name STREQUAL simd) # Highway includes each file again for each instruction set
      mixwell_compile_as_one(${owner} ${name} ${sources})
    endif()
    if(MIXWELL_TESTS AND tests)
      mixwell_test(${name}_test ${library} ${tests})
    endif()
  endforeach()
endfunction()

function(mixwell_test name library)
  add_executable(${name} ${ARGN})
  mixwell_compile_by_folder(${name} ${ARGN})
  mixwell_compile_options(${name})
  # The work is done in the libraries; optimising the assertions would only slow the build.
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE MIXWELL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${library} GTest::gmock GTest::gtest_main rapidcheck)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT RC_PARAMS=seed=1
                       ENVIRONMENT_MODIFICATION XDG_CACHE_HOME=set:${PROJECT_BINARY_DIR}/cache)
endfunction()
