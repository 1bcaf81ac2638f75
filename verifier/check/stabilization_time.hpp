// --stabilization-time: the choice of a method, and what to report when none gives the exact figure.
#pragma once

#include "check/options.hpp"
#include "check/result.hpp"
#include "engines/stabilization/unrest.hpp"

namespace popcheck {

class StabilizationMeter {
 public:
  /// It makes a short search at once, so that there is a figure whatever limit comes later. Throws
  /// InputError if there is nothing to measure.
  StabilizationMeter(std::shared_ptr<const Model> model, const CheckOptions& options);

  /// Given the verdicts.
  StabilizationTime finish(const CheckResult& result);

 private:
  void search(std::size_t steps);
  bool take(Trace trace);
  Slowest by_ages(Universe& universe);
  void measure();

  Protocol protocol_;
  bool prefers_sat_;
  StabilizationTime time_;
  Unrest unrest_;
  std::optional<SlowSearch> search_;
};

}  // namespace popcheck
