// From checked trees to bytecode, for one population.
#pragma once

#include <span>

#include "system/bytecode/instruction.hpp"

namespace popcheck::bytecode {

/// Only with more does a quantifier use Scene::run_end.
constexpr int kFewAgents = 5;

/// Where some code begins.
using Entry = std::int32_t;

/// Rules of one kind, one after another. If `swapped`, x is the step's second agent.
Entry compile_rules(const Model& model, std::span<const std::size_t> rules, bool swapped, Image& image);

/// It leaves 0 in the result if the guard is false.
Entry compile_action(const Model& model, const Action& action, Register result, Image& image);

Entry compile_condition(const Model& model, const Node& condition, Register result, Image& image);

}  // namespace popcheck::bytecode
