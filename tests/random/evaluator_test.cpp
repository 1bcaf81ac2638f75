// The bytecode against the plain evaluator, in arbitrary configurations.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "harness.hpp"
#include "support/random.hpp"
#include "system/protocol/compiled_semantics.hpp"
#include "system/protocol/protocol.hpp"
#include "system/protocol/static_facts.hpp"

namespace popcheck::testing {
namespace {

struct EvaluationTally {
  std::size_t steps = 0, faults = 0, conditions = 0;
};

std::string shown(const std::optional<Fault>& fault) {
  return fault ? fault->at.place() + ": " + fault->message : "no error";
}

template <class Evaluate>
std::string value_or_fault(const Evaluate& evaluate) {
  try {
    return std::to_string(evaluate());
  } catch (const Fault& fault) {
    return shown(fault);
  }
}

class Comparison {
 public:
  Comparison(const Model& model, EvaluationTally& tally)
      : model_(model), plain_(model), compiled_(model), tally_(tally) {}

  void try_step(const Snapshot& before, const Step& step) {
    const Outcomes& expected = plain_.take(view_of(before), step);
    const std::size_t outcomes = compiled_.take(view_of(before), step);
    expect(shown(compiled_.fault()) == shown(expected.fault()),
           shown(compiled_.fault()) + " in place of " + shown(expected.fault()));
    expect(outcomes == expected.size(), "the number of outcomes");
    for (std::size_t i = 0; i < outcomes; ++i)
      expect(std::ranges::equal(compiled_.first(i), expected.first(i)) &&
                 std::ranges::equal(compiled_.second(i), expected.second(i)),
             "an outcome");
    ++tally_.steps;
    tally_.faults += expected.fault() ? 1 : 0;
    if (outcomes > 0) try_conditions(before, step, plain_.after(before, step, 0));
  }

 private:
  void try_conditions(const Snapshot& before, const Step& step, const Snapshot& after) {
    const std::vector<const Value*> now = view_of(before);
    const std::vector<const Value*> next = view_of(after);
    const Scene scene{.agents = now.data(), .next = next.data(), .step = step, .changed = before != after};
    for (const Property& property : model_.properties) {
      const std::vector<std::vector<Value>> choices = all_arguments(property.parameters);
      const std::vector<Value>& arguments = choices[tally_.steps % choices.size()];
      Scene told = scene;  // the bytecode does not take steps to find this out
      const auto agents = static_cast<std::size_t>(model_.agents());
      if (property.reads_silence)
        told.silent = {plain_.is_silent({scene.agents, agents}), plain_.is_silent({scene.next, agents})};
      for (const Node* code :
           {property.state, property.meanwhile, property.goal, property.step, property.question.condition}) {
        if (code == nullptr) continue;
        const std::string expected =
            value_or_fault([&] { return plain_.evaluate(*code, scene, property.parameters, arguments); });
        expect(value_or_fault([&] {
                 return compiled_.evaluate(*code, told, property.parameters, arguments);
               }) == expected,
               "a condition of " + property.name);
        ++tally_.conditions;
      }
    }
  }

