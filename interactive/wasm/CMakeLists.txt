# lib/ and its binding, for Emscripten. ci/interactive builds this.
cmake_minimum_required(VERSION 3.25)
project(mixwell_wasm LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(top ${PROJECT_SOURCE_DIR}/../..)

# The host's headers serve, but /usr/include as a whole would bring its C library too.
set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
foreach(folder boost concepts Eigen fast_float fmt hwy meta range std tao unsupported)
  find_file(${folder}_FOLDER ${folder} PATHS /usr/include /usr/local/include PATH_SUFFIXES eigen3
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(CREATE_LINK ${${folder}_FOLDER} ${headers}/${folder} SYMBOLIC)
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${top}/lib/*.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
list(FILTER sources EXCLUDE REGEX "/simd/native/|/tape/(fusion|listing|stages)\\.cpp$") # machine code
add_library(core STATIC ${sources} missing.cpp)
target_include_directories(core PUBLIC ${top}/lib)
target_include_directories(core SYSTEM PUBLIC ${headers})
# No -msimd128: Highway 1.0.3 has no doubles there.
target_compile_options(core PUBLIC -Os -ffp-contract=off -fwasm-exceptions)
target_compile_definitions(core PUBLIC NDEBUG HWY_COMPILE_ONLY_SCALAR)
target_precompile_headers(core PRIVATE missing.h)

add_executable(mixwell binding.cpp simulation.cpp)
target_precompile_headers(mixwell REUSE_FROM core)
target_link_libraries(mixwell PRIVATE core)
target_link_options(mixwell PRIVATE -Os --bind -fwasm-exceptions -sMODULARIZE -sENVIRONMENT=worker -sFILESYSTEM=0
                                    -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=1GB)
