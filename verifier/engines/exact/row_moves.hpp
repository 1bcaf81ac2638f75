#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "engines/exact/row_set.hpp"
#include "engines/space/graph.hpp"
#include "support/bits.hpp"
#include "support/function_ref.hpp"
#include "support/parallel.hpp"

namespace popcheck {

// Thousands of columns have, as a rule, only dozens of different sets of rows: the ages depend on little of a
// configuration. So equal sets share their words, and their images are computed once.

/// Sets of rows by their contents, for any threads. It forgets all when it is full.
class RowMemo {
 public:
  using ByLabel = std::vector<std::pair<std::uint32_t, RowSet>>;
  struct Entry {
    RowSet rows;
    ByLabel images;
  };

  /// For columns of so many words.
  explicit RowMemo(std::uint32_t words);

  static bool is_worth_keeping(RowSpan rows) { return rows.end - rows.begin >= 64; }

  /// `make` gives the images of rows that are new.
  std::shared_ptr<const Entry> find(RowSpan rows, FunctionRef<ByLabel()> make);
  RowSet share(RowSpan rows);

 private:
  std::size_t most_words_;
  SpinLock lock_;
  std::unordered_map<std::uint64_t, std::shared_ptr<const Entry>> by_hash_;
  std::size_t words_ = 0;
};

// The automaton's moves, laid out to be applied to whole sets of rows. All that crosses rows is here.

class RowMoves {
 public:
  RowMoves(const AgeAutomaton& automaton, Direction direction);

  std::uint32_t words() const { return words_; }
  std::uint32_t labels() const { return static_cast<std::uint32_t>(targets_.size()); }
  /// The rows that have a move with this label.
  RowSpan sources(std::uint32_t label) const { return sources_[label].span(); }

  /// For each label, some of the rows that its moves lead to. For one thread.
  class Images {
   public:
    explicit Images(const RowMoves& moves);
    /// Adds, for each label, the rows that its moves lead to from these.
    void add(RowSpan rows);
    /// Adds these rows themselves, for one label.
    void include(std::uint32_t label, RowSpan rows);
    /// Takes out of `rows` each that has a move to a row that is here for the move's label.
    void remove_sources(RowBuffer& rows) const;
    /// The labels that have been used since clear().
    std::span<const std::uint32_t> used() const { return used_; }
    RowSpan operator[](std::uint32_t label) const;
    void clear();

   private:
    void use(std::uint32_t label);
    void compute(RowSpan rows);

    const RowMoves& moves_;
    std::vector<Word> words_;  // the labels' windows, one after another
    std::vector<std::uint32_t> used_;
    std::vector<char> is_used_;
    std::unique_ptr<Images> scratch_;
  };

 private:
  // The words that a label's targets lie in.
  struct Window {
    std::uint32_t begin = ~std::uint32_t{0};
    std::uint32_t end = 0;
    std::uint32_t offset = 0;  // in Images::words_
  };
  // Moves from one word of rows to one word of Images::words_ that keep their order, and so go all at once.
  // The order of the automaton's rows makes about seven of them do so.
  struct Bundle {
    Word from;
    Word to;
    std::uint32_t word;
  };

  static void bundle(std::span<std::uint64_t> moves, std::vector<Bundle>& bundles);

  std::uint32_t words_;
  std::uint32_t image_words_ = 0;
  std::vector<Window> targets_;
  std::vector<RowSet> sources_;
  std::vector<std::vector<Bundle>> bundles_;  // by the word that they come from
  BitMover move_bits_;
  mutable RowMemo memo_{words_};
};

}  // namespace popcheck
