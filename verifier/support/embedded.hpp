#pragma once

#include <span>
#include <string_view>

namespace popcheck {

struct EmbeddedFile {
  std::string_view path;  // as in the source tree, such as "models/classic/flock.pop"
  std::string_view text;
};

/// The files that the build compiles into the library, so that it needs no data directory. Sorted by path.
std::span<const EmbeddedFile> embedded_files();

/// The version, and a digest of the sources. It tells apart any builds that may give different results.
std::string_view build_identity();

inline const EmbeddedFile* find_embedded(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) return &file;
  }
  return nullptr;
}

}  // namespace popcheck
