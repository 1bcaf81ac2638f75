// The engines against the reference.

#include <map>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "agreement.hpp"
#include "check/request.hpp"
#include "check/sampling.hpp"
#include "check/words.hpp"
#include "engines/packed/scan.hpp"
#include "harness.hpp"
#include "output/formats/json.hpp"
#include "output/formats/json_input.hpp"
#include "output/formats/result_json.hpp"
#include "output/formats/trace_json.hpp"
#include "output/formats/trace_reader.hpp"
#include "output/text/terminal.hpp"
#include "state_graph.hpp"
#include "system/protocol/universe.hpp"
#include "system/schedule/periodic.hpp"

namespace popcheck::testing {
namespace {

// Most of the time goes into the largest models, so only some seeds allow those.
std::size_t most_states(std::uint64_t seed) { return seed % 29 == 0 ? 25'000 : 1'500; }

// Each is known by a piece of text.
const std::map<std::string, std::string> kConstructs = {{"array", "array["},
                                                        {"record", "record {"},
                                                        {"enum", "red"},
                                                        {"stamp", "stamp"},
                                                        {"fixed", "fixed"},
                                                        {"init", "\ninit"},
                                                        {"def", "def "},
                                                        {"proc call", "{ act("},
                                                        {"return", "return"},
                                                        {"for", "for i"},
                                                        {"while loop", "{ left -= 1"},
                                                        {"let", "let "},
                                                        {"choose", "choose"},
                                                        {"either", "either"},
                                                        {"assert", "assert"},
                                                        {"transitions", "transitions"},
                                                        {"both ways", "both ways"},
                                                        {"ordered", "ordered"},
                                                        {"fair action", "fair action"},
                                                        {"id", ".id"},
                                                        {"cv", ".cv"},
                                                        {"if then else", " then "},
                                                        {"base station", "base {"},
                                                        {"graph", "graph("},
                                                        {"pairs ordered", "pairs ordered"},
                                                        {"until", " until "},
                                                        {"silent", "silent"},
                                                        {"enabled", "enabled("},
                                                        {"any start", "--start any"}};

struct Tally {
  std::map<std::string, std::size_t> uses;
  std::size_t holding = 0, violated = 0;
  std::size_t provable = 0,
              proved = 0;  // true properties under cover times, and those that the envelope proves
};

CheckResult check_with(const std::shared_ptr<const Model>& model, CheckOptions options, const char* engine,
                       bool symmetry, int threads) {
  options.engine = engine;
  options.symmetry = symmetry;
  return check_on(threads, model, options);
}

void compare_search(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                    const Reference& reference) {
  Protocol protocol(model, options.fairness, true);
  Ledger ledger(protocol, select_properties(*model, {}), true);
  Sampler sampler(protocol, ledger, options.start, require_acceptable(protocol));
  const Starts starts = options.start == Start::Any ? Universe(protocol).all() : clean_starts(protocol);
  sampler.run(starts, 9000, Wanted::Open);
  std::vector<PropertyResult> results = ledger.results("");
  compare_soundly(results, reference, "the search");
}

std::string report(CheckResult result) {
  result.seconds = 0;
  return to_text(check_json(result));
}

// What is stored depends on the properties: some need no edges, and some no idle meetings.
void compare_alone(const std::shared_ptr<const Model>& model, CheckOptions options,
                   const Reference& reference, std::uint64_t seed) {
  options.stabilization_time = false;
  const Protocol protocol(model, options.fairness, false);
  for (const bool invariants : {false, true}) {
    options.properties = {std::string(kNoErrors)};
    for (const Property& property : model->properties) {
      if (invariants ? can_scan(&property) || can_scan_end(protocol, &property) : property.step == nullptr)
        options.properties.push_back(property.name);
    }
    compare_exactly(check_with(model, options, "auto", seed % 3 != 0, seed % 5 == 0 ? 2 : 1), reference,
                    "a check of fewer properties");
  }
}

bool compare(const RandomCase& random, std::uint64_t seed, Tally& tally) {
  const auto program = load_program_text("random.pop", random.text());
  const auto model = instantiate(program, random.setup);
  const Topology topology = topology_of(*model, random.options.fairness);
  if (topology.has_deadlines() && !has_schedule(topology)) {
    expect(examine(topology).acceptable == false, "there is no schedule, but one is found");
    return false;
  }
  // So that the reference does not rest on which agents share an id.
  const Extras with_ids{.probes = {Source("probe", "property probe: always all(x | x.id >= 0)")}};
  const auto named = model->states_have_ids ? instantiate(program, random.setup, with_ids) : model;
  const std::optional<Reference> reference = run_reference(*named, random.options, most_states(seed));
  if (!reference) return false;
  if (reference->covered == 0) {
    try {
      Protocol protocol(model, random.options.fairness, true);
      clean_starts(protocol);
    } catch (const InputError&) {
      return false;
    }
    throw Disagreement("there is no initial configuration, but one is found");
  }
  const std::string source = random.text();
  for (const auto& [construct, sign] : kConstructs)
    tally.uses[construct] += source.find(sign) != std::string::npos ? 1 : 0;
  const int threads = seed % 7 < 2 ? 2 << (seed % 7) : 1;
  const CheckResult exact = check_with(model, random.options, "exact", true, threads);
  compare_exactly(exact, *reference, "the exact engine");
  compare_exactly(check_with(model, random.options, "exact", false, 1), *reference,
                  "the exact engine without symmetry");
  if (threads > 1 && seed % 2 == 0) {
    expect(report(exact) == report(check_with(model, random.options, "exact", true, 1)),
           "the report depends on the threads");
  }
  for (const PropertyResult& property : exact.properties)
    ++(property.verdict == Verdict::Holds ? tally.holding : tally.violated);
  if (seed % 4 == 0) {
    const std::string text = to_text(check_json(exact));
    const std::string name = "result";
    const nlohmann::json json = parse_json(text, name);
    const CheckResult read = read_result(Item(json, name), [&](const auto&, const auto&) { return program; });
    expect(to_text(check_json(read)) == text && check_text(read, Style()) == check_text(exact, Style()),
           "a result changes when it is read back");
  }
  if (random.options.fairness != Fairness::Cover) {
    compare_alone(model, random.options, *reference, seed);
    return true;
  }

  CheckOptions options = random.options;
  options.stabilization_time = false;
  const CheckResult envelope = check_with(model, options, "envelope", seed % 5 != 0, threads);
  compare_soundly(envelope.properties, *reference, "the envelope");
  for (const PropertyResult& property : envelope.properties) {
    if (reference->has_errors || property.form == Form::NoErrors ||
        !reference->properties.at(property.name).holds)
      continue;
    ++tally.provable;
    if (property.verdict == Verdict::Holds) ++tally.proved;
  }
  if (seed % 4 == 1) compare_exactly(check_with(model, options, "auto", true, threads), *reference, "auto");
  if (seed % 4 == 3) compare_search(model, options, *reference);
  return true;
}

TEST_CASE("the engines agree with the reference on random models") {
  Tally tally;
  const std::size_t models = for_random_models(
      1500, [&](const RandomCase& random, std::uint64_t seed) { return compare(random, seed, tally); });
  fmt::print(
      "{} models; {} properties hold and {} do not. Under cover times the envelope shows {} of {} true "
      "ones.\n",
      models, tally.holding, tally.violated, tally.proved, tally.provable);
  for (const auto& [construct, count] : tally.uses) {
    fmt::print("{:>5.1f}% {}\n", 100.0 * static_cast<double>(count) / static_cast<double>(models), construct);
    CHECK(count > 0);
  }
  // The models must stay varied, and the envelope useful.
  CHECK(tally.holding > models);
  CHECK(tally.violated > models);
  CHECK(tally.proved * 10 >= tally.provable * 8);
}

TEST_CASE("graphs: the same on random graphs") {
  Tally tally;
  std::map<std::string, std::size_t> kinds;
  const auto trial = [&](const RandomCase& random, std::uint64_t seed) {
    if (random.setup.agents < 3) return false;
    const auto model = instantiate(load_program_text("random", random.text()), random.setup);
    if (!model->edges || !compare(random, seed, tally)) return false;
    const Protocol protocol(model, random.options.fairness, true, random.options.start);
    const Symmetry& symmetry = protocol.whole_symmetry();
    kinds["twins"] += symmetry.has_crowds() ? 1 : 0;
    kinds["turns"] += symmetry.turns().empty() ? 0 : 1;
    kinds["symmetry and ids"] += symmetry.order() > 1 && model->states_have_ids ? 1 : 0;
    kinds["symmetry and ages"] += symmetry.order() > 1 && protocol.has_ages() ? 1 : 0;
    return true;
  };
  const std::size_t models =
      for_random_models(400, trial, [](std::uint64_t seed) { return on_a_graph(random_case(seed), seed); });
  fmt::print("{} models. Under cover times the envelope shows {} of {} true properties.\n", models,
             tally.proved, tally.provable);
  for (const auto& [kind, count] : kinds) {
    fmt::print("{:>7} with {}\n", count, kind);
    CHECK(count * 40 > models);
  }
}

}  // namespace
}  // namespace popcheck::testing
