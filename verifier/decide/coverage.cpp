// A random run takes most branches. Each of the others is then made to begin with an error, and no_errors is
// checked: its counterexample takes one more of them, and its proof is one that nothing takes any. So
// coverage is as exact as a verdict, and has every engine.
#include "decide/coverage.hpp"

#include <fmt/format.h>

#include "decide/simulate.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

constexpr std::uint64_t kRandomSteps = 5000;

// "rule 'grant'".
std::string owner_of(const Program& program, const Location& place) {
  using enum syntax::Declaration::Kind;
  static const std::map<syntax::Declaration::Kind, std::string> kKinds = {
      {Rule, "rule"}, {Action, "action"}, {Proc, "proc"}, {Transitions, "table over"}};
  const auto owner = std::ranges::find_if(program.declarations, [&](const syntax::Declaration& one) {
    return one.at.source == place.source && place.offset - one.at.offset < one.at.length;
  });
  return fmt::format("{} '{}'", kKinds.at(owner->kind), owner->name.text);
}

class Tally {
 public:
  explicit Tally(std::shared_ptr<const Model> outlined) : outlined_(std::move(outlined)) {
    // A proc may be switched off at one call and not at another.
    for (const auto& [condition, branch] : outlined_->outline->marks) {
      if (condition == nullptr)
        untaken_.try_emplace(branch.key(), branch).first->second.is_off &= branch.is_off;
    }
    branches_ = untaken_.size();
  }

  // Each way through a step is as reachable as the one that the trace takes.
  void follow(const Trace& trace) {
    Semantics semantics(*outlined_);
    semantics.evaluator().on_mark = [&](const Outline::Mark& mark) {
      if (mark.condition == nullptr) untaken_.erase(mark.branch.key());
    };
    for (std::size_t i = 0; i < trace.steps.size(); ++i) {
      limits::check();
      semantics.take(view_of(trace.at(i)), trace.steps[i].step);
    }
  }

  std::set<Branch::Key> untaken() const {
    std::set<Branch::Key> keys;
    for (const auto& [key, branch] : untaken_) keys.insert(key);
    return keys;
  }

  Coverage result(std::string obstacle) const {
    Coverage coverage{.branches = branches_, .obstacle = std::move(obstacle)};
    for (const auto& [key, branch] : untaken_) {
      const std::string owner = owner_of(*outlined_->program, branch.at);
      const bool is_whole = ("the " + owner).starts_with(branch.what + " ");
      coverage.untaken.push_back(
          {.severity = Severity::Note,
           .at = branch.at.position(),
           .message = fmt::format("{}the {}{}", is_whole ? "" : branch.what + " in ", owner,
                                  branch.is_off ? ", which the constants switch off" : "")});
    }
    std::ranges::sort(coverage.untaken, {}, [](const Diagnostic& one) {
      return std::tie(one.at->file, one.at->line, one.at->column, one.message);
    });
    return coverage;
  }

 private:
  std::shared_ptr<const Model> outlined_;
  std::map<Branch::Key, Branch> untaken_;
  std::size_t branches_ = 0;
};

// Returns why it is not settled, if it is not.
std::string settle(Tally& tally, const Model& model, CheckOptions options, Budget& budget) {
  Setup setup = model.setup;
  setup.legitimate = setup.target = "";
  options.stabilization_time = options.coverage = options.attain_bounds = false;
  options.properties = {std::string(kNoErrors)};
  const Simulation simulation =
      simulate(compile(model.program, setup), options, {.steps = kRandomSteps, .keep_run = true}, budget);
  if (simulation.run) tally.follow(simulation.run->trace());
  for (std::set<Branch::Key> traps; !(traps = tally.untaken()).empty();) {
    const PropertyResult errors =
        check(compile(model.program, setup, {.traps = traps}), options, budget).properties.back();
    if (errors.verdict != Verdict::Violated) return errors.verdict == Verdict::Holds ? "" : errors.how;
    tally.follow(errors.evidence->trace());
    if (tally.untaken().size() == traps.size()) return "a step has an error; check no_errors alone";
  }
  return "";
}

}  // namespace

Coverage measure_coverage(const Model& model, const CheckOptions& options, const CheckResult& checked,
                          Budget& budget) {
  if (checked.properties.back().verdict == Verdict::Violated)
    return {.obstacle = "a step has an error; see no_errors"};
  Usage inits;
  for (const Node* init : model.inits) inits.add(init);
  if (inits.silence) return {.obstacle = "an 'init' reads 'silent'"};
  std::optional<Tally> tally;
  std::string obstacle;
  const std::optional<GaveUp> end = limits::attempt([&] {
    obstacle =
        settle(tally.emplace(compile(model.program, model.setup, {.outline = true})), model, options, budget);
  });
  if (end) obstacle = end->what();
  return tally ? tally->result(obstacle) : Coverage{.obstacle = obstacle};
}

}  // namespace popcheck
