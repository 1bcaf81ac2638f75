#include "apps/cli/outputs.hpp"

#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "apps/cli/console.hpp"
#include "apps/cli/precious.hpp"
#include "apps/cli/signals.hpp"
#include "output/formats/itf.hpp"
#include "output/formats/json.hpp"
#include "output/formats/junit.hpp"
#include "output/formats/tikz.hpp"
#include "output/formats/trace_json.hpp"
#include "output/page/html.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace popcheck::cli {
namespace {

namespace fs = std::filesystem;

// The beginning of a trace says who wrote it, and for which case of a gate.
bool is_our_trace(const std::string& path, const std::string& gate_case) {
  const std::string head = read_head(path, 1U << 20U);
  const bool is_plain = head.starts_with("{\n  \"schema\": ") && head.find(",\n  \"property\": \"") < 20 &&
                        head.find("\n  \"claim\": ") != std::string::npos;
  const bool is_itf = head.starts_with("{\n  \"#meta\": {\n    \"format\": \"ITF\",\n") &&
                      head.find(R"("varTypes": {"event":"Str","in_loop":"Bool")") != std::string::npos;
  const std::string key = is_plain ? "\n  \"case\": " : "\n    \"case\": ";
  std::string name = to_text(gate_case);
  name.back() = ',';
  return (is_plain || is_itf) && (gate_case.empty() ? head.find(key) == std::string::npos
                                                    : head.find(key + name) != std::string::npos);
}

// That shows in a document, as an empty file would not.
constexpr std::string_view kNothingToTypeset =
    "% Made by popcheck.\n\\fbox{popcheck has nothing to show here.}\n";

// As the command's own JSON says "undecided".
Json no_result_json(const std::string& command, const GaveUp& obstacle) {
  const std::string reason = obstacle.what();
  Json json = {{"schema", kSchema}, {"verdict", "inconclusive"}, {"reason", reason}};
  if (is_limit(obstacle.cause())) json["limits"] = limits_json({obstacle.cause()});
  if (command == "check" || command == "simulate") json["properties"] = Json::array();
  if (command == "sweep") json.update({{"summary", Json::array({reason})}, {"cases", Json::array()}});
  if (command == "gate") json.update({{"passed", false}, {"checks", Json::array()}});
  if (command == "impossibility") json["outcome"] = "undecided";
  if (command == "replay") json["valid"] = nullptr;
  return json;
}

}  // namespace

// mpirun gives a rank a terminal wherever its own output goes, so there is no colour under it.
Outputs::Outputs(const Arguments& arguments)
    : arguments_(arguments), style_(arguments.cluster.helpers == nullptr && wants_colour(STDOUT_FILENO)) {
  std::vector<std::string> paths = files();
  paths.insert(paths.end(), {arguments.traces, arguments.itf});
  for (const std::string& path : paths) {
    if (path.starts_with("--"))
      throw InputError(
          fmt::format("the option before '{0}' lacks its path; if that is the path, write './{0}'", path));
  }
  if (file_identity(arguments.resume) == "-")
    throw InputError("--resume needs a file, and not standard output");
  protect(arguments.subject);
  protect(arguments.model);
  protect(arguments.from);
  protect("/dev/stdin");
  for (const std::string& directory : {arguments.traces, arguments.itf}) {
    if (!directory.empty()) prepare_directory(directory);
  }
  std::set<std::string> taken;
  for (const std::string& path : files()) {
    check_writable(path);
    if (path != arguments.resume) require_replaceable(path);  // a journal refuses all other files
    if (const std::string identity = file_identity(path); !identity.empty() && !taken.insert(identity).second)
      throw InputError(fmt::format("two outputs would both go to '{}'", path));
  }
  prints_ = !taken.contains("-");
}

std::vector<std::string> Outputs::files() const {
  std::vector<std::string> paths{arguments_.json, arguments_.html, arguments_.junit, arguments_.dot,
                                 arguments_.csv,  arguments_.tikz, arguments_.latex, arguments_.resume};
  std::erase(paths, "");
  return paths;
}

