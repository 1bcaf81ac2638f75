// What a check says besides its verdicts.
#pragma once

#include <string>
#include <vector>

#include "protocol/protocol.hpp"

namespace popcheck {

/// The rules and actions that changed nothing. Only once every step has been taken.
std::vector<Warning> idle_warnings(Protocol& protocol);

/// What is special about the system, and limits what its verdicts mean.
std::vector<std::string> notes_on(const Protocol& protocol);

/// What an added `init` does under an arbitrary start, where it names more than inputs.
std::vector<std::string> notes_on_inits(const Model& model, Start start);

}  // namespace popcheck
