# Two components: the program with its experiments and manual, and the library that find_package(mixwell) loads.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mixwell)
# The harness's headers are included as "verification/...", too plain a name for the shared include folder.
set(harness_headers ${CMAKE_INSTALL_INCLUDEDIR}/mixwell-harness)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS mixwell EXPORT mixwell)
install(DIRECTORY experiments examples DESTINATION ${CMAKE_INSTALL_DATADIR}/mixwell)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/mixwell)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/mixwell)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set_target_properties(mixwell_core PROPERTIES EXPORT_NAME core)
set_target_properties(mixwell_harness PROPERTIES EXPORT_NAME harness)
install(TARGETS mixwell_core EXPORT mixwell INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS mixwell_harness EXPORT mixwell INCLUDES DESTINATION ${harness_headers})

set(only_headers FILES_MATCHING PATTERN *.h PATTERN *testing.h EXCLUDE PATTERN benchmarks EXCLUDE
                 PATTERN fuzz EXCLUDE PATTERN mock_stan EXCLUDE)
install(DIRECTORY lib/mixwell DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${only_headers})
install(DIRECTORY verification DESTINATION ${harness_headers} ${only_headers})

install(EXPORT mixwell NAMESPACE mixwell:: FILE mixwell-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(mixwell-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/mixwell-config.cmake ${PROJECT_BINARY_DIR}/mixwell-config-version.cmake
        DESTINATION ${package_folder})
