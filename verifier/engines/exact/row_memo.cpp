#include "engines/exact/row_memo.hpp"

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
