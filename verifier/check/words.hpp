// The words for options and verdicts, as the command line, JSON and gate files spell them.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "check/check.hpp"
#include "support/text.hpp"

namespace popcheck {

// In the order of each enum.
inline std::vector<std::string> words_for(Fairness) { return {"cover", "weak", "global"}; }
inline std::vector<std::string> words_for(Start) { return {"clean", "any"}; }
inline std::vector<std::string> words_for(Engine) { return {"auto", "exact", "envelope"}; }
inline std::vector<std::string> words_for(Verdict) { return {"holds", "inconclusive", "violated"}; }
inline std::vector<std::string> words_for(Claim) {
  return {"violation", "witness", "bound", "stabilization", "run"};
}

template <class Enum>
std::string word(Enum value) {
  return words_for(value)[static_cast<std::size_t>(value)];
}

/// `what` names the option or the key in an error.
template <class Enum>
Enum parse_word(std::string_view text, std::string_view what) {
  const std::vector<std::string> words = words_for(Enum());
  const auto found = std::ranges::find(words, text);
  if (found != words.end()) return static_cast<Enum>(found - words.begin());
  throw InputError(std::string(what) + " is '" + std::string(text) + "', but it must be one of " +
                   join(words, ", ") + did_you_mean(text, words));
}

}  // namespace popcheck
