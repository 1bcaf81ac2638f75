#include "decide/check.hpp"

#include "decide/remarks.hpp"
#include "decide/stabilization_time.hpp"
#include "decide/stages.hpp"
#include "support/budget.hpp"
#include "support/stopwatch.hpp"

namespace popcheck {

CheckResult check(std::shared_ptr<const Model> model, const CheckOptions& options, Budget& budget) {
  const Stopwatch watch;
  CheckResult result;
  Budget own = budget.part();
  own.spend([&] {
    Case one(std::move(model), options);
    const std::string_view advice = run_stages(one);
    one.result.properties = one.ledger.results(advice);
    if (options.stabilization_time)
      one.result.stabilization = measure_stabilization(one.protocol, one.ledger, one.result);
    one.result.limits = own.hits();
    add_remarks(one);
    result = std::move(one.result);
  });
  result.seconds = watch.seconds();
  return result;
}

}  // namespace popcheck
