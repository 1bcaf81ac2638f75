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
list(TRANSFORM folders APPEND "/*.?pp" OUTPUT_VARIABLE patterns)
file(GLOB identifying CONFIGURE_DEPENDS ${patterns})
add_custom_command(
  OUTPUT identity.cpp
  COMMAND "${CMAKE_COMMAND}" "-DVERSION=${PROJECT_VERSION}" "-DFILES=${identifying}" -DOUTPUT=identity.cpp
          -P "${PROJECT_SOURCE_DIR}/cmake/identity.cmake"
  DEPENDS ${identifying} "${PROJECT_SOURCE_DIR}/cmake/identity.cmake"
  COMMENT "Identifying the build"
  VERBATIM)
add_library(popcheck STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp" "${CMAKE_CURRENT_BINARY_DIR}/identity.cpp")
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
     studies/*.cpp report/*.cpp formats/*.cpp cli/*.cpp mpi/*.cpp)
set_source_files_properties(${cool_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

if(POPCHECK_SANITIZE MATCHES "thread")
  set_source_files_properties(support/parallel.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread;-DPOPCHECK_TSAN")
endif()

# All of the program but main().
file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER program_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(popcheck_commands OBJECT ${program_sources})
popcheck_configure(popcheck_commands)
target_link_libraries(popcheck_commands PUBLIC popcheck nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)

function(popcheck_program target name)
  add_executable(${target} ${ARGN})
  popcheck_configure(${target})
  target_link_libraries(${target} PRIVATE popcheck_commands)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

popcheck_program(popcheck_cli popcheck cli/main.cpp)

if(POPCHECK_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  file(GLOB mpi_sources CONFIGURE_DEPENDS mpi/*.cpp)
  popcheck_program(popcheck_mpi popcheck-mpi ${mpi_sources})
  target_link_libraries(popcheck_mpi PRIVATE MPI::MPI_CXX)
endif()
