# Without these, cpack would make a package that depends on nothing.
foreach(tool file dpkg-shlibdeps)
  find_program(path_of_${tool} ${tool})
  if(CPACK_GENERATOR STREQUAL "DEB" AND NOT path_of_${tool})
    message(FATAL_ERROR "'${tool}' is missing; install the packages file and dpkg-dev")
  endif()
endforeach()
