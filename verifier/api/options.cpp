#include "api/options.hpp"

#include <charconv>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include "check/words.hpp"
#include "support/files.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"
#include "system/instance/given_graph.hpp"
#include "system/schedule/cover_text.hpp"

namespace popcheck {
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

double seconds_in(const std::string& text, std::string_view option) {
  return quantity(text, option, {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}},
                  "60s or 10m");
}

std::uint64_t bytes_in(const std::string& text, std::string_view option) {
  std::map<std::string, double> units;
  for (double scale = 1; const std::string prefix : {"k", "m", "g", "t"})
    units[prefix] = units[prefix + "b"] = units[prefix + "ib"] = scale *= 1024;
  return static_cast<std::uint64_t>(quantity(text, option, units, "500M or 8G"));
}

Range agents_in(const std::string& text, std::string_view option, int most) {
  const auto agents = static_cast<int>(whole_number(text, option, 2, most));
  return {agents, agents};
}

std::pair<std::string, std::string> definition_in(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw InputError(fmt::format("-D is '{}', but it must be NAME=VALUE", text));
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

// "a,b" or "1..3". A comma inside brackets belongs to its value.
std::vector<std::string> values_in(const std::string& list, const std::string& name) {
  std::vector<std::string> values;
  for (const std::string& item : split_outside_brackets(list)) {
    if (item.find("..") == std::string::npos || item.find('(') != std::string::npos) {
      values.emplace_back(trim(item));
      continue;
    }
    const Range range = parse_range(item, "-D " + name, -kMaxCover, kMaxCover);
    for (int value = range.low; value <= range.high; ++value) values.push_back(std::to_string(value));
  }
  return values;
}

std::pair<std::size_t, std::size_t> shard_in(const std::string& text) {
  const std::vector<std::string> parts = split(text, '/');
  if (parts.size() != 2) throw InputError(fmt::format("--shard is '{}', but it must be like 1/4", text));
  const std::uint64_t count = whole_number(parts[1], "the number of shards", 1, 100'000);
  return {whole_number(parts[0], "the shard", 1, count), count};
}

// A name, a file, or the edges as reports write them. The number of agents has been read before.
void set_graph(Query& query, const std::string& text) {
  constexpr std::size_t kMaxGraphBytes = std::size_t{16} << 20U;
  if (has_item(kGraphNames, text)) return void(query.grid.common.graph = text);
  const std::string path = (std::filesystem::path(query.directory) / text).string();
  const bool is_written_out = text.find_first_not_of("0123456789-> ") == std::string::npos;
  if (std::error_code ignored; !is_written_out && !std::filesystem::exists(path, ignored))
    throw InputError("the graph '{}' is no file, and none of ring, line, star and complete{}", text,
                     did_you_mean(text, {kGraphNames.begin(), kGraphNames.end()}));
  if (!is_written_out) query.graph_bytes = read_bytes(query.graph_file = path, kMaxGraphBytes);
  const GivenGraph graph = is_written_out ? GivenGraph{0, edges_in(std::string(trim(text)), kMaxAgents)}
                                          : read_graph(path, normalize_text(query.graph_bytes, path));
  int agents = graph.agents;
  for (const GivenEdge& edge : graph.edges) agents = std::max({agents, edge.from + 1, edge.to + 1});
  if (query.grid.agents && query.grid.agents != Range{agents, agents} && !is_written_out)
    throw InputError("the graph in '{}' has {} agents, so leave --agents out or give that", path, agents);
  if (!query.grid.agents) query.grid.agents = Range{agents, agents};
  query.grid.common.graph = graph.text();
}

void pipe_model(Query& query) {
  const std::string& name = query.command == "replay" ? query.model : query.subject;
  if (name.empty()) throw InputError("--stdin needs '--model MODEL'");
  query.piped[file_key(name)] = read_bytes("/dev/stdin", kMaxFileBytes);
}

// Of the query `q`, from `text`.
#define SET(...)                                                                                     \
  [](Query& q, [[maybe_unused]] const std::string& text, [[maybe_unused]] const std::string& what) { \
    __VA_ARGS__;                                                                                     \
  }

// An option that means something else to another command has a row for each.
const std::vector<Option>& table() {
  using enum Option::Kind;
  constexpr std::string_view kRuns = "check prove sweep step simulate";
  constexpr std::string_view kLimited = "check prove sweep gate step simulate impossibility replay schedule";
  constexpr std::string_view kShown = "check prove sweep step simulate impossibility replay";
  constexpr auto kSubject = SET(q.subject = text);
  constexpr auto kCover = SET(q.grid.cover = CoverPattern(text, what, false));
  constexpr auto kTarget = SET(q.grid.common.target = text, q.grid.common.target_option = what);
  // clang-format off
  static const std::vector<Option> kOptions = {
    {"MODEL", "MODEL", "check prove sweep simulate impossibility lint", Question,
     "A .pop file, or a bundled model (see 'popcheck list')", kSubject},
    {"MODEL", "[MODEL]", "step", Question, "A .pop file, or a bundled model; --from needs none", kSubject},
    {"TRACE", "TRACE", "replay", Question, "A trace that --traces wrote, or the .json that --certificate did", kSubject},
    {"GATE", "[GATE]", "gate", Question, "The gate file (default popcheck.toml)", kSubject},
    {"TIMES", "TIMES...", "schedule", Question, "One cover time for each agent",
     SET(q.subject += (q.subject.empty() ? "" : " ") + text)},

    {"--where", "EXPR", "prove", System, "Only the populations with such n, mobiles, cv_min and cv_max",
     SET(q.options.where = text), "where"},
    {"--cover", "TIMES", "check step simulate", System,
     "One cover time for each agent, base station first, or one for all, as 12 or 2*pairs", kCover},
    {"--cover", "TIMES", "impossibility", System, "The cover times of the small system S1", kCover},
    {"--cover", "TIMES", "sweep", System, "A range such as 3..12 or pairs..2*pairs, or one for each agent",
     SET(q.grid.cover = CoverPattern(text, what))},
    {"--agents", "N", "check step simulate", System, "The number of agents, base station included",
     SET(q.grid.agents = agents_in(text, what, q.command == "simulate" ? kMaxAnonymousAgents : kMaxAgents))},
    {"--agents", "N", "impossibility", System, "The number of agents in the large system S2 (default: one more)",
     SET(q.impossibility.large_agents = agents_in(text, what, kMaxAgents).low)},
    {"--agents", "N", "sweep", System, "The number of agents, base station included, or a range such as 3..5",
     SET(q.grid.agents = parse_range(text, what, 2, kMaxAgents))},
    {"--define", "NAME=VALUE...", "check prove step simulate impossibility", System, "Set a param",
     SET(q.grid.common.parameters.push_back(definition_in(text)))},
    {"--define", "NAME=VALUE...", "sweep", System, "Values of a param, as in relay=faster,nobody",
     SET(const auto [name, list] = definition_in(text); q.grid.parameters.emplace_back(name, values_in(list, name)))},
    {"--init", "EXPR...", "check prove sweep step simulate impossibility", System, "One more 'init' condition",
     SET(q.grid.common.inits.push_back(text)), "init"},
    {"--graph", "GRAPH", "check sweep step simulate", System,
     "In place of the model's: ring, line, star, complete, or a file of edges, DOT or graph6", SET(set_graph(q, text)), "graph"},
    {"--graphs", "connected|trees", "sweep", System, "Each such graph once, up to isomorphism",
     SET(if (!q.grid.common.graph.empty()) throw InputError("give either --graph or --graphs");
         require_one_of(text, {"connected", "trees"}, what); q.grid.graphs = text)},
    {"--fairness", join(words_for(Fairness()), "|"), kRuns, System, "Which schedules count (default cover)",
     SET(q.options.fairness = parse_word<Fairness>(text, what)), "fairness"},
    {"--start", join(words_for(Start()), "|"), kRuns, System, "clean (the default), or any for self-stabilization",
     SET(q.options.start = parse_word<Start>(text, what)), "start"},
    {"--design-for", "TIMES", "check sweep step simulate", System, "The population that constants and rules assume",
     SET(q.grid.common.design_for = parse_cover(text, what)), "design_for"},
    {"--property", "NAME...", kRuns, Question, "Only this property", SET(q.options.properties.push_back(text))},
    {"--ask", "FORMULA...", kRuns, System, "Check this in place of the model's properties; it is called ask-1",
     SET(q.asked.push_back(text); q.options.properties.push_back(question_name(q.asked.size()))), "ask"},
    {"--legitimate", "EXPR", "check sweep", Question,
     "With --start any: check the proof that has these legitimate configurations",
     SET(q.grid.common.legitimate = text), "legitimate"},
    {"--stabilization-time", "", "check sweep", Question, "With --start any: the worst case, or a lower bound",
     SET(q.options.stabilization_time = true)},
    {"--coverage", "", "check sweep", Question, "List the branches that no reachable step takes",
     SET(q.options.coverage = true)},
    {"--expected-time", "EXPR", "check sweep", Question,
     "With --fairness global: the expected meetings until this is true", kTarget, "until"},
    {"--probability", "EXPR", "check sweep simulate", Question,
     "With --fairness global: the chance that this is ever true", SET(q.grid.common.event = text)},
    {"--within", "K", "check sweep simulate", Question, "For that chance: within so many meetings",
     SET(if (q.grid.common.event.empty()) throw InputError("--within needs '--probability EXPR'");
         q.options.within = whole_number(text, what, 0, kMostWithin))},
    {"--engine", join(engine_names(), "|"), "check sweep", Question, "auto, the default, combines the others",
     SET(q.options.engine = engine_names()[require_one_of(text, engine_names(), what)]), "engine"},
    {"--no-symmetry", "", "check sweep", Question, "Tell all agents apart", SET(q.options.symmetry = false)},

    {"--threads", "N", kLimited, Manner, "By default one for each core",
     SET(q.limits.threads = q.batch.helper_threads = static_cast<int>(whole_number(text, what, 1, kMaxThreads)))},
    {"--memory", "SIZE", kLimited, Question, "Such as 8G; by default 80% of what is available",
     SET(q.limits.memory = bytes_in(text, what))},
    {"--timeout", "TIME", kLimited, Question, "Such as 60s, 10m or 2h", SET(q.limits.seconds = seconds_in(text, what))},
    {"--quiet", "", kLimited, Manner, "Show no progress", SET(q.quiet = true)},
    {"--case-timeout", "TIME", "sweep gate", Question, "For each case; --timeout is for all together",
     SET(q.batch.case_seconds = seconds_in(text, what))},
    {"--resume", "FILE", "sweep gate", Manner, "Keep finished cases in this journal, and skip those that it has"},

    {"--model", "MODEL", "replay", Question, "Instead of the one that the file names", SET(q.model = text)},
    {"--stdin", "", "check prove sweep simulate impossibility lint replay", Question,
     "Read the model from standard input; MODEL is then only its name and its place", SET(pipe_model(q))},
    {"--stdio", "", "lsp", Manner, "It changes nothing; some editors pass it", SET(q.quiet = true)},
    {"--from", "TRACE", "step", Question, "Go on from the end of this trace, in its system", SET(q.from = text)},
    {"--seed", "S", "simulate", Question, "The same seed gives the same run (default 1)",
     SET(q.simulation.seed = whole_number(text, what, 0, std::numeric_limits<std::uint64_t>::max()))},
    {"--steps", "K", "simulate", Question, "Meetings and actions to take (default 10000, or more with --until)",
     SET(q.simulation.steps = whole_number(text, what, 0, 1'000'000'000'000'000))},
    {"--until", "EXPR", "simulate", Question, "Also estimate the meetings until this is true", kTarget},
    {"--runs", "N", "simulate", Question, "For --until and --probability (default 100)",
     SET(if (q.grid.common.target.empty() && q.grid.common.event.empty())
           throw InputError("--runs needs '--until EXPR' or '--probability EXPR'");
         q.simulation.runs = whole_number(text, what, 1, 10'000'000))},
    {"--critical", "DEF", "impossibility", Question, "The def that says whether an agent is critical (default critical)",
     SET(q.impossibility.critical = text)},
    {"--token", "DEF", "impossibility", Question, "The def that counts tokens (default tokens, if there is one)",
     SET(q.impossibility.token = text)},
    {"--property", "NAME", "impossibility", Question, "The 'always' property to break (default safety)",
     SET(q.impossibility.property = text)},
    {"--only", "NAME...", "gate", Question, "Only the checks with this name, in which * matches anything",
     SET(q.only.push_back(text))},
    {"--shard", "I/N", "gate", Question, "Only the I-th of N equal parts, from 1", SET(q.shard = shard_in(text))},

    {"--hide", "VAR...", kShown, Manner, "Leave these variables out of traces",
     SET(for (const std::string& name : split(text, ',')) if (!name.empty()) q.lens.hidden.emplace_back(trim(name))), "hide"},
    {"--show", "EXPR...", kShown, Manner, "Show this value in traces; x in it is each mobile agent",
     SET(q.lens.shown.push_back(text)), "show"},
    {"--json", "FILE", "check prove lint schedule replay step simulate impossibility sweep gate list", Manner,
     "Write the result as JSON; - is standard output"},
    {"--html", "FILE", "check prove sweep gate step simulate impossibility replay", Manner, "Write a report as one web page"},
    {"--traces", "DIR", "check prove gate simulate impossibility", Manner, "Write each trace there, for 'popcheck replay'"},
    {"--itf", "DIR", "check prove gate simulate impossibility replay", Manner,
     "Write each trace there in the Informal Trace Format"},
    {"--certificate", "DIR", "prove", Manner, "Write each proof there, for 'popcheck replay' and for any SMT solver"},
    {"--junit", "FILE", "check prove gate", Manner, "Write JUnit XML"},
    {"--tikz", "FILE", "check prove step simulate impossibility replay", Manner, "Write the trace as a figure for LaTeX"},
    {"--dot", "FILE", "check", Manner, "Write the configuration graph, if it is small, for Graphviz"},
    {"--csv", "FILE", "sweep", Manner, "Write the table as CSV"},
    {"--csv", "FILE", "simulate", Manner, "Write the time of each run as CSV"},
    {"--latex", "FILE", "sweep", Manner, "Write the table for LaTeX, with booktabs"}};
  // clang-format on
  return kOptions;
}

#undef SET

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

std::vector<const Option*> options_of(std::string_view command) {
  std::vector<const Option*> found;
  for (const Option& option : table()) {
    if (std::ranges::count(split(option.commands, ' '), command) > 0) found.push_back(&option);
  }
  return found;
}

const Option& find_option(std::string_view command, std::string_view name) {
  std::vector<std::string> known;
  for (const Option* option : options_of(command)) {
    if (option->name == name) return *option;
    known.emplace_back(option->name);
  }
  throw InputError(fmt::format("'{}' has no option '{}'{}", command, name, did_you_mean(name, known)));
}

Query begin_query(const std::string& command, const Words& words) {
  Query query{.command = command, .subject = command == "gate" ? "popcheck.toml" : ""};
  for (const auto& [option, text] : words) {
    if (option->is_output()) query.outputs[std::string(option->name)] = text;
  }
  query.options.distribution = command == "check" && query.outputs.contains("--html");
  if (command == "prove") query.options.where = "";
  for (const char* with_traces : {"--traces", "--itf", "--html", "--tikz"})
    query.options.attain_bounds |= query.outputs.contains(with_traces);
  return query;
}

void complete_query(Query& query, const Words& words) {
  for (const auto& [option, text] : words) {
    if (!option->is_output()) option->set(query, text, std::string(option->name));
  }
}

std::string command_line(const std::string& command, const Words& words) {
  std::string line = "popcheck " + command;
  for (const auto& [option, text] : words) {
    if (option->kind == Option::Kind::Manner) continue;
    const bool is_like_option = text.starts_with("-");
    if (option->is_positional()) {
      line += " " + shell_word(is_like_option ? "./" + text : text);
    } else {
      line += fmt::format(" {}{}", option->name,
                          option->value.empty() ? "" : (is_like_option ? "=" : " ") + shell_word(text));
    }
  }
  return line;
}

}  // namespace popcheck
