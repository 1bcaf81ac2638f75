#pragma once

#include <nlohmann/json_fwd.hpp>

namespace popcheck {

using Json = nlohmann::ordered_json;

}  // namespace popcheck
