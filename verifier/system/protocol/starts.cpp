#include "system/protocol/starts.hpp"

#include "support/limits.hpp"
#include "support/lists.hpp"

namespace popcheck {

Configuration Starts::operator[](std::size_t i) const {
  const std::uint8_t* next = &bytes_[i * agents_ * width_];
  if (width_ == 1) return {next, next + agents_};
  Configuration configuration(agents_);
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
  if (width_ == 1) return void(bytes_.insert(bytes_.end(), configuration.begin(), configuration.end()));
  for (const LocalId state : configuration) {
    for (std::size_t byte = 0; byte < width_; ++byte) bytes_.push_back(state >> (8 * byte));
  }
}

void for_each_configuration(Protocol& protocol, const StateLists& lists,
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

static Starts reduced_starts(Protocol& protocol) {
  const Model& model = protocol.model();
  Protocol whole(model.whole, protocol.fairness(),
                 std::ssize(protocol.symmetry().classes()) < model.agents());
  const Starts all = clean_starts(whole);
  Interner<LocalId> seen;
  Starts starts(model.agents());
  for (std::size_t i = 0; i < all.size(); ++i) {
    limits::check();
    Snapshot snapshot = whole.snapshot(all[i]);
    model.reduce(snapshot);
    Configuration start = protocol.intern(snapshot);
    sort_classes(protocol.symmetry(), start, protocol.by_value());
    if (seen.intern(start).id == starts.size()) starts.add(start);
  }
  return starts;
}

Starts clean_starts(Protocol& protocol) {
  if (protocol.model().whole != nullptr) return reduced_starts(protocol);
  limits::begin_phase("listing the initial configurations");
  Stepper& stepper = protocol.stepper();
  Starts starts(protocol.agents());
  for_each_configuration(protocol, InitialStates(protocol).lists(), protocol.model().inits,
                         "initial configurations", [&](const Configuration& configuration) {
                           if (stepper.satisfies_inits(configuration)) starts.add(configuration);
                         });
  if (starts.size() == 0) throw NoStart(protocol.model());
  return starts;
}

std::vector<Configuration> first_starts(Protocol& protocol) {
  const Model& model = protocol.model();
  std::vector<Configuration> found;
  combine(protocol, InitialStates(protocol).lists(),
          {.model = model, .symmetry = protocol.symmetry(), .conditions = model.inits},
          [&](const Configuration& configuration) {
            if (protocol.stepper().satisfies_inits(configuration)) found.push_back(configuration);
            return found.size() < 2;
          });
  if (found.empty()) throw NoStart(model);
  return found;
}

void for_each_arrangement(const Symmetry& symmetry, const Symmetry& finer, ConfigurationView configuration,
                          FunctionRef<void(const Configuration&)> visit) {
  Configuration arranged(configuration.begin(), configuration.end());
  if (finer.classes().size() == symmetry.classes().size()) return visit(arranged);
  std::vector<bool> placed(arranged.size());
  // Each agent that is newly set apart takes, in turn, each distinct state that its class still has.
  const auto place = [&](const auto& self, int agent) -> void {
    while (agent < symmetry.agents() && (!finer.is_alone(agent) || symmetry.is_alone(agent))) ++agent;
    limits::check();
    if (agent == symmetry.agents()) return visit(arranged);
    std::vector<LocalId> tried;
    for (const int other : symmetry.classes()[symmetry.class_of(agent)]) {
      if (placed[other] || has_item(tried, arranged[other])) continue;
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

InitialStates::InitialStates(Protocol& protocol) {
  Semantics& semantics = protocol.stepper().semantics();
  for (int agent = 0; agent < protocol.agents(); ++agent) {
    const auto [entry, is_new] = shared_.try_emplace(semantics.blank(agent));
    if (is_new) {
      for (const LocalState& state : semantics.initial_states(agent)) {
        limits::check();
        entry->second.push_back(protocol.intern(state));
      }
    }
    lists_.push_back(&entry->second);
  }
}

bool has_ranked_stamps(const Protocol& protocol, const Configuration& configuration) {
  Snapshot stamps = protocol.model().stamps > 0 ? protocol.snapshot(configuration) : Snapshot();
  return !renumber_stamps(protocol.model(), stamps);
}

void combine(Protocol& protocol, const StateLists& lists, Combinations combinations,
             FunctionRef<bool(const Configuration&)> visit) {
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
    return !has_ranked_stamps(protocol, configuration) || visit(configuration);
  });
}

std::vector<Configuration> in_order(Protocol& protocol, const Starts& starts, const Symmetry& finer) {
  std::vector<Configuration> all;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    limits::check();
    for_each_arrangement(protocol.symmetry(), finer, starts[i], [&](const Configuration& start) {
      sort_classes(finer, all.emplace_back(start), protocol.by_value());
    });
  }
  std::ranges::sort(all, [&](const Configuration& a, const Configuration& b) {
    return std::ranges::lexicographical_compare(a, b, protocol.by_value());
  });
  return all;
}

}  // namespace popcheck
