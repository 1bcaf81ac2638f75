#include "apps/cli/settings.hpp"

#include <charconv>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "apps/cli/console.hpp"
#include "apps/cli/signals.hpp"
#include "check/cover_pattern.hpp"
#include "check/request.hpp"
#include "check/words.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "system/schedule/cover_text.hpp"

namespace popcheck::cli {
namespace {

// A positive number with one of the units, in any case.
double quantity(const std::string& text, std::string_view option, const std::map<std::string, double>& units,
                std::string_view example) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number, std::chars_format::fixed);
  std::string unit(trim({rest, end}));
  std::ranges::transform(unit, unit.begin(), [](unsigned char c) { return std::tolower(c); });
  if (error != std::errc() || !std::isfinite(number) || number <= 0 || !units.contains(unit)) {
    throw InputError(
        fmt::format("{} is '{}', but it must be a positive amount such as {}", option, text, example));
  }
  return std::min(number * units.at(unit), 1e18);
}

}  // namespace

std::uint64_t whole_number(const std::string& text, std::string_view option, std::uint64_t low,
                           std::uint64_t high) {
  std::uint64_t number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || rest != text.data() + text.size() || number < low || number > high) {
    throw InputError(
        fmt::format("{} is '{}', but it must be a whole number from {} to {}", option, text, low, high));
  }
  return number;
}

CheckOptions check_options(const Arguments& arguments) {
  CheckOptions options;
  options.fairness = parse_word<Fairness>(arguments.fairness, "--fairness");
  options.start = parse_word<Start>(arguments.start, "--start");
  options.engine = parse_engine(arguments.engine, "--engine");
  options.symmetry = !arguments.no_symmetry;
  options.stabilization_time = arguments.stabilization_time;
  options.coverage = arguments.coverage;
  options.attain_bounds = !arguments.traces.empty() || !arguments.tikz.empty() || !arguments.html.empty() ||
                          !arguments.itf.empty();
  options.properties = arguments.properties;
  return options;
}

Setup partial_setup(const Arguments& arguments) {
  Setup setup;
  setup.inits = arguments.inits;
  setup.legitimate = arguments.legitimate;
  setup.target = arguments.target;
  if (arguments.command == "simulate") setup.target_option = "--until";
  if (!arguments.design_for.empty()) setup.design_for = parse_cover(arguments.design_for, "--design-for");
  for (const std::string& define : arguments.defines) {
    const std::size_t equals = define.find('=');
    if (equals == std::string::npos)
      throw InputError(fmt::format("-D is '{}', but it must be NAME=VALUE", define));
    setup.parameters.emplace_back(trim(define.substr(0, equals)), trim(define.substr(equals + 1)));
  }
  return setup;
}

std::vector<int> cover_times(const Arguments& arguments, const std::shared_ptr<const Program>& program,
                             const Setup& setup) {
  return arguments.cover.empty() ? std::vector<int>()
                                 : CoverPattern(arguments.cover, "--cover", false).times(program, setup);
}

std::shared_ptr<const Model> load_model(const Arguments& arguments, Fairness fairness, Outputs& outputs) {
  std::shared_ptr<const Program> program = load_program(arguments.subject);
  outputs.add_source(*program);
  Setup setup = partial_setup(arguments);
  const int most = arguments.command == "simulate" ? kMaxAnonymousAgents : kMaxAgents;
  const auto agents = arguments.agents.empty() ? 0 : whole_number(arguments.agents, "--agents", 2, most);
  setup.agents = static_cast<int>(agents);
  set_population(setup, setup.agents, cover_times(arguments, program, setup), fairness, most);
  std::shared_ptr<const Model> model = instantiate(std::move(program), setup);
  check_lens(*model, arguments.lens);
  for (const Warning& warning : model->warnings) complain(warning.diagnostic().text());
  return model;
}

std::optional<double> seconds_in(const std::string& text, std::string_view option) {
  if (text.empty()) return std::nullopt;
  return quantity(text, option, {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}},
                  "60s or 10m");
}

int threads_asked_for(const Arguments& arguments) {
  if (arguments.threads.empty()) return 0;
  return static_cast<int>(whole_number(arguments.threads, "--threads", 1, kMaxThreads));
}

Budget::Settings budget_settings(const Arguments& arguments) {
  const int threads = threads_asked_for(arguments);
  Budget::Settings settings{.threads = threads > 0 ? threads : arguments.cluster.threads,
                            .seconds = seconds_in(arguments.timeout, "--timeout"),
                            .sharers = arguments.cluster.ranks_here,
                            .interrupt = &interrupted()};
  if (!arguments.memory.empty()) {
    std::map<std::string, double> units;
    for (double scale = 1; const std::string prefix : {"k", "m", "g", "t"})
      units[prefix] = units[prefix + "b"] = units[prefix + "ib"] = scale *= 1024;
    settings.memory = static_cast<std::uint64_t>(quantity(arguments.memory, "--memory", units, "500M or 8G"));
  }
  if (!arguments.quiet) settings.on_progress = show_progress;
  return settings;
}

}  // namespace popcheck::cli
