// The command line, as it was typed.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "analyses/explain/lens.hpp"

namespace popcheck {
class Helpers;
}

namespace popcheck::cli {
/// The other ranks of popcheck-mpi.
struct Cluster {
  Helpers* helpers = nullptr;
  int ranks_here = 1;  // on this machine
  int threads = 0;     // this rank's share of its cores
};

enum ExitCode { kHolds = 0, kViolated = 1, kBadInput = 2, kUndecided = 3 };

struct Arguments {
  std::string command;
  std::string line;                // for the shell, with only what the result depends on
  std::string subject;             // the model, the trace or the gate file
  std::vector<std::string> words;  // of the vector given to `schedule`

  std::string agents, cover, design_for;
  std::vector<std::string> defines, inits, properties;
  std::string fairness = "cover", start = "clean", engine = "auto";
  std::string legitimate;
  std::string target;  // of --expected-time or --until
  bool stabilization_time = false, coverage = false;
  bool no_symmetry = false;

  std::string threads, memory, timeout;
  bool quiet = false;
  std::string json, traces, html, junit, itf, dot, csv, tikz, latex;
  Lens lens;

  std::string model;  // for `replay`
  std::string from;   // for `step`
  std::string seed = "1", steps, runs;
  std::string critical = "critical", token;
  std::vector<std::string> only;
  std::string shard, case_timeout, resume;
  Cluster cluster;  // not typed, but how the program was started
};

/// The arguments, or an exit code if there is nothing more to do, as after --help. Throws InputError.
std::variant<Arguments, int> parse_arguments(int argc, char** argv);

}  // namespace popcheck::cli
