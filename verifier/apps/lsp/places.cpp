#include "apps/lsp/places.hpp"

#include <nlohmann/json.hpp>
#include <uriparser/Uri.h>

#include "support/unicode.hpp"

namespace popcheck::lsp {
namespace {

Character character_at(const Source& source, std::uint32_t offset) {
  return first_character(std::string_view(source.text).substr(offset)).value_or(Character{0, 1});
}

std::int64_t code_units(const Character& character) { return character.code > 0xFFFF ? 2 : 1; }

template <class Width>
std::uint32_t along_line(const Source& source, std::int64_t line, std::int64_t distance, const Width& width) {
  if (line >= std::ssize(source.line_starts)) return source.text.size();
  std::uint32_t offset = source.line_starts[std::max<std::int64_t>(line, 0)];
  while (offset < source.text.size() && source.text[offset] != '\n') {
    const Character next = character_at(source, offset);
    if (distance < width(next)) break;
    distance -= width(next);
    offset += next.bytes;
  }
  return offset;
}

Json position_of(const Source& source, std::uint32_t offset) {
  const int line = Location{&source, offset}.line() - 1;
  std::int64_t units = 0;
  for (std::uint32_t at = source.line_starts[line]; at < offset; at += character_at(source, at).bytes)
    units += code_units(character_at(source, at));
  return {{"line", line}, {"character", units}};
}

}  // namespace

std::uint32_t offset_of(const Source& source, const Json& position) {
  return along_line(source, position.at("line"), position.at("character"), code_units);
}

Json range_of(const Location& at) {
  return {{"start", position_of(*at.source, at.offset)},
          {"end", position_of(*at.source, at.offset + at.length)}};
}

Location location_of(const Source& source, const Position& at) {
  const std::uint32_t offset =
      along_line(source, at.line - 1, at.column - 1, [](const Character&) { return 1; });
  return {&source, offset,
          static_cast<std::uint32_t>(std::min(at.marked.size(), source.text.size() - offset))};
}

std::optional<std::string> path_of_uri(const std::string& uri) {
  constexpr std::string_view kOwnHost = "file://localhost/";
  const std::string plain = uri.starts_with(kOwnHost) ? "file:///" + uri.substr(kOwnHost.size()) : uri;
  std::vector<char> path(plain.size() + 1);
  if (!plain.starts_with("file:") || uriUriStringToUnixFilenameA(plain.c_str(), path.data()) != URI_SUCCESS ||
      path[0] != '/')
    return std::nullopt;
  return path.data();
}

std::string uri_of_path(const std::string& path) {
  std::vector<char> uri(8 + 3 * path.size());
  uriUnixFilenameToUriStringA(path.c_str(), uri.data());
  return uri.data();
}

}  // namespace popcheck::lsp
