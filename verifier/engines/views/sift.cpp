// Seen by one mobile agent, a fair cycle is a closed walk through pairs of its own state and the base
// station's, on which the two meet and each of their fair actions is taken or disabled. So a pair in a
// component that has no such walk is on no fair cycle. Without it, other agents can move the base station in
// fewer ways, and more components fall apart; this is repeated until none does.
#include <unordered_map>

#include "engines/views/strata.hpp"
#include "support/components.hpp"

namespace popcheck::views {
namespace {

using Actions = std::bitset<kMaxActions>;

// A node is a state of the stratum with a local state x.
class Sieve {
 public:
  Sieve(LocalSteps& steps, const LocalSpace& space, const Stratum& stratum, const Mask& mobiles,
        const Acceptance& accepted)
      : steps_(steps), width_(steps.size()), alive_(stratum.size(), mobiles), base_actions_(stratum.size()) {
    Protocol& protocol = steps.protocol();
    POPCHECK_ASSERT(accepted.all_meet);
    for (const int action : accepted.actions) fair_.set(action);
    const auto place_of = [&](LocalId base) {
      return place_in(stratum, space.number_of(protocol.state(base)));
    };
    for (std::uint32_t place = 0; place < stratum.size(); ++place) {
      const LocalId base = protocol.intern(space.at(stratum[place]));
      steps.spend(std::size_t{8} * width_);
      steps.base_acts(
          base, [&](int action, LocalId to) { base_actions_[place].emplace_back(action, place_of(to)); });
      for (Mobile x = 0; x < width_; ++x) {
        if (mobiles[x]) {
          steps.meet_base(base, x, [&](LocalId to, Mobile after) {
            if (place_of(to) != kNoVertex) meetings_.targets.push_back(node(place_of(to), after));
          });
        }
        meetings_.end_vertex();
      }
    }
  }

  std::vector<Mask> run() {
    while (drop_unfair(lean_components(graph()))) {
    }
    return std::move(alive_);
  }

 private:
  std::uint32_t node(std::uint32_t place, Mobile x) const { return place * width_ + x; }
  bool is_alive(std::uint32_t at) const { return alive_[at / width_][at % width_]; }

  // Where other agents can take the base station from here, each with the states that do so.
  std::vector<std::pair<std::uint32_t, Mask>> moves_by_others(std::uint32_t place) const {
    std::vector<std::pair<std::uint32_t, Mask>> moves;
    alive_[place].for_each([&](Mobile z) {
      for (const std::uint32_t to : meetings_.from(node(place, z))) {
        if (!is_alive(to)) continue;
        const auto known = std::ranges::find(moves, to / width_, [](const auto& move) { return move.first; });
        (known != moves.end() ? *known : moves.emplace_back(to / width_, Mask())).second.set(z);
      }
    });
    return moves;
  }

  Digraph graph() {
    Digraph made;
    const auto add = [&](std::uint32_t to) {
      if (is_alive(to) && (made.targets.size() == made.first.back() || made.targets.back() != to))
        made.targets.push_back(to);
    };
    for (std::uint32_t place = 0; place < alive_.size(); ++place) {
      const auto by_others = moves_by_others(place);
      for (Mobile x = 0; x < width_; made.end_vertex(), ++x) {
        if (!alive_[place][x]) continue;
        for (const std::uint32_t to : meetings_.from(node(place, x))) add(to);
        for (const auto& [action, to] : base_actions_[place]) {
          if (to != kNoVertex) add(node(to, x));
        }
        steps_.act(x, [&](int, Mobile after) { add(node(place, after)); });
        const Mask others = steps_.spare(alive_[place], {x});
        for (const auto& [to, states] : by_others) {
          if ((states & others).any()) add(node(to, x));
        }
        for (const auto& [after, by] : steps_.fates(x, others)) {
          if ((by & others).any()) add(node(place, after));
        }
      }
      steps_.spend(width_ + 2 * (made.targets.size() - made.first[node(place, 0)]));
    }
    return made;
  }

  // In its component x must meet the base station, and each fair action of the two must be taken or disabled.
  bool drop_unfair(const std::vector<std::uint32_t>& component) {
    std::unordered_map<std::uint32_t, Actions> owed;
    for (std::uint32_t from = 0; from < meetings_.size(); ++from) {
      for (const std::uint32_t to : meetings_.from(from)) {
        if (is_alive(from) && component[to] == component[from]) owed.emplace(component[from], fair_);
      }
    }
    for (std::uint32_t from = 0; from < meetings_.size(); ++from) {
      const auto debt = owed.find(component[from]);
      if (debt == owed.end()) continue;
      const std::uint32_t place = from / width_;
      const auto x = static_cast<Mobile>(from % width_);
      Actions enabled;
      const auto note = [&](int action, std::uint32_t to) {
        enabled.set(action);
        if (to != kNoVertex && component[to] == component[from]) debt->second.reset(action);
      };
      steps_.act(x, [&](int action, Mobile after) { note(action, node(place, after)); });
      for (const auto& [action, to] : base_actions_[place]) note(action, to == kNoVertex ? to : node(to, x));
      debt->second &= enabled;
    }
    bool has_dropped = false;
    for (std::uint32_t at = 0; at < meetings_.size(); ++at) {
      const auto debt = owed.find(component[at]);
      if (!is_alive(at) || (debt != owed.end() && debt->second.none())) continue;
      alive_[at / width_].reset(at % width_);
      has_dropped = true;
    }
    return has_dropped;
  }

  LocalSteps& steps_;
  Mobile width_;
  Actions fair_;
  std::vector<Mask> alive_;
  std::vector<std::vector<std::pair<int, std::uint32_t>>> base_actions_;  // with the places that they lead to
  Digraph meetings_;                                                      // of x with the base station
};

}  // namespace

std::vector<Mask> sift(LocalSteps& steps, const LocalSpace& space, const Stratum& stratum,
                       const Mask& mobiles, const Acceptance& accepted) {
  return Sieve(steps, space, stratum, mobiles, accepted).run();
}

}  // namespace popcheck::views
