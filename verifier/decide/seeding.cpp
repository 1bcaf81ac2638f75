// Finding seeds, and what holds from them at zero ages.
#include "decide/work.hpp"
#include "envelope/envelope.hpp"
#include "exact/exact.hpp"
#include "schedule/automaton.hpp"
#include "support/limits.hpp"
#include "views/seeds.hpp"

namespace popcheck {
namespace {

void search_at_random(Work& work, Universe& universe) {
  constexpr int kDraws = 12;
  Random random(0);
  Starts drawn(work.one.protocol.agents());
  for (int i = 0; i < kDraws; ++i) drawn.add(universe.draw(random));
  work.sampler->run(drawn, work.short_search, Wanted::Open);
}

bool is_tiny(const Work& work) {
  const Protocol& protocol = work.one.protocol;
  return work.is_small() &&
         AgeAutomaton::estimate_rows(protocol.topology(), protocol.symmetry()) <= work.few_rows;
}

// Asks what holds from the seeds at zero ages, with no narrowing to the core. Returns false if it yields.
bool prove_from_seeds(Work& work, FunctionRef<std::unique_ptr<Space>(const Symmetry&)> build, Method method,
                      bool yields_if_tiny) {
  Case& one = work.one;
  const auto make = [&](const Symmetry& symmetry) {
    std::unique_ptr<Space> space = build(symmetry);
    space->explore(*one.starts, [&](std::size_t nodes) { watch_graph(work, nodes); });
    if (work.has_ages() && !work.columns)
      work.columns = space->count(space->reached()).configurations.approximate();
    return space;
  };
  one.saw_every_step = true;
  std::unique_ptr<Space> first = make(one.protocol.symmetry());
  if (yields_if_tiny && is_tiny(work)) return false;
  one.ask(
      std::move(first), make, [&](const Task& task) { return wants_proof_from_seeds(one, task); },
      [&](Task& task, Space& space) { one.ledger.prove(task, space, method); });
  return true;
}

void ask_envelope(Work& work, bool yields_if_tiny) {
  const bool has_asked = prove_from_seeds(
      work, [&](const Symmetry& symmetry) { return std::make_unique<Envelope>(work.one.protocol, symmetry); },
      {.engine = "views", .how = "by views, and the envelope from their seeds"}, yields_if_tiny);
  if (has_asked) work.seeds_tried = work.one.starts->size();
}

}  // namespace

void find_seeds(Work& work) {
  Case& one = work.one;
  Universe universe(one.protocol);
  if (!one.survey(universe)) return;
  const double orbits = one.result.covered->approximate() / one.protocol.symmetry().order();
  const auto by_views = [&] {
    one.starts = views::find_seeds(one.protocol, universe, work.most_seeds,
                                   std::clamp(orbits, work.least_seed_work, work.most_seed_work));
    one.result.seeds = one.starts->size();
  };
  if (work.needs_views) return by_views();
  if (work.most_seed_work > 0) limits::attempt(by_views);
  // The seeds that are left may be more than the memory holds.
  if (work.most_seed_work > 0 && work.sampler && orbits > work.most_seed_work &&
      one.result.seeds.value_or(work.most_seeds) > work.many_seeds) {
    search_at_random(work, universe);
    if (one.ledger.all_violated()) return;
  }
  if (!one.starts) one.starts = universe.seeds();
}

// In a tiny case the exact engine follows, and settles more.
void run_from_seeds(Work& work) { ask_envelope(work, !work.needs_views); }

void strengthen(Work& work) {
  Case& one = work.one;
  const auto is_wanted = [&] {
    return one.from_any() && (work.columns || one.result.configurations) &&
           work.any_task(
               [&](const Task& task) { return task.decision && wants_proof_from_seeds(one, task); });
  };
  const auto exact = [&](const Symmetry& symmetry) {
    return std::make_unique<Exact>(one.protocol, symmetry,
                                   work.rows_for(work.small_cells) * work.rows_set_apart);
  };
  work.may_search = false;
  limits::attempt([&] {
    mark_reachable(one, work.period);
    if (is_wanted() && work.has_envelope() && !is_tiny(work) && work.seeds_tried != one.starts->size())
      ask_envelope(work, false);
    if (is_wanted() && (work.is_small() || !work.has_envelope()))
      prove_from_seeds(work, exact, kExactly, false);
  });
}

}  // namespace popcheck
