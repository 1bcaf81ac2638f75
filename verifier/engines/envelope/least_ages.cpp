// An edge says only which groups its agents leave and join. Everyone else keeps their local state, and so is
// found in the target by it. A pair's new age is 0 if it met and else one more, so the least over all pairs
// that arrive between two groups is again a lower bound.
#include "engines/envelope/least_ages.hpp"

namespace popcheck {
namespace {

// Whether each group of `from` is the group with that number in `to`. If one agent of a crowd keeps its
// number, and the groups are as many as before, it has stayed in its group or was alone in it.
bool keeps_groups(unsigned set_apart, Groups from, Groups to, Transfer transfer) {
  if (from.size() != to.size() || transfer.first != transfer.first_after) return false;
  if (!transfer.is_meeting()) return true;
  return transfer.second == transfer.second_after &&
         (std::min(transfer.first, transfer.second) < set_apart ||
          std::ranges::equal(from.subspan(set_apart), to.subspan(set_apart)));
}

template <class Visit>
void for_each_void(const Multisets& nodes, Groups groups, const Visit& visit) {
  const bool has_graph = nodes.protocol().model().edges.has_value();
  for (unsigned b = 0; b < groups.size(); ++b) {
    for (unsigned a = 0; has_graph && a < b; ++a) {
      if (nodes.pairs_of(groups, a, b) == 0) visit(age_index(a, b));
    }
    if (size_of(groups[b]) == 1 || (has_graph && nodes.pairs_of(groups, b, b) == 0)) visit(age_index(b, b));
  }
}

}  // namespace

void zero_ages(const Multisets& nodes, Groups groups, LeastAge* ages) {
  std::fill_n(ages, age_count(groups.size()), 0);
  for_each_void(nodes, groups, [&](unsigned entry) { ages[entry] = kNeverMet; });
}

unsigned count_void(const Multisets& nodes, Groups groups) {
  unsigned count = 0;
  for_each_void(nodes, groups, [&](unsigned) { ++count; });
  return count;
}

void carry(const AgeFormat& format, unsigned set_apart, Groups from, Groups to, Transfer transfer,
           const LeastAge* before, LeastAge* after) {
  const LeastAge tick = format.ticks && transfer.is_meeting() ? 1 : 0;
  const auto older = [&](LeastAge age) -> LeastAge { return age + (age < kNeverMet - 1 ? tick : 0); };
  if (keeps_groups(set_apart, from, to, transfer)) {  // as most edges do
    const unsigned ages = age_count(from.size());
    std::transform(before, before + ages, after, older);
    std::copy(before + ages, before + format.size(from.size()), after + ages);
    if (transfer.is_meeting()) after[age_index(transfer.first, transfer.second)] = 0;
    return;
  }

  // Agents that go from one group to another together. Those that take no part keep their order.
  struct Party {
    std::uint8_t from;
    std::uint8_t to;
    bool several;
  };
  std::array<Party, kMaxMultisetAgents> parties;
  unsigned count = 0;
  for (unsigned g = 0, h = 0; g < from.size(); ++g) {
    const unsigned left = size_of(from[g]) - (g == transfer.first ? 1 : 0) - (g == transfer.second ? 1 : 0);
    if (left == 0) continue;
    h = g < set_apart ? g : std::max(h, set_apart);
    while (g >= set_apart && state_of(to[h]) != state_of(from[g])) ++h;
    parties[count++] = {static_cast<std::uint8_t>(g), static_cast<std::uint8_t>(h), left > 1};
  }
  const unsigned bystanders = count;
  parties[count++] = {transfer.first, transfer.first_after, false};
  if (transfer.is_meeting()) parties[count++] = {transfer.second, transfer.second_after, false};

  std::fill_n(after, format.size(to.size()), kNeverMet);
  // No two parties of bystanders end in one group, so their ages are copied row by row.
  for (unsigned i = 0; i < bystanders; ++i) {
    const Party party = parties[i];
    const LeastAge* source = before + age_count(party.from);
    LeastAge* target = after + age_count(party.to);
    for (unsigned j = 0; j <= i; ++j) target[parties[j].to] = older(source[parties[j].from]);
    target[party.to] |= party.several ? 0 : kNeverMet;
  }
  for (unsigned i = bystanders; i < count; ++i) {
    for (unsigned j = 0; j < bystanders; ++j) {
      LeastAge& least = after[age_index(parties[j].to, parties[i].to)];
      least = std::min(least, older(before[age_index(parties[j].from, parties[i].from)]));
    }
  }
  for (unsigned mark = 0; mark < format.marks; ++mark) {
    for (const Party party : std::span(parties).first(count)) {
      LeastAge& least = after[age_count(to.size()) + party.to * format.marks + mark];
      least = std::min(least, before[age_count(from.size()) + party.from * format.marks + mark]);
    }
  }
  if (transfer.is_meeting()) after[age_index(transfer.first_after, transfer.second_after)] = 0;
}

Deadlines::Deadlines(const Multisets& nodes, Groups groups, const LeastAge* ages)
    : ages_(nodes.protocol().has_ages() ? ages : nullptr), urgency_(std::numeric_limits<int>::max()) {
  if (ages_ == nullptr) return;
  const Protocol& protocol = nodes.protocol();
  const int pairs = protocol.topology().size();
  const std::vector<int>& cover = protocol.topology().cover();
  const bool all_alike = protocol.topology().has_one_cover_time();
  for (unsigned g = 0; g < groups.size(); ++g)
    cover_[g] = all_alike ? cover[0] : static_cast<int>(protocol.state(state_of(groups[g]))[kCoverSlot]);
  const auto for_each_slack = [&](const auto& pairs_of, const auto& visit) {
    const LeastAge* age = ages;
    for (unsigned b = 0; b < groups.size(); ++b) {
      const auto size = static_cast<int>(size_of(groups[b]));
      for (unsigned a = 0; a < b; ++a, ++age)
        visit(*age == kNeverMet ? 0 : std::min(cover_[a], cover_[b]) - *age,
              size * static_cast<int>(size_of(groups[a])) * pairs_of(a, b));
      if (size > 1) visit(*age == kNeverMet ? 0 : cover_[b] - *age, size * (size - 1) / 2 * pairs_of(b, b));
      ++age;
    }
  };

  // For each slack up to the number of pairs, how many pairs have it. It is left all zero.
  thread_local std::vector<int> counts;
  if (std::ssize(counts) < pairs + 2) counts.resize(pairs + 2);
  int* const due = counts.data();
  int least = pairs + 1;
  const auto count = [&](int left, int between) {
    left = between == 0 ? pairs + 1 : std::clamp(left, 0, pairs + 1);
    due[left] += between;
    least = std::min(least, left);
  };
  if (protocol.topology().is_plain()) {
    for_each_slack([](unsigned, unsigned) { return 1; }, count);
  } else {
    for_each_slack([&](unsigned a, unsigned b) { return nodes.pairs_of(groups, a, b); }, count);
  }
  for (int left = least, total = 0; left <= pairs; ++left) {
    total += std::exchange(due[left], 0);
    if (total >= left) urgency_ = std::min(urgency_, total == left ? left : std::numeric_limits<int>::min());
  }
  due[pairs + 1] = 0;
}

}  // namespace popcheck
