// Thousands of columns have, as a rule, only dozens of different sets of rows: the ages depend on little of a
// configuration. So equal sets share their words, and their images are computed once.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "engines/exact/row_set.hpp"
#include "support/function_ref.hpp"
#include "support/parallel.hpp"

namespace popcheck {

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

}  // namespace popcheck
