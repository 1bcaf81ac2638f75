#pragma once

#include <string>

#include "check/cover_study.hpp"
#include "report/json.hpp"

namespace popcheck {

std::string schedule_text(const CoverStudy& study);
Json schedule_json(const CoverStudy& study);

}  // namespace popcheck
