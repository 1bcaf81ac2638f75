#include "reference.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "state_graph.hpp"

namespace popcheck::testing {
namespace {

using States = std::vector<bool>;
using Arc = StateGraph::Arc;
using ArcTest = std::function<bool(int, const Arc&)>;

bool any(const States& states) { return std::ranges::count(states, true) > 0; }

States both(States a, const States& b, bool wanted = true) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = a[i] && b[i] == wanted;
  return a;
}

class Analysis {
 public:
  Analysis(const Model& model, const CheckOptions& options, const StateGraph& graph)
      : model_(model),
        options_(options),
        graph_(graph),
        size_(static_cast<int>(graph.vertices.size())),
        semantics_(model),
        everything_(size_, true),
        scope_(everything_),
        sources_(size_) {
    for_each_arc(everything_, [&](int from, const Arc& arc) { sources_[arc.to].push_back(from); });
    if (options.start == Start::Any) scope_ = closure(on_fair_cycles(everything_), everything_);
    if (options.start == Start::Clean) starts_ = at_zero_ages(everything_);
    for (std::size_t v = graph.starts; v < starts_.size(); ++v) starts_[v] = false;
  }

  Reference run(const Reference::Extras& extras) {
    Reference result;
    const States core = scope_;
    States legitimate;
    if (model_.convergence != nullptr) {
      property_ = model_.convergence;
      legitimate = where(model_.convergence->state);
      scope_ = closure(at_zero_ages(legitimate), everything_);
    }
    const States scope = scope_;
    std::set<int> configurations;
    Certainty& no_errors = result.properties[std::string(kNoErrors)];
    for (int v = 0; v < size_; ++v) {
      if (scope_[v]) ++result.states, configurations.insert(graph_.vertices[v].configuration);
      if (graph_.vertices[v].has_fault) fail(no_errors, graph_.vertices[v].depth + 1);
    }
    result.has_errors = !no_errors.holds;
    result.configurations = configurations.size();
    result.covered = graph_.starts;
    for (const Property& property : model_.properties) {
      if (property.is_built_in()) continue;
      scope_ = &property == model_.convergence ? core : scope;
      if (options_.start == Start::Any) starts_ = legitimate.empty() ? States() : at_zero_ages(legitimate);
      Certainty& truth = result.properties[property.name] = decide(property);
      if (extras.by_configurations && truth.holds) truth.by_configurations = is_by_configurations(property);
    }
    if (!extras.seeds.empty()) {
      States others(size_);
      for (int v = 0; v < size_; ++v)
        others[v] = !extras.seeds.contains(graph_.configurations[graph_.vertices[v].configuration]);
      result.seeds_cut_every_fair_cycle = !any(on_fair_cycles(others));
    }
    if (options_.stabilization_time && model_.convergence == nullptr) measure_stabilization(result);
    if (options_.stabilization_time && model_.convergence != nullptr &&
        result.properties[model_.convergence->name].holds)
      measure_runs_in(both(everything_, legitimate, false), result);
    return result;
  }

 private:
  static void fail(Certainty& truth, std::size_t steps) {
    truth.holds = false;
    truth.shortest = std::min(steps, truth.shortest.value_or(steps));
  }

  void for_each_arc(const States& from, const std::function<void(int, const Arc&)>& visit) const {
    for (int v = 0; v < size_; ++v) {
      for (std::size_t i = 0; from[v] && i < graph_.vertices[v].arcs.size(); ++i)
        visit(v, graph_.vertices[v].arcs[i]);
    }
  }

  States closure(States states, const States& within, bool forward = true) const {
    std::vector<int> queue;
    for (int v = 0; v < size_; ++v) {
      if (states[v]) queue.push_back(v);
    }
    const auto add = [&](int v) {
      if (within[v] && !states[v]) states[v] = true, queue.push_back(v);
    };
    while (!queue.empty()) {
      const int v = queue.back();
      queue.pop_back();
      if (!forward) std::ranges::for_each(sources_[v], add);
      for (const Arc& arc : forward ? graph_.vertices[v].arcs : std::vector<Arc>()) add(arc.to);
    }
    return states;
  }

