// The library's public interface. Link with the CMake target popcheck::popcheck.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace popcheck {

/// Such as "1.0.0".
std::string_view version();

/// What `popcheck check` takes. The words are those of the command line.
struct Request {
  std::string model;       // a path or a bundled name
  std::string model_text;  // if not empty, this is the model, and `model` only names it in messages
  int agents = 0;          // may be left at 0 if `cover` has a time for each agent
  std::vector<int> cover;
  std::vector<int> design_for;
  std::map<std::string, std::string> parameters;
  std::vector<std::string> inits;
  std::vector<std::string> properties;  // all, if empty
  std::string fairness = "cover";
  std::string start = "clean";
  std::string engine = "auto";
  int threads = 0;                            // one for each core
  std::optional<std::uint64_t> memory_bytes;  // for the whole process
  std::optional<double> timeout_seconds;
  std::string legitimate;  // a condition, with the start "any"
};

struct PropertyAnswer {
  std::string name;
  std::string verdict;  // "holds", "violated" or "inconclusive"
  std::optional<std::int64_t> lower_bound, upper_bound;
  std::string trace;  // as JSON for `popcheck replay`, or empty
};

struct Answer {
  std::string verdict;
  std::vector<PropertyAnswer> properties;
  std::string text;  // the report, as the program prints it
  std::string json;  // and as --json writes it
};

/// Throws std::runtime_error, with a message that names the place and the cause, for a bad model or request.
/// Calls from several threads run side by side, each within its own limits.
Answer verify(const Request& request);

}  // namespace popcheck
