# Defines mixwell::core, the library; mixwell::harness, which adds files, reports and the commands; and
# mixwell::mixwell, the program.

include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74 CONFIG COMPONENTS program_options)
find_dependency(Eigen3 NO_MODULE)
find_dependency(fmt)
find_dependency(hwy)
find_dependency(nlohmann_json)
find_dependency(pugixml)
find_dependency(TBB)

include(${CMAKE_CURRENT_LIST_DIR}/mixwell-targets.cmake)
