// Places as the protocol has them: URIs, and lines with UTF-16 code units, both from 0.
#pragma once

#include "language/syntax/source.hpp"
#include "support/json.hpp"

namespace popcheck::lsp {

/// Of a position. One that is past the end of its line, or of the text, means that end.
std::uint32_t offset_of(const Source& source, const Json& position);
Json range_of(const Location& at);
/// The place of a diagnostic in its source.
Location location_of(const Source& source, const Position& at);

/// Nothing unless it names a file on this machine.
std::optional<std::string> path_of_uri(const std::string& uri);
std::string uri_of_path(const std::string& path);

}  // namespace popcheck::lsp
