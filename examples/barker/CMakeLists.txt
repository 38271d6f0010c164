# An outside project: it needs only the installed package.
cmake_minimum_required(VERSION 3.25)
project(barker LANGUAGES CXX)

find_package(mixwell 0.1 REQUIRED)

add_executable(barker barker.cpp)
target_link_libraries(barker PRIVATE mixwell::harness)
