#include "check/stages.hpp"

#include "check/plan.hpp"
#include "check/simulate.hpp"
#include "engines/envelope/envelope.hpp"
#include "engines/exact/exact.hpp"
#include "engines/packed/scan.hpp"
#include "engines/views/invariants.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {

// Returns whether the stage ran to its end. Only when time is up does the plan end too.
bool Stages::attempt(FunctionRef<void()> stage, std::string_view name) {
  const std::optional<GaveUp> obstacle = limits::attempt(stage);
  if (!obstacle) return true;
  const bool is_end = obstacle->cause() == Cause::Time || obstacle->cause() == Cause::Interrupt;
  if (!std::exchange(has_ended_, is_end)) give_up(name, obstacle->what());  // a stage may lie within another
  if (is_end) throw GaveUp(*obstacle);
  return false;
}

bool Stages::give_up(std::string_view name, std::string_view reason) {
  ledger_.note(name.empty() ? std::string(reason) : fmt::format("{} was cut short: {}", name, reason));
  return false;
}

// A graph that turns out large pauses for what is cheap, since that may settle what a limit would leave open.
// Returns false if it is then not worth finishing.
bool Stages::finish(Exploration graph, std::string_view name) {
  const auto is_settled_by_views = [&](bool even_if_more_is_wanted) {
    const bool needs_more = any_task(
        [&](const Task& task) { return ledger_.wants(task, Wanted::Unfinished) && !is_open_to_views(task); });
    if (!has_ages() || case_.protocol.agents() < at_.views_first_agents ||
        (needs_more && !even_if_more_is_wanted) || (case_.from_any() && !seeds_) || at_.view_work == 0 ||
        !std::exchange(may_try_views_, false))
      return false;
    limits::attempt([&] { prove_by_views(); });
    limits::begin_phase("exploring");
    return !ledger_.any(Wanted::Unfinished);
  };
  if (graph.run(at_.views_first)) return true;
  if (is_settled_by_views(false)) return false;
  if (graph.run(std::min(at_.large_graph, at_.futile_graph))) return true;
  if (at_.most_nodes <= at_.large_graph && at_.most_nodes < kUnlimited) return give_up(name, "it is large");
  if (at_.large_graph < kUnlimited) search_early();
  if (is_settled_by_views(false)) return false;
  if (graph.run(at_.futile_graph)) return true;
  if (is_settled_by_views(true)) return false;
  if (ledger_.any(Wanted::Open) && has_ages()) {
    is_all_open_to_induction() ? last_resorts() : try_smaller();
    if (!ledger_.any(Wanted::Unfinished)) return false;
    limits::begin_phase("exploring");
  }
  while (!ledger_.all_violated()) {
    if (!graph.step()) return true;
  }
  return give_up(name, "it is large, and every property that was asked for is already violated");
}

void Stages::search_early() {
  if (!std::exchange(may_search_early_, false)) return;
  if (sampler_) {
    sampler_->run(*case_.starts, at_.early_search, Wanted::Open);
  } else if (!case_.from_any() &&
             !(may_need_no_edges() && std::ranges::all_of(ledger_.tasks(), can_scan, &Task::property)) &&
             case_.starts->size() < at_.near_search) {
    Envelope near(case_.protocol, case_.protocol.symmetry(), {.near = at_.near_search});
    near.explore(*case_.starts).run();
    for (Task& task : ledger_.tasks()) {
      const auto is_alone = [&](int agent) { return near.symmetry().is_alone(agent); };
      if (ledger_.wants(task, Wanted::Open) && std::ranges::all_of(task.agents, is_alone))
        ledger_.consult(task, near);
    }
  }
  random_run();
  limits::begin_phase("exploring");
}

void Stages::random_run() {
  if (!case_.from_any() && !case_.protocol.model().assumption && ledger_.any(Wanted::Open))
    refute_by_run(case_, at_.random_steps);
}

bool Stages::may_need_no_edges() const {
  const auto suits = [&](const Task& task) {
    return can_scan(task.property) || can_scan_end(case_.protocol, task.property);
  };
  return !has_ages() && !case_.from_any() && !case_.options.coverage &&
         std::ranges::all_of(ledger_.tasks(), suits) &&
         std::ranges::all_of(case_.protocol.symmetry().classes(),
                             [&](const auto& members) { return members.size() <= at_.scan_class; });
}

