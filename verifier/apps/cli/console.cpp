#include "apps/cli/console.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>

#include <sys/ioctl.h>
#include <unistd.h>

#include "support/machine.hpp"
#include "support/text.hpp"

namespace popcheck::cli {
namespace {

constexpr double kQuietSeconds = 0.5;
constexpr double kSecondsBetweenLines = 10;

std::mutex mutex;
bool line_is_shown = false;
double last_line = 0;

// If standard error is gone there is nowhere left to say so.
void put(std::string_view text) { static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr)); }

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

}  // namespace

bool wants_colour(int descriptor) { return is_terminal(descriptor) && environment("NO_COLOR").empty(); }

void show_progress(const Progress& progress) {
  const bool redraws = is_terminal(STDERR_FILENO);
  const std::scoped_lock lock(mutex);
  if (redraws ? progress.seconds < kQuietSeconds : progress.seconds < last_line + kSecondsBetweenLines)
    return;
  last_line = progress.seconds;
  std::string line = fmt::format(
      "[{:.0f} s] {}{}", progress.seconds,
      progress.cases == 0 ? "" : fmt::format("{} of {} cases done; ", progress.cases_done, progress.cases),
      progress.phase);
  if (progress.states > 0) {
    line += fmt::format(
        ": {} states, {} a second", with_commas(progress.states),
        format_estimate(static_cast<double>(progress.states) / std::max(progress.phase_seconds, 1e-3)));
  }
  line += ", " + format_bytes(static_cast<double>(progress.memory));
  if (!redraws) return put(line + "\n");
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1)
    line = line.substr(0, size.ws_col - 1);
  put("\r" + line + "\x1b[K");
  line_is_shown = true;
}

void erase_progress() {
  const std::scoped_lock lock(mutex);
  if (std::exchange(line_is_shown, false)) put("\r\x1b[K");
}

std::string inert(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) {
    // Any kind of space may stand before the mark.
    const auto first =
        std::ranges::find_if(line, [](char c) { return c > ' ' && c < '\x7F'; }) - line.begin();
    if (line.compare(first, 2, "::") == 0) line.replace(first, 1, "\\x3a");
  }
  return replaced(join(lines, "\n"), "##[", "##\\x5b");
}

void complain(std::string_view message) {
  erase_progress();
  const std::scoped_lock lock(mutex);
  put(inert(printable_lines(message)) + "\n");
}

}  // namespace popcheck::cli
