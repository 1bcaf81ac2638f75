cmake_minimum_required(VERSION 3.18)
project(popcheck VERSION 1.1.0 LANGUAGES CXX
        DESCRIPTION "A model checker for population protocols with cover times")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(POPCHECK_TESTS "Build the tests" ${top_level})
option(POPCHECK_MPI "Build popcheck-mpi" OFF)
option(POPCHECK_WERROR "Treat warnings as errors" ${top_level})
set(POPCHECK_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(top_level)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(Boost 1.71 CONFIG REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_path(UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(MD_INCLUDE_DIR sha2.h REQUIRED)
find_library(MD_LIBRARY md REQUIRED)

# The options of our own targets. They do not reach a project that links the library.
function(popcheck_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE "${popcheck_SOURCE_DIR}/verifier")
  # GCC 12 reports overlapping copies in std::string that are not there (its bug 105329).
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
                                           $<$<BOOL:${POPCHECK_WERROR}>:-Werror>)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  if(POPCHECK_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${POPCHECK_SANITIZE} -fno-sanitize-recover=all)
    target_compile_definitions(${target} PRIVATE POPCHECK_SANITIZED)
    target_link_options(${target} PUBLIC -fsanitize=${POPCHECK_SANITIZE})
  endif()
endfunction()

add_subdirectory(verifier)
include(cmake/install.cmake)

if(top_level)
  add_executable(popcheck_bench EXCLUDE_FROM_ALL bench/libraries.cpp)
  popcheck_configure(popcheck_bench)
  target_link_libraries(popcheck_bench PRIVATE popcheck TBB::tbb)
  set_target_properties(popcheck_bench PROPERTIES OUTPUT_NAME popcheck-bench)
endif()

if(POPCHECK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
