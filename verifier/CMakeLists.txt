file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     "${PROJECT_SOURCE_DIR}/models/*.pop" "${PROJECT_SOURCE_DIR}/properties/*.pop"
     "${PROJECT_SOURCE_DIR}/verifier/report/page/page.*")
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${embedded}" -DOUTPUT=embedded_files.cpp
          -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  DEPENDS ${embedded_paths} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  COMMENT "Embedding the bundled files"
  VERBATIM)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp"
                            PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

# A folder uses only those before it.
set(folders support syntax model bytecode schedule protocol trace explain analysis packed envelope exact views stabilization chain decide studies report formats popcheck)
list(TRANSFORM folders APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_library(popcheck STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp")
add_library(popcheck::popcheck ALIAS popcheck)
popcheck_configure(popcheck)
target_include_directories(popcheck SYSTEM PRIVATE "${UTF8_INCLUDE_DIR}")
# It may go into a shared library. Nothing there replaces its functions, so they can still be inlined.
set_target_properties(popcheck PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(popcheck PRIVATE -fno-semantic-interposition)
target_compile_definitions(popcheck PRIVATE POPCHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(popcheck PRIVATE TBB::tbb Threads::Threads
                      $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                      $<BUILD_INTERFACE:tomlplusplus::tomlplusplus> $<BUILD_INTERFACE:Eigen3::Eigen>)

# Only the engines gain from full optimisation. The rest compiles in much less time without it.
file(GLOB cool_sources CONFIGURE_DEPENDS syntax/*.cpp model/check_*.cpp model/compile*.cpp model/builder.cpp explain/*.cpp
     studies/*.cpp report/*.cpp formats/*.cpp cli/*.cpp)
set_source_files_properties(${cool_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

if(POPCHECK_SANITIZE MATCHES "thread")
  set_source_files_properties(support/parallel.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread;-DPOPCHECK_TSAN")
endif()

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(popcheck_cli ${program_sources})
popcheck_configure(popcheck_cli)
target_link_libraries(popcheck_cli PRIVATE popcheck CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(popcheck_cli PROPERTIES OUTPUT_NAME popcheck RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
