// Some moves take bits of one word to bits of another and keep their order. Those are a gather and a scatter
// under two masks, which the processor does in two instructions. The rows are sorted to make most moves so.
#include "engines/exact/row_moves.hpp"

#include <numeric>

#include "support/limits.hpp"

namespace popcheck {
namespace {

// The automaton takes as much memory as some 2,000 columns.
constexpr std::size_t kMostColumns = 512;
constexpr std::size_t kLeastWords = 1U << 17U;
constexpr std::size_t kUpkeepWords = 8;  // of a set

std::uint64_t mixed(std::uint64_t code, Word word) {
  code = (code ^ word) * 0x9E3779B97F4A7C15U;
  return code ^ (code >> 32U);
}

// In four lanes, whose multiplications overlap.
std::uint64_t hash(RowSpan rows) {
  std::array<std::uint64_t, 4> lanes{rows.begin, rows.end, 1, 2};
  const std::size_t size = rows.end - rows.begin;
  std::size_t i = 0;
  for (; i + lanes.size() <= size; i += lanes.size()) {
    for (std::size_t lane = 0; lane < lanes.size(); ++lane)
      lanes[lane] = mixed(lanes[lane], rows.words[i + lane]);
  }
  std::uint64_t code = 0;
  for (; i < size; ++i) code = mixed(code, rows.words[i]);
  for (const std::uint64_t lane : lanes) code = mixed(code, lane);
  return code;
}

std::size_t words_of(const RowSet& rows) { return kUpkeepWords + rows.span().end - rows.span().begin; }

}  // namespace

RowMoves::RowMoves(const AgeAutomaton& automaton, Direction direction)
    : words_((automaton.rows() + 63) / 64), targets_(automaton.labels().size()), bundles_(words_) {
  const bool forward = direction == Direction::Forward;
  std::vector<Window> sources(labels());
  std::vector<std::size_t> first(words_ + 1);  // of each word's moves
  const auto cover = [](Window& window, Row row) {
    window.begin = std::min(window.begin, row / 64);
    window.end = std::max(window.end, row / 64 + 1);
  };
  automaton.for_each_move([&](Row from, Row to, std::uint32_t label) {
    ++first[(forward ? from : to) / 64];
    cover(sources[label], forward ? from : to);
    cover(targets_[label], forward ? to : from);
  });
  limits::check();
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<std::vector<Word>> source_words(labels());
  for (std::uint32_t label = 0; label < labels(); ++label) {
    Window& window = targets_[label];
    window.offset = std::exchange(image_words_, image_words_ + window.end - window.begin);
    if (image_words_ >> 26U != 0)
      throw GaveUp(Cause::TooLarge, "the age automaton is too large for the exact engine");
    source_words[label].resize(sources[label].end - sources[label].begin);
  }
  std::vector<std::uint64_t> moves(first.back());
  automaton.for_each_move([&](Row from, Row to, std::uint32_t label) {
    const Row source = forward ? from : to;
    const Row target = forward ? to : from;
    const std::uint64_t word = target / 64 - targets_[label].begin + targets_[label].offset;
    moves[--first[source / 64]] = word << 12U | source % 64 << 6U | target % 64;
    source_words[label][source / 64 - sources[label].begin] |= Word{1} << (source % 64);
  });
  for (std::uint32_t label = 0; label < labels(); ++label)
    sources_.emplace_back(RowSpan{source_words[label].data(), sources[label].begin, sources[label].end});
  parallel_for(words_, 64, [&](std::size_t i) {
    bundle(std::span(moves).subspan(first[i], first[i + 1] - first[i]), bundles_[i]);
  });
}

// A move is | target word | source bit: 6 bits | target bit: 6 bits |. It joins the first bundle it can end.
void RowMoves::bundle(std::span<std::uint64_t> moves, std::vector<Bundle>& bundles) {
  std::ranges::sort(moves);
  std::size_t same_word = 0;  // the first bundle with the move's target word
  for (const std::uint64_t move : moves) {
    const Bundle single{Word{1} << (move / 64 % 64), Word{1} << (move % 64),
                        static_cast<std::uint32_t>(move >> 12U)};
    if (!bundles.empty() && bundles.back().word != single.word) same_word = bundles.size();
    std::size_t at = same_word;
    while (at < bundles.size() && (bundles[at].from >= single.from || bundles[at].to >= single.to)) ++at;
    if (at == bundles.size()) bundles.push_back(single);
    bundles[at].from |= single.from;
    bundles[at].to |= single.to;
  }
  bundles.shrink_to_fit();
}

RowMoves::Images::Images(const RowMoves& moves)
    : moves_(moves), words_(moves.image_words_), is_used_(moves.labels()) {}

void RowMoves::Images::use(std::uint32_t label) {
  if (std::exchange(is_used_[label], 1) == 0) used_.push_back(label);
}

void RowMoves::Images::add(RowSpan rows) {
  if (!RowMemo::is_worth_keeping(rows)) return compute(rows);
  const auto entry = moves_.memo_.find(rows, [&] {
    if (!scratch_) scratch_ = std::make_unique<Images>(moves_);
    scratch_->clear();
    scratch_->compute(rows);
    RowMemo::ByLabel images;
    for (const std::uint32_t label : scratch_->used()) images.emplace_back(label, RowSet((*scratch_)[label]));
    return images;
  });
  for (const auto& [label, image] : entry->images) include(label, image.span());
}

void RowMoves::Images::compute(RowSpan rows) {
  for (std::uint32_t label = 0; label < moves_.labels(); ++label) {
    if (is_used_[label] == 0 && rows.intersects(moves_.sources(label))) use(label);
  }
  const BitMover move_bits = moves_.move_bits_;
  Word* images = words_.data();
  for (std::uint32_t i = rows.begin; i < rows.end; ++i) {
    const Word word = rows.words[i - rows.begin];
    if (word == 0) continue;
    for (const Bundle& bundle : moves_.bundles_[i])
      images[bundle.word] |= move_bits(word, bundle.from, bundle.to);
  }
}

void RowMoves::Images::include(std::uint32_t label, RowSpan rows) {
  const Window& window = moves_.targets_[label];
  const RowSpan part = rows.clipped(window.begin, window.end);
  if (part.empty()) return;
  use(label);
  Word* __restrict image = &words_[window.offset + part.begin - window.begin];
  for (std::size_t i = 0; i < part.end - part.begin; ++i) image[i] |= part.words[i];
}

void RowMoves::Images::remove_sources(RowBuffer& rows) const {
  const BitMover move_bits = moves_.move_bits_;
  const RowSpan span = rows.span();
  for (std::uint32_t i = span.begin; i < span.end; ++i) {
    if (span.words[i - span.begin] == 0) continue;
    Word sources = 0;
    for (const Bundle& bundle : moves_.bundles_[i])
      sources |= move_bits(words_[bundle.word], bundle.to, bundle.from);
    rows.remove(i, sources);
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

RowMemo::RowMemo(std::uint32_t words) : most_words_(std::max(kMostColumns * words, kLeastWords)) {}

std::shared_ptr<const RowMemo::Entry> RowMemo::find(RowSpan rows, FunctionRef<ByLabel()> make) {
  const std::uint64_t code = hash(rows);
  std::shared_ptr<const Entry> entry;
  {
    const std::scoped_lock lock(lock_);
    if (const auto known = by_hash_.find(code); known != by_hash_.end()) entry = known->second;
  }
  if (entry && entry->rows.span() == rows) return entry;

  entry = std::make_shared<const Entry>(Entry{RowSet(rows), make()});
  std::size_t words = words_of(entry->rows);
  for (const auto& [label, image] : entry->images) words += words_of(image);
  const std::scoped_lock lock(lock_);
  if (words_ + words > most_words_) {
    by_hash_.clear();
    words_ = 0;
  }
  words_ += words;
  return by_hash_[code] = entry;
}

RowSet RowMemo::share(RowSpan rows) {
  return is_worth_keeping(rows) ? find(rows, [] { return ByLabel(); })->rows : RowSet(rows);
}

}  // namespace popcheck
