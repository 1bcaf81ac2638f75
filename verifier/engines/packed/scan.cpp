// A trace needs no stored edges either. The nodes on the shortest ways to a goal are found level by level,
// going back, by taking the steps of the level before once more.
#include "engines/packed/scan.hpp"

#include "engines/packed/levels.hpp"
#include "engines/space/forms.hpp"
#include "engines/space/path.hpp"
#include "support/bottom_components.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"
#include "system/protocol/static_facts.hpp"

namespace popcheck {
namespace {

// A configuration or a step that is looked for.
struct Goal {
  Goal(const Property* property, const Node* code, bool value)
      : condition{property, code, {}}, wanted(value) {}

  bool is_step() const { return condition.property->question.on_steps; }
  bool is_reached_by(Stepper& stepper, ConfigurationView before, const Step& step,
                     ConfigurationView after) const {
    return condition.code == nullptr
               ? after.empty()
               : !after.empty() && stepper.holds(condition, before, step, after) == wanted;
  }

  Condition condition;  // no code stands for a fault
  bool wanted;
  std::atomic<bool> is_met = false;
  PerThread<std::vector<NodeId>> nodes;  // of the level in hand, until it is met
};

std::vector<NodeId> take_nodes(PerThread<std::vector<NodeId>>& parts) {
  std::vector<NodeId> all;
  parts.for_each([&](std::vector<NodeId>& part) { append(all, std::exchange(part, {})); });
  return all;
}

// To one of these nodes, which are of the last level but one.
Path shortest_path(Protocol& protocol, Levels& levels, std::vector<NodeId> nodes) {
  Interner<Word> on_way;
  std::vector<std::size_t> level_of;
  const auto is_on_way = [&](std::span<const Word> key, std::size_t level) {
    const std::optional<std::uint32_t> known = on_way.find(key);
    return known && level_of[*known] == level;
  };
  const std::size_t length = levels.bounds().size() - 3;
  for (std::size_t level = length;; --level) {
    for (const NodeId node : nodes) {
      if (on_way.intern({levels.keys()[node], levels.words()}).is_new) level_of.push_back(level);
    }
    if (level == 0) break;
    PerThread<std::vector<NodeId>> sources;
    const NodeId first = levels.bounds()[level - 1];
    parallel_ranges(levels.bounds()[level] - first, 256, [&](std::size_t begin, std::size_t end) {
      Levels::Cursor cursor(levels);
      std::vector<Word> key;
      for (std::size_t i = begin; i < end; ++i) {
        cursor.go_to(first + i);
        cursor.for_each_step([&](const Step& step, std::span<const Outcome> outcomes) {
          for (const Outcome& outcome : outcomes) {
            if (outcome.is_fault()) continue;
            key.clear();
            cursor.append_key(step, outcome, key);
            if (is_on_way(key, level)) sources.local().push_back(cursor.node);
          }
        });
      }
    });
    nodes = take_nodes(sources);
  }

  Path path;
  for (Configuration start; const NodeId node : nodes) {
    levels.configuration(node, start);
    protocol.stepper().renamer().make_least(levels.symmetry(), start, true);
    if (path.start.agents.empty() || protocol.snapshot(start) < protocol.snapshot(path.start.agents))
      path.start.agents = start;
  }
  while (path.moves.size() < length) {
    const std::vector<Move> moves = moves_from(protocol, path.end(), levels.symmetry());
    const auto next = std::ranges::find_if(moves, [&](const Move& move) {
      const auto key = move.after.agents.empty() ? std::nullopt : levels.key_of(move.after.agents);
      return key && is_on_way(*key, path.moves.size() + 1);
    });
    POPCHECK_ASSERT(next != moves.end());
    path.moves.push_back(*next);
  }
  return path;
}

std::shared_ptr<const Evidence> trace_to(Protocol& protocol, Levels& levels, const Goal& goal,
                                         std::vector<NodeId> nodes) {
  limits::begin_phase("making a trace");
  const Property& property = *goal.condition.property;
  Path path = shortest_path(protocol, levels, std::move(nodes));
  if (goal.is_step() || property.is_built_in()) {
    const std::vector<Move> moves = moves_from(protocol, path.end(), levels.symmetry());
    const auto last = std::ranges::find_if(moves, [&](const Move& move) {
      return goal.is_reached_by(protocol.stepper(), path.end().agents, move.step, move.after.agents);
    });
    POPCHECK_ASSERT(last != moves.end());
    path.moves.push_back(*last);
  }
  limits::begin_phase("exploring configurations");
  return finish_trace(protocol, trace_of(protocol, path), {&property});
}

class Scan {
 public:
  Scan(Protocol& protocol, const std::vector<const Property*>& properties)
      : protocol_(protocol),
        levels_(protocol,
                protocol.model().stamps > 0 ? Symmetry::none(protocol.agents()) : protocol.whole_symmetry(),
                std::ranges::any_of(properties, [](const Property* one) { return one->question.on_steps; })) {
    for (const Property* property : properties) {
      const bool is_witness = property->needs_witness();
      Goal& goal = goals_.emplace_back(property, property->question.condition, is_witness);
      if (goal.condition.code != nullptr) (goal.is_step() ? on_steps_ : on_states_).push_back(&goal);
      if (const Question& asked = property->question; asked.kind == Question::Kind::Liveness) {
        const Condition& end =
            ends_[goals_.size() - 1] = {property, asked.lasting != nullptr ? asked.lasting : asked.goal, {}};
        if (!StaticFacts(protocol.model()).has_no_error(end)) may_have_errors_.push_back(end);
      }
      for (const Premise& premise : is_witness ? std::vector<Premise>() : property->premises)
        premises_.emplace_back(property, premise.met, true);
    }
  }

