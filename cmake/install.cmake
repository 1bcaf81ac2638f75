# What other projects and users get: the public header, `cmake --install`, the CMake package and the .deb.

# Through add_subdirectory or FetchContent, a project sees a folder that holds the public header alone.
set(public_header "${PROJECT_SOURCE_DIR}/verifier/api/popcheck.hpp")
configure_file("${public_header}" "${PROJECT_BINARY_DIR}/include/popcheck/popcheck.hpp" COPYONLY)
target_include_directories(popcheck INTERFACE "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")

option(POPCHECK_INSTALL "Add the install rules" ${top_level})
if(NOT POPCHECK_INSTALL)
  return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(data_dir "${CMAKE_INSTALL_DATADIR}/popcheck")
set(doc_dir "${CMAKE_INSTALL_DATAROOTDIR}/doc/popcheck")
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/popcheck")

install(TARGETS popcheck_cli)
install(TARGETS popcheck EXPORT popcheck-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${public_header}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/popcheck")

# The program has the models built in. These copies are for people to read and to start from.
install(DIRECTORY models properties DESTINATION "${data_dir}" FILES_MATCHING PATTERN "*.pop")
install(FILES packaging/popcheck.tmLanguage.json DESTINATION "${data_dir}")
install(FILES packaging/popcheck.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES packaging/popcheck.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
        RENAME popcheck)
install(FILES LICENSE DESTINATION "${doc_dir}" RENAME copyright)
install(FILES README.md CHANGELOG.md DESTINATION "${doc_dir}" OPTIONAL)
install(DIRECTORY docs DESTINATION "${doc_dir}" OPTIONAL)

write_basic_package_version_file(popcheck-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT popcheck-targets NAMESPACE popcheck:: DESTINATION "${package_dir}")
install(FILES cmake/popcheck-config.cmake "${PROJECT_BINARY_DIR}/popcheck-config-version.cmake"
        DESTINATION "${package_dir}")

if(top_level)
  set(CPACK_GENERATOR DEB)
  # Debian's policy wants a name and an address. The project has none, and no mail can reach this domain.
  set(POPCHECK_MAINTAINER "The popcheck authors <maintainer@popcheck.invalid>" CACHE STRING
      "The Maintainer of the .deb, as Name <address>")
  set(CPACK_PACKAGE_CONTACT "${POPCHECK_MAINTAINER}")
  set(CPACK_PACKAGE_VENDOR "The popcheck authors")
  set(CPACK_PACKAGE_DESCRIPTION
      "popcheck decides safety, liveness, bounds and self-stabilization of a protocol
over every schedule that cover times, weak fairness or global fairness allow.
The package has the program, its models, and a static C++ library.")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libz3-4)  # it is loaded and not linked, so that does not find it
  # The -dev packages are needed only to link the library.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, graphviz, libcadical-dev, libfmt-dev, libmd-dev, libnauty2-dev, libtbb-dev, libtomlplusplus-dev")
  set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/require-deb-tools.cmake")
  include(CPack)
endif()
