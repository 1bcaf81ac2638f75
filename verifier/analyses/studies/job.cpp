#include "analyses/studies/job.hpp"

#include <cmath>

#include "analyses/proving/prove.hpp"
#include "analyses/studies/impossibility.hpp"
#include "support/budget.hpp"
#include "support/stopwatch.hpp"

namespace popcheck {
namespace {

CheckResult construct(const Model& model, Budget& budget) {
  const Stopwatch watch;
  const Construction found =
      construct_impossibility({.program = model.program, .small = model.setup, .quick = true}, budget);
  CheckResult result = CheckResult::begin(model, Fairness::Cover, Start::Clean);
  PropertyResult& outcome =
      result.properties.emplace_back(PropertyResult{.name = "impossibility", .how = found.obstacle});
  if (found.outcome == Construction::Outcome::Constructed) outcome.verdict = Verdict::Holds;
  if (found.outcome == Construction::Outcome::PremiseFails) {
    outcome.verdict = Verdict::Violated;
    outcome.evidence =
        std::ranges::find(found.premise.properties, Verdict::Violated, &PropertyResult::verdict)->evidence;
  }
  result.limits = budget.hits();
  result.seconds = watch.seconds();
  return result;
}

}  // namespace

Finished run_job(const Job& job, Budget& budget, std::optional<double> seconds) try {
  const std::shared_ptr<const Model> model = job.model ? job.model : instantiate(job.program, job.setup);
  Budget own = budget.part(seconds);
  if (job.options.where) return {prove(job.program, job.setup, job.options, own)};
  return {job.is_impossibility ? construct(*model, own) : check(model, job.options, own)};
} catch (const InputError& error) {
  return {.mistake = error.diagnostic()};
}

// The logarithm of the states, as if an agent had a few local ones and a pair any age below its deadline.
double likely_cost(const Job& job) {
  if (job.options.where) return job.options.start == Start::Any ? 60 : 30;
  std::vector<int> cover = job.options.fairness == Fairness::Cover ? job.setup.cover : std::vector<int>();
  std::ranges::sort(cover, std::greater());
  double cost = (job.options.start == Start::Any || job.is_impossibility ? 3 : 2) * job.setup.agents;
  for (std::size_t slower = 0; slower < cover.size(); ++slower)
    cost += static_cast<double>(std::max<std::size_t>(slower, 1)) * std::log(cover[slower]);
  return cost;
}

}  // namespace popcheck
