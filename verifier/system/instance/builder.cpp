#include "system/instance/builder.hpp"

#include "support/text.hpp"

namespace popcheck {
namespace {

using Kind = Type::Kind;

constexpr std::size_t kMaxNodes = 1'000'000;
constexpr int kMaxFrame = 4'000'000;

bool is_constant(const Node* node) { return node != nullptr && node->op == Op::Constant; }

}  // namespace

Node* Builder::add(Node made) {
  if (model_.nodes.size() < kMaxNodes) return &model_.nodes.emplace_back(std::move(made));
  throw ModelError(made.at, "with its defs and procs written out, the model has more than {} operations",
                   with_commas(kMaxNodes));
}

const Node* Builder::operation(Op op, const Location& at, const Node* a, const Node* b, const Node* c) {
  if (is_constant(a)) {
    if (op == Op::Not) return constant(a->value == 0 ? 1 : 0, at);
    if (op == Op::And) return a->value != 0 ? b : a;
    if (op == Op::Or) return a->value != 0 ? a : b;
    if (op == Op::If) return a->value != 0 ? b : c;
    // An operation without a result stays: it is an error only if some step gets there.
    if (const auto folded = is_constant(b) ? apply(op, a->value, b->value) : std::nullopt)
      return constant(*folded, at);
  }
  return add({.op = op, .a = a, .b = b, .c = c, .at = at});
}

const Node* Builder::block(const std::vector<const Node*>& statements, const Location& at) {
  std::vector<const Node*> kept;
  for (const Node* statement : statements) {
    if (statement == nullptr || is_constant(statement)) continue;
    if (statement->op == Op::Block && statement->list.size() <= 64) {
      kept.insert(kept.end(), statement->list.begin(), statement->list.end());
    } else {
      kept.push_back(statement);
    }
  }
  if (kept.size() <= 1) return kept.empty() ? constant(0, at) : kept.front();
  return add({.op = Op::Block, .list = std::move(kept), .at = at});
}

const Node* Builder::memo(const Node* value) {
  const int slot = allocate(types_.integer, value->at);
  allocate(types_.integer, value->at);
  return add({.op = Op::Memo, .offset = slot, .a = value, .at = value->at});
}

const Node* Builder::then(const Node* setup, const Node* value) {
  return setup == nullptr || is_constant(setup) ? value : operation(Op::Then, value->at, setup, value);
}

int Builder::allocate(const Type* type, const Location& at) {
  if (model_.frame_size > kMaxFrame) throw ModelError(at, "the model has too many locals");
  model_.in_array.resize(model_.frame_size + type->width, type->has_array());
  return std::exchange(model_.frame_size, model_.frame_size + type->width);
}

const Node* Builder::read(const Operand& scalar, const Location& at) {
  if (scalar.value != nullptr) return scalar.value;
  const auto& [agent, offset, shift] = scalar.place;
  const Op op = shift != nullptr ? Op::Element : (agent == kFrame ? Op::Local : Op::Variable);
  return then(scalar.setup, add({.op = op, .agent = agent, .offset = offset, .b = shift, .at = at}));
}

Operand Builder::part(const Operand& whole, const Type* type, int offset) const {
  Operand made = whole;
  made.type = type;
  made.place.offset += offset;
  return made;
}

Operand Builder::element(const Operand& array, const Operand& index, const Location& at) {
  const Type* indices = array.type->parts[0];
  const Type* item = array.type->parts[1];
  const Node* position = convert(index, indices, at);
  if (is_constant(position))
    return part(array, item, static_cast<int>(indices->index_of(position->value)) * item->width);
  Operand made = part(array, item, 0);
  const bool is_offset =
      position->op != Op::Check && indices->kind != Kind::Enum && indices->low == 0 && item->width == 1;
  if (!is_offset) {
    if (position->op == Op::Check && position->type == indices) position = position->a;
    position = add({.op = Op::Offset, .value = item->width, .a = position, .type = indices, .at = at});
  }
  made.place.shift =
      array.place.shift != nullptr ? operation(Op::Add, at, array.place.shift, position) : position;
  return made;
}

Operand Builder::field(const Operand& record, std::size_t index) const {
  int offset = 0;
  for (std::size_t i = 0; i < index; ++i) offset += record.type->parts[i]->width;
  return part(record, record.type->parts[index], offset);
}

void Builder::mismatch(const Type* wanted, const Type* found, const Location& at) const {
  throw ModelError(at, "expected {}, but this is {}", model_.show(*wanted), model_.show(*found));
}

const Node* Builder::convert(const Operand& scalar, const Type* to, const Location& at) {
  const Type* from = scalar.type;
  if (!accepts(*to, *from)) mismatch(to, from, at);
  const Node* value = read(scalar, at);
  if (!to->bounded || (to->kind != Kind::Int && to->kind != Kind::Enum)) return value;
  const auto fits = [&](Value member) { return to->contains(member); };
  const bool type_fits = from->bounded && (from->kind == Kind::Enum ? std::ranges::all_of(from->members, fits)
                                                                    : fits(from->low) && fits(from->high));
  if (is_constant(value) ? fits(value->value) : type_fits) return value;
  return add({.op = Op::Check, .a = value, .type = to, .at = at});
}

// Makes an operand safe to use many times: its setup, its index and its value are computed once, first.
Operand Builder::stable(Operand operand, std::vector<const Node*>& setup, const Location& at) {
  const auto keep = [&](const Node* computed, const Type* type) {
    const Operand kept = local(type, allocate(type, at));
    store(kept, {type, computed, {}}, setup, at);
    return read(kept, at);
  };
  setup.push_back(std::exchange(operand.setup, nullptr));
  if (operand.place.shift != nullptr) operand.place.shift = keep(operand.place.shift, types_.integer);
  if (operand.value != nullptr && !is_constant(operand.value))
    operand.value = keep(operand.value, operand.type);
  return operand;
}

void Builder::store(const Operand& target, const Operand& source, std::vector<const Node*>& code,
                    const Location& at) {
  const Type* to = target.type;
  const Type* from = source.type;
  if (to->is_scalar()) {
    const Node* value = convert(source, to, at);
    const auto& [agent, offset, shift] = target.place;
    code.push_back(
        add({.op = Op::Store, .agent = agent, .offset = offset, .a = value, .b = shift, .at = at}));
  } else if (to->kind == Kind::Array) {
    const bool fills = from->array_depth() < to->array_depth();
    for (int i = 0; i < static_cast<int>(to->parts[0]->size()); ++i)
      store(part(target, to->parts[1], i * to->parts[1]->width),
            fills ? source : part(source, from->parts[1], i * from->parts[1]->width), code, at);
  } else {
    for (std::size_t i = 0; i < to->fields.size(); ++i)
      store(field(target, i), field(source, from->field_index(to->fields[i])), code, at);
  }
}

const Node* Builder::assign(const Operand& target, const Operand& source, const Location& at) {
  if (!accepts(*target.type, *source.type)) mismatch(target.type, source.type, at);
  std::vector<const Node*> code;
  if (target.type->is_scalar()) {
    code.push_back(target.setup);
    store(target, source, code, at);
  } else {
    const Operand from = stable(source, code, at);
    store(stable(target, code, at), from, code, at);
  }
  return block(code, at);
}

Operand Builder::copy(const Operand& source, const Type* type, const Location& at) {
  Operand made = local(type, allocate(type, at));
  made.setup = assign(made, source, at);
  return made;
}

// A balanced tree, so that comparing long arrays does not nest deeply.
const Node* Builder::all_equal(const Operand& a, const Operand& b, int begin, int end, const Location& at) {
  if (end - begin == 1)
    return operation(Op::Equal, at, read(part(a, types_.integer, begin), at),
                     read(part(b, types_.integer, begin), at));
  const int middle = (begin + end) / 2;
  return operation(Op::And, at, all_equal(a, b, begin, middle, at), all_equal(a, b, middle, end, at));
}

const Node* Builder::equal(const Operand& a, const Operand& b, const Location& at) {
  const Type* both = types_.common(a.type, b.type);
  if (both == nullptr)
    throw ModelError(at, "cannot compare {} with {}", model_.show(*a.type), model_.show(*b.type));
  if (both->is_scalar()) return operation(Op::Equal, at, read(a, at), read(b, at));
  Operand left = copy(a, both, at);
  Operand right = copy(b, both, at);
  const Node* setup = block({std::exchange(left.setup, nullptr), std::exchange(right.setup, nullptr)}, at);
  return then(setup, all_equal(left, right, 0, both->width, at));
}

}  // namespace popcheck
