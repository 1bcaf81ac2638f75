#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyses/studies/session.hpp"
#include "apps/cli/outputs.hpp"

namespace popcheck::cli {

// How a line for `popcheck step` is written.

/// Trimmed. A comment begins a word, so a path may have those marks.
std::string without_comment(std::string_view line);
/// Brackets and commas only part them, as in "do ask(a1, 2)".
std::vector<std::string> step_words(std::string text);

const std::vector<std::string>& step_commands();
bool is_step_command(const std::string& text);

/// The file that the rest of a line names, in quotes or not, before any comment. Throws InputError.
std::string file_named_in(std::string_view rest);

// The commands of `popcheck step`.

class StepShell {
 public:
  StepShell(Session& session, Outputs& outputs, const Lens& lens)
      : session_(session), model_(session.model()), outputs_(outputs), lens_(lens), viewer_(model_, lens) {}

  /// Says where it starts.
  void greet();
  /// Returns false after `quit`. A bad line is an InputError.
  bool run(std::string_view line);
  /// Whether the next line is to choose an outcome.
  bool is_asking() const { return !offered_.empty(); }
  /// The lines that have made the session what it is.
  std::vector<std::string> moves() const { return {moves_.begin(), moves_.end() - (is_asking() ? 1 : 0)}; }

 private:
  using Words = std::vector<std::string>;

  void meet(const Words& words);
  void act(const Words& words);
  void back(const Words& words);
  void list_steps(const Words& words);
  void show(const std::string& expression);
  void set(const std::string& assignment);
  void why(const Words& words);
  void save(const std::string& path);

  int agent(const std::string& name) const;
  Value value(const std::string& text, const Type& type, const std::string& what) const;
  Step meeting(const std::string& first, const std::string& second) const;
  std::pair<Step, std::optional<std::vector<Value>>> action(const Words& words) const;

  void offer(std::vector<Session::Way> ways);
  void choose(const std::string& answer);
  void take(Session::Way way);
  std::string effect(const Session::Way& way);
  void tell_breaches(bool only_new);
  void tell_configuration();

  Session& session_;
  const Model& model_;
  Outputs& outputs_;
  const Lens& lens_;
  Viewer viewer_;
  std::vector<Session::Way> offered_;
  std::vector<std::string> moves_;
};

}  // namespace popcheck::cli
