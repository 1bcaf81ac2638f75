// The command line, as it was typed.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "explain/lens.hpp"

namespace popcheck::cli {

enum ExitCode { kHolds = 0, kViolated = 1, kBadInput = 2, kUndecided = 3 };

struct Arguments {
  std::string command;
  std::string subject;             // the model, the trace or the gate file
  std::vector<std::string> words;  // of the vector given to `schedule`

  std::string agents, cover, design_for;
  std::vector<std::string> defines, inits, properties;
  std::string fairness = "cover", start = "clean", engine = "auto";
  std::string legitimate;
  std::string target;  // of --expected-time or --until
  bool stabilization_time = false, coverage = false;
  bool no_symmetry = false;

  int threads = 0;
  std::string memory, timeout;
  bool quiet = false;
  std::string json, traces, html, junit, itf, dot, csv, tikz, latex;
  Lens lens;

  std::string model;  // for `replay`
  std::string from;   // for `step`
  std::string seed = "1", steps, runs;
  std::string critical = "critical", token;
  std::vector<std::string> only;
  std::string shard;
};

/// The arguments, or an exit code if there is nothing more to do, as after --help. Throws InputError.
std::variant<Arguments, int> parse_arguments(int argc, char** argv);

}  // namespace popcheck::cli
