#include "engines/space/worklist.hpp"

#include <limits>
#include <tuple>

namespace popcheck {

void Worklist::make_room(NodeId node) {
  if (node / 64 < queued_.size()) return;
  occupied_.resize(node / 2048 + 1);
  queued_.resize(64 * occupied_.size());
  touched_.resize(queued_.size());
}

void Worklist::gather() {
  pushed_.for_each([&](std::vector<NodeId>& nodes) {
    for (const NodeId node : nodes) {
      make_room(node);
      queued_[node / 64] |= Word{1} << (node % 64);
      occupied_[node / 4096] |= Word{1} << (node / 64 % 64);
      begin_ = std::min<std::size_t>(begin_, node / 4096);
      end_ = std::max<std::size_t>(end_, node / 4096 + 1);
    }
    nodes.clear();
  });
}

std::vector<NodeId> Worklist::take(std::size_t most) {
  gather();
  const bool forward = direction_ == Direction::Forward;
  const auto next_bit = [&](Word word) {
    return static_cast<unsigned>(forward ? std::countr_zero(word) : 63 - std::countl_zero(word));
  };
  std::vector<NodeId> nodes;
  while (begin_ < end_ && nodes.size() < most) {
    const std::size_t group = forward ? begin_ : end_ - 1;
    while (occupied_[group] != 0 && nodes.size() < most) {
      const std::size_t index = group * 64 + next_bit(occupied_[group]);
      Word& word = queued_[index];
      while (word != 0 && nodes.size() < most) {
        const unsigned bit = next_bit(word);
        nodes.push_back(static_cast<NodeId>(index * 64 + bit));
        touched_[index] |= Word{1} << bit;
        word &= ~(Word{1} << bit);
      }
      if (word == 0) occupied_[group] &= ~(Word{1} << (index % 64));
    }
    if (occupied_[group] == 0) forward ? ++begin_ : --end_;
  }
  if (begin_ >= end_) std::tie(begin_, end_) = std::pair(~std::size_t{0}, 0);
  for (const NodeId node : frontier_.take(most - nodes.size())) {
    make_room(node);
    nodes.push_back(node);
    touched_[node / 64] |= Word{1} << (node % 64);
  }
  return nodes;
}

bool Worklist::step(Frontier::Visitor visit) {
  const std::vector<NodeId> nodes = take(batch_);
  if (!nodes.empty()) frontier_.visit(nodes, std::max<std::size_t>(batch_ / 64, 1), visit);
  return !nodes.empty();
}

std::vector<NodeId> Worklist::take_all() { return take(std::numeric_limits<std::size_t>::max()); }

Bits Worklist::touched(std::size_t size) const {
  Bits bits(size);
  for (std::uint32_t i = 0; i < touched_.size(); ++i) {
    for_each_bit(touched_[i], i * 64, [&](NodeId node) {
      if (node < size) bits.set(node);
    });
  }
  return bits;
}

void Frontier::enqueue(std::vector<NodeId>& nodes) {
  queue_.insert(queue_.end(), nodes.begin(), nodes.end());
  nodes.clear();
}

// What was added outside a visit.
void Frontier::gather() {
  added_.for_each([&](std::vector<NodeId>& nodes) { enqueue(nodes); });
}

void Frontier::visit(std::span<const NodeId> nodes, std::size_t grain, Visitor visitor) {
  gather();
  added_by_piece_.resize((nodes.size() + grain - 1) / grain);
  parallel_for(added_by_piece_.size(), 1, [&](std::size_t piece) {
    visitor(nodes.subspan(piece * grain, std::min(grain, nodes.size() - piece * grain)));
    added_by_piece_[piece].swap(added_.local());
  });
  for (std::vector<NodeId>& added : added_by_piece_) enqueue(added);
}

std::size_t Frontier::size() {
  gather();
  return queue_.size();
}

std::vector<NodeId> Frontier::take(std::size_t most) {
  const auto count = static_cast<std::ptrdiff_t>(std::min(most, size()));
  std::vector<NodeId> nodes(queue_.begin(), queue_.begin() + count);
  queue_.erase(queue_.begin(), queue_.begin() + count);
  return nodes;
}

}  // namespace popcheck
