#include "apps/cli/precious.hpp"

#include <algorithm>
#include <filesystem>

#include "apps/cli/step_shell.hpp"
#include "language/syntax/parser.hpp"
#include "output/formats/journal.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace popcheck::cli {
namespace {

// The largest model.
constexpr std::uintmax_t kMostBytesToJudge = std::uintmax_t{4} << 20U;

// By any one line, since it may have a mistake in another.
bool is_gate_file(const std::vector<std::string>& lines) {
  return std::ranges::any_of(lines, [](std::string line) {
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t' || c == '"' || c == '\''; });
    return line.starts_with("[[check]]") || line.starts_with("check=[");
  });
}

bool is_script(const std::vector<std::string>& lines) {
  const auto first =
      std::ranges::find_if(lines, [](const std::string& line) { return !without_comment(line).empty(); });
  return first != lines.end() && is_step_command(without_comment(*first));
}

bool is_model(const std::string& text) {
  Findings findings;
  return !parse_file(Source("", text), findings).declarations.empty() && findings.errors.empty();
}

// Empty if it is none of them.
std::string_view kind_of_text(const std::string& head) {
  if (head.starts_with(kJournalMark)) return "a journal";
  // JSON, HTML, XML and LaTeX may quote any text.
  if (head.find_first_of("{<%") == 0 || head.find('\0') != std::string::npos) return "";
  if (head.starts_with('\xFF') || head.starts_with('\xFE')) return "";
  const std::string text = normalize_text(head, "");
  const std::vector<std::string> lines = split(text, '\n');
  if (is_gate_file(lines)) return "a gate file";
  if (is_script(lines)) return "a script for 'step'";
  return is_model(text) ? "a model" : "";
}

std::string_view kind_of_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  const std::uintmax_t size = std::filesystem::file_size(target, error);
  if (error) return "";
  // These names protect even a draft.
  if (path.extension() == ".pop" || target.extension() == ".pop") return "named like a model";
  if (path.filename() == "popcheck.toml" || target.filename() == "popcheck.toml") return "a gate file";
  return kind_of_text(read_head(target, std::min(size, kMostBytesToJudge)));
}

}  // namespace

void require_replaceable(const std::string& path) {
  if (const std::string_view kind = path == "-" ? "" : kind_of_file(path); !kind.empty())
    throw InputError("'{}' is an input of popcheck ({}), and writing there would destroy it", printable(path),
                     kind);
}

}  // namespace popcheck::cli
