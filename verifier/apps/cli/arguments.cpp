#include "apps/cli/arguments.hpp"

#include <algorithm>
#include <cctype>
#include <deque>
#include <sstream>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "api/commands.hpp"
#include "api/popcheck.hpp"
#include "apps/cli/signals.hpp"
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

// What the parser fills in for an option of one command.
struct Field {
  const Option* option;
  std::vector<std::string> values;
  std::string value;
  bool is_set = false;
};

void declare(CLI::App& command, Field& field) {
  const Option& option = *field.option;
  const std::string name =
      std::string(option.name == "--define" ? "-D," : (option.name == "--quiet" ? "-q," : "")) += option.name;
  const std::string help =
      std::string(option.help) + (option.is_repeatable() && !option.is_positional() ? " (repeatable)" : "");
  if (option.value.empty()) return void(command.add_flag(name, field.is_set, help));
  CLI::Option* added =
      option.is_repeatable()
          ? command.add_option(name, field.values, help)->allow_extra_args(option.is_positional())
          : command.add_option(name, field.value, help);
  added->type_name(option.is_positional() ? "" : replaced(option.value, "...", ""))
      ->required(option.is_positional() && !option.value.starts_with("["))
      ->check([](const std::string& text) { return trim(text).empty() ? "its value is empty" : ""; });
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

[[noreturn]] void explain(const std::vector<std::string>& words, const CLI::ParseError& error) {
  const std::string_view command = find_command(words[0]).name;
  std::string message = error.what();
  try {
    for (const std::string& word : words) {
      if (word.starts_with("--") && word != "--help") find_option(command, word.substr(0, word.find('=')));
    }
  } catch (const InputError& unknown) {
    message = unknown.diagnostic().message;
  }
  throw InputError(message, {fmt::format("See 'popcheck {} --help'.", command)});
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, char** argv) {
  CLI::App app("A model checker for population protocols with cover times.", "popcheck");
  app.set_version_flag("--version", "popcheck " + std::string(version()));
  app.require_subcommand(1);
  std::deque<Field> fields;
  for (const auto& [name, purpose, examples, run] : commands()) {
    CLI::App& command = *app.add_subcommand(std::string(name), std::string(purpose));
    command.footer("Examples:" +
                   replaced(fmt::format("\n{}", examples), "\n", fmt::format("\n  popcheck {} ", name)));
    for (const Option* option : options_of(name)) declare(command, fields.emplace_back(Field{option}));
  }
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
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    explain(words, error);
  }
  Arguments arguments{app.get_subcommands().front()->get_name()};
  for (Field& field : fields) {
    if (field.is_set || !field.value.empty()) field.values.push_back(field.value);
    for (const std::string& value : field.values) arguments.words.emplace_back(field.option, value);
  }
  return arguments;
}

}  // namespace popcheck::cli
