// Appends instructions, with jumps to labels. What no jump leads to is left out.
#pragma once

#include <vector>

#include "system/bytecode/instruction.hpp"

namespace popcheck::bytecode {

/// A place further on.
struct Label {
  std::vector<std::size_t> jumps;
};

class Emitter {
 public:
  explicit Emitter(Image& image) : code_(image.code), start_(here()) {}

  std::int32_t start() const { return start_; }
  std::int32_t here() const { return static_cast<std::int32_t>(code_.size()); }
  bool is_reachable() const { return reachable_; }

  void emit(const Instruction& instruction) {
    if (reachable_) code_.push_back(instruction);
    if (instruction.code == Code::Jump || instruction.code == Code::Fail) reachable_ = false;
  }

  void jump(Label& to, Instruction instruction = {Code::Jump}) {
    if (reachable_) to.jumps.push_back(code_.size());
    emit(instruction);
  }

  void place(Label& label) {
    // A jump to the very next instruction is dropped, unless another label already lies beyond it.
    if (!label.jumps.empty() && label.jumps.back() + 1 == code_.size() && code_.back().code == Code::Jump &&
        placed_ < here()) {
      code_.pop_back();
      label.jumps.pop_back();
      reachable_ = true;
    }
    for (const std::size_t from : label.jumps) code_[from].a = placed_ = here();
    reachable_ |= !label.jumps.empty();
  }

  void stop() { code_.push_back({Code::Stop}); }

 private:
  std::vector<Instruction>& code_;
  std::int32_t start_;
  std::int32_t placed_ = 0;
  bool reachable_ = true;
};

}  // namespace popcheck::bytecode