  // Kosaraju's. A component is named by one of its vertices; outside the set it is -1.
  std::vector<int> components(const States& set) const {
    std::vector<int> finished;
    States seen(size_);
    for (int root = 0; root < size_; ++root) {
      std::vector<std::pair<int, std::size_t>> stack;
      if (set[root] && !seen[root]) stack.emplace_back(root, 0), seen[root] = true;
      while (!stack.empty()) {
        const auto [v, next] = stack.back();
        ++stack.back().second;
        if (next == graph_.vertices[v].arcs.size()) {
          finished.push_back(v);
          stack.pop_back();
        } else if (const int to = graph_.vertices[v].arcs[next].to; set[to] && !seen[to]) {
          stack.emplace_back(to, 0);
          seen[to] = true;
        }
      }
    }
    std::vector<int> component(size_, -1);
    for (auto root = finished.rbegin(); root != finished.rend(); ++root) {
      for (std::vector<int> stack{*root}; !stack.empty();) {
        const int v = stack.back();
        stack.pop_back();
        if (!set[v] || component[v] >= 0) continue;
        component[v] = *root;
        stack.insert(stack.end(), sources_[v].begin(), sources_[v].end());
      }
    }
    return component;
  }

  bool is_forced(const Step& step) const { return step.is_meeting() || model_.actions[step.action].fair; }

  bool is_enabled(int v, const Step& step) const {
    return std::ranges::count(graph_.transitions[graph_.vertices[v].configuration], step,
                              &StateGraph::Transition::step) > 0;
  }

  States on_fair_cycles(States set) const {
    std::vector<int> component = components(set);
    while (options_.fairness == Fairness::Global) {
      States kept = set;
      for_each_arc(set, [&](int v, const Arc& arc) {
        if (is_forced(graph_.transition(v, arc).step) && component[arc.to] != component[v]) kept[v] = false;
      });
      if (kept == set) break;
      set = kept;
      component = components(set);
    }
    std::vector<Step> duties = fair_actions(model_);
    for (const Step& meeting : all_meetings(topology_of(model_, Fairness::Weak))) duties.push_back(meeting);
    if (options_.fairness == Fairness::Global)
      duties = {Step()};  // any meeting: closure has seen to the rest
    for (const Step& duty : duties) {
      States done(size_);
      for_each_arc(set, [&](int v, const Arc& arc) {
        const Step& step = graph_.transition(v, arc).step;
        const bool does =
            duty == Step() ? step.is_meeting() : step == duty || (!duty.is_meeting() && !is_enabled(v, duty));
        if (does && component[arc.to] == component[v]) done[component[v]] = true;
      });
      for (int v = 0; v < size_; ++v) set[v] = set[v] && done[component[v]];
    }
    return set;
  }

  States where(const Node* code) {
    std::vector<int> known(graph_.configurations.size(), -1);
    States states(size_);
    for (int v = 0; v < size_; ++v) {
      const int number = graph_.vertices[v].configuration;
      if (known[number] < 0)
        known[number] = static_cast<int>(evaluate(code, {view_of(graph_.configurations[number]).data()}));
      states[v] = known[number] != 0;
    }
    return states;
  }

  ArcTest steps_where(const Node* code) {
    std::vector<std::vector<bool>> known;
    for (int number = 0; number < std::ssize(graph_.configurations); ++number) {
      std::vector<bool>& own = known.emplace_back();
      for (const auto& [step, after] : graph_.transitions[number]) {
        own.push_back(after >= 0 && evaluate(code, {view_of(graph_.configurations[number]).data(),
                                                    view_of(graph_.configurations[after]).data(), step,
                                                    after != number}) != 0);
      }
    }
    return [this, known](int v, const Arc& arc) {
      return static_cast<bool>(known[graph_.vertices[v].configuration][arc.transition]);
    };
  }

