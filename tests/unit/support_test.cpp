#include <doctest/doctest.h>

#include "language/code.hpp"
#include "popcheck/popcheck.hpp"
#include "support/count.hpp"
#include "support/interner.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

TEST_CASE("division is Euclidean") {
  for (Value a = -7; a <= 7; ++a) {
    for (const Value b : {-3, -2, -1, 1, 2, 3}) {
      const Value remainder = apply(Op::Remainder, a, b).value();
      CHECK(apply(Op::Divide, a, b).value() * b + remainder == a);
      CHECK((0 <= remainder && remainder < std::abs(b)));
    }
  }
}

TEST_CASE("arithmetic never wraps") {
  constexpr Value kLeast = std::numeric_limits<Value>::min();
  CHECK_FALSE(apply(Op::Divide, kLeast, -1));
  CHECK_FALSE(apply(Op::Abs, kLeast, 0));
  CHECK_FALSE(apply(Op::Power, 2, 63));
  CHECK_FALSE(apply(Op::Power, 2, 1000));
  CHECK(apply(Op::Remainder, kLeast, -1) == 0);
  CHECK(apply(Op::Power, -2, 63) == kLeast);
  CHECK(apply(Op::Power, -1, 1001) == -1);
}

TEST_CASE("counts go beyond 64 bits") {
  CHECK(Count::binomial(100, 50).decimal() == "100891344545564193334812497256");
  Count edge(std::uint64_t{1} << 53U);
  CHECK(edge.exact_in_double());
  CHECK_FALSE((edge += 1).exact_in_double());
}

TEST_CASE("threads that intern the same keys get the same numbers") {
  constexpr std::uint32_t kKeys = 20'000;
  Interner<std::uint32_t> interner;
  std::vector<std::uint32_t> ids(4 * std::size_t{kKeys});
  with_threads(4, [&] {
    parallel_for(ids.size(), 64, [&](std::size_t i) {
      ids[i] = interner.intern(std::vector<std::uint32_t>{7, static_cast<std::uint32_t>(i % kKeys)}).id;
    });
  });
  CHECK(interner.size() == kKeys);
  std::size_t right = 0;
  for (std::size_t i = 0; i < ids.size(); ++i) right += interner[ids[i]][1] == i % kKeys ? 1 : 0;
  CHECK(right == ids.size());
}

TEST_CASE("control characters and broken UTF-8 are shown, and other text is kept") {
  CHECK(printable("a\x1b[31m\xC2\x9B\xFF") == "a\\x1b[31m\\xc2\\x9b\\xff");
  CHECK(printable("é ≤ 𝑥\t\n") == "é ≤ 𝑥\t\n");
}

TEST_CASE("the public interface gives verdicts, bounds and errors") {
  Request request;
  request.model = "mutex";
  request.cover = {4, 4, 4};
  request.properties = {"bounded_waiting"};
  const Answer answer = verify(request);
  CHECK(answer.verdict == "holds");
  CHECK(answer.properties.at(0).upper_bound == 2);

  request.model_text = "agent { v: bool = any }\nproperty p: always all(x | x.v)";
  request.properties.clear();
  CHECK(verify(request).verdict == "violated");
  request.cover = {2, 2, 2};
  CHECK_THROWS_AS(verify(request), std::runtime_error);
}

}  // namespace
}  // namespace popcheck
