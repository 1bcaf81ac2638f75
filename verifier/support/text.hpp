// Small pieces of wording that messages and reports share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace popcheck {

/// "1234567" -> "1,234,567".
std::string with_commas(std::string_view digits);
std::string with_commas(std::uint64_t number);

/// "1 step", "2 steps".
std::string counted(std::string_view digits, std::string_view noun);
std::string counted(std::uint64_t number, std::string_view noun);

/// An estimate: with commas, or as a power of ten where that is shorter.
std::string format_estimate(double number);
std::string format_bytes(double bytes);

std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string join(const std::vector<int>& numbers, std::string_view separator);
std::vector<std::string> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);

/// "; did you mean 'x'?" for the candidate nearest to a misspelt name, or nothing if none is near.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates);

/// The length of the valid UTF-8 character that starts `text`, or 0.
std::size_t utf8_length(std::string_view text);

/// Shows control characters (but for line ends and tabs) and invalid UTF-8 as \xNN, so that users' text
/// cannot drive a terminal or spoil a document.
std::string printable(std::string_view text);

}  // namespace popcheck
