# find_package(popcheck) gives the target popcheck::popcheck.
include(CMakeFindDependencyMacro)

# The library is static, so whatever links it also links these.
find_dependency(Threads)
find_dependency(TBB)
find_dependency(tomlplusplus)
find_dependency(fmt)

include("${CMAKE_CURRENT_LIST_DIR}/popcheck-targets.cmake")
