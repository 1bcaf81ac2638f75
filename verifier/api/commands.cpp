#include "api/commands.hpp"

#include <filesystem>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "analyses/proving/prove.hpp"
#include "kernel/proof/checker.hpp"
#include "output/formats/certificate_json.hpp"
#include "output/formats/csv.hpp"
#include "output/formats/json_input.hpp"
#include "output/formats/junit.hpp"
#include "output/formats/result_json.hpp"
#include "output/formats/study_json.hpp"
#include "output/formats/tikz.hpp"
#include "output/formats/trace_json.hpp"
#include "output/formats/trace_reader.hpp"
#include "output/page/html.hpp"
#include "output/text/study_text.hpp"
#include "output/text/trace_text.hpp"
#include "output/words/story.hpp"
#include "output/words/summary.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "system/schedule/cover_text.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxTraceBytes = std::size_t{512} << 20U;

// A trace is often replayed from another directory, or on another machine, than it was made in.
std::shared_ptr<const Program> program_for_trace(const std::string& trace, const std::string& name,
                                                 const std::string& file) {
  namespace fs = std::filesystem;

  if (file.empty() && (!name.ends_with(".pop") || name.starts_with("models/"))) return load_program(name);
  const fs::path beside = fs::path(trace).parent_path();
  for (const fs::path& path : {fs::path(file), fs::path(name), beside / name, beside / ".." / name,
                               beside / fs::path(name).filename()}) {
    if (std::error_code ignored; fs::is_regular_file(path, ignored)) return load_program(path.string());
  }
  throw InputError(fmt::format(
      "cannot find '{}', the model of this trace; give it with --model, or to 'step' as its MODEL", name));
}

// A trace sets every param, so it can stay valid after a default has been repaired.
std::string overridden_defaults(const Model& traced) {
  Setup plain = traced.setup;
  plain.parameters.clear();
  std::map<std::string, std::string> defaults;
  try {
    limits::attempt([&] {
      const std::shared_ptr<const Model> model = instantiate(traced.program, plain);
      defaults.insert(model->parameters.begin(), model->parameters.end());
    });
  } catch (const InputError&) {
    return "";  // the defaults do not suit this population
  }
  std::vector<std::string> parts;
  for (const auto& [name, value] : traced.parameters) {
    if (defaults.contains(name) && defaults[name] != value)
      parts.push_back(fmt::format("{}={} (by default {})", name, value, defaults[name]));
  }
  return parts.empty() ? "" : wrapped("Note: the trace sets " + join(parts, ", ") + ".");
}

ProgramFinder finder(const std::string& path, const std::string& model, const Unsaved& piped,
                     Client& client) {
  return [&](const std::string& name, const std::string& file) {
    auto program = model.empty() ? program_for_trace(path, name, file) : load_program(model, "", piped);
    client.add_source(*program);
    return program;
  };
}

// The report of `impossibility` or `simulate` has one trace in it.
std::shared_ptr<const Evidence> replay_trace(const Item& file, const ProgramFinder& find, const Lens& lens) {
  auto evidence = replay_json(file.find("trace").value_or(file), find);
  check_lens(evidence->model(), lens);
  return evidence;
}

Report not_valid(const Query& query, Client& client, const std::string& what, const std::string& reason,
                 const Json& json) {
  const std::string verdict = fmt::format("The {} is not valid.", what);
  client.print(client.style.verdict(Verdict::Violated, verdict) + " " + printable(reason) + "\n");
  return {.code = kViolated,
          .json = [kept = std::make_shared<Json>(json)] { return *kept; },
          .page = [&query, words = verdict + " " + reason +
                                   "."] { return notice_page(query.subject, "violated", words); },
          .files = {{"--tikz", [&] { return figure_of(nullptr, query.lens, client); }}}};
}

Report replay_certificate(const Query& query, Client& client, const proof::Certificate& certificate,
                          Budget& budget) try {
  if (query.outputs.contains("--itf") || query.outputs.contains("--tikz") || !query.lens.hidden.empty() ||
      !query.lens.shown.empty())
    throw InputError("--itf, --tikz, --hide and --show are for a trace, and this is a certificate");
  const Stopwatch watch;
  const auto result = std::make_shared<CheckResult>(recheck(certificate, budget));
  result->seconds = watch.seconds();
  return {.code = kHolds,
          .text =
              [&, result] {
                return check_text(*result, client.style) +
                       client.style.verdict(Verdict::Holds, "The certificate is valid.") + "\n";
              },
          .json =
              [result] {
                return Json{{"schema", kSchema}, {"valid", true}, {"proof", check_json(*result)}};
              },
          .page = [&, result] { return check_page(*result, query.lens); },
          .result = result};
} catch (const proof::Flaw& flaw) {
  return not_valid(query, client, "certificate", fmt::format("That is because {}", flaw.what()),
                   {{"schema", kSchema}, {"valid", false}, {"reason", flaw.what()}});
}

