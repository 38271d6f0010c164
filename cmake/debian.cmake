# The Debian packages that ci/package makes, one for each component of install.cmake.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "mixwell maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME mixwell)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The program, the experiments of a course lesson, the interactive figures, and the manual.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
# The libraries are loaded when they are needed, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-x11 | gnuplot-qt, libnetcdf19, libzip4")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS openmpi-bin)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libmixwell-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The static libraries, their headers and the CMake package.")
# What mixwell-config.cmake looks for.
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "mixwell (= ${PROJECT_VERSION})" libboost-dev
       libboost-program-options-dev libcmark-gfm-dev libcmark-gfm-extensions-dev
       libeigen3-dev libfmt-dev libhwy-dev libpugixml-dev libtbb-dev
       nlohmann-json3-dev)
if(MIXWELL_HAS_ASMJIT)
  string(APPEND CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS ", libasmjit-dev")
endif()

include(CPack)
