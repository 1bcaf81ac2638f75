#include <future>
#include <numeric>
#include <random>

#include <doctest/doctest.h>

#include "api/popcheck.hpp"
#include "kernel/code.hpp"
#include "support/bits.hpp"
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
  CHECK(Count::parse("100891344545564193334812497256").value().decimal() ==
        Count::binomial(100, 50).decimal());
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

TEST_CASE("batches from several threads number each key once, and call it new once") {
  constexpr std::uint32_t kKeys = 200'000;  // enough for some to share their 32 bits of hash
  const auto key = [](std::size_t i) {
    return std::vector<std::uint32_t>(1 + i / 2 % kKeys % 3, static_cast<std::uint32_t>(i / 2 % kKeys));
  };
  Interner<std::uint32_t> interner;
  std::atomic<std::size_t> wrong = 0;
  std::atomic<std::size_t> fresh = 0;
  with_threads(4, [&] {
    parallel_ranges(4 * std::size_t{kKeys}, 100, [&](std::size_t begin, std::size_t end) {
      Interner<std::uint32_t>::Batch batch;
      for (std::size_t i = begin; i < end; ++i) batch.add(key(i));
      interner.intern(batch);
      for (std::size_t i = begin; i < end; ++i) {
        wrong += std::ranges::equal(interner[batch[i - begin].id], key(i)) ? 0 : 1;
        fresh += batch[i - begin].is_new ? 1 : 0;
      }
    });
  });
  CHECK(wrong == 0);
  CHECK(fresh == kKeys);
  CHECK(interner.size() == kKeys);
  CHECK_FALSE(interner.find(std::vector<std::uint32_t>{1, 2}));
}

TEST_CASE("an arena is still sound after it has failed to get a block") {
  Arena<int> arena;
  CHECK_THROWS(arena.allocate(std::numeric_limits<std::size_t>::max() / 2));
  CHECK(arena.allocate(1) != nullptr);
}

TEST_CASE("bits move between masks in order, with the processor's help or without") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::array<unsigned, 64> places{};
    std::iota(places.begin(), places.end(), 0);
    const std::size_t count = round % 65;
    std::vector<unsigned> sources;
    std::vector<unsigned> targets;
    std::sample(places.begin(), places.end(), std::back_inserter(sources), count, random);
    std::sample(places.begin(), places.end(), std::back_inserter(targets), count, random);
    const Word word = round % 7 == 0 ? ~Word{0} : random();
    Word from = 0;
    Word to = 0;
    Word expected = 0;
    for (std::size_t i = 0; i < count; ++i) {
      from |= Word{1} << sources[i];
      to |= Word{1} << targets[i];
      expected |= (word >> sources[i] & 1U) << targets[i];
    }
    REQUIRE(move_bits_portably(word, from, to) == expected);
    REQUIRE(BitMover()(word, from, to) == expected);
  }
}

TEST_CASE("a parallel sort gives what a plain one does") {
  std::vector<std::uint32_t> items(100'001);
  for (std::uint32_t i = 0; i < items.size(); ++i) items[i] = i * 2654435761U % 50'000;
  std::vector<std::uint32_t> expected = items;
  std::ranges::sort(expected);
  with_threads(4, [&] { parallel_sort(std::span(items), std::less()); });
  CHECK(items == expected);
}

TEST_CASE("control characters and broken UTF-8 are shown, and other text is kept") {
  CHECK(printable("a\x1b[31m\xC2\x9B\xFF") == "a\\x1b[31m\\xc2\\x9b\\xff");
  CHECK(printable("é ≤ 𝑥\t\n\u200B") == "é ≤ 𝑥\t\\x0a<U+200B>");
  CHECK(printable_lines("a\nb\r") == "a\nb\\x0d");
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

TEST_CASE("the public interface has the other commands and options, and gives a trace as values") {
  Request request{
      .model = "m",
      .model_text = "agent { v: 0..1 = 0 }\nrule r(x, y) { x.v = 1 }\nproperty p: always all(x | x.v == 0)",
      .agents = 2,
      .fairness = "global",
      .options = {{"--expected-time", "all(x | x.v == 1)"}}};
  const Answer answer = verify(request);
  CHECK(answer.truth == Truth::Violated);
  CHECK(answer.json.find(R"("expected_time": 2.0)") != std::string::npos);
  const Execution execution = answer.properties.at(0).execution.value();
  REQUIRE(execution.steps.size() == 1);
  CHECK(execution.initial[0].at("v") == "0");
  CHECK(execution.steps[0].after[0].at("v") != execution.steps[0].after[1].at("v"));

  request.command = "simulate";
  CHECK_THROWS_WITH(verify(request), "'simulate' has no option '--expected-time'");
  request.options = {{"--json", "lost.json"}};
  CHECK_THROWS_AS(verify(request), std::runtime_error);
  CHECK(verify({.model = "4,6,11,11", .command = "schedule"}).truth == Truth::Violated);
  const Answer linted = verify({.model = "m", .model_text = "const a = b\nconst c = d\n", .command = "lint"});
  CHECK(linted.truth == Truth::Violated);
  CHECK(linted.text.find("m:2:11: error") != std::string::npos);
}

TEST_CASE("two calls run at the same time, each within its own time limit") {
  const auto endless = [](double seconds) {
    return verify({.model = "mutex",
                   .agents = 14,
                   .cover = {100},
                   .properties = {"lockout_freedom"},
                   .engine = "envelope",
                   .threads = 1,
                   .timeout_seconds = seconds});
  };
  std::future<Answer> slow = std::async(std::launch::async, endless, 3.0);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  CHECK(endless(0.1).verdict == "inconclusive");
  CHECK(verify({.model = "mutex", .cover = {3, 3, 3}}).verdict == "holds");
  CHECK(slow.wait_for(std::chrono::seconds(0)) == std::future_status::timeout);
  CHECK(slow.get().json.find(R"("limits": ["time"])") != std::string::npos);
}

}  // namespace
}  // namespace popcheck
