// What views know of a protocol: its mobile agents' states, by small numbers, and the steps of one or two.
#pragma once

#include <array>

#include "support/bits.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck::views {

using Mobile = std::uint16_t;  // a local state of a mobile agent

constexpr std::size_t kMaxMobiles = 512;

/// A set of those.
class Mask {
 public:
  static Mask everything() {
    Mask all;
    all.words_.fill(~Word{0});
    return all;
  }

  bool operator[](Mobile x) const { return (words_[x / 64] >> (x % 64) & 1U) != 0; }
  void set(Mobile x) { words_[x / 64] |= Word{1} << (x % 64); }
  void reset(Mobile x) { words_[x / 64] &= ~(Word{1} << (x % 64)); }
  bool any() const {
    Word all = 0;
    for (const Word word : words_) all |= word;
    return all != 0;
  }
  friend Mask operator&(const Mask& a, const Mask& b) {
    Mask both;
    for (std::size_t i = 0; i < both.words_.size(); ++i) both.words_[i] = a.words_[i] & b.words_[i];
    return both;
  }

  friend Mask operator-(const Mask& a, const Mask& b) {
    Mask rest;
    for (std::size_t i = 0; i < rest.words_.size(); ++i) rest.words_[i] = a.words_[i] & ~b.words_[i];
    return rest;
  }
  std::span<const Word> words() const { return words_; }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::uint32_t i = 0; i < words_.size(); ++i)
      for_each_bit(words_[i], i * 64, [&](std::uint32_t x) { visit(static_cast<Mobile>(x)); });
  }

 private:
  std::array<Word, kMaxMobiles / 64> words_{};
};

/// For one thread. A step with a fault ends the work with GaveUp, since views cannot tell whether it is real.
class LocalSteps {
 public:
  /// Throws GaveUp for a protocol to which views do not apply. It gives up too once `work` has been spent.
  LocalSteps(Protocol& protocol, double work);

  Protocol& protocol() const { return protocol_; }
  /// In steps of a view.
  void spend(std::size_t work);
  void allow(double work) { work_ = work; }

  [[noreturn]] static void too_many_states();
  Mobile size() const { return static_cast<Mobile>(ids_.size()); }
  Mobile number(LocalId id) { return id < numbers_.size() && numbers_[id] != 0 ? numbers_[id] - 1 : add(id); }
  LocalId id(Mobile x) const { return ids_[x]; }

  /// The agents that can have this state. They have one cover time, and the model cannot tell them apart.
  const std::vector<int>& agents_of(Mobile x) const { return kinds_[kind_of_[x]].agents; }
  /// Those of `states` that one more agent can have, besides these.
  Mask spare(Mask states, std::initializer_list<Mobile> taken) const {
    for (const Mobile x : taken) {
      const Kind& kind = kinds_[kind_of_[x]];
      if (kind.agents.size() > taken.size()) continue;
      const auto used = std::ranges::count(taken, kind_of_[x], [&](Mobile y) { return kind_of_[y]; });
      if (used >= std::ssize(kind.agents)) states = states & kind.others;
    }
    return states;
  }
  int cover(Mobile x) const { return kinds_[kind_of_[x]].cover; }
  int base_cover() const { return base_cover_; }
  /// Only then have those pairs deadlines, and does fairness owe them a meeting.
  bool base_meets_all() const { return base_meets_all_; }
  bool mobiles_all_meet() const { return mobiles_all_meet_; }

  /// Each other state that a meeting can bring x into, with the states that do so: all such among `others`,
  /// and perhaps more. The result lasts until the next call.
  using Fates = std::vector<std::pair<Mobile, Mask>>;
  const Fates& fates(Mobile x, const Mask& others) {
    if ((others - tried_[x]).any()) try_meetings(x, others - tried_[x]);
    return fates_[x];
  }

  // Each of these visits the outcomes. `visit` must not take a step itself.

  /// If pairs are ordered, with x as the initiator.
  template <class Visit>
  void initiate(Mobile x, Mobile y, const Visit& visit) {
    const std::vector<bool>& allowed = kinds_[kind_of_[x]].initiates;
    if (!allowed.empty() && !allowed[kind_of_[y]]) return;
    const int a = agents_of(x)[0];
    const Step step = meeting_of(protocol_.model(), a, agents_of(y)[kind_of_[x] == kind_of_[y] ? 1 : 0]);
    const bool is_first = step.first == a;
    for (const Outcome& to : take(step, id(is_first ? x : y), id(is_first ? y : x))) {
      const Mobile own = number(is_first ? to.first : to.second);
      visit(own, number(is_first ? to.second : to.first));
    }
  }

  template <class Visit>
  void meet(Mobile x, Mobile y, const Visit& visit) {
    initiate(x, y, visit);
    if (protocol_.model().has_ordered_pairs)
      initiate(y, x, [&](Mobile other, Mobile own) { visit(own, other); });
  }

  template <class Visit>
  void meet_base(LocalId base, Mobile x, const Visit& visit) {
    for (const Outcome& to : take(Step::meeting(0, agents_of(x)[0]), base, id(x)))
      visit(to.first, number(to.second));
  }

  template <class Visit>
  void act(Mobile x, const Visit& visit) {
    for (const int action : actions_[0]) {
      for (const Outcome& to : take(Step::of_action(agents_of(x)[0], action), id(x), id(x)))
        visit(action, number(to.first));
    }
  }

  template <class Visit>
  void base_acts(LocalId base, const Visit& visit) {
    for (const int action : actions_[1]) {
      for (const Outcome& to : take(Step::of_action(0, action), base, base)) visit(action, to.first);
    }
  }

 private:
  struct Kind {
    LocalState blank;
    std::vector<int> agents;
    int cover;
    Mask others = Mask::everything();  // the states that are not of this kind
    std::vector<bool> initiates;       // on a graph: by kind, whether some edge leads there
  };

  void read_graph();
  Mobile add(LocalId id);
  void try_meetings(Mobile x, const Mask& others);
  std::span<const Outcome> take(const Step& step, LocalId first, LocalId second);

  Protocol& protocol_;
  Stepper& stepper_;
  double work_;
  int base_cover_;
  bool base_meets_all_ = true, mobiles_all_meet_ = true;
  std::array<std::vector<int>, 2> actions_;  // of a mobile agent and of the base station
  std::vector<Kind> kinds_;
  std::vector<LocalId> ids_;
  std::vector<Mobile> numbers_;  // by LocalId: one more than its number, or 0
  std::vector<std::size_t> kind_of_;
  std::vector<Mask> tried_;  // by Mobile: those whose meetings with it are in its fates
  std::vector<Fates> fates_;
  Configuration scratch_;
};

}  // namespace popcheck::views
