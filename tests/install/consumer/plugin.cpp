#include <popcheck/popcheck.hpp>

bool holds(const popcheck::Request& request) { return popcheck::verify(request).verdict == "holds"; }
