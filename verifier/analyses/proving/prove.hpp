// Decides properties for every population, where it can.
#pragma once

#include "check/check.hpp"
#include "kernel/proof/certificate.hpp"

namespace popcheck {

/// Of the setup only the params and the inits count. `options.where` is set. Throws InputError for a request
/// that makes no sense. At a limit it returns what it has settled.
CheckResult prove(const std::shared_ptr<const Program>& program, const Setup& setup,
                  const CheckOptions& options, Budget& budget);

/// For the least of its populations. Null if that is too large for a check.
std::shared_ptr<const Model> least_model(const std::shared_ptr<const Program>& program, const Setup& setup,
                                         const CheckOptions& options);

/// With its one property, which holds. Throws Flaw, also for a theorem that `prove` would refuse.
CheckResult recheck(const proof::Certificate& certificate, Budget& budget);

}  // namespace popcheck
