#pragma once

#include <deque>
#include <optional>

#include "engines/packed/key_set.hpp"
#include "engines/space/space.hpp"
#include "support/bits.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck {

// A configuration in the bits that it needs. Agents with the same cover time and id are of one kind, and a
// kind numbers its local states as they turn up. A key has a field for each agent, which holds that number.

class Packing {
 public:
  /// More local states have turned up than a field can number. Start again with more words.
  struct TooNarrow {};

  /// It takes at least `words`.
  Packing(Protocol& protocol, unsigned words);

  unsigned words() const { return words_; }
  /// Of the last word.
  unsigned bits() const { return fields_.back().shift + std::popcount(fields_.back().mask); }

  void put(Word* key, int agent, LocalId state) {
    const Field& field = fields_[agent];
    std::uint32_t rank = ranks_[state].load(std::memory_order_acquire);
    if (rank == 0) rank = add(*field.kind, state);
    if (rank - 1 > field.mask) throw TooNarrow();
    key[field.word] = (key[field.word] & ~(field.mask << field.shift)) | Word{rank - 1} << field.shift;
  }

  void pack(ConfigurationView configuration, Word* key) {
    std::fill_n(key, words_, 0);
    for (int agent = 0; agent < std::ssize(configuration); ++agent) put(key, agent, configuration[agent]);
  }

  /// False if one of the local states is in no key.
  bool pack_known(ConfigurationView configuration, Word* key) {
    if (std::ranges::any_of(configuration, [&](LocalId state) { return ranks_[state] == 0; })) return false;
    pack(configuration, key);
    return true;
  }

  void unpack(const Word* key, Configuration& configuration) const {
    configuration.resize(fields_.size());
    for (LocalId* state = configuration.data(); const Field& field : fields_)
      *state++ = field.kind->states[key[field.word] >> field.shift & field.mask];
  }

 private:
  struct Kind {
    PagedArray<LocalId> states;
    std::uint32_t size = 0;
  };

  struct Field {
    Kind* kind = nullptr;
    unsigned word = 0, shift = 0;
    Word mask = 0;
  };

  unsigned lay_out(const Model& model, unsigned most_bits);
  std::uint32_t add(Kind& kind, LocalId state);

  unsigned words_ = 0;
  std::vector<Field> fields_;
  std::deque<Kind> kinds_;
  // By local state: one more than its number in its kind, or 0.
  PagedArray<std::atomic<std::uint32_t>> ranks_;
  SpinLock lock_;
};

// Every configuration that is reached where there are no ages, breadth first, as packed keys with no edges.

class Levels {
 public:
  /// Unless `all_meetings`, it leaves out the pairs whose meetings can never change anything.
  Levels(Protocol& protocol, Symmetry symmetry, bool all_meetings);

  /// A thread's hold on one configuration.
  class Cursor {
   public:
    explicit Cursor(Levels& levels) : levels_(levels), stepper_(levels.protocol_.stepper()) {}

    void go_to(NodeId place) { levels_.packing_->unpack((*levels_.keys_)[node = place], now); }
    Stepper& stepper() const { return stepper_; }

    /// Calls visit(step, its outcomes) for one of each set of steps that symmetry makes alike.
    template <class Visit>
    void for_each_step(const Visit& visit) {
      all_steps(
          [&](const Step& step, std::span<const Outcome> outcomes) { return visit(step, outcomes), true; });
    }
    /// The same, until `visit` returns false. Returns whether it never did.
    template <class Visit>
    bool all_steps(const Visit& visit) {
      for (const Step& step : levels_.steps_) {  // NOLINT(readability-use-anyofallof): so that it is inlined
        const bool is_tried = levels_.twins_.empty() || stands_for_its_kind(step);
        if (is_tried && !visit(step, stepper_.outcomes(now, step))) return false;
      }
      return true;
    }

    bool is_idle(const Step& step, const Outcome& outcome) const {
      return outcome.first == now[step.first] && outcome.second == now[step.second];
    }
    /// Appends the key of the configuration after a step with no fault. Returns what make_least() does.
    unsigned append_key(const Step& step, const Outcome& outcome, std::vector<Word>& keys);

    NodeId node = 0;
    Configuration now;

   private:
    bool stands_for_its_kind(const Step& step) const;

    Levels& levels_;
    Stepper& stepper_;
    Configuration after_;
  };

  struct Observer {
    std::function<void(Cursor&)> node;   // from any thread
    std::function<void(Cursor&)> fault;  // likewise, for a step of the node that has one
    /// After the nodes of the last level but one have been visited.
    std::function<void()> level;
    std::function<void()> begin;
  };

  /// With `starts` up to the protocol's classes. It may begin again, and visit the same nodes renumbered.
  Exploration explore(const Starts& starts, Observer observer);

  NodeId size() const { return keys_->size(); }
  unsigned words() const { return packing_->words(); }
  KeySet& keys() { return *keys_; }
  /// Where each level begins, and where the last ends.
  const std::vector<NodeId>& bounds() const { return bounds_; }
  const Symmetry& symmetry() const { return symmetry_; }
  /// A meeting that is left out, if any is.
  const std::optional<Step>& idle_meeting() const { return idle_meeting_; }

  void configuration(NodeId node, Configuration& result) const { packing_->unpack((*keys_)[node], result); }
  /// The configurations that these nodes stand for, or that all do.
  Count count(const Bits* nodes) const;
  /// Nothing if the configuration is known not to be reached.
  std::optional<std::vector<Word>> key_of(Configuration configuration);

 private:
  template <class Visit>
  std::size_t take_round(std::size_t begin, std::size_t end, std::size_t steps, const Visit& visit);
  Exploration search(const Starts& starts, const Observer& observer);

  Protocol& protocol_;
  Symmetry symmetry_;
  std::vector<int> twins_;  // for each agent the one before it in its class, or -1; empty with no symmetry
  std::vector<Step> steps_;
  std::optional<Step> idle_meeting_;
  bool moves_others_;  // whether a step may change the fields of agents that take no part
  std::optional<Packing> packing_;
  std::optional<KeySet> keys_;
  std::vector<NodeId> bounds_;
};

inline unsigned Levels::Cursor::append_key(const Step& step, const Outcome& outcome,
                                           std::vector<Word>& keys) {
  Packing& packing = *levels_.packing_;
  const Word* own = (*levels_.keys_)[node];
  for (unsigned word = 0; word < packing.words(); ++word) keys.push_back(own[word]);
  Word* key = keys.data() + keys.size() - packing.words();
  if (!levels_.moves_others_) {
    if (outcome.first != now[step.first]) packing.put(key, step.first, outcome.first);
    if (outcome.second != now[step.second]) packing.put(key, step.second, outcome.second);
    return 0;
  }
  after_ = now;
  stepper_.apply(after_, step, outcome);
  const unsigned turn = stepper_.renamer().make_least(levels_.symmetry_, after_);
  for (int agent = 0; agent < std::ssize(now); ++agent) {
    if (after_[agent] != now[agent]) packing.put(key, agent, after_[agent]);
  }
  return turn;
}

}  // namespace popcheck
