// Random expressions and statements, from patterns that between them use the whole language.
#pragma once

#include <string>
#include <vector>

#include "support/random.hpp"

namespace popcheck::testing {

using Names = std::vector<std::string>;

/// What each agent has besides `v: 0..top`. All but Enum hold bits, of type 0..1.
enum class Shape { None, Bit, Enum, Array, Record, ArrayOfRecords };

/// What a model has declared so far, and so what its code can use.
struct Vocabulary {
  int values = 2;  // top + 1
  Shape shape = Shape::None;
  bool has_base = false, has_flag = false, has_stamp = false, has_oracle = false, has_cover = false;
  bool has_defs = false, has_proc = false, has_table = false;
  bool is_risky = false;  // whether to write much that may have a run-time error
};

class Phrases {
 public:
  explicit Phrases(std::uint64_t seed) : random_(seed) {}

  int below(int limit) { return static_cast<int>(random_.below(limit)); }
  bool one_in(int chances) { return below(chances) == 0; }
  std::string one_of(const Names& options) { return options[random_.below(options.size())]; }

  /// Fills in a pattern from left to right, since the order in which arguments are evaluated is not fixed.
  ///   #a an agent     #m a mobile one   #v a variable in 0..top   #k a number in it   #e an expression in it
  ///   #b a bit        #w all of `w`     #c a condition            #s an assignment    #S any statement
  std::string fill(const std::string& pattern, const Names& agents);

  Vocabulary words;
  bool in_property = false;  // where all agents may be read
  bool may_fail = true;      // an error is a verdict in a step, but a mistake in a property

 private:
  std::string bit(const Names& agents);
  std::string expression(const Names& agents);
  std::string atom(Names agents);
  std::string population_atom();
  std::string assignment(const Names& agents);
  std::string statement(const Names& agents);
  bool risks() { return may_fail && one_in(words.is_risky ? 4 : 60); }
  bool has_parts() const { return words.shape >= Shape::Array; }

  Random random_;
  int depth_ = 0;
};

}  // namespace popcheck::testing