Report run_replay(const Query& query, Client& client) try {
  std::shared_ptr<const Evidence> evidence;
  Report report;
  within_limits(query.limits, [&](Budget& budget) {
    const nlohmann::json json =
        parse_json(client.read_source(query.subject, kMaxTraceBytes, false), query.subject);
    const Item file(json, query.subject);
    const ProgramFinder find = finder(query.subject, query.model, query.piped, client);
    if (!file.find("certificate")) return void(evidence = replay_trace(file, find, query.lens));
    report = replay_certificate(query, client, read_certificate(file, find), budget);
  });
  if (!evidence) return report;
  const auto text = [&, evidence] {
    const Style& style = client.style;
    return fmt::format("{}\n\n{}\n{}\n{}\n{}{}", style.bold(describe_system(system_of(*evidence))),
                       style.bold(heading_of(*evidence)), trace_text(*evidence, style, query.lens),
                       style.verdict(Verdict::Holds, "The trace is valid."),
                       overridden_defaults(evidence->model()),
                       warnings_text(diagnostics(evidence->warnings()), style));
  };
  return {.code = kHolds,
          .text = text,
          .json =
              [evidence] {
                return Json{{"schema", kSchema}, {"valid", true}, {"trace", trace_json(*evidence)}};
              },
          .page = [&, evidence] { return trace_page(*evidence, query.lens); },
          .files = {{"--tikz", [&, evidence] { return figure_of(evidence.get(), query.lens, client); }}},
          .traces = {{evidence->trace().claim == Claim::Run ? "run" : evidence->trace().property, evidence}}};
} catch (const Rejection& rejection) {
  if (query.outputs.contains("--itf"))
    client.warn("popcheck: a trace that is not valid is not written to --itf");
  return not_valid(
      query, client, "trace", fmt::format("At {}", rejection.what()),
      {{"schema", kSchema}, {"valid", false}, {"step", rejection.step()}, {"reason", rejection.what()}});
}

Report run_schedule(const Query& query, Client&) {
  const std::vector<int> cover = parse_cover(query.subject, "the vector");
  if (cover.size() < 2)
    throw InputError("give a cover time for each of at least two agents, as in 'popcheck schedule 4,4,4'");
  CoverStudy study;
  within_limits(query.limits, [&](Budget& budget) { study = study_cover(cover, budget); });
  return {.code = !study.found.acceptable ? kUndecided : (*study.found.acceptable ? kHolds : kViolated),
          .text = [study] { return schedule_text(study); },
          .json = [study] { return schedule_json(study); }};
}

Report run_lint(const Query& query, Client& client) {
  const std::shared_ptr<const Program> program = query.model_text.empty()
                                                     ? read_program(query.subject, "", query.piped)
                                                     : read_program_text(query.subject, query.model_text);
  client.add_source(*program);
  std::vector<Diagnostic> all = program->errors;
  std::ranges::move(diagnostics(program->warnings), std::back_inserter(all));
  for (const Diagnostic& one : all) client.warn(one.text());
  client.print(fmt::format("{}: {}, {}.\n", printable(program->name),
                           counted(program->errors.size(), "error"),
                           counted(program->warnings.size(), "warning")));
  return {
      .code = program->errors.empty() ? kHolds : kBadInput, .json = [program, all] {
        return Json{{"schema", kSchema}, {"model", program->name}, {"diagnostics", diagnostics_json(all)}};
      }};
}

Report run_list(const Query&, Client& client) {
  const std::vector<BundledModel> models = bundled_models();
  std::size_t width = 0;
  for (const BundledModel& model : models) width = std::max(width, model.name.size());
  Json list = Json::array();
  for (const auto& [name, summary] : models) {
    client.print(fmt::format("{}  {}\n", client.style.bold(fmt::format("{:<{}}", name, width)), summary));
    list.push_back({{"name", name}, {"summary", summary}});
  }
  return {.code = kHolds, .json = [list = Json{{"schema", kSchema}, {"models", list}}] { return list; }};
}

