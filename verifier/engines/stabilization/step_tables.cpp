#include "engines/stabilization/step_tables.hpp"

#include "support/limits.hpp"

namespace popcheck {

constexpr double kMaxOrbits = 3e8;  // in all families
constexpr double kMaxEntries = 1e8;
constexpr double kMaxRenamings = 120;

bool StepTables::suit(Protocol& protocol, const Universe& universe) {
  if (!protocol.model().has_local_steps() || protocol.symmetry().order() > kMaxRenamings) return false;
  double all = 0;
  for (const Configuration& family : universe.families()) {
    const Orbits orbits(protocol, family);
    double sum = 0;
    double entries = 0;
    for (int agent = 0; agent < protocol.agents(); ++agent) {
      entries += orbits.radix(agent) * sum;
      sum += orbits.radix(agent);
    }
    all += orbits.size();
    if (entries > kMaxEntries || all > kMaxOrbits) return false;
  }
  return true;
}

StepTables::StepTables(Protocol& protocol, Universe& universe, const Configuration& family)
    : protocol_(protocol), orbits_(protocol, family), steps_(all_meetings(protocol.topology())) {
  for (const LocalId shape : family) {
    states_.push_back(&universe.variations(shape));
    spaces_.emplace_back(protocol, shape);
  }
  for (const Step& action : all_actions(protocol.model())) {
    if (protocol.model().actions[action.action].fair) fair_.push_back(steps_.size());
    steps_.push_back(action);
  }
  forward_.resize(steps_.size());
  parallel_for(steps_.size(), 1, [&](std::size_t i) { forward_[i] = tabulate(steps_[i]); });
}

Digraph StepTables::tabulate(const Step& step) const {
  CompiledSemantics& semantics = protocol_.stepper().compiled();
  std::vector<const Value*> view(states_.size());
  Digraph table;
  for (const LocalId second :
       std::span(*states_[step.second]).first(step.is_meeting() ? spaces_[step.second].size() : 1)) {
    for (const LocalId first : *states_[step.first]) {
      limits::check();
      view[step.second] = protocol_.state(second).data();
      view[step.first] = protocol_.state(first).data();
      const std::size_t outcomes = semantics.take(view, step);
      POPCHECK_ASSERT(!semantics.fault());
      for (std::size_t i = 0; i < outcomes; ++i) {
        const std::uint32_t other =
            step.is_meeting() ? spaces_[step.second].number_of(semantics.second(i)) : 0;
        table.targets.push_back(other << bits_of(step) | spaces_[step.first].number_of(semantics.first(i)));
      }
      if (table.targets.size() > kNoVertex / 2)
        throw GaveUp(Cause::TooLarge, "the steps have too many outcomes");
      table.end_vertex();
    }
  }
  return table;
}

std::vector<Orbits::Digits> StepTables::changed(const std::vector<Digraph>& tables, std::size_t step,
                                                const Digits& digits) const {
  std::vector<Digits> all;
  unpack(tables[step], steps_[step], digits, [&](std::uint32_t first, std::uint32_t second) {
    all.emplace_back(digits)[steps_[step].second] = second;
    all.back()[steps_[step].first] = first;
  });
  return all;
}

std::vector<Orbits::Digits> StepTables::before(std::size_t step, const Digits& digits) {
  for (std::size_t i = backward_.size(); i < steps_.size(); ++i) {
    const Digraph& table = forward_[i];
    const std::uint32_t radix = orbits_.radix(steps_[i].first);
    const unsigned bits = bits_of(steps_[i]);
    std::vector<Arc> arcs;
    for (std::uint32_t from = 0; from < table.size(); ++from) {
      for (const std::uint32_t to : table.from(from))
        arcs.emplace_back(entry(steps_[i], to & ((1U << bits) - 1), to >> bits),
                          from / radix << bits | from % radix);
    }
    backward_.push_back(Digraph::of(table.size(), arcs));
  }
  return changed(backward_, step, digits);
}

void StepTables::write(const Digits& digits, Configuration& configuration) const {
  configuration.resize(digits.size());
  for (std::size_t agent = 0; agent < digits.size(); ++agent)
    configuration[agent] = (*states_[agent])[digits[agent]];
}

std::optional<StepTables::Index> StepTables::index_of(ConfigurationView configuration) const {
  Digits digits;
  for (std::size_t agent = 0; agent < states_.size(); ++agent) {
    digits.push_back(spaces_[agent].number_of(protocol_.state(configuration[agent])));
    if ((*states_[agent])[digits.back()] != configuration[agent]) return std::nullopt;
  }
  return orbits_.index(digits);
}

Cursor::Cursor(const StepTables& tables) : tables_(tables), targets_(tables.steps().size()) {
  enter(0);
  with_digit_.resize(digits_.size());
  for (int agent = 1; has_lead_ && agent < std::ssize(digits_); ++agent)
    with_digit_[agent].resize(tables.orbits().radix(agent));
}

void Cursor::enter(Index index) {
  limits::check();
  block_ = index - index % block_size_;
  tables_.orbits().decode(index, digits_);
}

Orbits::Place Cursor::place_with(int agent, std::uint32_t digit) {
  (scratch_ = digits_)[agent] = digit;
  return tables_.orbits().place(scratch_);
}

void Cursor::find_targets(std::size_t number) {
  const Step& step = tables_.steps()[number];
  auto& [block, places] = targets_[number];
  block = block_;
  places.clear();
  tables_.for_each_outcome(number, digits_, [&, &places = places](std::uint32_t first, std::uint32_t second) {
    (scratch_ = digits_)[step.second] = second;
    scratch_[step.first] = first;
    places.push_back(tables_.orbits().place(scratch_));
  });
}

}  // namespace popcheck
