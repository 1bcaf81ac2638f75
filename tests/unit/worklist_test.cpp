#include "engines/space/worklist.hpp"

#include <numeric>

#include <doctest/doctest.h>

namespace popcheck {
namespace {

TEST_CASE("a frontier has the order of one thread, however many there are") {
  // A binary tree, numbered level by level.
  constexpr NodeId kNodes = 100'000;
  Frontier frontier;
  std::vector<NodeId> order;
  with_threads(4, [&] {
    frontier.add(0);
    while (frontier.size() > 0) {
      const std::vector<NodeId> batch = frontier.take(3000);
      order.insert(order.end(), batch.begin(), batch.end());
      frontier.visit(batch, 7, [&](std::span<const NodeId> nodes) {
        for (const NodeId node : nodes) {
          for (const NodeId child : {2 * node + 1, 2 * node + 2}) {
            if (child < kNodes) frontier.add(child);
          }
        }
      });
    }
  });
  std::vector<NodeId> expected(kNodes);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK((order == expected));
}

TEST_CASE("new nodes wait behind those that are visited again, and count as touched") {
  Worklist worklist(Direction::Forward, 1);
  std::vector<NodeId> order;
  worklist.push_new(9000);
  worklist.push_new(3);
  worklist.push_new(5);
  const auto visit = [&](std::span<const NodeId> nodes) {
    order.push_back(nodes.front());
    if (nodes.front() == 3) worklist.push(9000);
  };
  while (worklist.step(visit)) {
  }
  CHECK((order == std::vector<NodeId>{9000, 3, 9000, 5}));
  const Bits touched = worklist.touched(10'000);
  CHECK(touched.count() == 3);
  CHECK((touched[3] && touched[5] && touched[9000]));
}

}  // namespace
}  // namespace popcheck
