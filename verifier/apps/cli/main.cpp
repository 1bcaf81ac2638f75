#include "apps/cli/program.hpp"
#include "apps/cli/signals.hpp"

int main(int argc, char** argv) {
  using namespace popcheck::cli;
  handle_signals();
  const int code = run_program(argc, argv);
  pass_on_interrupt();
  return code;
}
