// The ages are all that a schedule's past means for its future, and each stays below its deadline. So the
// schedules that keep the cover times are the infinite paths of a finite graph, and a state from which none
// goes on can be removed. The graph depends on no protocol, so it is built once, and the exact engine keeps a
// set of its rows for each configuration. Where agents can change places, the least image of
// some ages stands for all, and a move carries the permutation that leads there.
#include "system/schedule/automaton.hpp"

#include <map>
#include <numeric>

#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr Row kNoRow = ~Row{0};
constexpr std::size_t kPiece = 8192;  // moves
constexpr double kBytesPerRow = 250;  // with the exact engine's own tables

// Rows with the same recent meetings end up side by side, so a label's moves lead into one short run of rows.
struct Recency {
  // `transient`, and the latest ten meetings: 8 bits of age, then 4 of the pair.
  std::array<std::uint64_t, 2> meetings;
  bool transient;
  std::uint32_t id;

  Recency() = default;
  Recency(std::span<const Age> ages, std::uint32_t state) : meetings{}, id(state) {
    // Ages are distinct but for the pairs that have yet to meet, so a pair's rank is how many are younger.
    std::array<std::uint64_t, 11> latest{};
    std::uint32_t oldest = 0;
    const Age most = std::ranges::max(ages);
    for (std::size_t pair = 0; pair < ages.size(); ++pair) {
      std::uint32_t rank = ages[pair] == most ? oldest++ : 0;
      for (const Age other : ages) rank += other < ages[pair] ? 1 : 0;
      latest[std::min<std::size_t>(rank, 10)] = std::min<std::uint64_t>(ages[pair], 255) << 4U | (pair & 15U);
    }
    transient = oldest > 1;
    for (std::size_t i = 0; i < std::min<std::size_t>(ages.size(), 10); ++i)
      meetings[i / 5] = meetings[i / 5] << 12U | latest[i];
    meetings[0] |= std::uint64_t{transient} << 63U;
  }
};

std::string too_many(double rows) {
  return fmt::format("the age automaton would have about {} states, too many for the exact engine",
                     format_estimate(rows));
}

}  // namespace

struct AgeAutomaton::Canonical {
  Ages ages;
  std::vector<std::uint32_t> ways;
};

// Early on few pairs have met, and a move has a label for each way to arrange the others. On a complete graph
// the rows are too many before that matters.
Symmetry AgeAutomaton::usable(const Topology& topology, Symmetry symmetry) {
  constexpr double kMostOnAGraph = 720;
  for (int agent = topology.agents() - 1; !topology.is_plain() && symmetry.order() > kMostOnAGraph; --agent)
    symmetry = symmetry.setting_apart(std::array{agent});
  return symmetry;
}

double AgeAutomaton::estimate_rows(const Topology& topology, const Symmetry& symmetry) {
  std::vector<int> deadlines(topology.size());
  for (int pair = 0; pair < topology.size(); ++pair) deadlines[pair] = topology.deadline(pair);
  std::ranges::sort(deadlines);
  // Ages are distinct, and one of them is 0. Those with ties add about half as many again.
  double rows = 1.5 * topology.density() / std::min(usable(topology, symmetry).order(), 1e300);
  for (int i = 0; i < topology.size(); ++i) rows *= std::max(deadlines[i] - i, 1);
  return rows;
}

double AgeAutomaton::bytes_for(double rows) { return rows * kBytesPerRow; }

void AgeAutomaton::check_size(const Topology& topology, const Symmetry& symmetry, double max_rows) {
  // Tight unequal deadlines leave far fewer states than the estimate, so there it is only a first filter.
  const double estimate = estimate_rows(topology, symmetry);
  const double least = estimate / (topology.allows_round_robin() ? 2 : 100);
  if (least > max_rows || usable(topology, symmetry).order() > 5040)
    throw GaveUp(Cause::TooLarge, too_many(estimate));
  if (limits::admits(static_cast<std::uint64_t>(least * kBytesPerRow))) return;
  throw GaveUp(Cause::Memory, "{}: they take about {} (see --memory)", too_many(estimate),
               format_bytes(estimate * kBytesPerRow));
}

AgeAutomaton::AgeAutomaton(const Topology& topology, const Symmetry& symmetry, double max_rows)
    : topology_(topology) {
  check_size(topology, symmetry, max_rows);
  limits::begin_phase("building the age automaton");
  sort_permutations(symmetry);
  explore(max_rows);
  number_rows(without_dead_ends());
}

void AgeAutomaton::sort_permutations(const Symmetry& symmetry) {
  std::multimap<std::vector<int>, Permutation> sorted;
  for (const Permutation& places : symmetry.permutations()) {
    std::vector<int> sources(topology_.size());
    for (int number = 0; const Pair pair : topology_.pairs())
      sources[topology_.image(pair, places)] = number++;
    sorted.emplace(sources, places);
  }
  for (const auto& [sources, places] : sorted) {
    pair_sources_.push_back(sources);
    permutations_.push_back(places);
  }
  for (std::uint32_t place = 0, size = sorted.size(); place < pair_sources_[0].size(); ++place) {
    std::uint32_t block = 1;
    while (block < size && pair_sources_[block][place] == pair_sources_[0][place]) ++block;
    if (block < size) forks_.push_back({place, size = block});
  }
}

