// From any start a bound is about the core. One that counts the way there says nothing in it, and a reader
// wants the figure of the way.

#include "check/case.hpp"
#include "engines/envelope/envelope.hpp"
#include "engines/exact/exact.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"

namespace popcheck {
namespace {

// It is an extra, so it gets about a second. Where the core has runs and they count nothing, it gets less.
constexpr double kMostOrbitsIfVacuous = 200'000;
constexpr double kMostOrbitsIfZero = 10'000;
constexpr double kMostCellsForFigure = 1e9;

// The greatest over the arguments, or for `at least` the least.
std::optional<Value> figure_in(Case& one, Case::Maker make) {
  const bool is_least = one.ledger.tasks()[0].property->question.is_least;
  std::vector<Value> figures;
  bool is_endless = false;
  one.ask(
      make, [](const Task& task) { return !task.decision && task.property->is_bound(); },
      [&](Task& task, Space& space) {
        const Finding finding = examine(space, *task.property, task.arguments, false);
        task.vacuous = finding.vacuous;
        finding.figure ? figures.push_back(*finding.figure) : void(is_endless = !is_least);
      });
  if (is_endless || figures.empty()) return std::nullopt;
  return is_least ? std::ranges::min(figures) : std::ranges::max(figures);
}

Bound from_every_configuration(Case& one, bool is_least, double most_orbits) {
  Protocol& protocol = one.protocol;
  Universe universe(protocol);
  const double configurations = universe.size().approximate();
  if (configurations > most_orbits * protocol.symmetry().order()) return {};
  const Starts all = universe.all();
  if (static_cast<double>(all.size()) > most_orbits) return {};
  const auto figure_by = [&](Case::Maker build) {
    return figure_in(one, [&](const Symmetry& symmetry) {
      std::unique_ptr<Space> space = build(symmetry);
      space->explore(all).run();
      return space;
    });
  };
  const auto envelope = [&](const Symmetry& symmetry) {
    return std::make_unique<Envelope>(protocol, symmetry);
  };
  const auto exact = [&](const Symmetry& symmetry) {
    return std::make_unique<Exact>(protocol, symmetry,
                                   kMostCellsForFigure / std::max(configurations, 2000.0));
  };
  std::optional<Value> figure;
  if (!limits::attempt([&] { figure = protocol.has_ages() ? figure_by(exact) : figure_by(envelope); }))
    return {figure, figure, !figure};
  if (!protocol.has_ages()) return {};
  figure = figure_by(envelope);
  return is_least ? Bound{.lower = figure, .infinite = !figure} : Bound{.upper = figure};
}

}  // namespace

void qualify_bounds(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                    CheckResult& result) {
  for (PropertyResult& found : result.properties) {
    if (!found.bound) continue;
    found.once_stabilized = true;
    const bool is_least = model->find_property(found.name)->question.is_least;
    if (model->assumption) continue;
    if (is_least ? !found.bound->infinite : found.bound->upper != 0) continue;
    Case one(model, options, {model->find_property(found.name), &model->properties.back()});
    found.from_any_start =
        one.ledger.tasks()[0].vacuous ? *found.bound : Bound();  // an argument has no value
    try {
      if (!one.ledger.tasks()[0].vacuous)
        limits::attempt([&] {
          found.from_any_start = from_every_configuration(
              one, is_least, found.is_vacuous ? kMostOrbitsIfVacuous : kMostOrbitsIfZero);
        });
    } catch (const ConditionError&) {  // beyond the core, which is no mistake
    }
    const Bound& figure = *found.from_any_start;
    if (!found.is_vacuous && !figure.lower && !figure.upper && !figure.infinite) found.from_any_start.reset();
    append(result.warnings, diagnostics(one.ledger.warnings("")));
  }
}

}  // namespace popcheck
