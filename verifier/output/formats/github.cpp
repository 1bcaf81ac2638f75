#include "output/formats/github.hpp"

#include <filesystem>

#include "output/words/story.hpp"
#include "output/words/summary.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxAnnotations = 10;                 // of each severity, in one step
constexpr std::size_t kMaxSummary = std::size_t{1} << 20U;  // a larger one is dropped whole

// Every mark that Markdown might act on becomes an entity.
std::string markdown(std::string_view text) {
  std::string result;
  for (const char c : printable_lines(text)) {
    const bool is_mark = std::string_view("\\`*_[]<>&|~#!$@\n").find(c) != std::string_view::npos;
    result += is_mark ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return result;
}

// The repository may be checked out below the workspace. Its root is then the outermost folder with a .git,
// since the inner ones are submodules.
std::string from_repository(const std::string& file, const std::string& workspace) {
  std::error_code ignored;
  const fs::path path = fs::weakly_canonical(fs::absolute(file, ignored), ignored);
  const fs::path top = workspace.empty() ? path.root_path() : fs::weakly_canonical(workspace, ignored);
  const fs::path inside = path.lexically_relative(top);
  if (inside.empty() || *inside.begin() == "..") return file;
  fs::path root = top;
  for (const fs::path& part : inside) {
    if (fs::exists(root / ".git", ignored)) return path.lexically_relative(root);
    root /= part;
  }
  return workspace.empty() ? file : inside.string();
}

std::string command(Severity severity, const std::optional<Position>& at, std::string_view title,
                    std::string_view message, const std::string& workspace) {
  const auto data = [](std::string_view text) { return escaped(text, {{'%', "%25"}, {'\n', "%0A"}}); };
  const auto property = [&](std::string_view text) {
    return escaped(data(text), {{':', "%3A"}, {',', "%2C"}});
  };
  std::string place;
  // A bundled model, or the value of an option, is no file of the repository.
  if (std::error_code ignored; at && fs::is_regular_file(at->file, ignored))
    place = fmt::format("file={},line={},{}", property(from_repository(at->file, workspace)), at->line,
                        at->column > 0 ? fmt::format("col={},", at->column) : "");
  return fmt::format("::{} {}title={}::{}\n", severity == Severity::Error ? "error" : "warning", place,
                     property(title), data(message));
}

std::string first_few(std::vector<std::string> commands, Severity severity, std::string_view noun) {
  if (commands.size() <= kMaxAnnotations) return join(commands, "");
  const std::size_t more = commands.size() - (kMaxAnnotations - 1);
  commands.resize(kMaxAnnotations - 1);
  return join(commands, "") +
         command(severity, std::nullopt, "popcheck",
                 fmt::format("{} more {} are not annotated; the log has them all", more, noun), "");
}

}  // namespace

std::string github_annotation(const Diagnostic& diagnostic, const std::string& title,
                              const std::string& workspace) {
  return command(diagnostic.severity, diagnostic.at, title, diagnostic.text(), workspace);
}

std::string github_annotations(const std::vector<GateOutcome>& outcomes, const std::string& workspace) {
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
  std::set<std::string> warned;
  for (const Status wanted : {Status::Failed, Status::Undecided}) {
    for (const GateOutcome& outcome : outcomes) {
      const GateCase& gate_case = outcome.gate_case;
      for (const auto& [subject, status, message, evidence] : outcome.comparisons) {
        if (status != wanted) continue;
        errors.push_back(command(
            Severity::Error, Position{.file = gate_case.file, .line = gate_case.line}, gate_case.name,
            fmt::format("{}: {}{}", subject, message, evidence ? "\n" + moral_with_blame(*evidence) : ""),
            workspace));
      }
      for (const Diagnostic& warning : outcome.warnings) {
        if (warned.insert(warning.brief()).second)
          warnings.push_back(github_annotation(warning, gate_case.name, workspace));
      }
    }
  }
  return first_few(errors, Severity::Error, "surprises") + first_few(warnings, Severity::Warning, "warnings");
}

std::string github_summary(const std::vector<GateOutcome>& outcomes, std::size_t written) {
  constexpr std::size_t kLastLine = 200;
  std::string text =
      "### popcheck\n\n" + gate_summary(outcomes) + "\n\n| Check | Outcome | Surprises |\n|---|---|---|\n";
  std::size_t left_out = 0;
  for (const Status wanted : {Status::Failed, Status::Undecided, Status::Passed}) {
    for (const GateOutcome& outcome : outcomes) {
      if (outcome.status() != wanted) continue;
      std::vector<std::string> surprises;
      for (const Comparison& comparison : outcome.comparisons) {
        if (comparison.status != Status::Passed)
          surprises.push_back(markdown(comparison.subject + ": " + comparison.message));
      }
      const std::string row = fmt::format("| {} | {} | {} |\n", markdown(outcome.gate_case.name),
                                          status_word(wanted), join(surprises, "<br>"));
      if (written + text.size() + row.size() + kLastLine > kMaxSummary) {
        ++left_out;
      } else {
        text += row;
      }
    }
  }
  if (left_out > 0)
    text += fmt::format("\nTo fit in a summary, the table leaves out {}; the log has them all.\n",
                        counted(left_out, "check"));
  return text + "\n";
}

}  // namespace popcheck
