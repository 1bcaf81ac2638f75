#include <set>

#include <doctest/doctest.h>

#include "engines/exact/row_moves.hpp"
#include "support/random.hpp"

namespace popcheck {
namespace {

TEST_CASE("a set of rows that changes leaves its copies as they were") {
  const std::vector<Word> low(80, 1);
  const std::vector<Word> high(80, 2);
  RowMemo memo(80);
  RowSet first = memo.share({low.data(), 0, 80});
  const RowSet second = memo.share({low.data(), 0, 80});
  CHECK(first.span().words == second.span().words);
  first.add({high.data(), 0, 80});
  CHECK(first.span().count() == 160);
  CHECK((second.span() == RowSpan{low.data(), 0, 80}));
  CHECK(memo.share({low.data(), 1, 81}).span() != second.span());
}

TEST_CASE("remembered images are those of the automaton's moves") {
  const std::vector cover(4, 10);
  const Topology topology(cover);
  const Symmetry symmetry(cover);
  const AgeAutomaton automaton(topology, symmetry, AgeAutomaton::kMaxRows);
  const RowMoves moves(automaton, Direction::Forward);
  REQUIRE(RowMemo::is_worth_keeping({nullptr, 0, moves.words()}));
  RowMoves::Images images(moves);
  for (int round = 0; round < 12; ++round) {
    Random random(round % 4);  // so each set comes again
    std::vector<Word> words(moves.words());
    for (Row row = 0; row < automaton.rows(); ++row) words[row / 64] |= Word{random.below(2)} << (row % 64);
    const RowSpan rows{words.data(), 0, moves.words()};
    std::set<std::pair<std::uint32_t, Row>> expected;
    automaton.for_each_move([&](Row from, Row to, std::uint32_t label) {
      if (rows.contains(from)) expected.emplace(label, to);
    });
    std::set<std::pair<std::uint32_t, Row>> found;
    images.add(rows);
    for (const std::uint32_t label : images.used())
      images[label].for_each([&](Row row) { found.emplace(label, row); });
    images.clear();
    CHECK((found == expected));
  }
}

}  // namespace
}  // namespace popcheck
