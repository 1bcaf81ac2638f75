// Sets of rows of the age automaton, each under one number. Few distinct ones occur, so what is done with
// them is remembered.
#pragma once

#include <optional>

#include "support/bits.hpp"
#include "support/caches.hpp"
#include "system/schedule/automaton.hpp"

namespace popcheck {

/// The meetings between rows. Without deadlines there is one row.
struct RowGraph {
  static constexpr Row kNone = ~Row{0};

  RowGraph(const Topology& topology, double max_rows);

  Row rows = 1;
  int pairs;
  std::vector<Row> next;  // by row and pair
};

/// For one thread.
class RowSets {
 public:
  using Id = std::uint32_t;
  static constexpr Id kEmpty = 0;

  explicit RowSets(const RowGraph& graph);

  Id all() const { return all_; }
  bool contains(Id set, Row row) const { return (sets_[set][row / 64] >> (row % 64) & 1U) != 0; }

  Id after(Id set, int pair) {
    const std::size_t at = std::size_t{set} * graph_.pairs + pair;
    return at < images_.size() && images_[at] != kUnknown ? images_[at] : compute_image(set, pair);
  }

  Id join(Id a, Id b) {
    if (a == b || a == kEmpty) return b;
    Join& known = joins_.slot(0, std::uint64_t{a} << 32U | b);
    if (known.a != a || known.b != b) known = {a, b, compute_union(a, b)};
    return known.both;
  }

 private:
  static constexpr Id kUnknown = ~Id{0};
  struct Join {
    Id a = kEmpty, b = kEmpty, both = kEmpty;
  };

  Id compute_image(Id set, int pair);
  Id compute_union(Id a, Id b);

  const RowGraph& graph_;
  Interner<Word> sets_;
  Id all_;
  std::vector<Id> images_;
  Memo<Join> joins_{1U << 14U};
  std::vector<Word> scratch_;
};

}  // namespace popcheck
