// The stages that find the starts, and that prove self-stabilization in the paper's sense, "by
// configurations": that a property holds from the seeds at zero ages.
#include "check/request.hpp"
#include "check/stages.hpp"
#include "engines/envelope/envelope.hpp"
#include "engines/exact/exact.hpp"
#include "engines/space/walker.hpp"
#include "engines/views/seeds.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxSteps = 400'000;  // for one task

// No beginning of an execution matters to these.
bool is_about_the_end(const Property& property) {
  return property.is_built_in() ||
         (property.question.kind == Question::Kind::Liveness && property.question.trigger == nullptr);
}

bool is_reached_from_each(Case& one, const Task& task, const RandomSchedules& schedules) {
  Protocol& protocol = one.protocol;
  const Condition sought{task.property, task.property->question.condition, task.arguments};
  const Symmetry finer = protocol.symmetry().setting_apart(task.agents);
  const std::vector<int>& cover = protocol.topology().cover();
  const std::size_t length =
      100 + 40 * (cover.empty() ? protocol.topology().size() : std::ranges::max(cover));
  std::size_t steps = 0;
  for (std::size_t i = 0; i < one.starts->size() && steps < kMaxSteps; ++i) {
    for_each_arrangement(protocol.symmetry(), finer, (*one.starts)[i], [&](const Configuration& start) {
      bool found = protocol.stepper().holds(sought, start);
      for (int tries = 0; !found && steps < kMaxSteps; ++tries) {
        const std::size_t end = std::min(steps + length, kMaxSteps);
        wander(protocol, schedules, start, tries,
               [&](ConfigurationView, const Step&, ConfigurationView after) {
                 found = protocol.stepper().holds(sought, after);
                 return !found && ++steps < end;
               });
        steps += tries < 20 ? 1 : kMaxSteps;
      }
    });
  }
  return steps < kMaxSteps;
}

// Whether it would add something to ask a space that starts from the seeds.
bool wants_proof_from_seeds(const Case& one, const Task& task) {
  if (task.property->needs_witness() || task.by_configurations || one.protocol.model().assumption)
    return false;
  return task.decision ? task.decision->holds && one.protocol.has_ages() && !is_about_the_end(*task.property)
                       : one.ledger.wants(task, Wanted::Open);
}

// Marks each `reachable` that holds, if a random execution finds its witness from every start.
void mark_reachable(Case& one, const std::vector<Pair>& period) {
  const RandomSchedules schedules(one.protocol.topology(), period, false);
  for (Task& task : one.ledger.tasks()) {
    if (!task.property->needs_witness() || task.verdict() != Verdict::Holds || task.by_configurations)
      continue;
    try {
      task.by_configurations = is_reached_from_each(one, task, schedules);
    } catch (const ConditionError&) {  // beyond the core
      task.by_configurations = false;
    }
  }
}

}  // namespace

void Stages::prepare() {
  if (is_prepared_) return;
  Protocol& protocol = case_.protocol;
  period_ = require_acceptable(protocol);
  if (has_ages()) sampler_.emplace(protocol, ledger_, case_.options.start, period_);
  if (case_.from_any() && at_.most_orbits < kUnlimited &&
      Universe(protocol).size().approximate() > at_.most_orbits * protocol.symmetry().order())
    throw GaveUp(Cause::TooLarge, "there are many configurations");
  is_prepared_ = true;
}

// A fair cycle is where any execution ends up, so the starts may as well be drawn.
void Stages::search_from_anywhere(std::size_t budget) {
  attempt([&] {
    Universe universe(case_.protocol);
    Starts drawn(case_.protocol.agents());
    for (Random random(sampler_->tried()); drawn.size() < 12;) drawn.add(universe.draw(random));
    sampler_->run(drawn, budget, Wanted::Open);
  });
}

void Stages::seeds_by_views(Universe& universe) {
  const double orbits = case_.result.covered->approximate() / case_.protocol.symmetry().order();
  seeds_ = std::make_shared<views::Seeds>(
      case_.protocol, universe,
      views::Seeds::Effort{at_.most_seeds, std::clamp(orbits, at_.least_seed_work, at_.most_seed_work)});
  case_.starts = std::move(seeds_->listed);
  if (case_.starts) return void(case_.result.seeds = case_.starts->size());
  ledger_.note(
      fmt::format("views leave more than {} configurations that a fair cycle may pass, which differ in {}",
                  with_commas(at_.most_seeds), listed(seeds_->loose_variables())));
}

