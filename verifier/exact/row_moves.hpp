// The automaton's moves, laid out to be applied to whole sets of rows. All that crosses rows is here.
#pragma once

#include <span>
#include <vector>

#include "analysis/graph.hpp"
#include "exact/row_set.hpp"

namespace popcheck {

class RowMoves {
 public:
  RowMoves(const AgeAutomaton& automaton, Direction direction);

  std::uint32_t words() const { return words_; }
  std::uint32_t labels() const { return static_cast<std::uint32_t>(targets_.size()); }
  /// The rows that have a move with this label.
  RowSpan sources(std::uint32_t label) const { return sources_[label].span(); }

  /// Whether test(label, target) is true of some move from the row.
  template <class Test>
  bool any_move(Row row, const Test& test) const {
    for (std::uint32_t i = first_[row]; i < first_[row + 1]; ++i) {
      if (test(labels_[i], bits_[i] - targets_[labels_[i]].shift)) return true;
    }
    return false;
  }

  /// Gathers, for each label, the rows that its moves lead to. For one thread.
  class Images {
   public:
    explicit Images(const RowMoves& moves);
    void add(RowSpan rows);
    /// The labels that have been used since clear().
    std::span<const std::uint32_t> used() const { return used_; }
    RowSpan operator[](std::uint32_t label) const;
    void clear();

   private:
    const RowMoves& moves_;
    std::vector<Word> words_;  // the labels' windows, one after another
    std::vector<std::uint32_t> used_;
    std::vector<char> is_used_;
  };

 private:
  // The words that a label's targets lie in.
  struct Window {
    std::uint32_t begin = ~std::uint32_t{0};
    std::uint32_t end = 0;
    std::uint32_t offset = 0;  // in Images::words_
    std::uint32_t shift = 0;   // from a row to its bit there
  };

  std::uint32_t words_;
  std::uint32_t image_words_ = 0;
  std::vector<Window> targets_;
  std::vector<RowSet> sources_;
  std::vector<std::uint32_t> first_;   // of each row's moves
  std::vector<std::uint32_t> bits_;    // for each move, its target's bit in Images::words_
  std::vector<std::uint32_t> labels_;  // for each move
};

}  // namespace popcheck
