// These are more than the views that executions reach: they are all that reasoning about views cannot tell
// from those. So a clause that is true of them is likely not just to be true, but to be provable.
#include "engines/induction/sampler.hpp"

#include "support/limits.hpp"

namespace popcheck::proof {
namespace {

using Record = std::vector<Value>;

void append(Record& record, const Record& more) { record.insert(record.end(), more.begin(), more.end()); }

std::vector<Term> sizes_and(Theory& theory, const Datum& agent) {
  std::vector<Term> inputs{theory.encoder.n, theory.encoder.cv_min, theory.encoder.cv_max};
  std::ranges::copy(agent.scalars(), std::back_inserter(inputs));
  return inputs;
}

class Sampler {
 public:
  Sampler(Theory& theory, Vocabulary& vocabulary, SmallSystem& system, Sampling& sampling)
      : theory_(theory),
        vocabulary_(vocabulary),
        system_(system),
        sampling_(sampling),
        waits_(theory.waited[1].is_set() ? theory.outline.patience + 1 : 1),
        mobiles_(system.mobiles()),
        shares_(sizes_and(theory, theory.encoder.anyone()), shares_of(vocabulary)),
        events_(vocabulary.view, events_of(theory)),
        waiting_(vocabulary.view, theory.outline.patience > 0
                                      ? std::vector{theory.begins_at_start, theory.begins, theory.ends}
                                      : std::vector<Term>()),
        facts_(vocabulary.view, sampling.facts) {
    for (const Theory::Total& total : vocabulary.totals)
      is_witnessed_.push_back(std::ranges::count(theory.witnesses, total.share) > 0);
  }

  bool run(Samples& samples) {
    add_starts();
    for (; !work_.empty() && sampling_.work > 0 && !is_too_long_; work_.pop_front()) {
      limits::check();
      sheets_[work_.front()].is_waiting = false;
      step_sheet(work_.front());
    }
    for (std::size_t i = 0; i < sheets_.size() && !is_too_long_; ++i) {
      limits::check();
      const Sheet& sheet = sheets_[i];
      for (std::size_t x = 0; x < sheet.agents.size(); ++x) {
        for (std::size_t y = 0; y < sheet.ages[x].size(); ++y) {
          if (sheet.has(x, y))
            samples.add(vocabulary_.row_of(
                values(sheet.base, sheet.agents[x], sheet.agents[y], sheet.ages[x][y]), mobiles_ > 1));
        }
      }
    }
    return !is_too_long_;
  }

 private:
  using Ages = std::array<int, 3>;  // of base and x, base and y, x and y
  static constexpr Ages kNone{-1, -1, -1};

  struct Base {
    Record arguments;
    int state;
    Record totals;
    int passed = 0, waited = 0;
    auto parts() const { return std::tie(arguments, state, totals, passed, waited); }
    bool operator<(const Base& other) const { return parts() < other.parts(); }
  };
  // An agent is its state times `waits_`, plus what it has waited. With one mobile agent, a view has it
  // twice.
  struct Sheet {
    Base base;
    std::uint32_t events = 0;  // whose conditions are true; the tick is the last
    std::vector<int> agents;
    std::vector<std::vector<Ages>> ages;
    std::unordered_map<int, int> waiting;  // by state: the bits of `waiting_`
    bool is_waiting = false;

    bool has(std::size_t x, std::size_t y) const { return y < ages[x].size() && ages[x][y][0] >= 0; }
  };
  struct Move {
    int sheet, state;
  };

  static std::vector<Term> shares_of(const Vocabulary& vocabulary) {
    std::vector<Term> shares;
    for (const Theory::Total& total : vocabulary.totals) shares.push_back(total.share);
    return shares;
  }
  static std::vector<Term> events_of(Theory& theory) {
    std::vector<Term> events = theory.events;
    events.push_back(theory.tick.is_set() ? theory.tick : theory.terms.truth(false));
    return events;
  }

