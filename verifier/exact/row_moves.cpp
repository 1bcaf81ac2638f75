#include "exact/row_moves.hpp"

#include <numeric>

#include "support/limits.hpp"

namespace popcheck {

RowMoves::RowMoves(const AgeAutomaton& automaton, Direction direction)
    : words_((automaton.rows() + 63) / 64),
      targets_(automaton.labels().size()),
      first_(automaton.rows() + 1),
      bits_(automaton.moves().size()),
      labels_(bits_.size()) {
  const bool forward = direction == Direction::Forward;
  std::vector<Window> sources(labels());
  const auto cover = [](Window& window, Row row) {
    window.begin = std::min(window.begin, row / 64);
    window.end = std::max(window.end, row / 64 + 1);
  };
  for (const auto& [from, to, label] : automaton.moves()) {
    ++first_[forward ? from : to];
    cover(sources[label], forward ? from : to);
    cover(targets_[label], forward ? to : from);
  }
  limits::check();
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  for (std::uint32_t label = 0; label < labels(); ++label) {
    Window& window = targets_[label];
    window.offset = std::exchange(image_words_, image_words_ + window.end - window.begin);
    window.shift = 64 * (window.offset - window.begin);
    if (image_words_ >> 26U != 0) throw LimitReached("the age automaton is too large for the exact engine");
    const std::vector<Word> zeros(sources[label].end - sources[label].begin);
    sources_.emplace_back(RowSpan{zeros.data(), sources[label].begin, sources[label].end});
  }
  for (const auto& [from, to, label] : automaton.moves()) {
    const Row source = forward ? from : to;
    const std::uint32_t move = --first_[source];
    bits_[move] = (forward ? to : from) + targets_[label].shift;
    labels_[move] = label;
    sources_[label].words()[source / 64 - sources[label].begin] |= Word{1} << (source % 64);
  }
}

RowMoves::Images::Images(const RowMoves& moves)
    : moves_(moves), words_(moves.image_words_), is_used_(moves.labels()) {}

void RowMoves::Images::add(RowSpan rows) {
  for (std::uint32_t label = 0; label < moves_.labels(); ++label) {
    if (is_used_[label] != 0 || !rows.intersects(moves_.sources(label))) continue;
    is_used_[label] = 1;
    used_.push_back(label);
  }
  Word* __restrict words = words_.data();
  const std::uint32_t* first = moves_.first_.data();
  const std::uint32_t* bits = moves_.bits_.data();
  // The moves of a run of rows lie together, so a run takes one loop.
  for (std::uint32_t i = rows.begin; i < rows.end; ++i) {
    for (Word word = rows.words[i - rows.begin]; word != 0;) {
      const Word carried = word + (word & (~word + 1));
      const std::uint32_t end = first[i * 64 + std::countr_zero(carried)];
      for (std::uint32_t move = first[i * 64 + std::countr_zero(word)]; move < end; ++move) {
        words[bits[move] / 64] |= Word{1} << (bits[move] % 64);
      }
      word &= carried;
    }
  }
}

RowSpan RowMoves::Images::operator[](std::uint32_t label) const {
  const Window& window = moves_.targets_[label];
  return is_used_[label] != 0 ? RowSpan{&words_[window.offset], window.begin, window.end}.trimmed()
                              : RowSpan{};
}

void RowMoves::Images::clear() {
  for (const std::uint32_t label : used_) {
    const Window& window = moves_.targets_[label];
    std::fill_n(&words_[window.offset], window.end - window.begin, 0);
    is_used_[label] = 0;
  }
  used_.clear();
}

}  // namespace popcheck
