#include "apps/cli/arguments.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <utility>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "api/popcheck.hpp"
#include "apps/cli/signals.hpp"
#include "check/words.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace popcheck::cli {
namespace {

constexpr const char* kOverview = R"(Examples:
  popcheck list
  popcheck check mutex --cover 4,4,4
  popcheck check mutex --cover 3,10,10 --start any --property safety
  popcheck check classic/majority4 --agents 21 --fairness global
  popcheck impossibility mutex --cover 3,3,3

'popcheck COMMAND --help' has a command's options.
Exit: 0 all holds, 1 something is violated, 2 bad input, 3 something is undecided.)";

// Declares the options of one command.
class Command {
 public:
  Command(CLI::App& app, Arguments& arguments, const std::string& name, const std::string& purpose,
          const std::string& examples)
      : command_(*app.add_subcommand(name, purpose)), to_(arguments) {
    command_.footer("Examples:\n" + examples);
    command_.callback([&arguments, name] { arguments.command = name; });
    option("--json", to_.json, "FILE", "Write the result as JSON; - is standard output");
  }

  template <class T>
  CLI::Option* option(const std::string& name, T& value, const std::string& kind, const std::string& help) {
    const auto reject_empty = [](const std::string& text) {
      return trim(text).empty() ? "its value is empty" : "";
    };
    return command_.add_option(name, value, help)->type_name(kind)->check(reject_empty);
  }

  void repeatable(const std::string& name, std::vector<std::string>& values, const std::string& kind,
                  const std::string& help) {
    option(name, values, kind, help + " (repeatable)")->allow_extra_args(false);
  }

  Command& model(const std::string& agents, const std::string& cover,
                 const std::string& define = "Set a param", bool is_required = true) {
    option("MODEL", to_.subject, "", "A .pop file, or a bundled model (see 'popcheck list')")
        ->required(is_required);
    option("--cover", to_.cover, "TIMES", cover);
    option("--agents", to_.agents, "N", agents);
    repeatable("-D,--define", to_.defines, "NAME=VALUE", define);
    repeatable("--init", to_.inits, "EXPR", "One more 'init' condition");
    return *this;
  }

  Command& system() {
    option("--fairness", to_.fairness, "KIND", "cover (the default), weak or global");
    option("--start", to_.start, "KIND", "clean (the default), or any for self-stabilization");
    option("--design-for", to_.design_for, "TIMES", "The population that constants and rules assume");
    repeatable("--property", to_.properties, "NAME", "Only this property");
    return *this;
  }

  Command& measures() {
    option("--legitimate", to_.legitimate, "EXPR",
           "With --start any: check the proof that has these legitimate configurations");
    command_.add_flag("--stabilization-time", to_.stabilization_time,
                      "With --start any: the worst case, or a lower bound");
    command_.add_flag("--coverage", to_.coverage, "List the branches that no reachable step takes");
    option("--expected-time", to_.target, "EXPR",
           "With --fairness global: the expected meetings until this is true");
    return *this;
  }

  Command& engine() {
    option("--engine", to_.engine, "KIND", join(engine_names(), ", ") + " (auto by default)");
    command_.add_flag("--no-symmetry", to_.no_symmetry, "Tell all agents apart");
    return *this;
  }

  Command& limits() {
    option("--threads", to_.threads, "N", "By default one for each core");
    option("--memory", to_.memory, "SIZE", "Such as 8G; by default 80% of what is available");
    option("--timeout", to_.timeout, "TIME", "Such as 60s, 10m or 2h");
    command_.add_flag("-q,--quiet", to_.quiet, "Show no progress");
    return *this;
  }

  Command& batch() {
    option("--case-timeout", to_.case_timeout, "TIME", "For each case; --timeout is for all together");
    option("--resume", to_.resume, "FILE", "Keep finished cases in this journal, and skip those that it has");
    return *this;
  }

  Command& html() {
    option("--html", to_.html, "FILE", "Write a report as one web page");
    return *this;
  }
  Command& lens() {
    option("--hide", to_.lens.hidden, "VAR", "Leave these variables out of traces (repeatable)")
        ->allow_extra_args(false)
        ->delimiter(',');
    repeatable("--show", to_.lens.shown, "EXPR", "Show this value in traces; x in it is each mobile agent");
    return *this;
  }
  Command& tikz() {
    option("--tikz", to_.tikz, "FILE", "Write the trace as a figure for LaTeX");
    return *this;
  }
  Command& junit() {
    option("--junit", to_.junit, "FILE", "Write JUnit XML");
    return *this;
  }
  Command& traces() {
    option("--traces", to_.traces, "DIR", "Write each trace there, for 'popcheck replay'");
    option("--itf", to_.itf, "DIR", "Write each trace there in the Informal Trace Format");
    return *this;
  }

