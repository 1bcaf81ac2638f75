#include "engines/stabilization/step_tables.hpp"

#include "support/limits.hpp"

namespace popcheck {

constexpr double kMaxConfigurations = 3e8;  // in all families
constexpr double kMaxEntries = 1e8;
constexpr double kMaxLoss = 24;  // the tables know no symmetry

bool StepTables::suit(Protocol& protocol, const Universe& universe) {
  if (!protocol.model().has_local_steps() || protocol.symmetry().order() > kMaxLoss) return false;
  double configurations = 0;
  for (const Configuration& family : universe.families()) {
    double product = 1;
    double sum = 0;
    double entries = 0;
    for (const LocalId shape : family) {
      const double size = LocalSpace(protocol, shape).size();
      product *= size;
      entries += size * sum;
      sum += size;
    }
    configurations += product;
    if (entries > kMaxEntries || configurations > kMaxConfigurations) return false;
  }
  return true;
}

StepTables::StepTables(Protocol& protocol, Universe& universe, const Configuration& family)
    : protocol_(protocol), weights_(family.size()), steps_(all_meetings(protocol.topology())) {
  for (const LocalId shape : family) {
    states_.push_back(&universe.variations(shape));
    radices_.push_back(spaces_.emplace_back(protocol, shape).size());
  }
  for (std::size_t agent = family.size(); agent-- > 0;)
    weights_[agent] = std::exchange(size_, size_ * radices_[agent]);
  for (const Step& action : all_actions(protocol.model())) {
    if (protocol.model().actions[action.action].fair) fair_.push_back(steps_.size());
    steps_.push_back(action);
  }
  forward_.resize(steps_.size());
  parallel_for(steps_.size(), 1, [&](std::size_t i) { forward_[i] = tabulate(steps_[i]); });
}

// What the step's agents contribute to an index.
StepTables::Index StepTables::part_of(const Step& step, std::uint32_t entry) const {
  if (!step.is_meeting()) return entry * weights_[step.first];
  return entry / radices_[step.second] * weights_[step.first] +
         entry % radices_[step.second] * weights_[step.second];
}

Digraph StepTables::tabulate(const Step& step) const {
  CompiledSemantics& semantics = protocol_.stepper().compiled();
  std::vector<const Value*> view(states_.size());
  Digraph table;
  for (const LocalId first : *states_[step.first]) {
    for (const LocalId second : step.is_meeting() ? std::span(*states_[step.second]) : std::span(&first, 1)) {
      limits::check();
      view[step.first] = protocol_.state(first).data();
      view[step.second] = protocol_.state(second).data();
      const std::size_t outcomes = semantics.take(view, step);
      POPCHECK_ASSERT(!semantics.fault());
      for (std::size_t i = 0; i < outcomes; ++i) {
        Index part = spaces_[step.first].number_of(semantics.first(i)) * weights_[step.first];
        if (step.is_meeting())
          part += spaces_[step.second].number_of(semantics.second(i)) * weights_[step.second];
        table.targets.push_back(part - part_of(step, table.size()));
      }
      if (table.targets.size() > kNoVertex / 2)
        throw GaveUp(Cause::TooLarge, "the steps have too many outcomes");
      table.end_vertex();
    }
  }
  return table;
}

std::span<const std::uint32_t> StepTables::shifts_back(std::size_t step, const Digits& digits) {
  for (std::size_t i = backward_.size(); i < steps_.size(); ++i) {
    const Digraph& table = forward_[i];
    Digits after;
    std::vector<Arc> arcs;
    for (std::uint32_t from = 0; from < table.size(); ++from) {
      for (const std::uint32_t shift : table.from(from)) {
        decode(part_of(steps_[i], from) + shift, after);
        arcs.emplace_back(entry(steps_[i], after), 0 - shift);
      }
    }
    backward_.push_back(Digraph::of(table.size(), arcs));
  }
  return backward_[step].from(entry(steps_[step], digits));
}

void StepTables::write(Index index, Configuration& configuration) const {
  decode(index, configuration);
  for (std::size_t agent = 0; agent < states_.size(); ++agent)
    configuration[agent] = (*states_[agent])[configuration[agent]];
}

std::optional<StepTables::Index> StepTables::index_of(ConfigurationView configuration) const {
  Index index = 0;
  for (std::size_t agent = 0; agent < states_.size(); ++agent) {
    const std::uint32_t digit = spaces_[agent].number_of(protocol_.state(configuration[agent]));
    if ((*states_[agent])[digit] != configuration[agent]) return std::nullopt;
    index += digit * weights_[agent];
  }
  return index;
}

}  // namespace popcheck
