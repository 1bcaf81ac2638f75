#pragma once

#include <functional>
#include <memory>
#include <string>

#include "kernel/replay.hpp"

namespace popcheck {

/// Finds the program that a trace names: by the name that it was checked under, and its file, if any.
using ProgramFinder =
    std::function<std::shared_ptr<const Program>(const std::string& name, const std::string& file)>;

class Item;

/// Reads a trace and replays it. Throws InputError if it is no trace, or one for another model, and Rejection
/// if it is a trace that does not show what it claims.
std::shared_ptr<const Evidence> replay_json(const Item& root, const ProgramFinder& find);
/// With only these params set, where the others are known to have the values that the trace gives them.
std::shared_ptr<const Evidence> replay_json(const Item& root, const std::shared_ptr<const Program>& program,
                                            const Setup& given);

}  // namespace popcheck
