#include "check/sampling.hpp"

#include "engines/exact/exact.hpp"
#include "support/limits.hpp"
#include "support/random.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxStarts = 2000;
constexpr std::size_t kLeastCost = 2000;  // of a schedule, in configurations; a large automaton costs more

// Evenly spread, and chosen by value, so that the choice does not depend on the numbering.
Starts some_of(Protocol& protocol, const Starts& starts) {
  const std::vector<Configuration> all = in_order(protocol, starts, protocol.symmetry());
  Starts chosen(protocol.agents());
  for (std::size_t i = 0; i < all.size(); i += all.size() / kMaxStarts + 1) chosen.add(all[i]);
  return chosen;
}

}  // namespace

// The known period, renamed and turned; then with more and more disorder, as far as the cover times allow.
std::vector<Pair> Sampler::next_period() {
  const Topology& topology = protocol_.topology();
  const std::size_t number = tried_++;
  Random random(number);
  std::vector<Pair> period = period_;
  if (number == 0) return period;
  Permutation places(protocol_.agents());
  const Symmetry alike =
      topology.is_plain() ? Symmetry(topology.cover()) : Symmetry::none(protocol_.agents());
  for (const std::vector<int>& members : alike.classes()) {
    std::vector<int> others = members;
    std::erase_if(others, [&](int agent) { return protocol_.model().is_base(agent); });
    std::vector<int> shuffled = others;
    if (number == 1) {
      std::ranges::reverse(shuffled);
    } else {
      random.shuffle(shuffled);
    }
    for (std::size_t i = 0; i < others.size(); ++i) places[others[i]] = shuffled[i];
  }
  for (Pair& pair : period) {
    const Step step = meeting_of(protocol_.model(), places[pair.first], places[pair.second]);
    pair = {step.first, step.second};
  }
  if (number < 3) return period;
  if (topology.allows_round_robin() && number % 2 == 1) random.shuffle(period);
  std::rotate(period.begin(), period.begin() + static_cast<std::ptrdiff_t>(random.below(period.size())),
              period.end());

  // Bursts of one pair starve the others for as long as they can bear.
  const Ages zeros(topology.size());
  for (std::size_t bursts = random.below(8); bursts > 0 && period.size() < 4000; --bursts) {
    const Pair pair = topology.pairs()[random.below(
        random.below(2) == 0 ? topology.size() : std::min(topology.size(), topology.agents() - 1))];
    const auto place = static_cast<std::ptrdiff_t>(random.below(period.size()));
    for (std::size_t length = 1 + random.below(std::min(std::ranges::max(topology.cover()), 500)); length > 0;
         --length) {
      period.insert(period.begin() + place, pair);
      if (keeps_cover_times(topology, period, zeros)) continue;
      period.erase(period.begin() + place);
      break;
    }
  }
  return period;
}

void Sampler::run(const Starts& starts, std::size_t budget, Wanted wanted) {
  if (period_.empty() || period_.size() * protocol_.topology().size() > 20'000'000 || !ledger_.any(wanted))
    return;
  const Starts chosen = some_of(protocol_, starts);
  const int mobiles = protocol_.agents() - protocol_.model().first_mobile();
  const std::size_t most = budget / 3;
  int too_many = mobiles + 1;
  for (std::size_t spent = 0; spent < budget && too_many > 0 && ledger_.any(wanted);) {
    limits::check();
    // In turn: two agents act and the rest never do; one is free and the rest act at once, which is when it
    // waits longest; and as many are free as the budget has room for.
    const bool others_insist = tried_ % 2 == 1;
    const int free = std::min(others_insist ? 1 : (tried_ % 4 == 2 ? mobiles : 2), too_many - 1);
    std::optional<std::size_t> cost;
    const auto obstacle = limits::attempt([&] {
      Exact space(protocol_, Sample{next_period(), free, others_insist});
      Exploration exploration = space.explore(chosen);
      if (!exploration.run(static_cast<double>(most + 1))) return;
      cost = std::max({exploration.nodes(), kLeastCost, period_.size() * protocol_.topology().size() / 32});
      if (start_ == Start::Any) space.keep_core();
      for (Task& task : ledger_.tasks()) {
        if (ledger_.wants(task, wanted)) ledger_.consult(task, space);
      }
    });
    if ((obstacle || !cost) && !others_insist) too_many = free > 2 ? free * 2 / 3 + 1 : free;
    spent += cost.value_or(most);
  }
}

}  // namespace popcheck
