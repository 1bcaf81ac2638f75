// Reports as text. Whatever came from the user has been made printable.
#pragma once

#include <map>
#include <string>

#include "decide/check.hpp"

namespace popcheck {

class Style {
 public:
  explicit Style(bool colour = false) : colour_(colour) {}
  std::string bold(std::string_view text) const { return paint("1", text); }
  std::string dim(std::string_view text) const { return paint("2", text); }
  std::string verdict(Verdict verdict, std::string_view text) const {
    return paint(verdict == Verdict::Holds ? "32" : (verdict == Verdict::Violated ? "1;31" : "33"), text);
  }

 private:
  std::string paint(std::string_view code, std::string_view text) const;
  bool colour_;
};

/// Lines to show in a trace, each after so many steps.
using Captions = std::multimap<std::size_t, std::string>;

/// One line for each step, with runs of meetings that change nothing folded; then what it shows.
std::string trace_text(const Evidence& evidence, const Style& style, Captions captions = {});

/// A verdict for each property, then each counterexample.
std::string check_text(const CheckResult& result, const Style& style);

/// A line for each.
std::string warnings_text(const std::vector<Diagnostic>& warnings, const Style& style,
                          std::string_view indent = "");

/// Breaks a paragraph at spaces. Each line starts with `indent`.
std::string wrapped(std::string_view paragraph, std::string_view indent = "");

}  // namespace popcheck
