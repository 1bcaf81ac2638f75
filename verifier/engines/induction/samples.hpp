// Views that no lemma may exclude, and the cheapest clause that excludes another.
#pragma once

#include <unordered_set>

#include <boost/container_hash/hash.hpp>

#include "engines/induction/vocabulary.hpp"

namespace popcheck::proof {

using Clause = std::vector<std::size_t>;  // of literals, in order

class Samples {
 public:
  explicit Samples(const Vocabulary& vocabulary)
      : vocabulary_(&vocabulary), false_in_(vocabulary.literals.size()) {}

  void add(const Row& row);
  std::size_t size() const { return rows_.size(); }
  bool allow(const Clause& clause) const;

  /// A cheap clause that is true of every sample, and false of one of the sources.
  std::optional<Clause> separate(std::vector<Row> sources, std::size_t longest) const;

 private:
  class Cover;
  /// A bit for each sample.
  Row breaking(const Clause& clause) const;

  const Vocabulary* vocabulary_;
  std::vector<Row> rows_;
  std::unordered_set<Row, boost::hash<Row>> seen_;
  std::vector<Row> false_in_;  // for each literal, a bit for each sample
};

}  // namespace popcheck::proof
