// Where a command's results go.
#pragma once

#include <set>
#include <string>

#include "apps/cli/arguments.hpp"
#include "output/text/terminal.hpp"
#include "output/words/provenance.hpp"
#include "output/words/storyboard.hpp"
#include "support/function_ref.hpp"

namespace popcheck::cli {

class Outputs {
 public:
  /// Throws InputError now for a path that cannot be written, before any work is done for it.
  explicit Outputs(const Arguments& arguments);

  /// Of what the result rests on. Throws InputError if an output would overwrite one of the program's files.
  void add_source(const Program& program);
  /// The text of another such file, which a page shows if `is_shown`.
  std::string read_source(const std::string& path, std::size_t max_bytes, bool is_shown);
  /// The lines of standard input that the result rests on.
  void add_script(const std::vector<std::string>& lines);

  const Style& style() const { return style_; }
  /// The report for people. It gives way to a file that goes to standard output.
  void print(std::string_view text);
  /// Commands for a CI service, which reads both streams.
  void print_commands(std::string_view text);
  /// Makes and writes the text, if the option was given.
  void write(const std::string& path, FunctionRef<std::string()> make);
  /// For --json and --html, with the provenance.
  void write_json(FunctionRef<Json()> make);
  void write_page(FunctionRef<Json()> make);

  /// The same for a file that is named only now. Throws InputError if it cannot or must not be written.
  void save(const std::string& path, const std::string& text);
  /// For the step summary of a CI service, which only grows. `make` is told how many bytes it has.
  void add_to_summary(const std::string& path, FunctionRef<std::string(std::size_t)> make);
  /// For --tikz. With no trace the file says so, and tells of no earlier run.
  void write_figure(const Evidence* evidence);

  /// For --traces and --itf. `gate_case` is the name of the case that it belongs to, if any.
  void write_trace(const std::string& name, const Evidence& evidence, const std::string& gate_case = "");
  /// Removes the files that write_trace() made for these in an earlier run.
  void remove_trace(const std::string& name, const std::string& gate_case = "");
  /// The names of the traces that are in those folders now.
  std::set<std::string> traces() const;

  /// For a command that a limit has ended before it had a result: no file is left to tell of an earlier run.
  void write_no_result(const GaveUp& obstacle);
  /// For a mistake in the input. That replaces no file, so it goes only to JSON on standard output.
  void write_error(const Diagnostic& error);

  void fail(std::string_view message);
  /// One output that fails does not cost the others, so failures show only here. Returns the exit code.
  int finish(int code) const { return failed_ ? kBadInput : code; }

 private:
  std::vector<std::string> files() const;
  void protect(const std::string& input);
  bool is_taken(const std::string& path) const;

  const Arguments& arguments_;
  Style style_;
  Provenance provenance_{arguments_.line};
  std::set<std::string> inputs_, written_;  // by identity, and by path
  bool prints_ = true;
  bool failed_ = false;
};

inline int exit_code(Verdict verdict) {
  return verdict == Verdict::Holds ? kHolds : (verdict == Verdict::Violated ? kViolated : kUndecided);
}

/// As TikZ, with a warning for each --show that it leaves out.
std::string figure_text(const Storyboard& board);

}  // namespace popcheck::cli
