#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace popcheck {

/// A natural number of any size: with symmetry undone, a hundred agents have far more than 2^64 states.
/// It keeps Boost.Multiprecision out of the headers.
class Count {
 public:
  Count(std::uint64_t value = 0) : small_(value) {}

  Count& operator+=(const Count& other);
  Count& operator*=(const Count& other);
  static Count binomial(unsigned n, unsigned k);
  /// From decimal digits alone.
  static std::optional<Count> parse(const std::string& digits);

  std::string decimal() const;
  double approximate() const;
  /// The value, if a JSON reader that uses doubles would get it exactly.
  std::optional<std::uint64_t> exact_in_double() const;

 private:
  struct Big;
  Big widened() const;

  std::uint64_t small_;
  std::shared_ptr<const Big> big_;  // stands in for small_ when set
};

}  // namespace popcheck
