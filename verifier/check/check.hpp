// Decides a model's properties.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/count.hpp"
#include "trace/replay.hpp"

namespace popcheck {

enum class Engine { Auto, Exact, Envelope };
enum class Verdict { Holds, Inconclusive, Violated };  // the greatest of several speaks for them all

struct CheckOptions {
  Fairness fairness = Fairness::Cover;
  Start start = Start::Clean;
  Engine engine = Engine::Auto;
  bool symmetry = true;
  bool stabilization_time = false;
  /// Whether a bound that is known exactly still gets its execution.
  bool attain_bounds = false;
  /// Whether to do without counts, tight bounds and shortest traces, where that is quicker.
  bool verdicts_only = false;
  /// Whether added `init` lines are there for a clean start elsewhere, so that it is no mistake if they do
  /// nothing here.
  bool borrows_inits = false;
  std::vector<std::string> properties;  // all, if empty
};

/// The true figure lies between the ends. An end that is infinite or unknown is not set.
struct Bound {
  std::optional<Value> lower, upper;
  bool infinite = false;  // known to be: there is no most, or no complete run to have a least
  std::optional<Value> exact() const { return lower == upper ? lower : std::nullopt; }
};

struct PropertyResult {
  std::string name;
  const Property* property = nullptr;  // null for no_errors
  Verdict verdict = Verdict::Inconclusive;
  std::string engine;  // "exact", "envelope", "search" or "none"
  std::string how;     // how it was settled, or what was tried and what might help
  std::optional<Bound> bound;
  /// A counterexample, a witness, or an execution that attains the bound.
  std::shared_ptr<const Evidence> evidence;
};

struct StabilizationTime {
  bool settled = false;
  std::string obstacle;          // if it is not settled
  std::optional<Value> counted;  // not set if unbounded
  std::optional<Value> total;
  std::shared_ptr<const Evidence> evidence;
  std::vector<std::string> about,
      left_out;  // the properties that were checked, by whether they have such a time
};

struct CheckResult {
  std::shared_ptr<const Model> model;
  CheckOptions options;
  std::vector<PropertyResult> properties;  // no_errors is the last
  std::optional<Count> configurations, states;
  std::optional<std::uint64_t> stored_states, envelope_nodes;
  std::optional<Count> covered;  // the configurations that an arbitrary start ranges over
  std::optional<StabilizationTime> stabilization;
  std::vector<Diagnostic> warnings;  // beyond those of the model's text
  std::vector<std::string> notes;
  double seconds = 0;

  Verdict verdict() const;
  const PropertyResult* find(std::string_view name) const;
  /// With those of the model's text.
  std::vector<Diagnostic> all_warnings() const;
};

/// Throws InputError for a request that makes no sense. At a limit it returns what it has settled.
CheckResult check(std::shared_ptr<const Model> model, const CheckOptions& options);

}  // namespace popcheck
