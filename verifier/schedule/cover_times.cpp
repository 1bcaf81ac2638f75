#include "schedule/cover_times.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include <fmt/format.h>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace popcheck {

std::vector<Pair> all_pairs(int agents) {
  std::vector<Pair> pairs;
  for (int a = 0; a < agents; ++a) {
    for (int b = a + 1; b < agents; ++b) pairs.push_back({a, b});
  }
  return pairs;
}

CoverTimes::CoverTimes(std::vector<int> cover) : cover_(std::move(cover)), pairs_(all_pairs(agents())) {
  for (const auto& [a, b] : pairs_) deadlines_.push_back(std::min(cover_[a], cover_[b]));
}

double CoverTimes::density() const {
  long double total = 0;
  for (const int deadline : deadlines_) total += 1.0L / deadline;
  return static_cast<double>(total);
}

bool CoverTimes::allows_round_robin() const { return std::ranges::min(cover_) >= size(); }

int CoverTimes::urgency(std::span<const Age> ages) const {
  thread_local std::vector<int> due;
  due.assign(size() + 1, 0);
  for (int pair = 0; pair < size(); ++pair) {
    if (const int left = slack(ages, pair); left <= size()) ++due[std::max(left, 0)];
  }
  int most = std::numeric_limits<int>::max();
  for (int k = 0, total = 0; k <= size(); ++k) {
    total += due[k];
    if (total > k) return std::numeric_limits<int>::min();
    if (total == k && k > 0) most = std::min(most, k);
  }
  return most;
}

void CoverTimes::advance(std::span<Age> ages, int pair) {
  for (Age& age : ages) ++age;
  ages[pair] = 0;
}

std::vector<std::string> vector_items(std::string_view text) {
  std::string plain(text);
  for (std::size_t at = 0; (at = plain.find("\u00A0")) != std::string::npos;) plain.replace(at, 2, " ");
  std::string_view list = trim(plain);
  if (list.size() >= 2 &&
      ((list.front() == '(' && list.back() == ')') || (list.front() == '[' && list.back() == ']'))) {
    list = list.substr(1, list.size() - 2);
  }
  return split(list, ',');
}

std::vector<int> parse_cover(std::string_view text, std::string_view what) {
  std::vector<int> cover;
  for (const std::string& part : vector_items(text)) {
    const std::string_view digits = trim(part);
    int time = 0;
    const auto [rest, error] = std::from_chars(digits.data(), digits.data() + digits.size(), time);
    if (error != std::errc() || rest != digits.data() + digits.size() || time < 1 || time > kMaxCover) {
      throw InputError(
          fmt::format("{} '{}': item {} is '{}', but a cover time is a whole number from 1 to {}", what, text,
                      cover.size() + 1, digits, with_commas(kMaxCover)));
    }
    cover.push_back(time);
  }
  if (cover.size() > kMaxAgents)
    throw InputError(fmt::format("{}: there can be at most {} agents", what, kMaxAgents));
  return cover;
}

std::string show_cover(const std::vector<int>& cover) { return "(" + join(cover, ",") + ")"; }

}  // namespace popcheck
