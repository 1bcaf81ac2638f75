// Cover times as the user gives them: numbers, ranges, and expressions in `n` and `pairs`.
#pragma once

#include <string>
#include <vector>

#include "kernel/model.hpp"

namespace popcheck {

struct Range {
  int low = 0;
  int high = 0;
  bool operator==(const Range&) const = default;
};

/// Reads "4" or "3..12". `what` names the option in an error.
Range parse_range(std::string_view text, std::string_view what, int least, int most);

/// Everything here throws InputError.
class CoverPattern {
 public:
  CoverPattern() = default;
  /// One item for all agents or one for each, as in "3,3..12,pairs..2*pairs". `what` names the option.
  CoverPattern(std::string text, std::string what, bool allows_ranges = true);

  std::size_t size() const { return items_.size(); }
  /// One for each item. The setup has all but its cover times; with no agents, it has one for each item.
  std::vector<Range> ranges(const std::shared_ptr<const Program>& program, Setup setup) const;
  /// The same, where no ranges are allowed.
  std::vector<int> times(const std::shared_ptr<const Program>& program, const Setup& setup) const;

 private:
  int evaluate(const std::string& expression, int agents, int pairs, bool has_base) const;

  std::string text_, what_;
  std::vector<std::string> items_;
};

}  // namespace popcheck