void Outputs::protect(const std::string& input) {
  if (std::error_code ignored;
      !fs::is_regular_file(input, ignored) || !inputs_.insert(file_identity(input)).second)
    return;
  for (const std::string& path : files()) {
    if (inputs_.contains(file_identity(path)))
      throw InputError(fmt::format("'{}' is an input, and writing there would destroy it", path));
  }
}

std::string Outputs::read_source(const std::string& path, std::size_t max_bytes, bool is_shown) {
  const std::string bytes = read_bytes(path, max_bytes);
  std::string text = normalize_text(bytes, path);
  provenance_.add(path, bytes, is_shown ? text : "");
  return text;
}

void Outputs::add_script(const std::vector<std::string>& lines) {
  std::string words;
  for (const std::string& line : lines) words += " " + shell_word(line);
  provenance_.command = fmt::format("printf '%s\\n'{} | {}", words, arguments_.line);
}

void Outputs::write_json(FunctionRef<Json()> make) {
  write(arguments_.json, [&] {
    Json json = make();
    json["provenance"] = provenance_json(provenance_, false);
    return to_text(json);
  });
}

void Outputs::write_page(FunctionRef<Json()> make) {
  write(arguments_.html, [&] { return page_html(make(), provenance_); });
}

void Outputs::add_source(const Program& program) {
  provenance_.add(program);
  for (const Source& source : program.sources) protect(source.name);
}

bool Outputs::is_taken(const std::string& path) const {
  const std::string identity = file_identity(path);
  return inputs_.contains(identity) || std::ranges::any_of(files(), [&](const std::string& file) {
           return file_identity(file) == identity;
         });
}

void Outputs::print(std::string_view text) {
  if (!prints_) return;
  const bool failed_before = std::exchange(failed_, false);
  write("-", [&] { return inert(text); });
  prints_ = !failed_;
  failed_ |= failed_before;
}

void Outputs::print_commands(std::string_view text) {
  write(prints_ ? "-" : "/dev/stderr", [&] { return std::string(text); });
}