  const Record& values(const Base& base, int x, int y, const Ages& ages) {
    values_ = system_.sizes();
    for (const Record* part : {&base.arguments, &system_.slots(base.state), &base.totals})
      append(values_, *part);
    values_.insert(values_.end(), {base.passed, base.waited});
    for (const int agent : {x, y}) {
      append(values_, system_.slots(agent / waits_));
      values_.push_back(agent % waits_);
    }
    values_.insert(values_.end(), ages.begin(), ages.end());
    return values_;
  }

  const Record& shares(int state) {
    if (std::ssize(shares_by_state_) <= state) shares_by_state_.resize(state + 1);
    Record& known = shares_by_state_[state];
    if (known.size() == shares_.size()) return known;
    Record inputs = system_.sizes();
    append(inputs, system_.slots(state));
    shares_.run(inputs);
    for (std::size_t i = 0; i < shares_.size(); ++i) known.push_back(shares_[i]);
    return known;
  }

  Value rest_of(const Base& base, std::size_t total, std::span<const int> agents) {
    Value rest = base.totals[total];
    for (const int agent : agents) rest -= shares(agent / waits_)[total];
    return rest;
  }

  // Whether the other agents can make up the totals.
  bool fit(const Base& base, std::initializer_list<int> some) {
    const std::span agents(some.begin(), mobiles_ == 1 && some.size() == 2 ? 1 : some.size());
    const auto others = mobiles_ - std::ssize(agents);
    for (std::size_t i = 0; i < base.totals.size() && others >= 0; ++i) {
      const Ends& ends = vocabulary_.totals[i].share->ends;
      const auto rest = static_cast<long double>(rest_of(base, i, agents));
      if (others == 0 ? rest != 0 : rest < ends.low * others || rest > ends.high * others) return false;
    }
    return others >= 0;
  }

  int waiting_bits(const Base& base, int state) {
    waiting_.run(values(base, state * waits_, state * waits_, {}));
    return static_cast<int>(waiting_[0] + 2 * waiting_[1] + 4 * waiting_[2]);
  }

  // `before` is negative at the start.
  int waited_after(int before, int bits, bool ticks) {
    if ((bits & 4) != 0) return 0;
    if (before <= 0) return (bits & (before < 0 ? 1 : 2)) != 0 ? 1 : 0;
    is_too_long_ |= ticks && before + 1 >= theory_.outline.patience;
    return std::min(before + (ticks ? 1 : 0), theory_.outline.patience);
  }

  bool happens(std::uint32_t before, std::uint32_t after, std::size_t event) const {
    return ((~before & after) >> event & 1U) != 0;
  }

  // With its monitors brought up to date. `from` is null at the start. Any mobile state will do for `state`.
  int sheet_of(Base base, const Sheet* from, int state) {
    events_.run(values(base, state * waits_, state * waits_, {}));
    std::uint32_t events = 0;
    for (std::size_t i = 0; i < events_.size(); ++i) events |= static_cast<std::uint32_t>(events_[i]) << i;
    const std::uint32_t before = from != nullptr ? from->events : events;
    if (base.passed < std::ssize(theory_.events) && happens(before, events, base.passed)) ++base.passed;
    if (theory_.waited[0].is_set())
      base.waited = waited_after(from != nullptr ? base.waited : -1, waiting_bits(base, state),
                                 happens(before, events, theory_.events.size()));
    const auto [found, is_new] = numbers_.try_emplace(base, static_cast<int>(sheets_.size()));
    if (is_new) sheets_.push_back({base, events});
    sampling_.work -= 10;
    return found->second;
  }

  // After the base station has gone to `state`, and these mobile agents from one state to another.
  int follow(int from, int state, std::initializer_list<std::pair<int, int>> changes) {
    const Sheet& sheet = sheets_[from];
    const auto keeps_shares = [&](const auto& change) {
      return change.first == change.second || Record(shares(change.first)) == shares(change.second);
    };
    if (state == sheet.base.state && std::ranges::all_of(changes, keeps_shares)) return from;
    Base base = sheet.base;
    base.state = state;
    for (const auto& [before, after] : changes) {
      for (std::size_t i = 0; i < base.totals.size(); ++i) {
        base.totals[i] -= shares(before)[i];
        base.totals[i] += shares(after)[i];
      }
    }
    return sheet_of(std::move(base), &sheet, sheet.agents[0] / waits_);
  }

