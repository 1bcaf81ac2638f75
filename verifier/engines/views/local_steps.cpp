#include "engines/views/local_steps.hpp"

#include "support/limits.hpp"

namespace popcheck::views {
namespace {

int cover_of(const Protocol& protocol, int agent) {
  return protocol.has_ages() ? protocol.topology().cover()[agent] : kMaxCover;
}

}  // namespace

LocalSteps::LocalSteps(Protocol& protocol, double work)
    : protocol_(protocol),
      stepper_(protocol.stepper()),
      work_(work),
      base_cover_(cover_of(protocol, 0)),
      tried_(kMaxMobiles),
      fates_(kMaxMobiles),
      scratch_(protocol.agents()) {
  const Model& model = protocol.model();
  if (!model.has_local_steps())
    throw GaveUp(Cause::NotApplicable, "views do not apply where a step reads other agents, or with stamps");
  if (model.agents() - model.first_mobile() < 2)
    throw GaveUp(Cause::NotApplicable, "views need two mobile agents");
  for (int action = 0; action < std::ssize(model.actions); ++action)
    actions_[model.actions[action].of_base ? 1 : 0].push_back(action);
  for (int agent = model.first_mobile(); agent < model.agents(); ++agent) {
    const LocalState blank = stepper_.semantics().blank(agent);
    const auto kind = std::ranges::find(kinds_, blank, &Kind::blank);
    (kind != kinds_.end() ? *kind
                          : kinds_.emplace_back(Kind{.blank = blank, .cover = cover_of(protocol, agent)}))
        .agents.push_back(agent);
  }
  if (model.edges) read_graph();
}

void LocalSteps::read_graph() {
  const Model& model = protocol_.model();
  std::vector<std::size_t> kind_of_agent(model.agents());
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    for (const int agent : kinds_[kind].agents) kind_of_agent[agent] = kind;
    kinds_[kind].initiates.resize(kinds_.size());
  }
  for (const auto& [a, b] : *model.edges) {
    if (model.is_base(a)) continue;
    kinds_[kind_of_agent[a]].initiates[kind_of_agent[b]] = true;
    if (!model.has_ordered_pairs) kinds_[kind_of_agent[b]].initiates[kind_of_agent[a]] = true;
  }
  for (int a = 0; a < model.agents(); ++a) {
    for (int b = a + 1; b < model.agents(); ++b)
      (model.is_base(a) ? base_meets_all_ : mobiles_all_meet_) &= protocol_.topology().pairs_of(a, b) > 0;
  }
}

void LocalSteps::spend(std::size_t work) {
  limits::check();
  work_ -= static_cast<double>(work);
  if (work_ < 0) throw GaveUp(Cause::TooLarge, "there are too many views");
}

void LocalSteps::too_many_states() {
  throw GaveUp(Cause::TooLarge, "views take mobile agents with at most {} local states in all", kMaxMobiles);
}

Mobile LocalSteps::add(LocalId id) {
  if (ids_.size() == kMaxMobiles) too_many_states();
  const std::span<const Value> state = protocol_.state(id);
  const auto kind = std::ranges::find_if(kinds_, [&](const Kind& one) {
    return one.blank[kCoverSlot] == state[kCoverSlot] && one.blank[kIdSlot] == state[kIdSlot];
  });
  POPCHECK_ASSERT(kind != kinds_.end());
  kind->others.reset(size());
  kind_of_.push_back(kind - kinds_.begin());
  ids_.push_back(id);
  if (id >= numbers_.size()) numbers_.resize(id + 1);
  numbers_[id] = size();
  return size() - 1;
}

void LocalSteps::try_meetings(Mobile x, const Mask& others) {
  Fates& fates = fates_[x];
  others.for_each([&](Mobile z) {
    meet(x, z, [&](Mobile after, Mobile) {
      if (after == x) return;
      const auto known = std::ranges::find(fates, after, &Fates::value_type::first);
      (known != fates.end() ? *known : fates.emplace_back(after, Mask())).second.set(z);
    });
    tried_[x].set(z);
  });
}

std::span<const Outcome> LocalSteps::take(const Step& step, LocalId first, LocalId second) {
  scratch_[step.second] = second;
  scratch_[step.first] = first;
  const std::span<const Outcome> outcomes = stepper_.outcomes(scratch_, step);
  if (!outcomes.empty() && outcomes.back().is_fault())
    throw GaveUp(Cause::NotApplicable, "views suspect a step with an error");
  return outcomes;
}

}  // namespace popcheck::views
