#pragma once

#include <string>

#include "studies/cover_study.hpp"

namespace popcheck {

std::string schedule_text(const CoverStudy& study);

}  // namespace popcheck
