// A trace as the data that the page's script draws. page/types.d.ts has the keys.
#pragma once

#include <string_view>

#include "support/json.hpp"
#include "trace/replay.hpp"

namespace popcheck {

Json panel_json(const Evidence& evidence);

/// A flag on the configuration after `taken` steps. `tone` is "bad", "good" or "plain".
Json mark_json(std::size_t taken, std::string_view label, std::string_view tone);
/// A bracket under steps `begin` to `end` - 1, from 0.
Json bracket_json(std::size_t begin, std::size_t end, std::string_view label, std::string_view tone);

}  // namespace popcheck
