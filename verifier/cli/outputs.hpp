// Where a command's results go.
#pragma once

#include <optional>
#include <string>

#include "cli/arguments.hpp"
#include "report/terminal.hpp"
#include "support/function_ref.hpp"

namespace popcheck::cli {

class Outputs {
 public:
  /// Throws InputError now for a path that cannot be written, before any work is done for it.
  explicit Outputs(const Arguments& arguments);

  const Style& style() const { return style_; }

  /// The report for people. It gives way to a file that goes to standard output.
  void print(std::string_view text);
  /// Makes and writes the text, if the option was given.
  void write(const std::string& path, FunctionRef<std::string()> make);
  /// For --traces and --itf.
  void write_trace(const std::string& name, const Evidence& evidence);

  void fail(std::string_view message);
  /// One output that fails does not cost the others, so failures show only here. Returns the exit code.
  int finish(int code) const { return failed_ ? kBadInput : code; }

 private:
  const Arguments& arguments_;
  Style style_;
  bool prints_ = true;
  bool failed_ = false;
};

inline int exit_code(Verdict verdict) {
  return verdict == Verdict::Holds ? kHolds : (verdict == Verdict::Violated ? kViolated : kUndecided);
}

}  // namespace popcheck::cli
