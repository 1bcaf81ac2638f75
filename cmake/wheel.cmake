# What pip gets, in place of install.cmake: the program inside the Python package, with its shared libraries.

set_target_properties(popcheck_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
# Unlike a RUNPATH, an RPATH also serves the libraries' own needs.
target_link_options(popcheck_cli PRIVATE LINKER:--disable-new-dtags)
install(TARGETS popcheck_cli RUNTIME_DEPENDENCY_SET needed DESTINATION popcheck/bin)
install(RUNTIME_DEPENDENCY_SET needed PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread)\\.so"
        LIBRARY DESTINATION popcheck/lib)
install(FILES "${z3_file}" DESTINATION popcheck/lib RENAME "${POPCHECK_Z3_LIBRARY}")
