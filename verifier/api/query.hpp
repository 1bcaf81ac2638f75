// What a user asks for, from the command line, a gate file or a program. options.cpp has the word for each
// member.
#pragma once

#include <map>

#include "analyses/explain/lens.hpp"
#include "analyses/studies/impossibility.hpp"
#include "analyses/studies/sweep.hpp"
#include "check/simulate.hpp"
#include "support/budget.hpp"

namespace popcheck {

struct Query {
  std::string command;
  std::string subject;             // the model, the trace, the gate file or the vector
  std::string model_text;          // if the model is in no file
  Unsaved piped;                   // or if it comes from standard input
  std::vector<std::string> asked;  // formulas that become properties of the model
  std::string directory;           // that the paths of options are taken from
  std::string graph_file, graph_bytes;
  Grid grid;  // one population, unless the command takes many
  CheckOptions options;
  Lens lens;
  Budget::Settings limits;
  bool quiet = false;
  std::map<std::string, std::string> outputs;  // the paths, by their options

  std::string model;  // instead of a trace's own
  std::string from;   // the trace that `step` goes on from
  SimulationOptions simulation;
  ImpossibilityRequest impossibility;
  std::vector<std::string> only;
  std::pair<std::size_t, std::size_t> shard{1, 1};
  BatchSettings batch;

  /// Empty if it is not wanted.
  std::string output(const std::string& option) const {
    return outputs.contains(option) ? outputs.at(option) : "";
  }
};

}  // namespace popcheck
