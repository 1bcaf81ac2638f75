#pragma once
#include <atomic>

namespace popcheck::cli {

/// A closed pipe or a full file becomes a failed write, and is reported. Ctrl-C asks for the results so far.
void handle_signals();
/// Undoes that, for a command that has no result to lose.
void end_on_signals();

/// Set by Ctrl-C and by SIGTERM.
const std::atomic<bool>& interrupted();

/// A shell leaves a loop only if its command died of Ctrl-C, so on a terminal this ends the process that way.
/// Elsewhere it returns, as scripts rely on the exit code.
void pass_on_interrupt();

}  // namespace popcheck::cli
