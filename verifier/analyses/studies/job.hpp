// One case of a sweep or a gate, with all that its result depends on.
#pragma once

#include <optional>

#include "check/check.hpp"

namespace popcheck {

struct Job {
  std::shared_ptr<const Program> program;
  Setup setup;
  CheckOptions options;
  /// Its result then has one property, which holds if the construction is made and is violated if the premise
  /// is.
  bool is_impossibility = false;
  std::shared_ptr<const Model> model;  // if it is compiled already
};

struct Finished {
  CheckResult result;
  std::optional<Diagnostic> mistake;  // in the model, which only the run brought out; there is no result then
  std::string encoded;                // the same as it was sent or stored, if it was
};

/// `seconds` is the time limit for this case.
Finished run_job(const Job& job, Budget& budget, std::optional<double> seconds);

/// Only its order among others means anything.
double likely_cost(const Job& job);

}  // namespace popcheck
