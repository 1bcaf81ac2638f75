// Cheap methods that get a turn while an exploration turns out long.
#include "decide/simulate.hpp"
#include "decide/work.hpp"
#include "envelope/envelope.hpp"
#include "support/limits.hpp"
#include "views/invariants.hpp"

namespace popcheck {
namespace {

// Before an exploration that is turning out long, a short search: it may settle what a limit would leave
// open.
void search_early(Work& work) {
  Case& one = work.one;
  if (!std::exchange(work.may_search, false)) return;
  if (work.sampler) {
    work.sampler->run(*one.starts, work.early_search, Wanted::Open);
  } else if (!one.from_any() && !work.needs_no_edges() && one.starts->size() < work.near_search) {
    Envelope near(one.protocol, one.protocol.symmetry(), {.near = work.near_search});
    near.explore(*one.starts, nullptr);
    for (Task& task : one.ledger.tasks()) {
      const auto is_alone = [&](int agent) { return near.symmetry().is_alone(agent); };
      if (one.ledger.wants(task, Wanted::Open) && std::ranges::all_of(task.agents, is_alone))
        one.ledger.consult(task, near);
    }
  }
  if (!one.from_any() && one.ledger.any(Wanted::Open)) refute_by_run(one, work.random_steps);
  limits::begin_phase("exploring");
}

// Early if they may settle everything, and else when a limit draws near.
void try_views(Work& work, std::size_t nodes) {
  Case& one = work.one;
  if (!work.may_use_views || !work.has_ages() || nodes < work.views_first ||
      one.protocol.agents() < work.views_first_agents)
    return;
  const bool needs_more = work.any_task([&](const Task& task) {
    return one.ledger.wants(task, Wanted::Unfinished) && !work.is_open_to_views(task);
  });
  if (needs_more && nodes < work.futile_graph) return;
  limits::attempt([&] { prove_by_views(work); });
  if (!one.ledger.any(Wanted::Unfinished)) throw GaveUp(Cause::NotWorthIt, "nothing is left to decide");
  limits::begin_phase("exploring");
}

}  // namespace

void watch(Work& work, std::size_t nodes, bool is_large) {
  if (static_cast<double>(nodes) > work.most_nodes) throw GaveUp(Cause::NotWorthIt, "it is large");
  if (is_large || nodes >= work.large_graph) search_early(work);
}

void watch_graph(Work& work, std::size_t nodes) {
  try_views(work, nodes);
  watch(work, nodes, false);
  if (nodes > work.futile_graph && work.one.ledger.all_violated())
    throw GaveUp(Cause::NotWorthIt, "it is large, and every property that was asked for is already violated");
}

void prove_by_views(Work& work) {
  constexpr Method kByViews{.engine = "views", .how = "by views of two agents"};
  Case& one = work.one;
  work.may_use_views = false;
  views::Reach reach(one.protocol, *one.starts, work.view_work);
  one.result.views = reach.views();
  one.saw_every_step = true;
  one.ledger.decide(one.ledger.no_errors(), {.holds = true, .method = kByViews, .is_final = false});
  for (Task& task : one.ledger.tasks()) {
    const Property& property = *task.property;
    const bool on_steps = property.form == Form::EveryStep;
    if (!work.is_open_to_views(task) || !reach.is_always(*property.for_all, on_steps, Truth::Always))
      continue;
    task.unmet = unmet_premises(property, [&](const Premise& premise) {
      return !reach.is_always(*premise.met, on_steps, Truth::Never);
    });
    one.ledger.decide(task, {.holds = true, .method = kByViews, .is_final = false});
  }
  one.ledger.note("views prove only invariants that cannot fail without failing on one or two agents");
}

}  // namespace popcheck
