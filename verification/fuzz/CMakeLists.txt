# One libFuzzer program for each *_fuzz.cpp. The preset `fuzz` instruments the libraries to match.

file(GLOB targets CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS targets)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  mixwell_compile_options(${name})
  target_link_libraries(${name} PRIVATE mixwell_harness)
  target_compile_definitions(${name} PRIVATE MIXWELL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  # Declared in every build, so that clang-tidy finds how to compile it.
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${MIXWELL_FUZZ}>>)
endforeach()

# It writes its own files.
target_link_libraries(netcdf_fuzz PRIVATE ${NETCDF_LIBRARY})
target_include_directories(netcdf_fuzz SYSTEM PRIVATE ${NETCDF_INCLUDE_DIR})
