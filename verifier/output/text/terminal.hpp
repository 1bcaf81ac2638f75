// Reports as text. Whatever came from the user has been made printable.
#pragma once

#include <string>

#include "analyses/explain/lens.hpp"
#include "check/check.hpp"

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

/// A verdict for each property, then each counterexample.
std::string check_text(const CheckResult& result, const Style& style, const Lens& lens = {});

/// A line for each.
std::string warnings_text(const std::vector<Diagnostic>& warnings, const Style& style,
                          std::string_view indent = "");

/// Breaks a paragraph at spaces. Each line starts with `indent`.
std::string wrapped(std::string_view paragraph, std::string_view indent = "");

}  // namespace popcheck