// Returns whether there is more for a graph with edges to tell.
bool Stages::scan_configurations() {
  const std::vector<const Property*> properties = mapped(ledger_.tasks(), &Task::property);
  const auto decide = [&](std::size_t i, std::shared_ptr<const Evidence> evidence) {
    const bool holds = (evidence != nullptr) == properties[i]->needs_witness();
    ledger_.decide(ledger_.tasks()[i], {.holds = holds, .method = kExactly, .is_final = true},
                   std::move(evidence));
  };
  Scanned scanned;
  if (!finish(scan(case_.protocol, *case_.starts, properties, decide, scanned), "")) return false;
  case_.saw_every_step = true;
  case_.record(scanned.counts);
  for (std::size_t i = 0; i < properties.size(); ++i) {
    if (!ledger_.wants(ledger_.tasks()[i], Wanted::All) || scanned.fails_in_the_end[i]) continue;
    decide(i, nullptr);
    ledger_.tasks()[i].unmet = scanned.unmet[i];
  }
  return ledger_.any(Wanted::All);
}

void Stages::explore_without_ages() {
  const auto make = [&](const Symmetry& symmetry) { return envelope(symmetry, ""); };  // which is then exact
  attempt([&] {
    if (!may_need_no_edges() || scan_configurations()) case_.consult(make, Wanted::All);
  });
}

std::unique_ptr<Space> Stages::envelope(const Symmetry& symmetry, std::string_view name) {
  const bool asks_of_steps =
      case_.options.coverage || any_task([](const Task& task) {
        return task.property->question.on_steps || task.property->is_bound() || task.property->formula;
      });
  auto space = std::make_unique<Envelope>(case_.protocol, symmetry,
                                          Envelope::Settings{.keeps_idle_meetings = asks_of_steps});
  if (!finish(space->explore(*case_.starts), name)) return nullptr;
  case_.take_explored(*space);
  if (has_ages() && !case_.result.envelope_nodes)
    case_.result.envelope_nodes = space->reached().nodes.count();
  return space;
}

bool Stages::wants_envelope() const {
  const auto may_help = [&](const Task& task) {
    return ledger_.wants(task, Wanted::Open) && !task.property->needs_witness();
  };
  return seeds_tried_ == 0 || (columns_ && (any_task(may_help) || is_small()));
}

std::unique_ptr<Space> Stages::build_envelope() {
  std::unique_ptr<Space> built;
  const auto build = [&] {
    std::unique_ptr<Space> space = envelope(case_.protocol.symmetry(), kEnvelope);
    if (space) columns_ = columns_of(*space);
    built = std::move(space);
  };
  attempt(build, kEnvelope);
  return built;
}

void Stages::consult_envelope(std::unique_ptr<Space> built, Wanted wanted) {
  const auto make = [&](const Symmetry& symmetry) {
    return built ? std::move(built) : envelope(symmetry, kEnvelope);
  };
  if (built) attempt([&] { case_.consult(make, wanted); }, kEnvelope);
}

void Stages::envelope_without_search() {
  may_search_early_ = false;
  const auto make = [&](const Symmetry& symmetry) {
    std::unique_ptr<Space> space = envelope(symmetry, "");
    if (space && !likely_columns_) likely_columns_ = columns_of(*space);
    return space;
  };
  attempt([&] { case_.consult(make, Wanted::All); });
}

void Stages::consult_exact(Wanted wanted, double most_rows, double most_rows_set_apart) {
  const auto make = [&](const Symmetry& symmetry) -> std::unique_ptr<Space> {
    auto space =
        std::make_unique<Exact>(case_.protocol, symmetry, std::exchange(most_rows, most_rows_set_apart));
    Exploration graph = space->explore(*case_.starts);
    if (!graph.run(std::min(at_.large_graph, at_.most_cells / 10 / space->rows()))) search_early();
    if (!graph.run(at_.most_nodes)) return give_up("", "it is large"), nullptr;
    case_.take_explored(*space);
    return space;
  };
  case_.consult(make, wanted);
}

// For counts, tight bounds and shortest traces. Those are extras, so it leaves no note.
void Stages::small_exact() {
  const double rows = rows_for(at_.small_cells);
  limits::attempt([&] { consult_exact(Wanted::All, rows, rows * at_.rows_set_apart); });
}

void Stages::large_exact() {
  const double rows = std::max(rows_for(at_.most_cells), at_.least_rows);
  if (is_worth_a_search() && ledger_.any(Wanted::Open) && std::exchange(may_try_exact_, false))
    attempt([&] { consult_exact(Wanted::Open, rows, rows); });
}

// With symmetry the exact engine has fewer rows, but they cost more.
bool Stages::has_many_ages() const {
  return AgeAutomaton::estimate_rows(case_.protocol.topology(), Symmetry::none(1)) > at_.many_rows;
}

void Stages::exact_of_unknown_size(Wanted wanted) {
  if (ledger_.any(wanted) && std::exchange(may_try_exact_, false))
    attempt([&] { consult_exact(Wanted::All, rows_for(at_.most_cells), rows_for(at_.most_cells)); });
}

