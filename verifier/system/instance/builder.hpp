// Makes code from typed operands. It knows types and slots, but no names.
#pragma once

#include <vector>

#include "kernel/model.hpp"

namespace popcheck {

/// Where a value is kept: a run of slots, in the frame or in an agent.
struct Place {
  int agent = kFrame;
  int offset = 0;
  const Node* shift = nullptr;  // added to the offset at run time
};

/// A checked expression. A scalar may be a plain value; an array or a record always has a place.
struct Operand {
  const Type* type = nullptr;
  const Node* value = nullptr;  // or null, for what is at `place`
  Place place;
  const Node* setup = nullptr;  // to run before the place is used
};

class Builder {
 public:
  explicit Builder(Model& model) : model_(model), types_(model.types) {}

  Node& node(Op op, const Location& at) { return *add({.op = op, .at = at}); }
  Node* add(Node made);
  const Node* constant(Value value, const Location& at) { return add({.value = value, .at = at}); }
  /// Folds what it can.
  const Node* operation(Op op, const Location& at, const Node* a, const Node* b = nullptr,
                        const Node* c = nullptr);
  const Node* block(const std::vector<const Node*>& statements, const Location& at);
  const Node* memo(const Node* value);
  const Node* then(const Node* setup, const Node* value);

  int allocate(const Type* type, const Location& at);
  Operand local(const Type* type, int slot) const { return {.type = type, .place = {.offset = slot}}; }
  const Node* read(const Operand& scalar, const Location& at);
  Operand element(const Operand& array, const Operand& index, const Location& at);
  Operand field(const Operand& record, std::size_t index) const;

  /// The value as one of type `to`: an error if it never is one, and checked at run time if it may not be.
  const Node* convert(const Operand& scalar, const Type* to, const Location& at);
  const Node* assign(const Operand& target, const Operand& source, const Location& at);
  /// A fresh local of that type, whose setup gives it the value.
  Operand copy(const Operand& source, const Type* type, const Location& at);
  const Node* equal(const Operand& a, const Operand& b, const Location& at);

  /// Of what only the params or the population settle: an array's range, or an enum param's value.
  [[noreturn]] void mismatch(const Type* wanted, const Type* found, const Location& at) const;

 private:
  Operand stable(Operand operand, std::vector<const Node*>& setup, const Location& at);
  Operand part(const Operand& whole, const Type* type, int offset) const;
  void store(const Operand& target, const Operand& source, std::vector<const Node*>& code,
             const Location& at);
  const Node* all_equal(const Operand& a, const Operand& b, int begin, int end, const Location& at);

  Model& model_;
  Types& types_;
};

}  // namespace popcheck
