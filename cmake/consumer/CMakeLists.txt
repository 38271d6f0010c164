# An outside project, which ci/test builds against the installed package.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(mixwell 0.1 REQUIRED)

add_executable(uses_core uses_core.cpp)
target_link_libraries(uses_core PRIVATE mixwell::core)
