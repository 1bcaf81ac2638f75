file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     "${PROJECT_SOURCE_DIR}/models/*.pop" "${PROJECT_SOURCE_DIR}/properties/*.pop"
     "${PROJECT_SOURCE_DIR}/verifier/output/page/assets/page.*")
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
set(folders support language/syntax language/typed kernel kernel/proof
            system/instance system/bytecode system/schedule system/protocol
            engines/space engines/packed engines/envelope engines/exact engines/views engines/sat engines/stabilization
            engines/chain engines/induction engines/stages check analyses/explain analyses/proving analyses/studies
            output/words output/text output/page output/formats api)
list(TRANSFORM folders APPEND "/*.?pp" OUTPUT_VARIABLE patterns)
file(GLOB identifying CONFIGURE_DEPENDS ${patterns})
add_custom_command(
  OUTPUT identity.cpp
  COMMAND "${CMAKE_COMMAND}" "-DVERSION=${PROJECT_VERSION}" "-DFILES=${identifying}" -DOUTPUT=identity.cpp
          -P "${PROJECT_SOURCE_DIR}/cmake/identity.cmake"
  DEPENDS ${identifying} "${PROJECT_SOURCE_DIR}/cmake/identity.cmake"
  COMMENT "Identifying the build"
  VERBATIM)
add_library(popcheck STATIC "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp" "${CMAKE_CURRENT_BINARY_DIR}/identity.cpp")
add_library(popcheck::popcheck ALIAS popcheck)
popcheck_configure(popcheck)
set_target_properties(popcheck PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(popcheck PRIVATE TBB::tbb Threads::Threads tomlplusplus::tomlplusplus "${MD_LIBRARY}" "${CADICAL_LIBRARY}"
                                       "${NAUTY_LIBRARY}" ${CMAKE_DL_LIBS})

# Only the engines gain from full optimisation. The rest compiles in much less time without it.
set(cool_folders "^(language|kernel/proof|system/instance|engines/(sat|stages)|check|analyses|output|api|apps)")

# Most of a file's time goes to the headers that it shares with its folder, so a folder is compiled as one unit.
function(popcheck_folder folder)
  get_filename_component(name ${folder} NAME)
  set(target popcheck_${name}_objects)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${target} OBJECT ${sources})
  popcheck_configure(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 POSITION_INDEPENDENT_CODE ON)
  # It may go into a shared library. Nothing there replaces its functions, so they can still be inlined.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  if(folder MATCHES "${cool_folders}")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  target_include_directories(${target} SYSTEM PRIVATE "${UTF8_INCLUDE_DIR}")
  target_link_libraries(${target} PRIVATE TBB::tbb Boost::headers nlohmann_json::nlohmann_json)
endfunction()

foreach(folder IN LISTS folders)
  popcheck_folder(${folder})
  get_filename_component(name ${folder} NAME)
  target_sources(popcheck PRIVATE $<TARGET_OBJECTS:popcheck_${name}_objects>)
endforeach()
target_include_directories(popcheck_words_objects SYSTEM PRIVATE "${MD_INCLUDE_DIR}")
target_include_directories(popcheck_sat_objects SYSTEM PRIVATE "${CADICAL_INCLUDE_DIR}")
target_include_directories(popcheck_schedule_objects SYSTEM PRIVATE "${NAUTY_INCLUDE_DIR}")
# nauty's header takes many short names.
set_source_files_properties(system/schedule/turns.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Its coroutines hold private types. In a unit of included files, GCC takes their frames for types in a header.
target_compile_options(popcheck_packed_objects PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# Z3 is loaded only when it is needed.
target_include_directories(popcheck_proof_objects SYSTEM PRIVATE "${Z3_INCLUDE_DIR}")
target_compile_definitions(popcheck_proof_objects PRIVATE POPCHECK_Z3_LIBRARY="${POPCHECK_Z3_LIBRARY}")
target_link_libraries(popcheck_chain_objects PRIVATE Eigen3::Eigen)
target_link_libraries(popcheck_api_objects PRIVATE tomlplusplus::tomlplusplus)
target_compile_definitions(popcheck_api_objects PRIVATE POPCHECK_VERSION="${PROJECT_VERSION}")

if(POPCHECK_SANITIZE MATCHES "thread")
  set_source_files_properties(support/parallel.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread;-DPOPCHECK_TSAN")
endif()

# All of the program but main().
popcheck_folder(apps/lsp)
target_include_directories(popcheck_lsp_objects SYSTEM PRIVATE "${URIPARSER_INCLUDE_DIR}")
popcheck_folder(apps/cli)
# GCC would inline its operator delete, and then take that for a mismatch.
set_source_files_properties(apps/cli/allocation.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(popcheck_cli_objects PRIVATE CLI11::CLI11)

function(popcheck_program target name)
  add_executable(${target} ${ARGN})
  popcheck_configure(${target})
  target_link_libraries(${target} PRIVATE popcheck_cli_objects popcheck_lsp_objects popcheck nlohmann_json::nlohmann_json
                                          "${URIPARSER_LIBRARY}")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

popcheck_program(popcheck_cli popcheck apps/cli/main.cpp)

if(POPCHECK_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  file(GLOB mpi_sources CONFIGURE_DEPENDS apps/mpi/*.cpp)
  popcheck_program(popcheck_mpi popcheck-mpi ${mpi_sources})
  target_link_libraries(popcheck_mpi PRIVATE MPI::MPI_CXX)
endif()
