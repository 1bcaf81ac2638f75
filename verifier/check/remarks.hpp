// What a check says besides its verdicts.
#pragma once

#include <string>
#include <vector>

#include "protocol/protocol.hpp"

namespace popcheck {

/// The rules and actions that changed nothing. Only once every step has been taken.
std::vector<std::string> idle_warnings(Protocol& protocol);

/// What is special about the system, and limits what its verdicts mean.
std::vector<std::string> notes_on(const Protocol& protocol);

}  // namespace popcheck
