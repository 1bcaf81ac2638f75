// Our own loops and tables beside the libraries' that could replace them, on one thread. `popcheck-bench WORK
// WHOSE` prints the processor time of one, and a figure on which all that do the same work must agree.
#include <ctime>
#include <iostream>
#include <map>
#include <string>
#include <unordered_map>

#include <tbb/concurrent_hash_map.h>

#include "engines/packed/key_set.hpp"
#include "support/caches.hpp"
#include "support/components.hpp"
#include "support/interner.hpp"
#include "support/random.hpp"

namespace popcheck {
namespace {

constexpr std::uint32_t kStates = 1'000'000;
constexpr std::uint32_t kSteps = 6;  // from each state

// Each step changes one digit of a state's number, as a meeting changes few agents.
Digraph state_graph() {
  Random random(1);
  Digraph graph;
  for (std::uint32_t state = 0; state < kStates; ++state, graph.end_vertex()) {
    for (std::uint32_t weight = 1; weight < kStates; weight *= 10)
      graph.targets.push_back(state - state / weight % 10 * weight + random.below(10) * weight);
  }
  return graph;
}

template <class Key>
struct HashOf {
  static std::size_t hash(const Key& key) {
    Word code = 0;
    for (const auto item : key) code = std::rotl((code ^ item) * 0x9E3779B97F4A7C15U, 32);
    return code;
  }
  static bool equal(const Key& a, const Key& b) { return a == b; }
};

template <class Key>
std::size_t number_by_tbb(const Digraph& graph, Key (*key_of)(std::uint32_t)) {
  tbb::concurrent_hash_map<Key, std::uint32_t, HashOf<Key>> table;
  for (const std::uint32_t state : graph.targets) table.insert({key_of(state), table.size()});
  return table.size();
}

template <class Key>
std::size_t number_by_interner(const Digraph& graph, Key (*key_of)(std::uint32_t)) {
  Interner<typename Key::value_type> table;
  typename decltype(table)::Batch batch;
  for (std::uint32_t i = 0; const std::uint32_t state : graph.targets) {
    batch.add(key_of(state));
    if (++i % (32 * kSteps) != 0) continue;
    table.intern(batch);
    batch.clear();
  }
  return table.size();
}

// TBB's gets the advantage of keys of a fixed length, which a multiset does not have.
std::array<std::uint32_t, 6> configuration(std::uint32_t state) {
  return {state % 10,        state / 10 % 10,     state / 100 % 10,
          state / 1000 % 10, state / 10'000 % 10, state / 100'000};
}
std::array<Word, 1> packed(std::uint32_t state) { return {state}; }

std::size_t number_by_key_set(const Digraph& graph) {
  KeySet table(1, KeySet::kBitsPerWord);
  std::vector<Word> batch;
  for (const std::uint32_t state : graph.targets) {
    batch.push_back(state);
    if (batch.size() < std::size_t{32} * kSteps) continue;
    table.add(batch);
    table.settle();
    batch.clear();
  }
  return table.size();
}

// Few steps are asked for again and again. `answer` gives a function of the key, which it remembers.
template <class Answer>
std::size_t ask(const Digraph& graph, Answer answer) {
  std::vector<Word> keys(4096);
  for (std::uint32_t i = 0; i < keys.size(); ++i) keys[i] = Random(i).below(Word{1} << 48U);
  std::size_t sum = 0;
  for (std::uint32_t round = 0; round < 10; ++round) {
    for (const std::uint32_t state : graph.targets) sum += answer(keys[(state + round) % 4096]);
  }
  return sum;
}

std::size_t ask_word_map(const Digraph& graph) {
  return ask(graph, [table = WordMap<Word>()](Word key) mutable {
    const Word* known = table.find(key);
    return known != nullptr ? *known : table.add(key, key % 7);
  });
}

std::size_t ask_memo(const Digraph& graph) {
  return ask(graph, [table = Memo<std::pair<Word, Word>>(16384)](Word key) mutable {
    std::pair<Word, Word>& known = table.slot(key, 0);
    return (known.first == key ? known : known = {key, key % 7}).second;
  });
}

std::size_t ask_standard(const Digraph& graph) {
  return ask(graph, [table = std::unordered_map<Word, Word>()](Word key) mutable {
    const auto known = table.find(key);
    return known != table.end() ? known->second : table[key] = key % 7;
  });
}

using Work = std::size_t (*)(const Digraph&);

Work work_for(const std::string& name) {
  const std::map<std::string, Work> all{
      {"components lean_components",
       [](const Digraph& in) -> std::size_t { return std::ranges::max(lean_components(in)); }},
      {"components Boost.Graph",
       [](const Digraph& in) -> std::size_t { return std::ranges::max(strong_components(in)); }},
      {"configurations Interner", [](const Digraph& in) { return number_by_interner(in, configuration); }},
      {"configurations TBB", [](const Digraph& in) { return number_by_tbb(in, configuration); }},
      {"keys KeySet", number_by_key_set},
      {"keys Interner", [](const Digraph& in) { return number_by_interner(in, packed); }},
      {"keys TBB", [](const Digraph& in) { return number_by_tbb(in, packed); }},
      {"steps WordMap", ask_word_map},
      {"steps unordered_map", ask_standard},
      {"answers Memo", ask_memo},
      {"answers unordered_map", ask_standard}};
  return all.contains(name) ? all.at(name) : nullptr;
}

}  // namespace
}  // namespace popcheck

int main(int count, char** words) {
  const popcheck::Work work =
      count == 3 ? popcheck::work_for(std::string(words[1]) + " " + words[2]) : nullptr;
  if (work == nullptr) {
    std::cerr << "usage: popcheck-bench WORK WHOSE, as the group `libraries` of bench/run gives them\n";
    return 2;
  }
  const popcheck::Digraph graph = popcheck::state_graph();
  popcheck::with_threads(1, [&] {
    const std::clock_t start = std::clock();
    const std::size_t figure = work(graph);
    std::cout << static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC << ' ' << figure << '\n';
  });
}
