// The prover as a stage. Its cost does not grow with the population, but is seconds at best, so it comes
// first only where the others have no hope.
#include "check/stages.hpp"
#include "engines/induction/outlines.hpp"
#include "engines/induction/search.hpp"
#include "kernel/proof/checker.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"

namespace popcheck {
namespace {

// This population and the smaller ones that are no more unequal, from which the search takes its guesses.
std::string up_to(const Setup& setup) {
  std::string where = fmt::format("{} <= n and n <= {}", std::min(setup.agents, 3), setup.agents);
  if (setup.cover.empty()) return where;
  const auto [least, most] = std::ranges::minmax(setup.cover);
  return fmt::format(
      "{} and cv_max <= {} and {}", where, most,
      least == most ? "cv_min == cv_max" : fmt::format("{} * cv_max <= {} * cv_min", least, most));
}

struct Attempt {
  const Property* property;
  std::shared_ptr<const proof::Proof> proof;
  std::optional<GaveUp> obstacle;
};

std::shared_ptr<const proof::Proof> proof_of(const proof::Theorem& theorem, bool reads_cover, double effort) {
  const auto fails = [](std::string_view why) { return GaveUp(Cause::NotApplicable, std::string(why)); };
  try {
    proof::Searched found = proof::find_certificate(proof::bare_outline(theorem), reads_cover, effort);
    if (!found.certificate) throw fails(found.obstacle);
    found.certificate->theorem = theorem;  // the search is not trusted to have kept it
    return proof::check_certificate(*found.certificate);
  } catch (const proof::Flaw& flaw) {
    throw fails(flaw.what());
  } catch (const InputError& error) {  // in a smaller population, or for want of Z3
    throw fails(error.diagnostic().message);
  }
}

}  // namespace

bool Stages::is_open_to_induction(const Task& task) const {
  const Model& model = case_.protocol.model();
  return ledger_.wants(task, Wanted::Open) && task.property->is_universal() && !task.property->formula &&
         model.setup.graph.empty() && model.setup.design_for.empty() && model.convergence == nullptr &&
         model.has_local_steps() && !model.reads_ids;
}

void Stages::induction() {
  constexpr Task::Decision kProved{.holds = true,
                                   .method = {.engine = "induction", .how = "proved by induction"}};
  std::vector<Attempt> attempts;
  for (const Task& task : ledger_.tasks()) {
    // Any proof covers no_errors. But from any start that needs no lemma, and should not fail with the
    // others.
    const bool is_covered = !attempts.empty() && ((task.property->is_built_in() && !case_.from_any()) ||
                                                  attempts.back().property == task.property);
    // The theorem has the smaller populations too.
    if (is_open_to_induction(task) && !is_covered && !task.fails_in_smaller)
      attempts.push_back({task.property});
  }
  // From a clean start, no_errors alone may take lemmas, and is not worth a search for those.
  const bool is_futile = attempts.empty() || (ledger_.all_violated() && !case_.from_any());
  if (is_futile || at_.proof_effort == 0 || !std::exchange(may_try_induction_, false)) return;
  const Model& model = case_.protocol.model();
  // A proof would not notice that there is no start.
  const auto find_a_start = [&] {
    case_.from_any() ? void(Universe(case_.protocol)) : void(first_starts(case_.protocol));
  };
  if (!case_.starts && !model.inits.empty() && !attempt(find_a_start)) return;
  limits::begin_phase("looking for a proof by induction");
  const auto prove = [&](Attempt& one) {
    const proof::Theorem theorem{model.program,       up_to(model.setup),     case_.options.fairness,
                                 case_.options.start, model.setup.parameters, model.setup.inits,
                                 one.property->name};
    one.obstacle =
        limits::attempt([&] { one.proof = proof_of(theorem, !model.setup.cover.empty(), at_.proof_effort); });
  };
  std::optional<GaveUp> limit =
      limits::attempt([&] { parallel_for(attempts.size(), 1, [&](std::size_t i) { prove(attempts[i]); }); });
  for (Task& task : ledger_.tasks()) {
    const auto own = std::ranges::find_if(attempts, [&](const Attempt& one) {
      return task.property->is_built_in() ? one.proof || &one == &attempts.back()
                                          : one.property == task.property;
    });
    if (own == attempts.end() || !ledger_.wants(task, Wanted::Open)) continue;
    if (own->obstacle && !is_limit(own->obstacle->cause()))
      task.attempts.push_back(fmt::format("induction found no proof: {}", own->obstacle->what()));
    if (!own->proof) continue;
    ledger_.decide(task, kProved);
    task.by_configurations = own->proof->certificate().by_configurations;
  }
  for (const Attempt& one : attempts) {
    if (one.obstacle && is_limit(one.obstacle->cause())) limit = one.obstacle;
    if (one.proof && (!one.property->premises.empty() || one.property->waits_from_a_condition())) {
      case_.result.notes.push_back(fmt::format(
          "induction does not tell whether the conditions of '{}' are ever true; a smaller check does",
          one.property->name));
    }
  }
  if (limit) attempt([&] { throw GaveUp(*limit); }, "the search for a proof");
}

// A proof settles no bound, so it saves the other engines' work only if nothing else is asked.
bool Stages::is_all_open_to_induction() const {
  return !any_task([&](const Task& task) {
    return ledger_.wants(task, Wanted::Unfinished) && !is_open_to_induction(task);
  });
}

void Stages::induction_if_huge() {
  const Protocol& protocol = case_.protocol;
  if (!has_ages() || !any_task([&](const Task& task) { return is_open_to_induction(task); })) return;
  const double ages = static_cast<double>(protocol.agents()) * std::ranges::max(protocol.topology().cover());
  const double survey = local_meetings(protocol.model());
  const bool is_all = is_all_open_to_induction();
  const bool is_huge = case_.from_any() ? survey > (is_all ? 1 : 3) * at_.large_survey
                                        : is_all && survey > at_.large_survey && ages > at_.many_ages;
  if (!is_huge || !attempt([&] { prepare(); })) return;
  if (case_.from_any()) {
    search_from_anywhere(at_.short_search);
  } else if (attempt([&] { case_.starts = case_.first_configurations(); })) {
    random_run();
  }
  try_smaller();
  induction();
}

}  // namespace popcheck
