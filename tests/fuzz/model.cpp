// A model that is accepted also takes a few steps, since the evaluator trusts what the checker lets through.
#include "check/simulate.hpp"
#include "fuzz_target.hpp"

void read_input(const std::string& text) {
  using namespace popcheck;
  const auto model = compile(load_program_text("model.pop", text), {3, {3, 4, 4}});
  if (model->base.initial_states + model->mobile.initial_states < 1000) simulate(model, {}, {1, 12, true});
}
