# Two components: the program with its experiments and manual, and the library that find_package(mixwell) loads.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mixwell)
# The harness's headers are included as "verification/...", too plain a name for the shared include folder.
set(harness_headers ${CMAKE_INSTALL_INCLUDEDIR}/mixwell-harness)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS mixwell EXPORT mixwell)
install(DIRECTORY experiments examples DESTINATION ${CMAKE_INSTALL_DATADIR}/mixwell)
install(DIRECTORY ${MIXWELL_INTERACTIVE}/ DESTINATION ${CMAKE_INSTALL_DATADIR}/mixwell/interactive OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/mixwell)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/mixwell)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set_target_properties(mixwell_core PROPERTIES EXPORT_NAME core)
set_target_properties(mixwell_harness PROPERTIES EXPORT_NAME harness)
install(TARGETS mixwell_core EXPORT mixwell INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS mixwell_harness EXPORT mixwell INCLUDES DESTINATION ${harness_headers})

# The headers that the manual names, and those that they include.
set(wanted mixwell/mixwell.h mixwell/diagnostics/diagnostics.h mixwell/simd/dispatch.h verification/cli/program.h
           verification/experiment/kinds.h verification/experiment/tunable.h)
set(installed "")
while(wanted)
  list(POP_FRONT wanted header)
  list(APPEND installed ${header})
  cmake_path(GET header PARENT_PATH folder)
  if(header MATCHES "^mixwell/")
    set(header lib/${header})
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
  else()
    install(FILES ${header} DESTINATION ${harness_headers}/${folder})
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} includes REGEX "^#include \"")
  list(TRANSFORM includes REPLACE "^#include \"([^\"]+)\".*" "\\1")
  list(APPEND wanted ${includes})
  list(REMOVE_DUPLICATES wanted)
  list(REMOVE_ITEM wanted ${installed})
endwhile()

install(EXPORT mixwell NAMESPACE mixwell:: FILE mixwell-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(mixwell-config-version.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/mixwell-config.cmake.in mixwell-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/mixwell-config.cmake ${PROJECT_BINARY_DIR}/mixwell-config-version.cmake
        DESTINATION ${package_folder})
