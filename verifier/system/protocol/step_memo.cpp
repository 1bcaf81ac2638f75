#include "system/protocol/step_memo.hpp"

#include "system/instance/slot_use.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck {

constexpr std::uint64_t kLeastInARow = 32;
constexpr std::size_t kLeastEntries = 256;
constexpr std::size_t kMostEntries = 16384;
constexpr unsigned kMostFaceBits = 16;

void StepMemo::begin(const Condition& condition) {
  const Model& model = protocol_.model();
  // Renumbering stamps changes agents that take no part, and silence rests on all that rules read.
  if (model.stamps > 0 || condition.property->reads_silence || model.agents() > 32) return;
  if (!readers_.contains(code_))
    readers_.emplace(code_, Reader{Faces(protocol_, slots_read(model, *code_)), asks_who_takes_part(*code_)});
  reader_ = &readers_.at(code_);
  face_bits_ = std::min(kMostFaceBits, 64 / static_cast<unsigned>(model.agents()));
  misses_ = 0;
  table_ = Memo<Entry>(kLeastEntries);
}

StepMemo::Entry* StepMemo::find(const Condition& condition, ConfigurationView before, const Step& step,
                                ConfigurationView after) {
  if (condition.code != code_ || !std::ranges::equal(condition.arguments, arguments_, std::equal_to())) {
    code_ = condition.code;
    arguments_ = condition.arguments;
    in_a_row_ = 0;
    reader_ = nullptr;
  }
  if (++in_a_row_ == kLeastInARow) begin(condition);
  if (reader_ == nullptr) return nullptr;

  Faces& faces = reader_->faces;
  const std::uint64_t first = faces.of(after[step.first]);
  const std::uint64_t second = faces.of(after[step.second]);
  std::uint64_t all = 0;
  std::uint64_t any = first | second;
  for (const LocalId state : before) {
    const std::uint32_t face = faces.of(state);
    all = all << face_bits_ | face;
    any |= face;
  }
  // | action | changed | and, if they can matter: 1 | the two agents | their new faces |
  const bool changed = after[step.first] != before[step.first] || after[step.second] != before[step.second];
  std::uint64_t rest = (static_cast<std::uint64_t>(step.action + 1) << 1U | (changed ? 1U : 0U)) << 48U;
  if (reader_->tells_steps_apart || first != faces.of(before[step.first]) ||
      second != faces.of(before[step.second])) {
    const std::uint64_t agents = 1024 + 32 * step.first + step.second;
    rest |= (agents << kMostFaceBits | first) << kMostFaceBits | second;
  }

  const bool fits = any >> face_bits_ == 0;
  if (Entry& known = table_.slot(all, rest);
      fits && known.is_known && known.faces == all && known.step == rest)
    return &known;
  if (++misses_ > in_a_row_ / 2 + 4 * kMostEntries) reader_ = nullptr;  // it does not pay
  if (!fits) return nullptr;
  if (misses_ > table_.size() && table_.size() < kMostEntries) table_ = Memo<Entry>(4 * table_.size());
  return &(table_.slot(all, rest) = {.faces = all, .step = rest & (~std::uint64_t{0} >> 2U)});
}

Faces::Faces(const Protocol& protocol, std::vector<int> slots)
    : protocol_(protocol), slots_(std::move(slots)) {
  // An agent's place in the population gives these away.
  std::erase_if(slots_, [](int slot) { return slot < kFirstVariableSlot; });
}

std::uint32_t Faces::add(std::uint32_t state) {
  if (state >= by_state_.size()) by_state_.resize(state + 1);
  const std::span<const Value> values = protocol_.state(state);
  LocalState face;
  for (const int slot : slots_) face.push_back(slot < std::ssize(values) ? values[slot] : 0);
  const std::uint32_t number = numbers_.emplace(face, numbers_.size()).first->second;
  by_state_[state] = number + 1;
  return number;
}

}  // namespace popcheck
