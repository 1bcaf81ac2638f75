#include "support/count.hpp"

#include <vector>

#include <boost/multiprecision/cpp_int.hpp>

namespace popcheck {

struct Count::Big {
  boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>
      value;
};

Count::Big Count::widened() const { return big_ ? *big_ : Big{small_}; }

Count& Count::operator+=(const Count& other) {
  if (std::uint64_t sum = 0; !big_ && !other.big_ && !__builtin_add_overflow(small_, other.small_, &sum)) {
    small_ = sum;
  } else {
    big_ = std::make_shared<Big>(Big{widened().value + other.widened().value});
  }
  return *this;
}

Count& Count::operator*=(const Count& other) {
  if (std::uint64_t all = 0; !big_ && !other.big_ && !__builtin_mul_overflow(small_, other.small_, &all)) {
    small_ = all;
  } else {
    big_ = std::make_shared<Big>(Big{widened().value * other.widened().value});
  }
  return *this;
}

Count Count::binomial(unsigned n, unsigned k) {
  thread_local std::vector<std::vector<Count>> pascal;
  while (pascal.size() <= n) {
    std::vector<Count> row(pascal.size() + 1, 1);
    for (std::size_t i = 1; i + 1 < row.size(); ++i) (row[i] = pascal.back()[i - 1]) += pascal.back()[i];
    pascal.push_back(std::move(row));
  }
  return pascal[n][k];
}

std::optional<Count> Count::parse(const std::string& digits) {
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos ||
      (digits[0] == '0' && digits.size() > 1))
    return std::nullopt;
  Count count;
  count.big_ = std::make_shared<Big>(Big{decltype(Big::value)(digits)});
  return count;
}

std::string Count::decimal() const { return widened().value.str(); }

double Count::approximate() const { return widened().value.convert_to<double>(); }

std::optional<std::uint64_t> Count::exact_in_double() const {
  const Big number = widened();
  if (number.value > (std::uint64_t{1} << 53U)) return std::nullopt;
  return number.value.convert_to<std::uint64_t>();
}

}  // namespace popcheck