  CLI::App& app() { return command_; }

 private:
  CLI::App& command_;
  Arguments& to_;
};

void declare_commands(CLI::App& app, Arguments& to) {
  const std::string agents = "The number of agents, base station included";
  const std::string cover =
      "One cover time for each agent, base station first, or one for all, as 12 or 2*pairs";
  Command check(app, to, "check", "Decide a model's properties in every schedule",
                "  popcheck check mutex --cover 4,4,4\n"
                "  popcheck check mutex --agents 4 --cover 12 --start any --html report.html\n"
                "  popcheck check mutex --cover 4,4,4 -D switch_reloads=true --traces traces");
  check.model(agents, cover).system().measures().engine().limits().traces().html().junit().lens().tikz();
  check.option("--dot", to.dot, "FILE", "Write the configuration graph, if it is small, for Graphviz");

  Command schedule(app, to, "schedule", "Find a periodic schedule for cover times, or say why there is none",
                   "  popcheck schedule 4,12,12,12\n  popcheck schedule 4,6,11,11");
  schedule.limits().option("TIMES", to.words, "", "One cover time for each agent")->required();

  Command replay(app, to, "replay", "Check a trace again, step by step, and show it",
                 "  popcheck replay traces/safety.json --html trace.html");
  replay.limits()
      .html()
      .lens()
      .tikz()
      .option("TRACE", to.subject, "", "A file that --traces wrote")
      ->required();
  replay.option("--model", to.model, "MODEL", "Instead of the one that the trace names");
  replay.option("--itf", to.itf, "DIR", "Write the trace there in the Informal Trace Format");

  Command step(app, to, "step", "Take a model's steps by hand, or from a script on standard input",
               "  popcheck step mutex --cover 4,4,4\n  popcheck step --from traces/safety.json");
  step.model(agents, cover, "Set a param", false).system().limits().html().lens().tikz();
  CLI::Option* from =
      step.option("--from", to.from, "TRACE", "Go on from the end of this trace, in its system");
  for (const char* name :
       {"--cover", "--agents", "--define", "--init", "--fairness", "--start", "--design-for"})
    from->excludes(step.app().get_option(name));

  Command simulate(app, to, "simulate", "Make a random run of a large population; it can refute, never prove",
                   "  popcheck simulate mutex --agents 100 --cover 6000 --steps 100000 --seed 7");
  simulate.model(agents, cover).system().limits().traces().html().lens().tikz();
  simulate.option("--seed", to.seed, "S", "The same seed gives the same run (default 1)");
  simulate.option("--steps", to.steps, "K",
                  "Meetings and actions to take (default 10000, or more with --until)");
  simulate.option("--until", to.target, "EXPR", "Also estimate the meetings until this is true");
  simulate.option("--runs", to.runs, "N", "For that estimate (default 100)");

  Command impossibility(app, to, "impossibility",
                        "Construct the counterexample of Beauquier and Burman's Theorem 2",
                        "  popcheck impossibility mutex --cover 3,3,3");
  impossibility
      .model("The number of agents in the large system S2 (default: one more)",
             "The cover times of the small system S1")
      .limits()
      .traces()
      .html()
      .lens()
      .tikz();
  impossibility.option("--critical", to.critical, "DEF",
                       "The def that says whether an agent is critical (default critical)");
  impossibility.option("--token", to.token, "DEF",
                       "The def that counts tokens (default tokens, if there is one)");
  impossibility
      .option("--property", to.properties, "NAME", "The 'always' property to break (default safety)")
      ->expected(1)
      ->allow_extra_args(false);

  Command sweep(app, to, "sweep", "Check every acceptable vector of cover times in a range",
                "  popcheck sweep mutex --agents 3 --cover 3..12 --start any\n"
                "  popcheck sweep mutex --agents 3 --cover 3..6 -D relay=faster,nobody --csv sweep.csv");
  sweep
      .model(agents + ", or a range such as 3..5",
             "A range such as 3..12 or pairs..2*pairs, or one for each agent",
             "Values of a param, as in relay=faster,nobody")
      .system()
      .measures()
      .engine()
      .limits()
      .batch()
      .html()
      .lens();
  sweep.option("--csv", to.csv, "FILE", "Write the table as CSV");
  sweep.option("--latex", to.latex, "FILE", "Write the table for LaTeX, with booktabs");

  Command gate(
      app, to, "gate", "Run the checks of a gate file, each against its expected outcome",
      "  popcheck gate popcheck.toml --junit results.xml\n  popcheck gate popcheck.toml --shard 1/4");
  gate.limits().batch().html().junit().traces().option("FILE", to.subject, "",
                                                       "The gate file (default popcheck.toml)");
  gate.repeatable("--only", to.only, "NAME", "Only the checks with this name, in which * matches anything");
  gate.option("--shard", to.shard, "I/N", "Only the I-th of N equal parts, from 1");

  Command(app, to, "list", "List the bundled models", "  popcheck list");
}