  int watch(int from, int to, int agent, int state) {
    if (waits_ == 1) return state;
    Sheet& sheet = sheets_[to];
    const auto [bits, is_new] = sheet.waiting.try_emplace(state);
    if (is_new) bits->second = waiting_bits(sheet.base, state);
    return state * waits_ +
           waited_after(from < 0 ? -1 : agent % waits_, bits->second,
                        from >= 0 && happens(sheets_[from].events, sheet.events, theory_.events.size()));
  }

  static std::size_t place_in(Sheet& sheet, int agent) {
    const std::size_t place = std::ranges::find(sheet.agents, agent) - sheet.agents.begin();
    if (place < sheet.agents.size()) return place;
    sheet.agents.push_back(agent);
    sheet.ages.emplace_back();
    return place;
  }

  // The agents x and y of the sheet `from` go to these states.
  void add(int from, int to, std::array<int, 2> agents, std::array<int, 2> states, Ages ages) {
    --sampling_.work;
    if (mobiles_ == 1) std::tie(states[1], ages) = std::pair(states[0], Ages{ages[0], ages[0], 0});
    if (!theory_.encoder.has_base) ages[0] = ages[1] = 0;
    if (!theory_.has_ages()) ages = {};
    Sheet& sheet = sheets_[to];
    const Value of_base = sampling_.has_fastest ? system_.slots(sheet.base.state)[0] : system_.sizes()[2];
    const std::array covers{system_.slots(states[0])[0], system_.slots(states[1])[0]};
    if (ages[0] >= std::min(covers[0], of_base) || ages[1] >= std::min(covers[1], of_base) ||
        ages[2] >= std::min(covers[0], covers[1]) ||
        !fit(sheet.base, {states[0] * waits_, states[1] * waits_}))
      return;
    const std::size_t x = place_in(sheet, watch(from, to, agents[0], states[0]));
    const std::size_t y = place_in(sheet, watch(from, to, agents[1], states[1]));
    for (const auto& [a, b] : {std::pair(x, y), std::pair(y, x)}) {
      sampling_.work -= static_cast<double>(b + 1 - std::min(b + 1, sheet.ages[a].size())) / 4;
      if (sheet.ages[a].size() <= b) sheet.ages[a].resize(b + 1, kNone);
    }
    const Ages old = sheet.ages[x][y];
    for (int i = 0; old != kNone && i < 3; ++i) ages[i] = std::min(ages[i], old[i]);
    if (x == y) ages[0] = ages[1] = std::min(ages[0], ages[1]);
    if (ages == old) return;
    sheet.ages[x][y] = ages;
    sheet.ages[y][x] = {ages[1], ages[0], ages[2]};
    sampling_.work -= old == kNone ? 20 : 0;  // its row
    if (!std::exchange(sheet.is_waiting, true)) work_.push_back(to);
  }

  std::vector<Record> all_arguments() const {
    std::vector<Parameter> values;
    if (theory_.outline.patience == 0) return {Record(theory_.arguments.size())};
    std::ranges::copy_if(system_.model().find_property(theory_.property->name.text)->parameters,
                         std::back_inserter(values),
                         [](const Parameter& one) { return one.binding.type->kind != Type::Kind::Agent; });
    return popcheck::all_arguments(values);
  }

  bool has_fastest(const SmallSystem::Agents& agents) const {
    return std::any_of(agents.begin() + (theory_.encoder.has_base ? 0 : 1), agents.end(),
                       [&](int state) { return system_.slots(state)[0] == system_.sizes()[1]; });
  }

