#include "apps/cli/signals.hpp"

#include <csignal>
#include <initializer_list>

#include <unistd.h>

namespace popcheck::cli {
namespace {

std::atomic<bool> signalled = false;
std::atomic<bool> on_terminal = false;

void interrupt(int signal, siginfo_t* origin, void*) {
  // The kernel sends it for a key, even if the outputs go elsewhere.
  if (signal == SIGINT &&
      (origin->si_code == SI_KERNEL || isatty(STDOUT_FILENO) != 0 || isatty(STDERR_FILENO) != 0))
    on_terminal = true;
  signalled = true;
}

}  // namespace

void handle_signals() {
  struct sigaction action {};
  action.sa_handler = SIG_IGN;
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaction(signal, &action, nullptr);
  action.sa_sigaction = interrupt;
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void end_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE}) static_cast<void>(std::signal(signal, SIG_DFL));
}

const std::atomic<bool>& interrupted() { return signalled; }

void pass_on_interrupt() {
  if (!on_terminal) return;
  static_cast<void>(std::signal(SIGINT, SIG_DFL));
  static_cast<void>(std::raise(SIGINT));
}

}  // namespace popcheck::cli
