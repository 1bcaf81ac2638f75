// The strong components that no arc leaves. This is Tarjan's search, but a path that finds a way out, or to a
// finished vertex, is given up whole. Most vertices then cost an arc or two.
#pragma once

#include <deque>
#include <vector>

#include "support/bits.hpp"
#include "support/limits.hpp"

namespace popcheck {

/// Gives `found` the members of each, among the vertices that are `unfinished`. `all_targets(vertex, take)`
/// shows its targets to `take` until that returns false, and returns whether it never did.
template <class AllTargets, class Found>
void for_each_bottom_component(std::uint32_t vertices, Bits unfinished, const AllTargets& all_targets,
                               const Found& found) {
  struct Frame {
    std::uint32_t vertex, least, targets = 0;  // those are the last of `ahead`
  };
  std::vector<std::uint32_t> index(vertices);  // one more than its place in `open`
  std::deque<std::uint32_t> open;
  std::deque<std::uint32_t> ahead;
  std::deque<Frame> path;
  const auto enter = [&](std::uint32_t vertex) {
    if (vertex % 1024 == 0) limits::check();
    open.push_back(vertex);
    Frame& frame = path.emplace_back(Frame{vertex, index[vertex] = open.size()});
    return all_targets(vertex, [&](std::uint32_t target) {
      ahead.push_back(target);
      ++frame.targets;
      return unfinished[target];
    });
  };
  for (std::uint32_t root = vertices; root-- > 0;) {
    for (bool stays = unfinished[root] && enter(root); stays;) {
      Frame& top = path.back();
      const std::uint32_t least = top.least;
      if (top.targets > 0) {
        const std::uint32_t target = ahead.back();
        ahead.pop_back();
        --top.targets;
        index[target] == 0 ? void(stays = enter(target)) : void(top.least = std::min(least, index[target]));
      } else if (least < index[top.vertex]) {
        path.pop_back();
        path.back().least = std::min(path.back().least, least);
      } else {
        for (std::uint32_t before = 1; before < least; ++before, open.pop_front())
          unfinished.reset(open.front());
        found(open);
        stays = false;
      }
    }
    for (const std::uint32_t vertex : open) unfinished.reset(vertex);
    open.clear();
    ahead.clear();
    path.clear();
  }
}

}  // namespace popcheck
