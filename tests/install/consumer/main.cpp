#include <iostream>

#include <popcheck/popcheck.hpp>

#if __has_include("support/embedded.hpp")
#error "The library's own headers are visible to a project that links it."
#endif

int main() {
  popcheck::Request request;
  request.model = "mutex";
  request.cover = {4, 4, 4};
  std::cout << popcheck::verify(request).verdict << '\n';
  request.parameters["switch_reloads"] = "true";
  std::cout << popcheck::verify(request).verdict << '\n';
}
