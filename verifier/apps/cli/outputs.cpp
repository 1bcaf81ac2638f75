#include "apps/cli/outputs.hpp"

#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "api/options.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/precious.hpp"
#include "apps/cli/signals.hpp"
#include "kernel/proof/checker.hpp"
#include "output/formats/certificate_json.hpp"
#include "output/formats/github.hpp"
#include "output/formats/itf.hpp"
#include "output/formats/trace_json.hpp"
#include "output/page/html.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace popcheck::cli {
namespace {

namespace fs = std::filesystem;

// Whether popcheck wrote it, and for this case of a gate, if any. The steps are not kept, since they may be
// many.
bool is_our_trace(const fs::path& path, const std::string& gate_case) {
  if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(path, ignored))) return false;
  const auto keep = [](int depth, Json::parse_event_t event, const Json& key) {
    return event != Json::parse_event_t::key || depth > 1 || key == "blame" || key == "case" ||
           key == "#meta";
  };
  const Json head = Json::parse(std::ifstream(path), keep, false);
  const bool is_itf = head.contains(Json::json_pointer("/#meta/varTypes/in_loop"));
  const Json& facts = is_itf ? head["#meta"] : head;
  return (is_itf || head.contains("blame")) &&
         (facts.contains("case") ? facts["case"] == gate_case : gate_case.empty());
}

}  // namespace

// mpirun gives a rank a terminal wherever its own output goes, so there is no colour under it.
Outputs::Outputs(const Query& query) : query_(query) {
  style = Style(query.batch.helpers == nullptr && wants_colour(STDOUT_FILENO));
  for (const auto& [option, path] : query.outputs) {
    if (path.starts_with("--"))
      throw InputError(
          fmt::format("the option before '{0}' lacks its path; if that is the path, write './{0}'", path));
  }
  const std::string journal = query.output("--resume");
  if (file_identity(journal) == "-") throw InputError("--resume needs a file, and not standard output");
  for (const auto& [option, path] : query.outputs)
    find_option(query.command, option).value == "DIR" ? prepare_directory(path) : files_.push_back(path);
  std::set<std::string> taken;
  for (const std::string& path : files_) {
    check_writable(path);
    if (path != journal) require_replaceable(path);  // a journal refuses all other files
    if (const std::string identity = file_identity(path); !identity.empty() && !taken.insert(identity).second)
      throw InputError(fmt::format("two outputs would both go to '{}'", path));
  }
  prints_ = !taken.contains("-");
}

void Outputs::protect(const std::string& input) {
  if (std::error_code ignored;
      !fs::is_regular_file(input, ignored) || !inputs_.insert(file_identity(input)).second)
    return;
  for (const std::string& path : files_) {
    if (inputs_.contains(file_identity(path)))
      throw InputError(fmt::format("'{}' is an input, and writing there would destroy it", path));
  }
}

bool Outputs::is_taken(const std::string& path) const {
  const std::string identity = file_identity(path);
  return inputs_.contains(identity) || std::ranges::count(files_, identity, file_identity) > 0;
}

void Outputs::print(std::string_view text) {
  if (!prints_) return;
  const bool failed_before = std::exchange(failed_, false);
  write("-", [&] { return inert(text); });
  prints_ = !failed_;
  failed_ |= failed_before;
}

void Outputs::warn(std::string_view message) { complain(message); }

void Outputs::fail(std::string_view message) {
  complain(fmt::format("popcheck: error: {}", message));
  failed_ = true;
}

