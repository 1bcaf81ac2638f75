// Runs a comparison on seeded random models. POPCHECK_MODELS and POPCHECK_SEED change how many and from
// where. A disagreement is shrunk and printed as a model file.
#pragma once

#include <functional>
#include <stdexcept>

#include "generator.hpp"

namespace popcheck::testing {

struct Disagreement : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void expect(bool fine, const std::string& what) {
  if (!fine) throw Disagreement(what);
}

/// With no limits.
CheckResult check_on(int threads, const std::shared_ptr<const Model>& model, const CheckOptions& options);

/// Throws for a disagreement. Returns false for a model that does not suit, which is not counted.
using Trial = std::function<bool(const RandomCase&, std::uint64_t seed)>;
using Maker = std::function<RandomCase(std::uint64_t seed)>;

/// Fails the test at the first disagreement. Returns the number of models.
std::size_t for_random_models(
    std::size_t usual_count, const Trial& trial,
    const Maker& make = [](std::uint64_t seed) { return random_case(seed); });

}  // namespace popcheck::testing
