// Which branches of rules, actions and procs no reachable step takes.
// The model is compiled once more, with a mark at each branch, and the steps of the case are taken again in
// that. Real steps show that a branch is taken. A graph that has every execution can show that it is not.

#include "check/case.hpp"
#include "check/random_run.hpp"
#include "check/thresholds.hpp"
#include "engines/envelope/envelope.hpp"
#include "engines/space/route.hpp"
#include "engines/views/invariants.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kGuidedSearch = 60'000;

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

  bool is_complete() const { return untaken_.empty(); }
  bool has_news(const Marks& marks) const {
    return std::ranges::any_of(marks, [&](Value mark) { return untaken_.contains(key_of(mark)); });
  }
  void take(const Marks& marks) {
    for (const Value mark : marks) untaken_.erase(key_of(mark));
  }

  // Each way through a step is as reachable as the step. From any thread.
  const Marks& marks_of(const Protocol& protocol, ConfigurationView before, const Step& step) {
    std::vector<const Value*> view;
    for (const LocalId id : before) view.push_back(protocol.state(id).data());
    CompiledSemantics& semantics = semantics_.local(*outlined_);
    semantics.marks().clear();
    semantics.take(view, step);
    return semantics.marks();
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
  Branch::Key key_of(Value mark) const { return outlined_->outline->marks[mark].branch.key(); }

  std::shared_ptr<const Model> outlined_;
  PerThread<CompiledSemantics> semantics_;
  std::map<Branch::Key, Branch> untaken_;
  std::size_t branches_ = 0;
};

// Returns whether that settles it.
bool take_steps_of(Space& graph, Tally& tally) {
  Protocol& protocol = graph.protocol();
  PerThread<Marks> found;
  const StepTest takes_more = [&](Stepper&, ConfigurationView before, const Step& step, ConfigurationView) {
    const Marks& marks = tally.marks_of(protocol, before, step);
    if (!tally.has_news(marks)) return false;
    found.local().insert(marks.begin(), marks.end());
    return true;
  };
  for (;;) {
    const SharedSteps steps = select_steps(graph, graph.reached(), takes_more);
    if (graph.precision() == Precision::Exact) found.for_each([&](const Marks& marks) { tally.take(marks); });
    if (graph.precision() == Precision::Exact || !steps->any()) return true;
    const std::optional<Trace> real = follow(graph, route_through(graph, steps), kGuidedSearch);
    if (!real) return false;
    for (std::size_t i = 0; i < real->steps.size(); ++i)
      tally.take(tally.marks_of(protocol, protocol.intern(real->at(i)), real->steps[i].step));
  }
}

void settle_branches(Case& one, const std::shared_ptr<const Model>& outlined, Tally& tally) {
  const Thresholds at;
  Protocol marked(outlined, one.options.fairness, one.options.symmetry);
  if (one.from_any()) {  // every configuration is reachable
    if (Universe(marked).survey())
      throw GaveUp(Cause::NotApplicable, "a step has an error; check no_errors alone");
    return tally.take(marked.effects().marks);
  }
  RunSource source(outlined, one.options.fairness, Start::Clean, {});
  RandomRun(source, 1, nullptr).go(at.random_steps, [](std::size_t) {});
  tally.take(source.protocol.effects().marks);
  if (tally.is_complete()) return;
  const auto views_see_no_more = [&] {
    return !limits::attempt([&] { views::Reach(marked, clean_starts(marked), at.view_work); }) &&
           !tally.has_news(marked.effects().marks);
  };
  if (one.kept_for_coverage ? take_steps_of(*one.kept_for_coverage, tally) : views_see_no_more()) return;
  const Starts starts = clean_starts(one.protocol);
  const auto is_settled_in = [&](Space& space) {
    return space.explore(starts).run() && take_steps_of(space, tally);
  };
  if (!one.kept_for_coverage && one.protocol.has_ages()) {
    if (Envelope envelope(one.protocol, one.protocol.symmetry()); is_settled_in(envelope)) return;
  }
  is_settled_in(*exact_space(one.protocol, at.most_cells / at.least_columns));
}

}  // namespace

Coverage measure_coverage(Case& one) {
  if (one.ledger.no_errors().verdict() == Verdict::Violated)
    return {.obstacle = "a step has an error; see no_errors"};
  const Model& model = one.protocol.model();
  std::shared_ptr<const Model> outlined;
  std::optional<Tally> tally;
  const std::optional<GaveUp> end = limits::attempt([&] {
    outlined = instantiate(model.program, model.setup, {.outline = true});
    settle_branches(one, outlined, tally.emplace(outlined));
  });
  const std::string obstacle = end ? end->what() : "";
  return tally ? tally->result(obstacle) : Coverage{.obstacle = obstacle};
}

}  // namespace popcheck