  void add_starts() {
    const std::vector<int> cuts =
        theory_.cut.is_set() ? states_after(theory_, theory_.cut, system_) : std::vector<int>();
    const std::vector<Record> arguments = all_arguments();
    for (SmallSystem::Agents& agents : system_.starts(theory_.from_any(), 40'000)) {
      if ((theory_.cut.is_set() && cuts.empty()) || (sampling_.has_fastest && !has_fastest(agents))) continue;
      if (theory_.cut.is_set()) agents[0] = cuts[system_.random.below(cuts.size())];
      for (std::size_t i = 0; i < arguments.size() && sampling_.work > 0; ++i) {
        Base base{arguments[i], agents[0], Record(shares_.size())};
        for (int x = 1; x <= mobiles_; ++x)
          std::ranges::transform(base.totals, shares(agents[x]), base.totals.begin(), std::plus());
        const int sheet = sheet_of(base, nullptr, agents[1]);
        for (int x = 1; x <= mobiles_; ++x) {
          for (int y = mobiles_ == 1 ? x : x + 1; y <= mobiles_; ++y) {
            if (satisfy_facts(base, agents[x], agents[y]) && satisfy_facts(base, agents[y], agents[x]))
              add(-1, sheet, {}, {agents[x], agents[y]}, {});
          }
        }
      }
    }
  }

  bool satisfy_facts(const Base& base, int x, int y) {
    if (facts_.size() > 0) facts_.run(values(base, x * waits_, y * waits_, {}));
    for (std::size_t i = 0; i < facts_.size(); ++i) {
      if (facts_[i] == 0 && (mobiles_ > 1 || theory_.arity(sampling_.facts[i]) < 2)) return false;
    }
    return true;
  }

  // What each agent of a sheet can do to the base station and the totals.
  struct Moves {
    std::vector<std::vector<Move>> with_base, actions;
    std::vector<std::vector<std::vector<std::pair<Move, int>>>> in_pairs;  // and the other's state
    std::vector<std::array<int, 3>> recounting;  // two agents, and the sheet after they meet
    std::vector<int> of_base;
  };

  Moves moves_in(int number) {
    const Sheet& sheet = sheets_[number];
    const std::size_t size = sheet.agents.size();
    Moves moves{std::vector<std::vector<Move>>(size), std::vector<std::vector<Move>>(size)};
    moves.in_pairs.resize(size, decltype(moves.in_pairs)::value_type(size));
    const int base = sheet.base.state;
    for (const int after : system_.actions(base)) moves.of_base.push_back(follow(number, after, {}));
    for (std::size_t x = 0; x < size; ++x) {
      const int state = sheet.agents[x] / waits_;
      for (const int after : system_.actions(state))
        moves.actions[x].push_back({follow(number, base, {{state, after}}), after});
      for (const auto& [of_base, after] :
           theory_.encoder.has_base ? system_.meetings(base, state) : SmallSystem::Moves())
        moves.with_base[x].push_back({follow(number, of_base, {{state, after}}), after});
      for (std::size_t y = 0; y < size && mobiles_ > 1; ++y) {
        const int other = sheet.agents[y] / waits_;
        for (const auto& [one, two] :
             sheet.has(x, y) ? system_.meetings(state, other) : SmallSystem::Moves()) {
          const int to = follow(number, base, {{state, one}, {other, two}});
          moves.in_pairs[x][y].push_back({{to, one}, two});
          if (theory_.encoder.has_ordered_pairs) moves.in_pairs[y][x].push_back({{to, two}, one});
          if (to != number) moves.recounting.push_back({static_cast<int>(x), static_cast<int>(y), to});
        }
      }
    }
    sampling_.work -= static_cast<double>(size * size) / 2;
    return moves;
  }

  void step_sheet(int number) {
    const Moves moves = moves_in(number);
    const std::size_t size = moves.actions.size();
    for (std::size_t x = 0; x < size && sampling_.work > 0; ++x) {
      for (std::size_t y = 0; y < size; ++y) {
        if (sheets_[number].has(x, y)) step_view(number, x, y, moves);
      }
    }
  }

  // What y does is found from the view (y, x).
  void step_view(int number, std::size_t x, std::size_t y, const Moves& moves) {
    const Sheet& sheet = sheets_[number];
    const std::array agents{sheet.agents[x], sheet.agents[y]};
    const std::array states{agents[0] / waits_, agents[1] / waits_};
    const Ages ages = sheet.ages[x][y];
    const Ages older{ages[0] + 1, ages[1] + 1, ages[2] + 1};
    thirds_.assign(moves.actions.size(), false);
    for (std::size_t z = 0; z < thirds_.size() && mobiles_ > 2; ++z)
      thirds_[z] =
          sheet.has(x, z) && sheet.has(y, z) && fit(sheet.base, {agents[0], agents[1], sheet.agents[z]});
    sampling_.work -= static_cast<double>(thirds_.size()) / 4;
    for (std::size_t i = 0; i < is_witnessed_.size() && mobiles_ > 2; ++i) {
      bool is_shown = !is_witnessed_[i] || rest_of(sheet.base, i, agents) <= 0;
      for (std::size_t z = 0; z < thirds_.size() && !is_shown; ++z)
        is_shown = thirds_[z] && shares(sheet.agents[z] / waits_)[i] > 0;
      if (!is_shown) return;
    }
    for (const int to : moves.of_base) add(number, to, agents, states, ages);
    for (const auto& [to, state] : moves.actions[x]) add(number, to, agents, {state, states[1]}, ages);
    for (const auto& [to, state] : moves.with_base[x])
      add(number, to, agents, {state, states[1]}, {0, older[1], older[2]});
    for (const auto& [move, other] : moves.in_pairs[x][y])
      add(number, move.sheet, agents, {move.state, other}, {older[0], older[1], 0});
    done_.assign({{number, states[0], false}, {number, states[0], true}});
    const auto add_once = [&](int to, int state, bool is_meeting) {
      if (std::ranges::count(done_, std::tuple(to, state, is_meeting)) > 0) return;
      done_.emplace_back(to, state, is_meeting);
      add(number, to, agents, {state, states[1]}, is_meeting ? older : ages);
    };
    for (std::size_t z = 0; z < thirds_.size(); ++z) {
      if (!thirds_[z]) continue;
      for (const auto& [move, other] : moves.in_pairs[x][z]) add_once(move.sheet, move.state, true);
      if (y < x) continue;
      for (const Move& move : moves.with_base[z]) add_once(move.sheet, states[0], true);
      for (const Move& move : moves.actions[z]) add_once(move.sheet, states[0], false);
    }
    for (std::size_t i = 0; i < moves.recounting.size() && mobiles_ > 3 && x <= y; ++i) {
      const auto [z, t, to] = moves.recounting[i];
      if (thirds_[z] && thirds_[t] && std::ranges::count(done_, std::tuple(to, states[0], true)) == 0 &&
          fit(sheet.base, {agents[0], agents[1], sheet.agents[z], sheet.agents[t]}))
        add_once(to, states[0], true);
    }
  }

  Theory& theory_;
  Vocabulary& vocabulary_;
  SmallSystem& system_;
  Sampling& sampling_;
  const int waits_, mobiles_;
  Tape shares_, events_, waiting_, facts_;
  std::vector<bool> is_witnessed_, thirds_;
  std::deque<Record> shares_by_state_;
  std::deque<Sheet> sheets_;
  std::map<Base, int> numbers_;
  std::deque<int> work_;
  std::vector<std::tuple<int, int, bool>> done_;
  Record values_;
  bool is_too_long_ = false;
};

}  // namespace

std::vector<int> states_after(Theory& theory, Term event, SmallSystem& system) {
  Tape tape(sizes_and(theory, theory.now[0]), {event});
  const auto is_true = [&](int state) {
    Record inputs = system.sizes();
    append(inputs, system.slots(state));
    tape.run(inputs);
    return tape[0] != 0;
  };
  const std::vector<SmallSystem::Agents> starts = system.starts(true, 200);
  std::set<int> found;
  for (double left = std::min(3 * system.states_of(true) * system.states_of(false), 20'000.0);
       left > 0 && !starts.empty(); --left) {
    const SmallSystem::Agents& agents = starts[system.random.below(starts.size())];
    const int before = system.scrambled(agents[0]);
    if (is_true(before)) continue;
    std::vector<int> after = system.actions(before);
    for (const auto& move : system.meetings(before, system.scrambled(agents[1]))) after.push_back(move.first);
    std::ranges::copy_if(after, std::inserter(found, found.end()), is_true);
  }
  return {found.begin(), found.end()};
}

bool sample_views(Theory& theory, Vocabulary& vocabulary, SmallSystem& system, Sampling& sampling,
                  Samples& samples) {
  return Sampler(theory, vocabulary, system, sampling).run(samples);
}

}  // namespace popcheck::proof
