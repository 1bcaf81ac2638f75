#include "kernel/code.hpp"

namespace popcheck {

void Usage::add(const Node* code) {
  if (code == nullptr) return;
  if (code->agent != kFrame) {
    base |= code->agent == kBaseSlot;
    (code->value == kForAdjacency ? adjacency : ids) |= code->offset == kIdSlot;
    variables |= code->offset >= kFirstVariableSlot;
    if (code->offset == kCoverSlot) cover_time = code;
  }
  const bool is_place = code->op == Op::Local || code->op == Op::Variable || code->op == Op::Element;
  if (is_place && code->agent != kBaseSlot)
    lowest_slot = std::min(lowest_slot, code->agent == kFrame ? code->offset : code->agent);
  clock |= code->op == Op::Now;
  silence |= code->op == Op::Silent;
  variables |= code->op == Op::Silent;
  for (const Binding& binding : code->bindings) {
    population |= binding.type->kind == Type::Kind::Agent;
    add(binding.low);
    add(binding.high);
  }
  for (const Node* part : {code->a, code->b, code->c}) add(part);
  for (const Node* part : code->list) add(part);
}

}  // namespace popcheck
