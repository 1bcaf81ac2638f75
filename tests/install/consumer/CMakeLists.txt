# A project that links the library: an installed one, or the sources in POPCHECK_SOURCE.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES CXX)

if(POPCHECK_SOURCE)
  include(FetchContent)
  FetchContent_Declare(popcheck SOURCE_DIR "${POPCHECK_SOURCE}")
  FetchContent_MakeAvailable(popcheck)
else()
  find_package(popcheck 1.0 REQUIRED)
endif()

# The library must also go into a shared one.
add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE popcheck::popcheck)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE popcheck::popcheck)