  Value evaluate(const Node* code, const Scene& scene) {
    return semantics_.evaluate(*code, scene, property_->parameters, arguments_);
  }

  std::optional<Value> longest(const States& region, const ArcTest& counts) const {
    const std::vector<int> component = components(region);
    bool endless = false;
    for_each_arc(region, [&](int v, const Arc& arc) {
      endless |= component[arc.to] == component[v] && counts(v, arc);
    });
    if (endless) return std::nullopt;
    std::vector<Value> most(size_);
    for (bool changed = true; std::exchange(changed, false);) {
      for_each_arc(region, [&](int v, const Arc& arc) {
        const Value count = most[arc.to] + (counts(v, arc) ? 1 : 0);
        if (count > most[v]) most[v] = count, changed = true;
      });
    }
    return std::ranges::max(most);
  }

  std::optional<Value> shortest_complete(const States& region, const ArcTest& counts) const {
    constexpr Value kNone = 1'000'000'000;
    std::vector<Value> least(size_);  // to get out
    for (int v = 0; v < size_; ++v) least[v] = region[v] ? kNone : 0;
    for (bool changed = true; std::exchange(changed, false);) {
      for_each_arc(region, [&](int v, const Arc& arc) {
        const Value count = least[arc.to] + (counts(v, arc) ? 1 : 0);
        if (count < least[v]) least[v] = count, changed = true;
      });
    }
    Value best = kNone;
    for_each_arc(both(scope_, region, false),
                 [&](int, const Arc& arc) { best = std::min(best, region[arc.to] ? least[arc.to] : kNone); });
    return best < kNone ? std::optional(best) : std::nullopt;
  }

  void decide_bound(Certainty& truth, bool& endless) {
    const States region = both(scope_, where(property_->state));
    const bool is_least = property_->form == Form::AtLeast;
    const std::optional<Value> figure = is_least ? shortest_complete(region, steps_where(property_->step))
                                                 : longest(region, steps_where(property_->step));
    endless |= !figure && !is_least;
    if (figure && (!truth.figure || (*figure < *truth.figure) == is_least)) truth.figure = figure;
    if (figure && property_->limit != nullptr) {
      const Value limit = evaluate(property_->limit, {view_of(graph_.configurations[0]).data()});
      truth.holds &= is_least ? *figure >= limit : *figure <= limit;
    }
  }

  Certainty decide(const Property& property) {
    Certainty truth;
    bool endless = false;
    property_ = &property;
    for (const std::vector<Value>& arguments : all_arguments(property.parameters)) {
      arguments_ = arguments;
      const States good = property.state != nullptr ? where(property.state) : everything_;
      const States bad = both(scope_, good, false);
      if (property.form == Form::Always) {
        for (int v = 0; v < size_; ++v) {
          if (bad[v]) fail(truth, graph_.vertices[v].depth);
        }
      } else if (property.form == Form::EveryStep) {
        for_each_arc(scope_, [&, fine = steps_where(property.step)](int v, const Arc& arc) {
          if (!fine(v, arc)) fail(truth, graph_.vertices[v].depth + 1);
        });
      } else if (property.form == Form::Reachable) {
        truth.holds &= any(both(scope_, good));
      } else if (property.form == Form::LeadsTo) {
        const States unserved = both(scope_, where(property.goal), false);
        truth.holds &= !any(on_fair_cycles(closure(both(unserved, good), unserved)));
      } else if (property.form == Form::Until) {
        const States unserved = both(scope_, where(property.goal), false);
        const States waiting = closure(
            both(unserved, property.question.from_start && !starts_.empty() ? starts_ : good), unserved);
        truth.holds &= !any(both(waiting, where(property.meanwhile), false)) && !any(on_fair_cycles(waiting));
      } else if (property.form == Form::EventuallyAlways) {
        truth.holds &= !any(both(on_fair_cycles(scope_), bad));
      } else if (property.form == Form::AlwaysEventually) {
        truth.holds &= !any(on_fair_cycles(bad));
      } else {
        decide_bound(truth, endless);
      }
    }
    return endless ? Certainty{false, {}, {}} : truth;
  }

