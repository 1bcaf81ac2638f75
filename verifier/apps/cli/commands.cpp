#include "apps/cli/commands.hpp"

#include <filesystem>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "apps/cli/console.hpp"
#include "apps/cli/outputs.hpp"
#include "apps/cli/settings.hpp"
#include "output/formats/study_json.hpp"
#include "output/formats/trace_json.hpp"
#include "output/formats/trace_reader.hpp"
#include "output/page/html.hpp"
#include "output/text/study_text.hpp"
#include "output/text/trace_text.hpp"
#include "output/words/story.hpp"
#include "output/words/summary.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "system/schedule/cover_text.hpp"

namespace popcheck::cli {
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

}  // namespace

std::shared_ptr<const Evidence> load_trace(const Arguments& arguments, const std::string& path,
                                           const std::string& model, Outputs& outputs) {
  auto evidence = replay_text(outputs.read_source(path, kMaxTraceBytes, false), path,
                              [&](const std::string& name, const std::string& file) {
                                auto program =
                                    model.empty() ? program_for_trace(path, name, file) : load_program(model);
                                outputs.add_source(*program);
                                return program;
                              });
  check_lens(evidence->model(), arguments.lens);
  return evidence;
}

void within_limits(const Arguments& arguments, FunctionRef<void(Budget&)> work) {
  {
    Budget budget(budget_settings(arguments));
    std::optional<GaveUp> obstacle;
    budget.spend([&] { obstacle = limits::attempt([&] { work(budget); }); });
    if (obstacle) throw GaveUp(*obstacle);
  }
  erase_progress();
}

int run_schedule(const Arguments& arguments, Outputs& outputs) {
  const std::vector<int> cover = parse_cover(join(arguments.words, " "), "the vector");
  if (cover.size() < 2)
    throw InputError("give a cover time for each of at least two agents, as in 'popcheck schedule 4,4,4'");
  CoverStudy study;
  within_limits(arguments, [&](Budget& budget) { study = study_cover(cover, budget); });
  outputs.write_json([&] { return schedule_json(study); });
  outputs.print(schedule_text(study));
  return !study.found.acceptable ? kUndecided : (*study.found.acceptable ? kHolds : kViolated);
}

int run_replay(const Arguments& arguments, Outputs& outputs) {
  std::shared_ptr<const Evidence> evidence;
  try {
    within_limits(arguments, [&](Budget&) {
      evidence = load_trace(arguments, arguments.subject, arguments.model, outputs);
    });
  } catch (const Rejection& rejection) {
    outputs.write_json([&] {
      return Json{
          {"schema", kSchema}, {"valid", false}, {"step", rejection.step()}, {"reason", rejection.what()}};
    });
    outputs.write_page([&] {
      return notice_page(arguments.subject, "violated",
                         fmt::format("The trace is not valid. At {}.", rejection.what()));
    });
    outputs.write_figure(nullptr);
    if (!arguments.itf.empty()) complain("popcheck: a trace that is not valid is not written to --itf");
    outputs.print(outputs.style().verdict(Verdict::Violated, "The trace is not valid.") + " At " +
                  printable(rejection.what()) + "\n");
    return kViolated;
  }
  const Trace& trace = evidence->trace();
  outputs.write_json([&] {
    return Json{{"schema", kSchema}, {"valid", true}, {"trace", trace_json(*evidence)}};
  });
  outputs.write_page([&] { return trace_page(*evidence, arguments.lens); });
  outputs.write_figure(evidence.get());
  outputs.write_trace(trace.claim == Claim::Run ? "run" : trace.property, *evidence);
  outputs.print(fmt::format("{}\n\n{}\n{}\n{}\n", outputs.style().bold(describe_system(system_of(*evidence))),
                            outputs.style().bold(heading_of(*evidence)),
                            trace_text(*evidence, outputs.style(), arguments.lens),
                            outputs.style().verdict(Verdict::Holds, "The trace is valid.")));
  outputs.print(overridden_defaults(evidence->model()));
  outputs.print(warnings_text(diagnostics(evidence->warnings()), outputs.style()));
  return kHolds;
}

int run_list(const Arguments&, Outputs& outputs) {
  const std::vector<BundledModel> models = bundled_models();
  std::size_t width = 0;
  for (const BundledModel& model : models) width = std::max(width, model.name.size());
  std::string text;
  Json list = Json::array();
  for (const auto& [name, summary] : models) {
    text += fmt::format("{}  {}\n", outputs.style().bold(fmt::format("{:<{}}", name, width)), summary);
    list.push_back({{"name", name}, {"summary", summary}});
  }
  outputs.write_json([&] { return Json{{"schema", kSchema}, {"models", list}}; });
  outputs.print(text);
  return kHolds;
}

}  // namespace popcheck::cli