// A vector typed as `4, 4, 4` arrives in pieces.
std::vector<std::string> words_of(int argc, char** argv) {
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    if (word.starts_with("--") && word.find('=') + 1 == word.size())
      throw InputError(fmt::format("{}: its value is empty", word.substr(0, word.size() - 1)));
    const bool follows_comma = !words.empty() && words.back().ends_with(",") && !word.empty() &&
                               std::isdigit(static_cast<unsigned char>(word[0])) != 0;
    if (follows_comma || (!words.empty() && word.starts_with(","))) {
      words.back() += word;
    } else {
      words.push_back(word);
    }
  }
  return words;
}

std::string line_of(const CLI::App& command) {
  static const std::set<std::string> kLeftOut = {"json",    "traces", "itf",   "html",  "junit",
                                                 "dot",     "csv",    "tikz",  "latex", "hide",
                                                 "threads", "show",   "quiet", "resume"};
  std::string line = "popcheck " + command.get_name();
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_positional() ? "" : option->get_lnames().front();
    for (const std::string& value : kLeftOut.contains(name) ? CLI::results_t() : option->results()) {
      if (name.empty()) {
        line += " " + shell_word(value.starts_with("-") ? "./" + value : value);
      } else {
        line += option->get_expected_max() == 0
                    ? " --" + name
                    : fmt::format(" --{}{}{}", name, value.starts_with("-") ? "=" : " ", shell_word(value));
      }
    }
  }
  return line;
}

[[noreturn]] void explain(CLI::App& app, const std::vector<std::string>& words,
                          const CLI::ParseError& error) {
  std::vector<std::string> known;
  if (app.get_subcommands().empty()) {
    for (const CLI::App* command : app.get_subcommands(nullptr)) known.push_back(command->get_name());
    throw InputError(fmt::format("unknown command '{}'{}", words[0], did_you_mean(words[0], known)),
                     {"See 'popcheck --help'."});
  }
  const CLI::App& command = *app.get_subcommands().front();
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  std::string message = error.what();
  for (const std::string& word : words) {
    const std::string name = word.substr(0, word.find('='));
    if (!name.starts_with("--") || std::ranges::count(known, name) > 0) continue;
    message = fmt::format("'{}' has no option '{}'{}", command.get_name(), name, did_you_mean(name, known));
  }
  throw InputError(message, {fmt::format("See 'popcheck {} --help'.", command.get_name())});
}

}  // namespace

std::variant<Arguments, int> parse_arguments(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("A model checker for population protocols with cover times.", "popcheck");
  app.set_version_flag("--version", "popcheck " + std::string(version()));
  app.require_subcommand(1);
  declare_commands(app, arguments);
  app.footer(kOverview);
  app.get_formatter()->column_width(32);

  const std::vector<std::string> words = words_of(argc, argv);
  if (words.empty()) throw InputError("give a command.", split("\n" + app.help(), '\n'));
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::Success& done) {
    std::ostringstream text;
    app.exit(done, text, text);
    write_file("-", text.str(), interrupted());
    return kHolds;
  } catch (const CLI::ParseError& error) {
    explain(app, words, error);
  }
  arguments.line = line_of(*app.get_subcommands().front());
  for (std::string& name : arguments.lens.hidden) name = std::string(trim(name));
  if (arguments.command == "sweep" && arguments.html.empty() &&
      !(arguments.lens.hidden.empty() && arguments.lens.shown.empty()))
    throw InputError("a sweep shows traces only on its page, so --hide and --show need --html");
  if (arguments.command == "gate" && arguments.subject.empty()) arguments.subject = "popcheck.toml";
  return arguments;
}

}  // namespace popcheck::cli
