// What C++23 has for ranges, and C++20 lacks.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace popcheck {

template <class Range, class T, class Projection = std::identity>
bool has_item(const Range& range, const T& item, Projection projection = {}) {
  return std::ranges::find(range, item, projection) != std::ranges::end(range);
}

template <class T, class Range>
void append(std::vector<T>& list, Range more) {
  std::ranges::move(more, std::back_inserter(list));
}

/// What the function makes of each item, in order.
template <class Range, class Function>
auto mapped(Range&& range, const Function& function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(range)))>> made;
  for (auto&& item : range) made.push_back(std::invoke(function, item));
  return made;
}

}  // namespace popcheck