  const Model& model_;
  Semantics plain_;
  CompiledSemantics compiled_;
  EvaluationTally& tally_;
};

Snapshot any_configuration(const Model& model, Random& random) {
  Snapshot snapshot;
  for (const Semantics semantics(model); std::ssize(snapshot) < model.agents();) {
    const std::vector<Slot>& slots = model.role_of(static_cast<int>(snapshot.size())).slots;
    LocalState& state = snapshot.emplace_back(semantics.blank(static_cast<int>(snapshot.size())));
    for (std::size_t i = kFirstVariableSlot; i < slots.size(); ++i)
      state[i] = slots[i].type->at(random.below(slots[i].type->size()));
  }
  renumber_stamps(model, snapshot);
  return snapshot;
}

TEST_CASE("the compiled and the plain evaluator agree on random models") {
  EvaluationTally tally;
  const auto trial = [&](const RandomCase& made, std::uint64_t seed) {
    const auto model = instantiate(load_program_text("random.pop", made.text()), made.setup);
    Comparison comparison(*model, tally);
    Random random(seed);
    std::vector<Step> steps = all_meetings(Topology(model->agents()));
    std::ranges::copy(all_actions(*model), std::back_inserter(steps));
    for (int round = 0; round < 40; ++round)
      comparison.try_step(any_configuration(*model, random), steps[random.below(steps.size())]);
    return true;
  };
  const std::size_t models =
      for_random_models(3000, trial, [](std::uint64_t seed) { return random_case(seed, seed % 2 == 0); });
  fmt::print("{} models; {} steps, {} of them with an error; {} conditions.\n", models, tally.steps,
             tally.faults, tally.conditions);
  CHECK(tally.faults * 100 > tally.steps);
}

// Few configurations and outcomes, so that steps often look alike.
TEST_CASE("what is remembered of a condition on steps is what the plain evaluator says") {
  std::size_t truths = 0;
  const auto trial = [&](const RandomCase& made, std::uint64_t seed) {
    Protocol protocol(instantiate(load_program_text("random.pop", made.text()), made.setup), Fairness::Weak,
                      false);
    const Model& model = protocol.model();
    Random random(seed);
    std::vector<Step> steps = all_meetings(Topology(model.agents()));
    std::ranges::copy(all_actions(model), std::back_inserter(steps));
    const std::array pool{any_configuration(model, random), any_configuration(model, random)};
    for (const Property& property : model.properties) {
      if (property.step == nullptr || property.reads_silence) continue;
      for (const std::vector<Value>& arguments : all_arguments(property.parameters)) {
        for (int round = 0; round < 200; ++round) {
          const Step step = steps[random.below(steps.size())];
          Snapshot before;
          for (int agent = 0; agent < model.agents(); ++agent) before.push_back(pool[random.below(2)][agent]);
          Snapshot after = before;
          for (const int agent : {step.first, step.second}) after[agent] = pool[random.below(2)][agent];
          const std::vector<const Value*> now = view_of(before);
          const std::vector<const Value*> next = view_of(after);
          const Scene scene{
              .agents = now.data(), .next = next.data(), .step = step, .changed = before != after};
          Stepper& stepper = protocol.stepper();
          const std::string expected = value_or_fault([&] {
            return stepper.semantics().evaluate(*property.step, scene, property.parameters, arguments);
          });
          if (expected.size() > 1) continue;
          const bool holds = stepper.holds({&property, property.step, arguments}, protocol.intern(before),
                                           step, protocol.intern(after));
          expect(holds == (expected == "1"), property.name);
          truths += holds ? 1 : 0;
        }
      }
    }
    return true;
  };
  const std::size_t models =
      for_random_models(500, trial, [](std::uint64_t seed) { return random_case(seed, seed % 2 == 0); });
  CHECK(truths > models);
}

TEST_CASE("a condition that its types clear of errors has none") {
  std::size_t cleared = 0;
  const auto trial = [&](const RandomCase& made, std::uint64_t seed) {
    const auto model = instantiate(load_program_text("random.pop", made.text()), made.setup);
    StaticFacts facts(*model);
    Semantics plain(*model);
    Random random(seed);
    for (const Property& property : model->properties) {
      if (property.state == nullptr) continue;
      for (const std::vector<Value>& arguments : all_arguments(property.parameters)) {
        if (!facts.has_no_error({&property, property.state, arguments})) continue;
        ++cleared;
        for (int round = 0; round < 20; ++round) {
          const Snapshot snapshot = any_configuration(*model, random);
          const std::vector<const Value*> view = view_of(snapshot);
          const Scene scene{.agents = view.data(), .next = view.data()};
          const std::string value = value_or_fault(
              [&] { return plain.evaluate(*property.state, scene, property.parameters, arguments); });
          expect(value.size() == 1, value);
        }
      }
    }
    return true;
  };
  const std::size_t models =
      for_random_models(500, trial, [](std::uint64_t seed) { return random_case(seed, seed % 2 == 0); });
  CHECK(cleared > models);
}

}  // namespace
}  // namespace popcheck::testing