// clang-format off
constexpr auto kCommands = std::to_array<Command>({
    {"check", "Decide a model's properties in every schedule",
     "mutex --cover 4,4,4\nmutex --agents 4 --cover 12 --start any --html report.html\n"
     "mutex --cover 4,4,4 -D switch_reloads=true --traces traces", run_check},
    {"prove", "Prove a model's properties for every population, or find one in which they fail",
     "mutex --where 'n >= 3 and cv_min == cv_max' --start any --property safety --certificate proofs", run_prove},
    {"lint", "Find a model's mistakes, with no population", "mutex", run_lint},
    {"schedule", "Find a periodic schedule for cover times, or say why there is none", "4,12,12,12\n4,6,11,11",
     run_schedule},
    {"replay", "Check a trace or a certificate again, and show it", "traces/safety.json --html trace.html", run_replay},
    {"step", "Take a model's steps by hand, or from a script on standard input",
     "mutex --cover 4,4,4\n--from traces/safety.json", nullptr},
    {"simulate", "Make a random run of a large population; it can refute, never prove",
     "mutex --agents 100 --cover 6000 --steps 100000 --seed 7", run_simulate},
    {"impossibility", "Construct the counterexample of Beauquier and Burman's Theorem 2", "mutex --cover 3,3,3",
     run_impossibility},
    {"sweep", "Check every acceptable vector of cover times in a range",
     "mutex --agents 3 --cover 3..12 --start any\nmutex --agents 3 --cover 3..6 -D relay=faster,nobody --csv sweep.csv",
     run_sweep},
    {"gate", "Run the checks of a gate file, each against its expected outcome",
     "popcheck.toml --junit results.xml\npopcheck.toml --shard 1/4", run_gate},
    {"lsp", "Serve an editor, by the Language Server Protocol on standard input and output", "", nullptr},
    {"list", "List the bundled models", "", run_list}});
// clang-format on

// As the command's own JSON says "undecided".
Json no_result_json(const std::string& command, const GaveUp& obstacle) {
  const std::string reason = obstacle.what();
  Json json = {{"schema", kSchema}, {"verdict", "inconclusive"}, {"reason", reason}};
  if (is_limit(obstacle.cause())) json["limits"] = limits_json({obstacle.cause()});
  if (command == "check" || command == "prove" || command == "simulate") json["properties"] = Json::array();
  if (command == "sweep") json.update({{"summary", Json::array({reason})}, {"cases", Json::array()}});
  if (command == "gate") json.update({{"passed", false}, {"checks", Json::array()}});
  if (command == "impossibility") json["outcome"] = "undecided";
  if (command == "replay") json["valid"] = nullptr;
  return json;
}

// No file is left to tell of an earlier run.
Report no_result(const Query& query, const GaveUp& obstacle) {
  const std::string title = query.command + " " + query.subject;
  const std::string reason = obstacle.what();
  const auto just = [](std::string_view text) { return [kept = std::string(text)] { return kept; }; };
  const GateOutcome outcome{.gate_case = {.check = title, .name = title},
                            .comparisons = {{query.command, Status::Undecided, reason}}};
  return {
      .json = [&query, obstacle] { return no_result_json(query.command, obstacle); },
      .page = [title,
               reason] { return notice_page(title, "inconclusive", "There is no result: " + reason + "."); },
      .files = {{"--junit", just(junit_xml({outcome}))},
                {"--csv",
                 just(query.command == "sweep" ? "agents,cover,verdict\n,,inconclusive\n" : runs_csv({}))},
                {"--tikz", just(kNothingToTypeset)},
                {"--latex", just(kNothingToTypeset)},
                {"--dot", just("digraph configurations {\n  label=\"inconclusive\";\n}\n")}}};
}

}  // namespace

void Client::add_source(const Program& program) {
  provenance.add(program);
  for (const Source& source : program.sources) protect(source.name);
}

std::string Client::read_source(const std::string& path, std::size_t max_bytes, bool is_shown) {
  const std::string bytes = read_bytes(path, max_bytes);
  std::string text = normalize_text(bytes, path);
  provenance.add(path, bytes, is_shown ? text : "");
  return text;
}

std::span<const Command> commands() { return kCommands; }

const Command& find_command(std::string_view name) {
  std::vector<std::string> known;
  for (const Command& command : kCommands) {
    if (command.name == name) return command;
    known.emplace_back(command.name);
  }
  throw InputError(fmt::format("unknown command '{}'{}", name, did_you_mean(name, known)),
                   {"See 'popcheck --help'."});
}

Report answer(const Query& query, Client& client, Report (*run)(const Query&, Client&)) {
  Report report;
  const std::optional<GaveUp> obstacle = limits::attempt([&] { report = run(query, client); });
  if (!obstacle) return report;
  client.warn("popcheck: inconclusive: " + printable(obstacle->what()));
  return no_result(query, *obstacle);
}

void within_limits(const Budget::Settings& limits, FunctionRef<void(Budget&)> work) {
  Budget budget(limits);
  std::optional<GaveUp> obstacle;
  budget.spend([&] { obstacle = limits::attempt([&] { work(budget); }); });
  if (obstacle) throw GaveUp(*obstacle);
}

std::shared_ptr<const Evidence> load_trace(const std::string& path, const std::string& model,
                                           const Lens& lens, Client& client) {
  const nlohmann::json json = parse_json(client.read_source(path, kMaxTraceBytes, false), path);
  return replay_trace(Item(json, path), finder(path, model, {}, client), lens);
}

}  // namespace popcheck