void Outputs::write(const std::string& path, FunctionRef<std::string()> make) {
  if (path.empty()) return;
  erase_progress();
  try {
    const std::string text = make();
    require_replaceable(path);  // again, since another run may have begun a journal there
    write_file(path, text, interrupted());
    written_.insert(path);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

// A session may well be saved over the trace that it went on from.
void Outputs::save(const std::string& path, const std::string& text) {
  require_replaceable(path);
  const std::string identity = file_identity(path);
  if ((is_taken(path) && identity != file_identity(arguments_.from)) ||
      (!identity.empty() && identity == file_identity("/dev/stdin")))
    throw InputError(fmt::format("'{}' is an input or another output", path));
  write_file(path, text, interrupted());
}

void Outputs::add_to_summary(const std::string& path, FunctionRef<std::string(std::size_t)> make) {
  if (path.empty()) return;
  try {
    require_replaceable(path);
  } catch (const InputError& error) {
    return fail(error.what());
  }
  std::ofstream file(path, std::ios::app | std::ios::ate);
  if (!(file << make(std::max<std::streamoff>(file.tellp(), 0)) << std::flush))
    fail(fmt::format("cannot write the step summary '{}'", printable(path)));
}

void Outputs::write_figure(const Evidence* evidence) {
  if (arguments_.tikz.empty()) return;
  const bool is_too_large = evidence != nullptr && evidence->model().agents() > kMaxAgents;
  if (is_too_large) fail(fmt::format("--tikz draws at most {} agents", with_commas(kMaxAgents)));
  if (evidence == nullptr) complain("popcheck: there is no trace, so the file of --tikz has no figure");
  write(arguments_.tikz, [&] {
    return evidence == nullptr || is_too_large ? std::string(kNothingToTypeset)
                                               : figure_text(storyboard_of(*evidence, arguments_.lens));
  });
}

std::string figure_text(const Storyboard& board) {
  for (const Picture::Variable& variable : board.pictures[0].lanes.back().variables) {
    if (!variable.is_expression || variable.name == board.colouring[0]) continue;
    complain(
        fmt::format("popcheck: warning: the figure's lanes show '{}', and not '{}'; write an agent's name "
                    "for x to give that a lane of its own",
                    board.colouring[0], variable.name));
  }
  return tikz_figure(board);
}

void Outputs::fail(std::string_view message) {
  complain(fmt::format("popcheck: error: {}", message));
  failed_ = true;
}

void Outputs::write_trace(const std::string& name, const Evidence& evidence, const std::string& gate_case) {
  const auto write_in = [&](const std::string& folder, std::string_view ending,
                            Json (*make)(const Evidence&, const std::string&)) {
    if (folder.empty()) return;
    const std::string path = fmt::format("{}/{}{}", folder, name, ending);
    if (is_taken(path))
      return fail(
          fmt::format("a trace would go to '{}', which is an input or another output", printable(path)));
    write(path, [&] { return to_text(make(evidence, gate_case)); });
  };
  write_in(arguments_.traces, ".json", trace_json);
  write_in(arguments_.itf, ".itf.json", itf_json);
}

void Outputs::remove_trace(const std::string& name, const std::string& gate_case) {
  for (const auto& [folder, ending] :
       {std::pair(arguments_.traces, ".json"), std::pair(arguments_.itf, ".itf.json")}) {
    const std::string path = folder + "/" + name + ending;
    if (folder.empty() || written_.contains(path) || !is_our_trace(path, gate_case) || is_taken(path))
      continue;
    if (std::error_code error; !fs::remove(path, error)) {
      fail(fmt::format("cannot remove the earlier trace '{}': {}", printable(path), error.message()));
    } else {
      print(fmt::format("Removed the earlier trace {}.\n", printable(path)));
    }
  }
}

std::set<std::string> Outputs::traces() const {
  std::set<std::string> names;
  for (const std::string& folder : {arguments_.traces, arguments_.itf}) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
      const std::string file = entry.path().filename();
      names.insert(file.substr(0, file.find('.')));
    }
  }
  return names;
}

void Outputs::write_error(const Diagnostic& error) {
  if (arguments_.json.empty() || file_identity(arguments_.json) != "-") return;
  write(arguments_.json, [&] {
    return to_text({{"schema", kSchema}, {"diagnostics", diagnostics_json({error})}});
  });
}

void Outputs::write_no_result(const GaveUp& obstacle) {
  const std::string reason = obstacle.what();
  complain("popcheck: inconclusive: " + printable(reason));
  const std::string title = fmt::format("{} {}", arguments_.command, arguments_.subject);
  const auto write_once = [&](const std::string& path, FunctionRef<std::string()> make) {
    if (!written_.contains(path)) write(path, make);
  };
  if (!written_.contains(arguments_.json))
    write_json([&] { return no_result_json(arguments_.command, obstacle); });
  if (!written_.contains(arguments_.html))
    write_page([&] { return notice_page(title, "inconclusive", "There is no result: " + reason + "."); });
  write_once(arguments_.junit, [&] {
    return junit_xml({{.gate_case = {.check = title, .name = title},
                       .comparisons = {{arguments_.command, Status::Undecided, reason}}}});
  });
  write_once(arguments_.csv, [] { return std::string("agents,cover,verdict\n,,inconclusive\n"); });
  for (const std::string& path : {arguments_.tikz, arguments_.latex})
    write_once(path, [] { return std::string(kNothingToTypeset); });
  write_once(arguments_.dot,
             [] { return std::string("digraph configurations {\n  label=\"inconclusive\";\n}\n"); });
}

}  // namespace popcheck::cli
