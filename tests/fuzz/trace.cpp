#include "fuzz_target.hpp"
#include "output/formats/trace_reader.hpp"
#include "output/text/trace_text.hpp"

void read_input(const std::string& text) {
  using namespace popcheck;
  static const auto program = load_program(POPCHECK_STORED "/lock.pop");
  try {
    trace_text(*replay_text(text, "trace.json", [](const auto&, const auto&) { return program; }), Style());
  } catch (const Rejection&) {
  }
}