  // From any start, vertex c is configuration c at zero ages.
  States at_zero_ages(const States& states) const {
    States starts(size_);
    for (int v = 0; v < size_; ++v) {
      if (states[v]) starts[graph_.vertices[v].configuration] = true;
    }
    return starts;
  }

  // The paper's definition: no fair cycle avoids the configurations from which the property holds.
  bool is_by_configurations(const Property& property) {
    if (cyclic_.empty()) cyclic_ = on_fair_cycles(everything_);
    const States starts = at_zero_ages(cyclic_);
    const auto holds_from = [&](const States& from) {
      scope_ = closure(starts_ = from, everything_);
      return decide(property).holds;
    };
    if (property.form != Form::Reachable && holds_from(starts)) return true;
    States good(size_);
    for (int start = 0; start < size_; ++start) {
      if (!starts[start]) continue;
      States alone(size_);
      alone[start] = true;
      good[start] = holds_from(alone);
    }
    States avoiding = cyclic_;
    for (int v = 0; v < size_; ++v) avoiding[v] = avoiding[v] && !good[graph_.vertices[v].configuration];
    return !any(on_fair_cycles(avoiding));
  }

  void measure_stabilization(Reference& result) {
    States bad(size_);
    for (const Property& property : model_.properties) {
      if (!property.is_invariant() && property.form != Form::EventuallyAlways) continue;
      if (!options_.properties.empty() && std::ranges::count(options_.properties, property.name) == 0)
        continue;
      if (!result.properties[property.name].holds) return;
      property_ = &property;
      for (const std::vector<Value>& arguments : all_arguments(property.parameters)) {
        arguments_ = arguments;
        const ArcTest fine =
            property.form == Form::EveryStep
                ? steps_where(property.step)
                : ArcTest([good = where(property.state)](int v, const Arc&) { return good[v]; });
        for_each_arc(everything_, [&](int v, const Arc& arc) { bad[v] = bad[v] || !fine(v, arc); });
      }
    }
    measure_runs_in(closure(bad, everything_, false), result);
  }

  void measure_runs_in(const States& region, Reference& result) const {
    const std::vector<Step> fair = fair_actions(model_);
    const auto is_meeting = [&](int v, const Arc& arc) {
      return graph_.transition(v, arc).step.is_meeting();
    };
    result.stabilization_total = longest(region, is_meeting);
    result.stabilization_time = longest(region, [&](int v, const Arc& arc) {
      return is_meeting(v, arc) &&
             std::ranges::none_of(fair, [&](const Step& step) { return is_enabled(v, step); });
    });
  }

  const Model& model_;
  const CheckOptions& options_;
  const StateGraph& graph_;
  int size_;
  Semantics semantics_;
  States everything_;
  States scope_;   // what is reached, or the core
  States starts_;  // empty if every state of the scope is one
  States cyclic_;
  std::vector<std::vector<int>> sources_;
  const Property* property_ = nullptr;
  std::vector<Value> arguments_;
};

}  // namespace

std::optional<Reference> run_reference(const Model& model, const CheckOptions& options,
                                       std::size_t max_states, const Reference::Extras& extras) {
  const std::optional<StateGraph> graph =
      build_state_graph(model, options.fairness, options.start, max_states);
  if (graph && graph->starts == 0) return Reference();
  return graph ? std::optional(Analysis(model, options, *graph).run(extras)) : std::nullopt;
}

}  // namespace popcheck::testing