AgeAutomaton::AgeAutomaton(const Topology& topology, const std::vector<Pair>& period)
    : topology_(topology), permutations_(Symmetry::none(topology.agents()).permutations()) {
  std::vector<int>& sources = pair_sources_.emplace_back(topology.size());
  std::iota(sources.begin(), sources.end(), 0);
  Ages ages(topology.size());
  std::uint32_t from = states_.intern(ages).id;
  std::vector<Move>& moves = moves_.emplace_back();
  for (std::size_t i = 0; i < 2 * period.size(); ++i) {
    limits::check();
    const int pair = topology.number(period[i % period.size()].first, period[i % period.size()].second);
    Topology::advance(ages, pair);
    const std::uint32_t to = states_.intern(ages).id;
    moves.push_back({std::exchange(from, to), to, static_cast<std::uint32_t>(pair)});
  }
  orbits_.assign(states_.size(), 1);
  number_rows(std::vector<std::uint8_t>(states_.size(), 1));
}

// The least image in dictionary order. With a base station that ranks the mobile agents by when they last met
// it, so each pair needs only one permutation once all have met.
void AgeAutomaton::canonicalize(std::span<const Age> ages, Canonical& result) const {
  std::uint32_t begin = 0;
  auto size = static_cast<std::uint32_t>(pair_sources_.size());
  for (const auto [place, block] : forks_) {  // as long as one block alone has the least age
    std::uint64_t least = ~std::uint64_t{0};
    std::uint64_t next = least;
    for (std::uint32_t way = begin; way < begin + size; way += block) {
      const std::uint64_t option = std::uint64_t{ages[pair_sources_[way][place]]} << 32U | way;
      next = std::min(next, std::max(least, option));
      least = std::min(least, option);
    }
    if (least >> 32U == next >> 32U) break;
    begin = static_cast<std::uint32_t>(least);
    size = block;
  }
  result.ways.assign(1, begin);
  for (std::uint32_t way = begin + 1; way < begin + size; ++way) {
    const std::vector<int>& mine = pair_sources_[way];
    const std::vector<int>& best = pair_sources_[result.ways.front()];
    std::size_t i = 0;
    while (i < ages.size() && ages[mine[i]] == ages[best[i]]) ++i;
    if (i < ages.size() && ages[mine[i]] > ages[best[i]]) continue;
    if (i < ages.size()) result.ways.clear();
    result.ways.push_back(way);
  }
  result.ages.resize(ages.size());
  std::ranges::transform(pair_sources_[result.ways.front()], result.ages.begin(),
                         [&](int source) { return ages[source]; });
}

struct AgeAutomaton::Worker {
  Ages ages;
  Canonical next;
  Interner<Age>::Batch targets;
  std::vector<std::size_t> ways;  // for each of the targets, how many moves lead to it
  std::vector<std::vector<Move>> moves;
  // Of those that it found, if they have a stabilizer.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> orbits;
};

// A move gets every permutation that suits it. That keeps what a row reaches closed under its stabilizer, so
// that states can be counted row by row. Until number_rows(), moves join ids, and a label is the number
// way * pairs + pair.
void AgeAutomaton::expand(std::uint32_t begin, std::uint32_t end, Worker& worker) {
  const auto pairs = static_cast<std::uint32_t>(topology_.size());
  if (worker.moves.empty() || worker.moves.back().size() > kPiece * 3 / 4)
    worker.moves.emplace_back().reserve(kPiece);
  std::vector<Move>& moves = worker.moves.back();
  std::size_t move = moves.size();
  for (std::uint32_t from = begin; from < end; ++from) {
    const std::span<const Age> ages = states_[from];
    const int urgency = topology_.urgency(ages);
    for (int pair = 0; pair < topology_.size(); ++pair) {
      if (topology_.slack(ages, pair) > urgency) continue;
      worker.ages.assign(ages.begin(), ages.end());
      Topology::advance(worker.ages, pair);
      canonicalize(worker.ages, worker.next);
      worker.targets.add(worker.next.ages);
      worker.ways.push_back(worker.next.ways.size());
      for (const std::uint32_t way : worker.next.ways) moves.push_back({from, 0, way * pairs + pair});
    }
  }
  states_.intern(worker.targets);
  for (std::size_t i = 0; i < worker.ways.size(); ++i) {
    const auto [to, is_new] = worker.targets[i];
    if (is_new && worker.ways[i] > 1) worker.orbits.emplace_back(to, permutations_.size() / worker.ways[i]);
    for (std::size_t left = worker.ways[i]; left > 0; --left) moves[move++].to = to;
  }
  worker.targets.clear();
  worker.ways.clear();
}