void Outputs::write(const std::string& path, FunctionRef<std::string()> make) {
  if (path.empty()) return;
  erase_progress();
  try {
    std::string text;
    if (const auto obstacle = limits::attempt([&] { text = make(); }))
      return fail(fmt::format("'{}' is not written: {}", printable(path), obstacle->what()));
    require_replaceable(path);  // again, since another run may have begun a journal there
    write_file(path, text, interrupted());
    written_.insert(path);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

int Outputs::write(const Report& report) {
  erase_progress();
  if (report.outcomes)
    annotate([&](const std::string& workspace) { return github_annotations(*report.outcomes, workspace); });
  write(query_.output("--json"), [&] {
    Json json = report.json();
    json["provenance"] = provenance_json(provenance, false);
    return to_text(json);
  });
  write_traces(report, query_.output("--traces"), ".json", trace_json);
  write_traces(report, query_.output("--itf"), ".itf.json", itf_json);
  if (report.result && query_.outputs.contains("--certificate"))
    write_certificates(*report.result, query_.output("--certificate"));
  write(query_.output("--html"), [&] { return page_html(report.page(), provenance); });
  for (const auto& [option, make] : report.files) write(query_.output(option), make);
  if (report.outcomes) add_to_summary(*report.outcomes);
  if (report.text) print(report.text());
  return failed_ ? kBadInput : report.code;
}

// What had a trace in an earlier run must not seem to have it still. The number in the name of a gate's trace
// changes with --only, --shard and the file, so it does not count.
void Outputs::write_traces(const Report& report, const std::string& folder, const std::string& ending,
                           Json (*make)(const Evidence&, const std::string&)) {
  if (folder.empty()) return;
  const auto unnumbered = [](const std::string& name) {
    return name.substr(std::min(name.find_first_not_of("0123456789"), name.size()));
  };
  std::multimap<std::string, std::string> earlier;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string file = entry.path().filename();
    earlier.emplace(report.outcomes ? unnumbered(file) : file, fmt::format("{}/{}", folder, file));
  }
  for (const Report::NamedTrace& trace : report.traces) {
    if (trace.evidence)
      write_in_folder(fmt::format("{}/{}{}", folder, trace.name, ending), "trace",
                      [&] { return to_text(make(*trace.evidence, trace.gate_case)); });
    for (auto [old, end] = earlier.equal_range(unnumbered(trace.name) + ending); old != end; ++old) {
      if (!written_.contains(old->second) && is_our_trace(old->second, trace.gate_case))
        remove_earlier(old->second, "trace");
    }
  }
}

// What had a proof in an earlier run must not seem to have it still, unless only a limit is in the way.
void Outputs::write_certificates(const CheckResult& result, const std::string& folder) {
  for (const PropertyResult& property : result.properties) {
    const std::string stem = folder + "/" + property.name;
    if (property.proof) {
      write_in_folder(stem + ".json", "certificate",
                      [&] { return to_text(certificate_json(property.proof->certificate())); });
      write_in_folder(stem + ".smt2", "certificate", [&] { return property.proof->script(); });
    }
    for (const std::string& path : {stem + ".json", stem + ".smt2"}) {
      const std::string head = read_head(path, 100);
      if (!property.proof && result.limits.empty() &&
          (head.starts_with(proof::kScriptMark) || head.find("\"certificate\":") < 10))
        remove_earlier(path, "certificate");
    }
  }
}

void Outputs::write_in_folder(const std::string& path, std::string_view what,
                              FunctionRef<std::string()> make) {
  if (!is_taken(path)) return write(path, make);
  fail(fmt::format("a {} would go to '{}', which is an input or another output", what, printable(path)));
}

void Outputs::remove_earlier(const std::string& path, std::string_view what) {
  if (is_taken(path)) return;
  std::error_code error;
  fs::remove(path, error)
      ? print(fmt::format("Removed the earlier {} {}.\n", what, printable(path)))
      : fail(fmt::format("cannot remove the earlier {} '{}': {}", what, printable(path), error.message()));
}

// A CI service reads its commands from both streams.
void Outputs::annotate(FunctionRef<std::string(const std::string&)> make) {
  if (query_.command != "gate" || environment("GITHUB_ACTIONS") != "true") return;
  write(prints_ ? "-" : "/dev/stderr", [&] { return make(std::string(environment("GITHUB_WORKSPACE"))); });
}

void Outputs::add_to_summary(const std::vector<GateOutcome>& outcomes) try {
  const std::string path(environment("GITHUB_STEP_SUMMARY"));
  if (path.empty()) return;
  require_replaceable(path);
  std::ofstream file(path, std::ios::app | std::ios::ate);
  if (!(file << github_summary(outcomes, std::max<std::streamoff>(file.tellp(), 0)) << std::flush))
    fail(fmt::format("cannot write the step summary '{}'", printable(path)));
} catch (const InputError& error) {
  fail(error.what());
}

void Outputs::write_error(const InputError& error) {
  for (const Diagnostic& one : error.diagnostics())
    annotate([&](const std::string& workspace) { return github_annotation(one, "popcheck", workspace); });
  // A file keeps its earlier result.
  const std::string path = query_.output("--json");
  if (std::error_code ignored; !path.empty() && (file_identity(path) == "-" || fs::is_fifo(path, ignored)))
    write(path, [&] {
      return to_text({{"schema", kSchema}, {"diagnostics", diagnostics_json(error.diagnostics())}});
    });
}

// A session may well be saved over the trace that it went on from.
void Outputs::save(const std::string& path, const std::string& text) {
  require_replaceable(path);
  const std::string identity = file_identity(path);
  if ((is_taken(path) && identity != file_identity(query_.from)) ||
      (!identity.empty() && identity == file_identity("/dev/stdin")))
    throw InputError(fmt::format("'{}' is an input or another output", path));
  write_file(path, text, interrupted());
}

}  // namespace popcheck::cli