bool Stages::find_starts() {
  if (is_prepared_ && !ledger_.any(Wanted::Open)) return false;
  const bool is_prepared = attempt([&] {
    prepare();
    if (!case_.from_any()) return void(case_.starts = case_.first_configurations());
    Universe universe(case_.protocol);
    if (!case_.survey(universe)) return;
    if (at_.most_seed_work > 0) {
      const std::optional<GaveUp> obstacle = limits::attempt([&] { seeds_by_views(universe); });
      // The seeds that are left may be more than the memory holds.
      const bool is_large =
          case_.result.covered->approximate() > at_.most_seed_work * case_.protocol.symmetry().order();
      if (is_large && obstacle) ledger_.note(obstacle->what());
      if (is_large && sampler_ && case_.result.seeds.value_or(at_.most_seeds) > at_.many_seeds)
        search_from_anywhere(at_.short_search);
      if (is_large && !case_.starts) last_resorts();
      if (is_large && !ledger_.any(Wanted::Open)) return void(case_.starts.reset());
    }
    if (case_.starts) return;
    if (case_.result.covered->approximate() > at_.most_listed * case_.protocol.symmetry().order())
      throw GaveUp(Cause::TooLarge, "there are many configurations");
    case_.starts = universe.seeds();
  });
  if (!is_prepared || (case_.starts && !attempt([&] { require_countable(case_.protocol.agents()); })))
    case_.starts.reset();
  return case_.starts.has_value();
}

void Stages::views_alone() {
  if (!case_.from_any()) return find_starts() ? views() : void();
  attempt([&] {
    prepare();
    Universe universe(case_.protocol);
    if (case_.survey(universe)) seeds_by_views(universe);
  });
  if (case_.starts && wants_seeds()) attempt([&] { ask_envelope_of_seeds(true); }, kEnvelope);
  views();
}

bool Stages::is_tiny() const {
  return is_small() &&
         AgeAutomaton::estimate_rows(case_.protocol.topology(), case_.symmetry()) <= at_.few_rows;
}

bool Stages::wants_seeds() const {
  return any_task([&](const Task& task) { return wants_proof_from_seeds(case_, task); });
}

// With no narrowing to the core.
std::unique_ptr<Space> Stages::from_seeds(std::unique_ptr<Space> space, std::string_view name) {
  case_.saw_every_step = true;
  if (!finish(space->explore(*case_.starts), name)) return nullptr;
  if (has_ages() && !columns_) columns_ = columns_of(*space);
  return space;
}

void Stages::prove_from_seeds(Case::Maker make, Method method) {
  case_.ask(
      make, [&](const Task& task) { return wants_proof_from_seeds(case_, task); },
      [&](Task& task, Space& space) { ledger_.prove(task, space, method); });
}

void Stages::ask_envelope_of_seeds(bool even_if_tiny) {
  const auto make = [&](const Symmetry& symmetry) {
    return from_seeds(std::make_unique<Envelope>(case_.protocol, symmetry), kEnvelope);
  };
  std::unique_ptr<Space> first = make(case_.protocol.symmetry());
  if (!first || (!even_if_tiny && is_tiny())) return;
  prove_from_seeds([&](const Symmetry& symmetry) { return first ? std::move(first) : make(symmetry); },
                   {.engine = "views", .how = "by views, and the envelope from their seeds"});
  seeds_tried_ = case_.starts->size();
}

void Stages::envelope_from_seeds() {
  if (wants_seeds()) attempt([&] { ask_envelope_of_seeds(false); }, kEnvelope);
}

void Stages::mark_implied() {
  if (!case_.from_any() && !case_.from_legitimate()) return;
  for (Task& task : ledger_.tasks()) {
    if (task.verdict() == Verdict::Holds && !task.property->needs_witness())
      task.by_configurations |= case_.from_legitimate() ||
                                (!has_ages() && !case_.protocol.model().assumption) ||
                                is_about_the_end(*task.property);
  }
}

// An extra, so it leaves no note. The seeds are those that the core has left.
void Stages::prove_by_configurations() {
  if (!case_.from_any() && !case_.from_legitimate()) return;
  const auto is_wanted = [&] {
    return case_.from_any() && (columns_ || case_.result.configurations) &&
           any_task([&](const Task& task) { return task.decision && wants_proof_from_seeds(case_, task); });
  };
  const auto exact = [&](const Symmetry& symmetry) {
    const double rows = rows_for(at_.small_cells) * at_.rows_set_apart;
    return from_seeds(std::make_unique<Exact>(case_.protocol, symmetry, rows), "");
  };
  may_search_early_ = false;
  limits::attempt([&] {
    if (!case_.protocol.model().assumption) mark_reachable(case_, period_);
    if (is_wanted() && !is_tiny() && seeds_tried_ != case_.starts->size()) ask_envelope_of_seeds(true);
    if (is_wanted() && (is_small() || !is_plain())) prove_from_seeds(exact, kExactly);
  });
}

}  // namespace popcheck