void Stages::exact_of_any_size() {
  attempt([&] {
    const Protocol& protocol = case_.protocol;
    if (case_.from_any()) {
      AgeAutomaton::check_size(protocol.topology(), case_.symmetry(), AgeAutomaton::kMaxRows);
      envelope(protocol.symmetry(), "");  // narrows the starts
    }
    consult_exact(Wanted::All, AgeAutomaton::kMaxRows, AgeAutomaton::kMaxRows);
  });
}

void Stages::short_search() {
  if (is_worth_a_search())
    attempt([&] { sampler_->run(*case_.starts, at_.short_search, Wanted::Unfinished); });
}

void Stages::long_search() {
  if (!is_worth_a_search() || !ledger_.any(Wanted::Open)) return;
  if (attempt([&] { sampler_->run(*case_.starts, at_.long_search, Wanted::Open); }) && sampler_->tried() > 0)
    ledger_.note(
        fmt::format("a search along {} found nothing", counted(sampler_->tried(), "periodic schedule")));
}

void Stages::views() {
  if ((!case_.from_any() || seeds_) && at_.view_work > 0 &&
      any_task([&](const Task& task) { return is_open_to_views(task); }) &&
      std::exchange(may_try_views_, false))
    attempt([&] { prove_by_views(); });
}

void Stages::prove_by_views() {
  constexpr Task::Decision kProved{.holds = true,
                                   .method = {.engine = "views", .how = "by views of two agents"}};
  views::Reach reach = case_.from_any() ? views::Reach(*seeds_, at_.view_work)
                                        : views::Reach(case_.protocol, *case_.starts, at_.view_work);
  case_.result.views = reach.views();
  case_.saw_every_step = true;
  ledger_.decide(ledger_.no_errors(), kProved);
  for (Task& task : ledger_.tasks()) {
    const Question& asked = task.property->question;
    if (!is_open_to_views(task) || !reach.is_always(*asked.condition, asked.on_steps, Certainty::Always))
      continue;
    task.unmet = unmet_premises(*task.property, [&](const Premise& premise) {
      return !reach.is_always(*premise.met, asked.on_steps, Certainty::Never);
    });
    ledger_.decide(task, kProved);
    task.by_configurations = case_.from_any();
  }
  ledger_.note("views prove only invariants that cannot fail without failing on one or two agents");
}

void Stages::last_resorts() {
  if (!is_prepared_ || !ledger_.any(Wanted::Open) || ledger_.no_errors().verdict() == Verdict::Violated)
    return;
  if (case_.starts || seeds_) views();
  try_smaller();
  induction();
  if (case_.from_any() && !case_.starts && sampler_ && at_.tries_smaller &&
      std::exchange(may_search_early_, false))
    search_from_anywhere(std::min(at_.long_search, at_.long_search * 10 / case_.protocol.topology().size()));
}

// Every execution that keeps the cover times is weakly fair, so what holds of all those holds here too.
void Stages::weak_fairness(const char* plan) {
  constexpr Method kWeakly{.engine = "envelope",
                           .how = "even under weak fairness, which allows more schedules"};
  if (!ledger_.any(Wanted::Open) || case_.protocol.model().convergence != nullptr) return;
  std::vector<const Property*> open;
  for (const Task& task : ledger_.tasks()) {
    const Property* property = task.property;
    const bool may_help = ledger_.wants(task, Wanted::Open) && property->is_universal();
    if ((may_help || property->is_built_in()) && !has_item(open, property)) open.push_back(property);
  }
  if (open.size() == 1 && ledger_.no_errors().decision) return;
  Case weak(case_.protocol.shared_model(),
            {.fairness = Fairness::Weak, .start = case_.options.start, .engine = plan, .symmetry = false},
            open);
  try {
    follow_plan(weak);
  } catch (const ConditionError&) {  // in a configuration that the cover times may rule out
    return ledger_.note("under weak fairness, which allows more schedules, a condition has a run-time error");
  }
  if (weak.ledger.no_errors().verdict() != Verdict::Holds) return;
  append(case_.result.notes, weak.result.notes);
  for (Task& task : ledger_.tasks()) {
    for (const Task& same : weak.ledger.tasks()) {
      if (same.property != task.property || task.is_of_assumptions() || same.arguments != task.arguments)
        continue;
      if (same.verdict() != Verdict::Holds || !ledger_.wants(task, Wanted::Open)) continue;
      ledger_.decide(task, {.holds = true, .method = kWeakly});
      task.vacuous = same.vacuous;
      task.unmet = same.unmet;
    }
  }
}

}  // namespace popcheck
