#include "engines/induction/observations.hpp"

#include <fmt/format.h>

#include "engines/induction/sampler.hpp"
#include "support/limits.hpp"

namespace popcheck::proof {
namespace {

using Run = std::vector<SmallSystem::Agents>;

constexpr std::size_t kLongestCycle = 7;

// A run in round robin. In some the agents do only what is owed, and in some they hurry.
Run fair_run(SmallSystem& system, SmallSystem::Agents now, int temper) {
  std::vector<std::pair<int, int>> pairs;
  for (int a = system.model().has_base ? 0 : 1; a <= system.mobiles(); ++a) {
    for (int b = a + 1; b <= system.mobiles(); ++b) pairs.emplace_back(a, b);
  }
  Random& random = system.random;
  random.shuffle(pairs);
  const auto length = static_cast<std::size_t>(std::min(200 + 4 * system.states_of(true), 1500.0));
  Run run{now};
  for (std::size_t i = 0; i < length; ++i) {
    auto [a, b] = pairs[i % pairs.size()];
    if (a > 0 && random.below(2) == 0) std::swap(a, b);
    const SmallSystem::Moves& moves = system.meetings(now[a], now[b]);
    if (moves.empty()) return {};
    std::tie(now[a], now[b]) = moves[random.below(moves.size())];
    run.push_back(now);
    int& actor = now[random.below(now.size())];
    const std::vector<int>& actions = system.actions(actor, temper == 0);
    if (actions.empty() || random.below(temper == 1 ? 4 : 1) > 0) continue;
    actor = actions[random.below(actions.size())];
    run.push_back(now);
  }
  return run;
}

std::vector<std::vector<std::string>> find_cycles(Theory& theory, const Survey& survey, SmallSystem& system,
                                                  const std::vector<Run>& runs) {
  std::vector<Term> inputs{theory.encoder.n, theory.encoder.cv_min, theory.encoder.cv_max};
  std::ranges::copy(theory.now[0].scalars(), std::back_inserter(inputs));
  std::vector<Term> events;
  for (const auto& [text, variable] : survey.events) events.push_back(theory.read(text));
  Tape tape(inputs, events);
  std::vector<std::size_t> order;  // of the last run
  std::vector<bool> recurs(events.size(), !runs.empty());
  for (const Run& run : runs) {
    order.clear();
    std::vector<bool> was(events.size(), true);
    for (const SmallSystem::Agents& agents : run) {
      std::vector<Value> values = system.sizes();
      std::ranges::copy(system.slots(agents[0]), std::back_inserter(values));
      tape.run(values);
      for (std::size_t i = 0; i < events.size(); ++i) {
        if (tape[i] != 0 && !was[i]) order.push_back(i);
        was[i] = tape[i] != 0;
      }
    }
    for (std::size_t i = 0; i < events.size(); ++i) recurs[i] = recurs[i] && std::ranges::count(order, i) > 1;
  }
  std::multimap<std::size_t, std::vector<std::string>> by_states;
  for (std::size_t i = 0; i < events.size() && by_states.size() < 12; ++i) {
    if (!recurs[i]) continue;
    std::vector<std::string> cycle;
    for (auto next = std::ranges::find(order, i); next != order.end() && cycle.size() < kLongestCycle;
         ++next) {
      if (recurs[*next] && survey.events[*next].second == survey.events[i].second)
        cycle.push_back(survey.events[*next].first);
    }
    by_states.emplace(states_after(theory, events[i], system).size(), cycle);
  }
  std::vector<std::vector<std::string>> cycles;
  for (const auto& [states, cycle] : by_states) cycles.push_back(cycle);
  return cycles;
}

bool goal_lasts(const Theory& theory, const SmallSystem& system, const std::vector<Run>& runs) try {
  const Property& property = *system.model().find_property(theory.property->name.text);
  Semantics semantics(system.model());
  std::set<SmallSystem::Agents> seen;
  for (const Run& run : runs) seen.insert(run.begin(), run.end());
  for (const std::vector<Value>& arguments : all_arguments(property.parameters)) {
    limits::check();
    for (const SmallSystem::Agents& agents : seen) {
      const Snapshot snapshot = system.snapshot(agents);
      if (semantics.evaluate(*(property.goal != nullptr ? property.goal : property.state),
                             {view_of(snapshot).data()}, property.parameters, arguments) == 0)
        return false;
    }
  }
  return true;
} catch (const Fault&) {
  return false;
}

// For each number of the base station: the set of values of one variable of the agents such that, in most
// steps in which either changes, both change alike.
Counting find_followed(Theory& theory, SmallSystem& system, const std::vector<Run>& runs) {
  struct Change {
    const std::vector<Value>*base_before, *base_after;
    std::vector<std::pair<int, int>> agents;
  };
  std::vector<Change> changes;
  for (const Run& run : runs) {
    for (std::size_t i = 1; i < run.size() && changes.size() < 5000; ++i) {
      if (run[i] == run[i - 1]) continue;
      Change& change = changes.emplace_back(Change{&system.slots(run[i - 1][0]), &system.slots(run[i][0])});
      for (int x = 1; x <= system.mobiles(); ++x) {
        if (run[i - 1][x] != run[i][x]) change.agents.emplace_back(run[i - 1][x], run[i][x]);
      }
    }
  }
  const Speller speller(theory);
  const std::array variables{theory.now[0].scalars(), theory.encoder.anyone().scalars()};
  Counting found;
  for (std::size_t own = 1; own < variables[0].size(); ++own) {
    if (system.model().base.slots[own + 1].type->kind == Type::Kind::Enum) continue;
    std::tuple<double, Term, int> best{0.6, Term(), 0};
    for (std::size_t slot = 1; slot < variables[1].size(); ++slot) {
      limits::check();
      const Type& type = *system.model().mobile.slots[slot + 1].type;
      for (std::uint64_t set = 2; type.size() <= 7 && set < std::uint64_t{1} << type.size();
           set += 2) {  // the first value is never counted
        const auto share = [&](int state) {
          return static_cast<Value>(set >> type.index_of(system.slots(state)[slot]) & 1U);
        };
        std::array<double, 3> steps{};  // against, at all, and alike
        for (const auto& [before, after, agents] : changes) {
          Value count = 0;
          for (const auto& [from, to] : agents) count += share(to) - share(from);
          if (count == 0 && (*before)[own] == (*after)[own]) continue;
          ++steps[1];
          for (const int sign : {-1, 1})
            steps[1 + sign] +=
                static_cast<long double>((*after)[own]) - (*before)[own] == sign * count ? 1 : 0;
        }
        for (const int sign : {-1, 1}) {
          if (steps[1] < 4 || steps[1 + sign] / steps[1] <= std::get<0>(best)) continue;
          std::vector<Term> tests;
          for (std::uint64_t i = 0; i < type.size(); ++i) {
            if ((set >> i & 1U) != 0)
              tests.push_back(variables[1][slot]->is_bool ? variables[1][slot]
                                                          : equal(variables[1][slot], type.at(i)));
          }
          best = {steps[1 + sign] / steps[1], theory.terms.any(tests), sign};
        }
      }
    }
    const auto& [score, condition, sign] = best;
    if (!condition.is_set()) continue;
    const std::string& count =
        found.totals.emplace_back(speller.text(theory.total(as_number(condition), false)));
    if (variables[0][own]->is_bool) continue;
    for (const char* order : {"<=", ">="})
      found.atoms.push_back(
          {fmt::format("{} {} {}{}", variables[0][own]->name, order, sign > 0 ? "" : "mobiles - ", count),
           120});
  }
  return found;
}

}  // namespace

Observations observe(Theory& theory, const Survey& survey, SmallSystem& system) {
  const std::vector<SmallSystem::Agents> starts = system.starts(theory.from_any(), 200);
  std::vector<Run> runs;
  for (int i = 0; i < 9 && !starts.empty(); ++i) {
    limits::check();
    if (runs.emplace_back(fair_run(system, starts[system.random.below(starts.size())], i % 3)).empty())
      runs.pop_back();
  }
  const Counting followed = find_followed(theory, system, runs);
  for (Run& run : runs) run.erase(run.begin(), run.begin() + std::ssize(run) / 2);
  const bool needs_events = theory.encoder.has_base && (theory.is_liveness || theory.from_any());
  return {.cycles = needs_events ? find_cycles(theory, survey, system, runs)
                                 : std::vector<std::vector<std::string>>(),
          .goal_lasts = !theory.is_liveness || goal_lasts(theory, system, runs),
          .followed = followed};
}

}  // namespace popcheck::proof
