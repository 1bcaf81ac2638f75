// The list of keys is also the queue: a level is a stretch of it, and what that stretch adds is the next.
// Which configurations a level has does not depend on the threads, though their order in it does.
#include "engines/packed/levels.hpp"

#include "support/limits.hpp"
#include "system/protocol/static_facts.hpp"

namespace popcheck {

constexpr std::size_t kStepsInRound = 1U << 20U;  // between two looks at the table's size
constexpr std::size_t kStepsInPiece = 4096;       // for one thread
constexpr std::size_t kWordsInBatch = 1024;

Levels::Levels(Protocol& protocol, Symmetry symmetry, bool all_meetings)
    : protocol_(protocol), symmetry_(std::move(symmetry)), steps_(all_actions(protocol.model())) {
  StaticFacts facts(protocol.model());
  for (const Step& meeting : popcheck::all_meetings(protocol.topology())) {
    if (!all_meetings && facts.is_idle(meeting)) {
      idle_meeting_ = meeting;
    } else {
      steps_.push_back(meeting);
    }
  }
  for (const std::vector<int>& members : symmetry_.classes()) {
    for (std::size_t i = 1; i < members.size(); ++i) {
      twins_.resize(protocol.agents(), -1);
      twins_[members[i]] = members[i - 1];
    }
  }
  moves_others_ = symmetry_.order() > 1 || protocol.model().changes_others();
}

// Each class is sorted, so agents that are alike stand together, and the first two of them do for all.
bool Levels::Cursor::stands_for_its_kind(const Step& step) const {
  const auto leads = [&](int agent) {
    return levels_.twins_[agent] < 0 || now[levels_.twins_[agent]] != now[agent];
  };
  return leads(step.first) && (leads(step.second) || levels_.twins_[step.second] == step.first);
}

Exploration Levels::explore(const Starts& starts, Observer observer) {
  limits::begin_phase("exploring configurations");
  for (unsigned least_words = 1;; least_words = 2 * words()) {
    packing_.emplace(protocol_, least_words);
    keys_.emplace(words(), packing_->bits());
    if (observer.begin) observer.begin();
    try {
      for (Exploration attempt = search(starts, observer); attempt.step();) co_yield size();
      co_return;
    } catch (const Packing::TooNarrow&) {
      limits::check();
    }
  }
}

// Visits some items from `begin` on, each of so many steps, and adds what they find. Returns where it ended.
template <class Visit>
std::size_t Levels::take_round(std::size_t begin, std::size_t end, std::size_t steps, const Visit& visit) {
  const std::size_t grain = kStepsInPiece / steps + 1;
  const std::size_t count = std::min(end - begin, kStepsInRound / kStepsInPiece * grain);
  const NodeId before = size();
  parallel_ranges(count, grain, [&](std::size_t first, std::size_t last) {
    Cursor cursor(*this);
    thread_local std::vector<Word> found;
    std::vector<Word>& batch = found;
    batch.clear();
    for (std::size_t i = begin + first; i < begin + last; ++i) {
      visit(cursor, i, batch);
      if (batch.size() < kWordsInBatch && i + 1 < begin + last) continue;
      keys_->add(batch);
      batch.clear();
    }
  });
  keys_->settle();
  limits::add_states(size() - before);
  return begin + count;
}

Exploration Levels::search(const Starts& starts, const Observer& observer) {
  const auto pack_start = [&](Cursor& cursor, std::size_t i, std::vector<Word>& found) {
    for_each_arrangement(protocol_.symmetry(), symmetry_, starts[i], [&](const Configuration& start) {
      cursor.stepper().renamer().make_least(symmetry_, cursor.now = start);
      found.resize(found.size() + words());
      packing_->pack(cursor.now, &found[found.size() - words()]);
    });
  };
  const auto expand = [&](Cursor& cursor, NodeId node, std::vector<Word>& found) {
    cursor.go_to(node);
    cursor.stepper().fetch_ahead(cursor.now, steps_);
    if (observer.node) observer.node(cursor);
    cursor.for_each_step([&](const Step& step, std::span<const Outcome> outcomes) {
      for (const Outcome& outcome : outcomes) {
        if (!outcome.is_fault() && !cursor.is_idle(step, outcome)) cursor.append_key(step, outcome, found);
        if (outcome.is_fault() && observer.fault) observer.fault(cursor);
      }
    });
  };
  for (std::size_t next = 0; next < starts.size();) {
    next = take_round(next, starts.size(), 16, pack_start);
    co_yield size();
  }
  bounds_.assign(1, 0);
  for (bounds_.push_back(size()); bounds_.end()[-2] < size();) {
    for (std::size_t next = bounds_.end()[-2]; next < bounds_.back();) {
      next = take_round(next, bounds_.back(), steps_.size() + 1, expand);
      co_yield size();
    }
    bounds_.push_back(size());
    if (observer.level) observer.level();
  }
}

std::optional<std::vector<Word>> Levels::key_of(Configuration configuration) {
  std::vector<Word> key(words());
  protocol_.stepper().renamer().make_least(symmetry_, configuration);
  return packing_->pack_known(configuration, key.data()) ? std::optional(key) : std::nullopt;
}

Count Levels::count(const Bits* nodes) const {
  if (symmetry_.order() == 1) return nodes != nullptr ? nodes->count() : size();
  PerThread<Count> totals;
  parallel_ranges(size(), 1024, [&](std::size_t begin, std::size_t end) {
    Renamer& renamer = protocol_.stepper().renamer();
    Count& total = totals.local();
    Configuration agents;
    for (NodeId node = begin; node < end; ++node) {
      if (nodes != nullptr && !(*nodes)[node]) continue;
      configuration(node, agents);
      total += renamer.orbit_size(symmetry_, agents);
    }
  });
  Count all;
  totals.for_each([&](const Count& part) { all += part; });
  return all;
}

// The fields share out the words, but none is wider than all local states of its agent could need.
Packing::Packing(Protocol& protocol, unsigned words) : fields_(protocol.agents()) {
  constexpr unsigned kLeastBits = 8;
  std::map<LocalState, Kind*> kinds;
  for (int agent = 0; agent < protocol.agents(); ++agent) {
    Kind*& kind = kinds[protocol.stepper().semantics().blank(agent)];
    fields_[agent].kind = kind = kind != nullptr ? kind : &kinds_.emplace_back();
  }
  words_ = std::max(words, lay_out(protocol.model(), kLeastBits));
  unsigned bits = kLocalIdBits;
  while (lay_out(protocol.model(), bits) > words_) --bits;
}

// Returns the words that it takes.
unsigned Packing::lay_out(const Model& model, unsigned most_bits) {
  const auto bits_of = [&](const Role& role) {
    double states = 1;
    for (const Slot& slot : std::span(role.slots).subspan(kFirstVariableSlot))
      states *= static_cast<double>(slot.type->size());
    return states >= (1U << most_bits)
               ? most_bits
               : static_cast<unsigned>(std::bit_width(static_cast<unsigned>(states) - 1));
  };
  const std::array bits = {bits_of(model.mobile), bits_of(model.base)};
  unsigned word = 0;
  unsigned shift = 0;
  for (int agent = 0; agent < model.agents(); ++agent) {
    const unsigned width = bits[model.is_base(agent) ? 1 : 0];
    if (shift + width > KeySet::kBitsPerWord) std::tie(word, shift) = std::pair(word + 1, 0);
    fields_[agent] = {
        .kind = fields_[agent].kind, .word = word, .shift = shift, .mask = (Word{1} << width) - 1};
    shift += width;
  }
  return word + 1;
}

std::uint32_t Packing::add(Kind& kind, LocalId state) {
  const std::scoped_lock lock(lock_);
  if (ranks_[state] == 0) {
    kind.states[kind.size] = state;
    ranks_[state].store(++kind.size, std::memory_order_release);
  }
  return ranks_[state];
}

}  // namespace popcheck
