find_package(doctest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB test_sources CONFIGURE_DEPENDS main.cpp unit/*.cpp random/*.cpp)
add_executable(popcheck_tests ${test_sources})
popcheck_configure(popcheck_tests)
target_compile_options(popcheck_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(popcheck_tests PRIVATE popcheck doctest::doctest nlohmann_json::nlohmann_json)
add_test(NAME unit COMMAND popcheck_tests --source-file=*/unit/*)
add_test(NAME random COMMAND popcheck_tests --source-file=*/random/*)

# The rest use the program as its users do.
file(GLOB scripts CONFIGURE_DEPENDS */test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  string(REPLACE "test_" "" name "${name}")
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${script}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "POPCHECK=$<TARGET_FILE:popcheck_cli>;POPCHECK_BUILD_DIR=${PROJECT_BINARY_DIR};POPCHECK_SANITIZE=${POPCHECK_SANITIZE}")
endforeach()

# The fuzz targets are always compiled, so that they keep up. Only scripts/fuzz links them.
foreach(reader model trace gate)
  if(POPCHECK_SANITIZE MATCHES "fuzzer")
    add_executable(fuzz_${reader} fuzz/${reader}.cpp)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${reader} OBJECT fuzz/${reader}.cpp)
  endif()
  popcheck_configure(fuzz_${reader})
  target_link_libraries(fuzz_${reader} PRIVATE popcheck)
  target_compile_definitions(fuzz_${reader} PRIVATE POPCHECK_STORED="${CMAKE_CURRENT_SOURCE_DIR}/stored/version-1")
endforeach()
