#include "protocol/starts.hpp"

#include <map>

#include <fmt/format.h>

#include "protocol/combinations.hpp"
#include "protocol/counted_start.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

// Each agent's declared initial states. Agents that have the same share a list.
class InitialStates {
 public:
  explicit InitialStates(Protocol& protocol) {
    Semantics& semantics = protocol.stepper().semantics();
    for (int agent = 0; agent < protocol.agents(); ++agent) {
      const auto [entry, is_new] = shared_.try_emplace(semantics.blank(agent));
      if (is_new) {
        for (const LocalState& state : semantics.initial_states(agent)) {
          limits::check();
          entry->second.push_back(protocol.intern(state));
        }
      }
      lists.push_back(&entry->second);
    }
  }

  void shuffle(Random& random) {
    for (auto& [blank, list] : shared_) random.shuffle(list);
  }

  std::vector<const std::vector<LocalId>*> lists;

 private:
  std::map<LocalState, std::vector<LocalId>> shared_;
};

// Stops when `visit` returns false.
void combine(Protocol& protocol, const std::vector<const std::vector<LocalId>*>& lists,
             Combinations combinations, FunctionRef<bool(const Configuration&)> visit) {
  std::map<const std::vector<LocalId>*, Candidates> states;
  for (const std::vector<LocalId>* list : lists) {
    Candidates& own = states[list];
    for (std::size_t i = own.size(); i < list->size(); ++i) own.push_back(protocol.state((*list)[i]).data());
    combinations.candidates.push_back(&own);
  }
  Configuration configuration(lists.size());
  combinations.for_each([&](std::span<const std::size_t> places) {
    for (std::size_t agent = 0; agent < lists.size(); ++agent)
      configuration[agent] = (*lists[agent])[places[agent]];
    Snapshot stamps = protocol.model().stamps > 0 ? protocol.snapshot(configuration) : Snapshot();
    return renumber_stamps(protocol.model(), stamps) || visit(configuration);
  });
}

Configuration with_ranked_stamps(Protocol& protocol, const Configuration& configuration) {
  Snapshot stamps = protocol.model().stamps > 0 ? protocol.snapshot(configuration) : Snapshot();
  return renumber_stamps(protocol.model(), stamps) ? protocol.intern(stamps) : configuration;
}

[[noreturn]] void no_start(const Model& model) {
  throw ModelError(model.inits.back()->at, "there is no initial configuration: none satisfies every 'init'");
}

}  // namespace

Configuration Starts::operator[](std::size_t i) const {
  Configuration configuration(agents_);
  const std::uint8_t* next = &bytes_[i * agents_ * width_];
  for (LocalId& state : configuration) {
    for (std::size_t byte = 0; byte < width_; ++byte) state |= LocalId{*next++} << (8 * byte);
  }
  return configuration;
}

void Starts::add(ConfigurationView configuration) {
  while (std::ranges::max(configuration) >> (8 * width_) != 0) {
    Starts wider(static_cast<int>(agents_));
    wider.width_ = width_ + 1;
    for (std::size_t i = 0; i < size(); ++i) wider.add((*this)[i]);
    *this = std::move(wider);
  }
  for (const LocalId state : configuration) {
    for (std::size_t byte = 0; byte < width_; ++byte) bytes_.push_back(state >> (8 * byte));
  }
}

void for_each_configuration(Protocol& protocol, const std::vector<const std::vector<LocalId>*>& lists,
                            std::span<const Node* const> conditions, const std::string& kept_as,
                            FunctionRef<void(const Configuration&)> visit) {
  combine(protocol, lists,
          {.model = protocol.model(),
           .symmetry = protocol.symmetry(),
           .conditions = conditions,
           .kept_as = kept_as},
          [&](const Configuration& configuration) {
            visit(configuration);
            return true;
          });
}

