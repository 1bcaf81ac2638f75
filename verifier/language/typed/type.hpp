#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "language/syntax/source.hpp"

namespace popcheck {

/// Every scalar: a bool is 0 or 1, an enum name its number in the model, a stamp its rank (`never` is 0), and
/// an agent its place in the population.
using Value = std::int64_t;

struct Type {
  enum class Kind { Bool, Int, Enum, Stamp, Agent, Array, Record };
  Kind kind = Kind::Int;
  bool bounded = true;  // false for `int`, and for a local that may hold any enum name
  Value low = 0;
  Value high = 0;
  std::string_view symbolic;        // a range whose ends wait for a population or a param, as written
  std::vector<Value> members;       // Enum, in the order of the text
  std::vector<const Type*> parts;   // Array: index and element. Record: one for each field
  std::vector<std::string> fields;  // Record
  int width = 1;                    // the scalars that it is made of

  bool is_scalar() const { return kind != Kind::Array && kind != Kind::Record; }

  int array_depth() const { return kind == Kind::Array ? 1 + parts[1]->array_depth() : 0; }
  std::size_t field_index(const std::string& name) const {
    return std::ranges::find(fields, name) - fields.begin();
  }
  /// Null if it has no such field.
  const Type* part(const std::string& name) const {
    return field_index(name) < fields.size() ? parts[field_index(name)] : nullptr;
  }

  bool has_stamp() const {
    return kind == Kind::Stamp ||
           std::ranges::any_of(parts, [](const Type* part) { return part->has_stamp(); });
  }

  bool has_array() const {
    return kind == Kind::Array ||
           std::ranges::any_of(parts, [](const Type* part) { return part->has_array(); });
  }

  // The rest is for scalars.

  /// How many values it has; one less for the range of all 2^64.
  std::uint64_t size() const {
    if (kind == Kind::Enum) return members.size();
    if (high < low) return 0;
    const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    return std::max(span, span + 1);
  }

  Value at(std::uint64_t index) const {
    return kind == Kind::Enum ? members[index] : static_cast<Value>(static_cast<std::uint64_t>(low) + index);
  }

  bool contains(Value value) const {
    if (!bounded) return true;
    return kind == Kind::Enum ? std::ranges::find(members, value) != members.end()
                              : low <= value && value <= high;
  }

  std::uint64_t index_of(Value value) const {
    if (kind != Kind::Enum) return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(low);
    return static_cast<std::uint64_t>(std::ranges::find(members, value) - members.begin());
  }
};

/// Whether some value of one type can be assigned to the other.
bool accepts(const Type& to, const Type& from);
/// As a model would write it.
std::string show_type(const Type& type, const std::vector<std::string>& enum_names);

/// Keeps types.
class Types {
  std::deque<Type> all_;

 public:
  Types() = default;
  Types(const Types&) = delete;
  Types& operator=(const Types&) = delete;

  const Type* add(Type made) { return &all_.emplace_back(std::move(made)); }
  /// An array or a record. Throws ModelError if it has no parts, or too many.
  const Type* add_compound(Type made, const Location& at);
  /// The type of a local that starts with a value of type `narrow`.
  const Type* widened(const Type* narrow);
  /// A type that holds the values of both, or null.
  const Type* common(const Type* a, const Type* b);
  /// By its name, or null.
  const Type* built_in(const std::string& name) const {
    return name == "bool" ? boolean : (name == "int" ? integer : (name == "stamp" ? stamp : nullptr));
  }

  const Type* const boolean = add({.kind = Type::Kind::Bool, .high = 1});
  const Type* const integer = add({.bounded = false});
  // These two get their ends from the population.
  Type* const agent = &all_.emplace_back(Type{.kind = Type::Kind::Agent});
  Type* const stamp = &all_.emplace_back(Type{.kind = Type::Kind::Stamp});
};

}  // namespace popcheck