void AgeAutomaton::explore(double max_rows) {
  PerThread<Worker> workers;
  states_.intern(Ages(topology_.size()));
  for (std::uint32_t done = 0; done < states_.size();) {
    const std::uint32_t level = std::min(states_.size() - done, 1U << 16U);
    parallel_ranges(level, 64, [&](std::size_t begin, std::size_t end) {
      expand(done + begin, done + end, workers.local());
    });
    done += level;
    limits::add_states(level);
    if (states_.size() <= max_rows) continue;
    const double estimate =
        estimate_rows(topology_, Symmetry::none(1)) / static_cast<double>(permutations_.size());
    throw GaveUp(Cause::TooLarge, too_many(std::max(max_rows, estimate)));
  }
  orbits_.assign(states_.size(), permutations_.size());
  orbits_[0] = 1;
  workers.for_each([&](Worker& worker) {
    std::ranges::move(worker.moves, std::back_inserter(moves_));
    for (const auto& [id, orbit] : worker.orbits) orbits_[id] = orbit;
  });
}

std::vector<std::uint8_t> AgeAutomaton::without_dead_ends() const {
  std::vector<std::uint8_t> alive(states_.size(), 1);
  for (bool changed = true; changed;) {
    std::vector<std::uint8_t> goes_on(states_.size());
    parallel_for(moves_.size(), 1, [&](std::size_t piece) {  // a state's moves lie in one
      for (const Move& move : moves_[piece]) goes_on[move.from] |= alive[move.to];
    });
    changed = goes_on != alive;
    alive = std::move(goes_on);
  }
  return alive;
}

void AgeAutomaton::number_rows(const std::vector<std::uint8_t>& alive) {
  ids_.reserve(states_.size());
  for (std::uint32_t id = 0; id < states_.size(); ++id) {
    if (alive[id] != 0) ids_.push_back(id);
  }
  // Left unwritten, so that the threads share the work of mapping its pages.
  const auto storage = std::make_unique_for_overwrite<Recency[]>(rows());
  const std::span order(storage.get(), rows());
  parallel_for(rows(), 1024, [&](std::size_t i) { order[i] = Recency(states_[ids_[i]], ids_[i]); });
  parallel_sort(order, [&](const Recency& a, const Recency& b) {
    if (a.id % 256 == 0) limits::check();
    if (a.meetings[0] != b.meetings[0]) return a.meetings[0] < b.meetings[0];
    if (a.meetings[1] != b.meetings[1]) return a.meetings[1] < b.meetings[1];
    return std::ranges::lexicographical_compare(states_[a.id], states_[b.id]);
  });
  row_of_.assign(states_.size(), kNoRow);
  parallel_for(order.size(), 8192, [&](Row row) { row_of_[ids_[row] = order[row].id] = row; });
  first_transient_ =
      std::ranges::partition_point(order, std::logical_not(), &Recency::transient) - order.begin();
  parallel_for(moves_.size(), 1, [&](std::size_t piece) {
    for (Move& move : moves_[piece]) move = {row_of_[move.from], row_of_[move.to], move.label};
    std::erase_if(moves_[piece], [](const Move& move) { return move.to == kNoRow; });
  });
  number_labels();
}

// Transient rows get labels of their own, which most configurations never need.
void AgeAutomaton::number_labels() {
  const std::size_t pairs = topology_.size();
  std::vector<std::uint32_t> numbers(2 * pairs * permutations_.size(), kNoRow);
  const auto place_of = [&](const Move& move) {
    return move.label + (move.from >= first_transient_ ? numbers.size() / 2 : 0);
  };
  for (const std::vector<Move>& piece : moves_) {
    for (const Move& move : piece) numbers[place_of(move)] = 0;
  }
  for (std::size_t label = 0; label < numbers.size(); ++label) {
    if (numbers[label] == kNoRow) continue;
    numbers[label] = labels_.size();
    labels_.push_back(
        {topology_.pairs()[label % pairs], permutations_[label / pairs % permutations_.size()]});
  }
  parallel_for(moves_.size(), 1, [&](std::size_t piece) {
    for (Move& move : moves_[piece]) move.label = numbers[place_of(move)];
  });
}

std::uint64_t AgeAutomaton::states() const {
  std::uint64_t total = 0;
  for (Row row = 0; row < rows(); ++row) total += orbit(row);
  return total;
}

std::optional<Row> AgeAutomaton::find(std::span<const Age> ages,
                                      std::vector<const Permutation*>& ways) const {
  Canonical canonical;
  canonicalize(ages, canonical);
  const std::optional<std::uint32_t> id = states_.find(canonical.ages);
  if (!id || row_of_[*id] == kNoRow) return std::nullopt;
  ways.clear();
  for (const std::uint32_t way : canonical.ways) ways.push_back(&permutations_[way]);
  return row_of_[*id];
}

}  // namespace popcheck
