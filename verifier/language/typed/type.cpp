#include "language/typed/type.hpp"

#include "support/text.hpp"

namespace popcheck {
namespace {

using Kind = Type::Kind;

bool same_indices(const Type& a, const Type& b) {
  return a.kind == b.kind && a.members == b.members &&
         (!a.symbolic.empty() || !b.symbolic.empty() || (a.low == b.low && a.high == b.high));
}

}  // namespace

bool accepts(const Type& to, const Type& from) {
  if (to.kind == Kind::Array && from.array_depth() < to.array_depth()) return accepts(*to.parts[1], from);
  if (to.kind != from.kind || to.fields.size() != from.fields.size()) return false;
  if (to.kind == Kind::Array)
    return same_indices(*to.parts[0], *from.parts[0]) && accepts(*to.parts[1], *from.parts[1]);
  if (to.kind == Kind::Enum && to.bounded && from.bounded)
    return std::ranges::any_of(from.members, [&](Value member) { return to.contains(member); });
  return std::ranges::all_of(to.fields, [&](const std::string& field) {
    return from.part(field) != nullptr && accepts(*to.part(field), *from.part(field));
  });
}

const Type* Types::add_compound(Type made, const Location& at) {
  constexpr std::uint64_t kMaxWidth = 4096;
  std::uint64_t width = 0;
  if (made.kind == Kind::Array) {
    width = std::min(made.parts[0]->size(), kMaxWidth + 1) * static_cast<std::uint64_t>(made.parts[1]->width);
  } else {
    for (const Type* part : made.parts) width += static_cast<std::uint64_t>(part->width);
  }
  if (width == 0) throw ModelError(at, "this type has no parts");
  if (width > kMaxWidth) throw ModelError(at, "this has more than {} parts", with_commas(kMaxWidth));
  made.width = static_cast<int>(width);
  return add(std::move(made));
}

const Type* Types::widened(const Type* narrow) {
  if (narrow->kind == Kind::Int) return integer;
  if (narrow->kind == Kind::Enum) return add({.kind = Kind::Enum, .bounded = false});
  if (narrow->is_scalar()) return narrow;
  Type made = *narrow;
  for (std::size_t i = made.kind == Kind::Array ? 1 : 0; i < made.parts.size(); ++i)
    made.parts[i] = widened(made.parts[i]);
  return add(std::move(made));
}

const Type* Types::common(const Type* a, const Type* b) {
  if (a == b) return a;
  if (a->kind != b->kind || a->parts.size() != b->parts.size()) return nullptr;
  if (a->kind == Kind::Enum && a->bounded && b->bounded) {
    Type both = *a;
    std::ranges::copy_if(b->members, std::back_inserter(both.members),
                         [&](Value v) { return !a->contains(v); });
    return add(std::move(both));
  }
  if (a->kind == Kind::Array &&
      (!same_indices(*a->parts[0], *b->parts[0]) || common(a->parts[1], b->parts[1]) == nullptr))
    return nullptr;
  for (const std::string& field : a->fields) {
    if (b->part(field) == nullptr || common(a->part(field), b->part(field)) == nullptr) return nullptr;
  }
  return widened(a);
}

std::string show_type(const Type& type, const std::vector<std::string>& enum_names) {
  const auto part = [&](std::size_t i) { return show_type(*type.parts[i], enum_names); };
  std::vector<std::string> items;
  switch (type.kind) {
    case Kind::Bool: return "bool";
    case Kind::Stamp: return "stamp";
    case Kind::Agent: return "agent";
    case Kind::Int:
      if (!type.symbolic.empty()) return std::string(type.symbolic);
      return type.bounded ? fmt::format("{}..{}", type.low, type.high) : "int";
    case Kind::Array: return fmt::format("array[{}] of {}", part(0), part(1));
    case Kind::Enum:
      for (const Value member : type.members) items.push_back(enum_names[member]);
      return type.bounded ? fmt::format("{{{}}}", join(items, ", ")) : "enum";
    case Kind::Record: break;
  }
  for (std::size_t i = 0; i < type.fields.size(); ++i) items.push_back(type.fields[i] + ": " + part(i));
  return fmt::format("record {{ {} }}", join(items, ", "));
}

}  // namespace popcheck
