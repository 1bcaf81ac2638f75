#include "system/protocol/static_facts.hpp"

namespace popcheck {

StaticFacts::StaticFacts(const Model& model) : model_(model), evaluator_(model) {
  for (const Semantics semantics(model); std::ssize(least_) < model.agents();) {
    const auto agent = static_cast<int>(least_.size());
    LocalState& low = least_.emplace_back(semantics.blank(agent));
    LocalState& high = greatest_.emplace_back(low);
    for (std::size_t slot = kFirstVariableSlot; slot < low.size(); ++slot) {
      const Type& type = *model.role_of(agent).slots[slot].type;
      low[slot] = type.members.empty() ? type.low : std::ranges::min(type.members);
      high[slot] = type.members.empty() ? type.high : std::ranges::max(type.members);
    }
    ranges_.push_back({low.data(), high.data()});
  }
}

bool StaticFacts::is_idle(const Step& meeting) {
  const int a = meeting.first;
  const int b = meeting.second;
  return std::ranges::none_of(model_.rules, [&](const Rule& rule) {
    if (rule.with_base != model_.is_base(a)) return false;
    return evaluator_.may_act(*rule.body, b, rule.with_base ? b : a, ranges_) ||
           (!rule.with_base && evaluator_.may_act(*rule.body, a, b, ranges_));
  });
}

}  // namespace popcheck
