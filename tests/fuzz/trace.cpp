#include "fuzz_target.hpp"
#include "output/formats/json_input.hpp"
#include "output/formats/trace_reader.hpp"
#include "output/text/trace_text.hpp"

void read_input(const std::string& text) {
  using namespace popcheck;
  static const auto program = load_program(POPCHECK_STORED "/lock.pop");
  const std::string name = "trace.json";
  const nlohmann::json json = parse_json(text, name);
  try {
    trace_text(*replay_json(Item(json, name), [](const auto&, const auto&) { return program; }), Style());
  } catch (const Rejection&) {
  }
}
