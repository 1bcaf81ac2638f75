// The one table of options. The command line, its help, the keys of a gate file and Request::options read it,
// and completion and the man page read that help.
#pragma once

#include "api/query.hpp"

namespace popcheck {

struct Option {
  enum class Kind {
    System,    // it says which system is meant
    Question,  // the result depends on it in some other way
    Manner     // the result does not
  };

  std::string_view name;  // in capitals if it is known by its position
  std::string value;      // what the help calls it; empty for a flag, and ending in ... if it is repeatable
  std::string_view commands;  // that take it
  Kind kind;
  std::string_view help;
  /// Throws InputError, in which `what` stands for the option. Null for an output.
  void (*set)(Query& query, const std::string& text, const std::string& what) = nullptr;
  std::string_view gate_key;

  bool is_positional() const { return !name.starts_with("-"); }
  bool is_repeatable() const { return value.ends_with("..."); }
  bool is_output() const { return set == nullptr; }
};

/// Throws InputError, which names the option.
std::uint64_t whole_number(const std::string& text, std::string_view option, std::uint64_t low,
                           std::uint64_t high);

std::vector<const Option*> options_of(std::string_view command);
/// Throws InputError if the command has no such option.
const Option& find_option(std::string_view command, std::string_view name);

/// Options, each with one value as it was typed.
using Words = std::vector<std::pair<const Option*, std::string>>;

/// With its outputs alone, so that a mistake in another option can go to them.
Query begin_query(const std::string& command, const Words& words);
/// Throws InputError.
void complete_query(Query& query, const Words& words);

/// For a shell, with only what the result depends on.
std::string command_line(const std::string& command, const Words& words);

}  // namespace popcheck
