find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(RapidJSON REQUIRED)
find_package(TBB REQUIRED)

# The folder that takes longest to compile is declared first, so that a build does not end on one core.
add_library(mixwell_folder_report OBJECT)
add_library(mixwell_harness STATIC parallel.cpp process.cpp resources.cpp $<TARGET_OBJECTS:mixwell_folder_report>)
add_library(mixwell::harness ALIAS mixwell_harness)
foreach(library mixwell_folder_report mixwell_harness)
  mixwell_compile_options(${library})
  # The loops that gain from more are in the core, and this builds sooner.
  target_compile_options(${library} PRIVATE $<$<CONFIG:Release,>:-O2>)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_definitions(${library} PRIVATE MIXWELL_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${library}
    PUBLIC mixwell_core nlohmann_json::nlohmann_json TBB::tbb
    PRIVATE Boost::program_options pugixml::pugixml $<BUILD_INTERFACE:FastFloat::fast_float>
            ${CMAKE_DL_LIBS})
endforeach()
target_include_directories(mixwell_harness SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})

mixwell_folders(mixwell_harness
  formats kinds experiment chain_analysis diagnosis sampling audit invariance comparison report cli)
include(${PROJECT_SOURCE_DIR}/cmake/built_in_targets.cmake)
mixwell_built_in_targets(mixwell_harness)
include(${PROJECT_SOURCE_DIR}/cmake/site.cmake)
mixwell_site(mixwell_harness site_files)
target_include_directories(mixwell_folder_report SYSTEM PRIVATE ${CMARK_GFM_INCLUDE_DIR})
include(${PROJECT_SOURCE_DIR}/cmake/course.cmake)
mixwell_course(course_files)
foreach(name exports.map interface.cc model.cc model.hh prelude.hh recipes.mk)
  list(APPEND stan_files stan/${name} ${CMAKE_CURRENT_SOURCE_DIR}/formats/stan/shim/${name})
endforeach()
mixwell_embedded_files(mixwell_harness ${site_files} ${course_files} ${stan_files})

# A library that is loaded when it is needed goes by the name that outlasts updates, such as libmpi.so.40.
function(mixwell_lasting_path library result)
  file(REAL_PATH ${library} path)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" path ${path})
  set(${result} ${path} PARENT_SCOPE)
endfunction()

# Gives one source the header and the path of such a library.
function(mixwell_loads source name)
  string(TOUPPER ${name} key)
  find_path(${key}_INCLUDE_DIR ${name}.h REQUIRED)
  find_library(${key}_LIBRARY ${name} REQUIRED)
  mixwell_lasting_path(${${key}_LIBRARY} path)
  target_include_directories(mixwell_harness SYSTEM PRIVATE ${${key}_INCLUDE_DIR})
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS MIXWELL_${key}_LIBRARY="${path}")
endfunction()
mixwell_loads(formats/netcdf/netcdf_file.cpp netcdf)
mixwell_loads(formats/text/zip.cpp zip)

if(MIXWELL_MPI)
  find_package(MPI COMPONENTS CXX)
endif()
if(MIXWELL_MPI AND MPI_CXX_FOUND AND MPI_mpi_LIBRARY)
  mixwell_lasting_path(${MPI_mpi_LIBRARY} mpi_library)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_includes)
  set_source_files_properties(experiment/execute/ranks.cpp PROPERTIES COMPILE_OPTIONS "${mpi_includes}"
                              COMPILE_DEFINITIONS "MIXWELL_MPI_LIBRARY=\"${mpi_library}\"")
  if(MIXWELL_TESTS)
    target_compile_definitions(cli_test PRIVATE MIXWELL_MPIRUN="${MPIEXEC_EXECUTABLE}")
  endif()
endif()

if(MIXWELL_TESTS)
  mixwell_test(machine_test mixwell_harness ${CMAKE_CURRENT_SOURCE_DIR}/parallel_test.cpp
               ${CMAKE_CURRENT_SOURCE_DIR}/resources_test.cpp)
  foreach(test formats_test diagnosis_test) # they write their own files
    target_link_libraries(${test} PRIVATE ${NETCDF_LIBRARY} ${ZIP_LIBRARY})
    target_include_directories(${test} SYSTEM PRIVATE ${NETCDF_INCLUDE_DIR} ${ZIP_INCLUDE_DIR})
  endforeach()
  # Libraries with BridgeStan's interface, one of them of a version that mixwell must refuse.
  foreach(version 2 3)
    add_library(mock_stan_${version} MODULE cli/mock_stan/model.cpp)
    mixwell_compile_options(mock_stan_${version})
    target_compile_definitions(mock_stan_${version} PRIVATE MAJOR_VERSION=${version})
    target_compile_definitions(cli_test PRIVATE MOCK_STAN_${version}="$<TARGET_FILE:mock_stan_${version}>")
    add_dependencies(cli_test mock_stan_${version})
  endforeach()
  target_compile_definitions(cli_test PRIVATE OTHER_LIBRARY="$<TARGET_FILE:TBB::tbb>")
endif()

add_executable(mixwell main.cpp)
add_executable(mixwell::mixwell ALIAS mixwell)
mixwell_compile_options(mixwell)
target_link_libraries(mixwell PRIVATE mixwell_harness)
set_target_properties(mixwell PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(MIXWELL_TESTS)
  add_dependencies(cli_test mixwell)  # some of its tests start the program
endif()

file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*_benchmark.cpp)
if(MIXWELL_BENCHMARKS AND benchmarks)
  find_package(benchmark REQUIRED)
  add_executable(mixwell_benchmarks ${benchmarks})
  mixwell_compile_options(mixwell_benchmarks)
  target_link_libraries(mixwell_benchmarks PRIVATE mixwell_harness benchmark::benchmark_main)
  set_target_properties(mixwell_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(fuzz)
endif()
