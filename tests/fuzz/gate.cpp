
#include "api/gate_file.hpp"
#include "fuzz_target.hpp"
#include "support/files.hpp"

void read_input(const std::string& text) {
  using namespace popcheck;
  // Only bundled models and the one beside the gate file: a fuzzer must not go reading the machine's files.
  if (text.find("\"/") != std::string::npos || text.find("'/") != std::string::npos ||
      text.find("../") != std::string::npos)
    return;
  parse_gate(normalize_text(text, "popcheck.toml"), POPCHECK_STORED "/popcheck.toml");
}
