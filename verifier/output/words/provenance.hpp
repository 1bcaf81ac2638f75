// What a referee needs to have a result again.
#pragma once

#include "check/check.hpp"
#include "support/json.hpp"

namespace popcheck {

struct Provenance {
  struct File {
    std::string name, sha256;
    std::string text;  // that a page shows, if any
  };

  std::string command;
  std::vector<File> sources;

  /// Each once.
  void add(const Program& program);
  void add(const std::string& name, std::string_view bytes, std::string text);
};

Json provenance_json(const Provenance& provenance, bool with_texts);

/// That checks this system, but for the options that add a figure to a result or choose among its properties.
std::string check_command(const System& system, const CheckOptions& options);

}  // namespace popcheck
