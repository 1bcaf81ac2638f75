// A model that is accepted also takes a few steps, since the evaluator trusts what the checker lets through.
#include "check/simulate.hpp"
#include "fuzz_target.hpp"
#include "support/budget.hpp"

void read_input(const std::string& text) {
  using namespace popcheck;
  const auto model = instantiate(load_program_text("model.pop", text), {3, {3, 4, 4}});
  static Budget budget({.threads = 1});
  if (model->base.initial_states + model->mobile.initial_states < 1000)
    simulate(model, {}, {.steps = 12, .keep_run = true}, budget);
}
