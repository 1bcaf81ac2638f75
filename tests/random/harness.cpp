#include "harness.hpp"

#include <cstdlib>
#include <optional>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support/budget.hpp"

namespace popcheck::testing {
namespace {

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
  return text != nullptr ? std::stoull(text) : otherwise;
}

// Without one of its lines a model may be ill-formed, which is no failure.
bool still_fails(const Trial& trial, const RandomCase& random, std::uint64_t seed) {
  try {
    trial(random, seed);
  } catch (const InputError&) {
    return false;
  } catch (const std::exception&) {
    return true;
  }
  return false;
}

RandomCase shrunk(const Trial& trial, RandomCase random, std::uint64_t seed) {
  for (std::size_t i = random.lines.size(); i-- > 0;) {
    RandomCase smaller = random;
    smaller.lines.erase(smaller.lines.begin() + static_cast<std::ptrdiff_t>(i));
    if (still_fails(trial, smaller, seed)) random = std::move(smaller);
  }
  return random;
}

}  // namespace

CheckResult check_on(int threads, const std::shared_ptr<const Model>& model, const CheckOptions& options) {
  Budget budget({.threads = threads, .memory = ~std::uint64_t{0}});
  return check(model, options, budget);
}

std::size_t for_random_models(std::size_t usual_count, const Trial& trial, const Maker& make) {
  const std::uint64_t wanted = setting("POPCHECK_MODELS", usual_count);
  std::size_t done = 0;
  for (std::uint64_t seed = setting("POPCHECK_SEED", 1); done < wanted; ++seed) {
    const RandomCase random = make(seed);
    try {
      done += trial(random, seed) ? 1 : 0;
    } catch (const std::exception& error) {
      FAIL(fmt::format("seed {}: {}\n{}", seed, error.what(), shrunk(trial, random, seed).text()));
    } catch (const Fault& fault) {
      FAIL(fmt::format("seed {}: nothing caught the fault '{}'\n{}", seed, fault.message, random.text()));
    }
  }
  return done;
}

}  // namespace popcheck::testing