  Exploration explore(const Starts& starts,
                      const std::function<void(std::size_t, std::shared_ptr<const Evidence>)>& found) {
    const auto end_level = [this, &found] {
      for (std::size_t i = 0; i < goals_.size(); ++i) {
        std::vector<NodeId> nodes = take_nodes(goals_[i].nodes);
        if (nodes.empty()) continue;
        found(i, trace_to(protocol_, levels_, goals_[i], std::move(nodes)));
        goals_[i].is_met = true;
      }
    };
    return levels_.explore(starts,
                           {.node = [this](Levels::Cursor& cursor) { inspect(cursor); },
                            .fault = [this](Levels::Cursor& cursor) { note(goals_.back(), cursor); },
                            .level = end_level,
                            .begin = [this] { std::ranges::for_each(goals_, take_nodes, &Goal::nodes); }});
  }

  Scanned result() { return {count(), unmet(), ends_that_fail()}; }

 private:
  static void note(Goal& goal, const Levels::Cursor& cursor) {
    if (!goal.is_met.load(std::memory_order_relaxed)) goal.nodes.local().push_back(cursor.node);
  }

  // A property that is violated is still tested, since it may have an error further on.
  void inspect(Levels::Cursor& cursor) {
    Stepper& stepper = cursor.stepper();
    for (Goal* goal : on_states_) {
      if (stepper.holds(goal->condition, cursor.now) == goal->wanted) note(*goal, cursor);
    }
    for (const Condition& end : may_have_errors_) stepper.holds(end, cursor.now);
    if (!on_steps_.empty()) inspect_steps(cursor);
    for (Goal& premise : premises_) {
      if (!premise.is_step() && !premise.is_met && stepper.holds(premise.condition, cursor.now))
        premise.is_met = true;
    }
  }

  void inspect_steps(Levels::Cursor& cursor) {
    Stepper& stepper = cursor.stepper();
    thread_local Configuration after;
    cursor.for_each_step([&](const Step& step, std::span<const Outcome> outcomes) {
      for (const Outcome& outcome : outcomes) {
        stepper.apply(after = cursor.now, step, outcome);
        for (Goal* goal : on_steps_) {
          if (goal->is_reached_by(stepper, cursor.now, step, after)) note(*goal, cursor);
        }
        for (Goal& premise : premises_) {
          if (premise.is_step() && !premise.is_met && premise.is_reached_by(stepper, cursor.now, step, after))
            premise.is_met = true;
        }
      }
    });
  }

  std::vector<bool> ends_that_fail() {
    std::vector<bool> fails(goals_.size());
    if (ends_.empty()) return fails;
    limits::begin_phase("deciding the properties");
    levels_.keys().index();
    Levels::Cursor cursor(levels_);
    std::vector<Word> key;
    const auto all_targets = [&](NodeId node, const auto& take) {
      cursor.go_to(node);
      return cursor.all_steps([&](const Step& step, std::span<const Outcome> outcomes) {
        return std::ranges::all_of(outcomes, [&](const Outcome& outcome) {
          if (outcome.is_fault() || cursor.is_idle(step, outcome)) return true;
          key.clear();
          cursor.append_key(step, outcome, key);
          return take(levels_.keys().find(key.data()).value());
        });
      });
    };
    Bits all(levels_.size());
    for (NodeId node = 0; node < levels_.size(); ++node) all.set(node);
    for_each_bottom_component(
        levels_.size(), std::move(all), all_targets, [&](const std::deque<NodeId>& members) {
          for (const auto& [place, end] : ends_) {
            const auto holds = [&, &end = end](NodeId node) {
              return cursor.go_to(node), cursor.stepper().holds(end, cursor.now);
            };
            const bool lasts = end.property->question.lasting != nullptr;
            fails[place] = fails[place] || !(lasts ? std::ranges::all_of(members, holds)
                                                   : std::ranges::any_of(members, holds));
          }
        });
    return fails;
  }

  Counts count() const {
    const Count all = levels_.count(nullptr);
    return {.configurations = all, .states = all, .stored = levels_.size()};
  }

  std::vector<std::vector<const Premise*>> unmet() const {
    std::vector<std::vector<const Premise*>> all;
    for (const Goal& goal : goals_) {
      all.push_back(unmet_premises(*goal.condition.property, [&](const Premise& premise) {
        return std::ranges::none_of(premises_, [&](const Goal& other) {
          return other.condition.code == premise.met && !other.is_met;
        });
      }));
    }
    return all;
  }

  Protocol& protocol_;
  Levels levels_;
  std::deque<Goal> goals_, premises_;  // the last goal is a fault
  std::vector<Goal*> on_states_, on_steps_;
  std::map<std::size_t, Condition> ends_;   // by the places of their properties
  std::vector<Condition> may_have_errors_;  // those are tested everywhere
};

}  // namespace

bool can_scan(const Property* property) {
  return property->is_invariant() || property->is_built_in() ||
         (property->needs_witness() && property->parameters.empty());
}

bool can_scan_end(const Protocol& protocol, const Property* property) {
  const Question& asked = property->question;
  return protocol.fairness() == Fairness::Global &&
         std::ranges::all_of(protocol.model().actions, &Action::fair) &&
         asked.kind == Question::Kind::Liveness && asked.trigger == nullptr && property->parameters.empty();
}

Exploration scan(Protocol& protocol, const Starts& starts, std::vector<const Property*> properties,
                 std::function<void(std::size_t, std::shared_ptr<const Evidence>)> found, Scanned& result) {
  POPCHECK_ASSERT(!protocol.has_ages() && properties.back()->is_built_in());
  Scan scanner(protocol, properties);
  for (Exploration search = scanner.explore(starts, found); search.step();) co_yield search.nodes();
  result = scanner.result();
}

}  // namespace popcheck