Starts clean_starts(Protocol& protocol) {
  limits::begin_phase("listing the initial configurations");
  Stepper& stepper = protocol.stepper();
  Starts starts(protocol.agents());
  for_each_configuration(protocol, InitialStates(protocol).lists, protocol.model().inits,
                         "initial configurations", [&](const Configuration& configuration) {
                           if (stepper.satisfies_inits(configuration)) starts.add(configuration);
                         });
  if (starts.size() == 0) no_start(protocol.model());
  return starts;
}

std::vector<Configuration> first_starts(Protocol& protocol) {
  const Model& model = protocol.model();
  std::vector<Configuration> found;
  combine(protocol, InitialStates(protocol).lists,
          {.model = model, .symmetry = protocol.symmetry(), .conditions = model.inits},
          [&](const Configuration& configuration) {
            if (protocol.stepper().satisfies_inits(configuration)) found.push_back(configuration);
            return found.size() < 2;
          });
  if (found.empty()) no_start(model);
  return found;
}

Configuration random_start(Protocol& protocol, Random& random) {
  limits::begin_phase("looking for an initial configuration");
  const Model& model = protocol.model();
  InitialStates initial(protocol);
  Configuration drawn(model.agents());
  // A condition on pairs costs the square of the agents.
  for (int tries = std::clamp(40'000'000 / model.agents() / model.agents(), 8, 20'000); tries > 0; --tries) {
    limits::check();
    for (int agent = 0; agent < model.agents(); ++agent)
      drawn[agent] = (*initial.lists[agent])[random.below(initial.lists[agent]->size())];
    drawn = with_ranked_stamps(protocol, drawn);
    if (model.inits.empty()) return drawn;
    Configuration sorted = drawn;  // so that a quantifier takes equal agents at once
    if (model.agents() > kMaxAgents) std::sort(sorted.begin() + model.first_mobile(), sorted.end());
    if (protocol.stepper().satisfies_inits(sorted)) return drawn;
  }

  if (model.agents() > kMaxAgents) {
    const std::optional<Configuration> found = counted_start(
        protocol, model.has_base ? *initial.lists[0] : std::vector<LocalId>(), *initial.lists.back(), random);
    if (!found) no_start(model);
    return with_ranked_stamps(protocol, *found);
  }

  // Agents that share a list have the same cover time and no ids, so `init` cannot tell them apart.
  std::vector<int> lists;
  for (const auto* list : initial.lists)
    lists.push_back(static_cast<int>(std::ranges::find(initial.lists, list) - initial.lists.begin()));
  const Symmetry alike(lists);
  initial.shuffle(random);
  Configuration found;
  combine(protocol, initial.lists, {.model = model, .symmetry = alike, .conditions = model.inits},
          [&](const Configuration& configuration) {
            if (protocol.stepper().satisfies_inits(configuration)) found = configuration;
            return found.empty();
          });
  if (found.empty()) no_start(model);
  for (const std::vector<int>& members : alike.classes()) {
    std::vector<int> places = members;
    random.shuffle(places);
    for (std::size_t i = 0; i < members.size(); ++i) drawn[places[i]] = found[members[i]];
  }
  return drawn;
}

void for_each_arrangement(const Symmetry& symmetry, const Symmetry& finer, ConfigurationView configuration,
                          FunctionRef<void(const Configuration&)> visit) {
  Configuration arranged(configuration.begin(), configuration.end());
  std::vector<bool> placed(arranged.size());
  // Each agent that is newly set apart takes, in turn, each distinct state that its class still has.
  const auto place = [&](const auto& self, int agent) -> void {
    while (agent < symmetry.agents() && (!finer.is_alone(agent) || symmetry.is_alone(agent))) ++agent;
    limits::check();
    if (agent == symmetry.agents()) return visit(arranged);
    std::vector<LocalId> tried;
    for (const int other : symmetry.classes()[symmetry.class_of(agent)]) {
      if (placed[other] || std::ranges::count(tried, arranged[other]) > 0) continue;
      tried.push_back(arranged[other]);
      std::swap(arranged[agent], arranged[other]);
      placed[agent] = true;
      self(self, agent + 1);
      placed[agent] = false;
      std::swap(arranged[agent], arranged[other]);
    }
  };
  place(place, 0);
}

}  // namespace popcheck
