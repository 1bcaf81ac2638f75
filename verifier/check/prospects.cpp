#include "check/random_run.hpp"
#include "engines/space/path.hpp"
#include "support/limits.hpp"

namespace popcheck {

// Configurations are far fewer than states, so the ages come in only if those alone leave a way.
bool Prospects::is_hopeless(const State& state, double allowance) {
  work_ = std::max(work_, 0.0) + allowance;
  const std::optional<bool> in_any_schedule = can_arrive(sorted(state.agents));
  if (state.ages.empty() || in_any_schedule == false) return in_any_schedule == false;
  work_ = std::max(work_, allowance);
  return can_arrive(key_of(state)) == false;
}

// A local state has its agent's id and cover time, so on a complete graph the agents' order says nothing.
Prospects::Key Prospects::sorted(Key key) const {
  const Model& model = protocol_.model();
  if (!model.edges && !model.reads_ids && std::ssize(key) == model.agents())
    std::sort(key.begin() + model.first_mobile(), key.end(), protocol_.by_value());
  return key;
}

// Until `visit` returns false.
void Prospects::for_each_successor(const Key& from, FunctionRef<bool(Key)> visit) {
  const Model& model = protocol_.model();
  const Configuration agents(from.begin(), from.begin() + model.agents());
  const auto cost = static_cast<double>(from.size() + 30);
  if (from.size() > agents.size()) {
    work_ -= cost * protocol_.topology().size();
    if (work_ < 0) return;
    const State state{agents, Ages(from.begin() + model.agents(), from.end())};
    for (const Move& move : moves_from(protocol_, state, protocol_.symmetry())) {
      if (!move.after.agents.empty() && !visit(key_of(move.after))) return;
    }
    return;
  }
  Stepper& stepper = protocol_.stepper();
  const auto take = [&](const Step& step) {
    const std::span<const Outcome> found = stepper.outcomes(agents, step);
    for (const Outcome& outcome : std::vector(found.begin(), found.end())) {
      if (outcome.is_fault() ||
          (outcome.first == agents[step.first] && outcome.second == agents[step.second]))
        continue;
      Configuration after = agents;
      stepper.apply(after, step, outcome);
      work_ -= cost;
      if (!visit(sorted(std::move(after)))) return false;
    }
    return --work_ >= 0;
  };
  std::vector<int> tried;  // two agents in one state do for the rest
  for (int agent = 0; agent < model.agents(); ++agent) {
    if (model.edges || agent < 2 || agents[agent] != agents[agent - 2]) tried.push_back(agent);
  }
  for (const int a : tried) {
    for (int action = 0; action < std::ssize(model.actions); ++action) {
      if (model.can_take(a, model.actions[action]) && !take(Step::of_action(a, action))) return;
    }
    for (const int b : tried) {
      const bool is_edge = model.edges ? protocol_.topology().number(a, b) >= 0
                                       : a != b && meeting_of(model, a, b) == Step{a, b};
      if (is_edge && !take({a, b})) return;
    }
  }
}

// Breadth first. Nothing if the work runs out.
std::optional<bool> Prospects::can_arrive(Key from) {
  if (const auto known = known_.find(from); known != known_.end()) return known->second;
  std::map<Key, const Key*> parents;
  std::vector<const Key*> queue{&parents.emplace(std::move(from), nullptr).first->first};
  const Condition condition{&target_, target_.question.condition, {}};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    limits::check();
    bool arrives = false;
    for_each_successor(*queue[next], [&](Key key) {
      if (const auto known = known_.find(key); known != known_.end()) return !(arrives = known->second);
      const auto [entry, is_new] = parents.emplace(std::move(key), queue[next]);
      if (!is_new) return work_ >= 0;
      queue.push_back(&entry->first);
      try {
        arrives = protocol_.stepper().holds(condition, std::span(entry->first).first(protocol_.agents()));
      } catch (const ConditionError&) {  // where no run has been, so it is not this search's to report
        arrives = true;
      }
      return !arrives && work_ >= 0;
    });
    for (const Key* key = queue[next]; arrives && key != nullptr; key = parents.at(*key)) known_[*key] = true;
    if (arrives) return true;
    if (work_ < 0) return std::nullopt;
  }
  for (const Key* key : queue) known_[*key] = false;
  return false;
}

}  // namespace popcheck
