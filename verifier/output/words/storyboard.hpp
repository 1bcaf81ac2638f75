// What a diagram of traces shows, whether the page draws it or TikZ. A moment is a number of steps taken.
#pragma once

#include <array>

#include "analyses/explain/lens.hpp"
#include "kernel/replay.hpp"

namespace popcheck {

struct Construction;

/// Of one trace.
struct Picture {
  enum class Tone { Plain, Good, Bad };
  struct Variable {
    std::string name;
    bool is_expression;
    std::vector<std::string> names;                         // the values of a bool or an enum
    std::vector<std::pair<std::size_t, std::string>> runs;  // each moment at which it takes a new value
  };
  struct Lane {
    std::string note;
    std::vector<Variable> variables;
  };
  struct Mark {
    std::size_t at;
    std::string label;
    Tone tone = Tone::Plain;
  };
  struct Bracket {
    std::size_t begin, end;
    std::string label;
    Tone tone = Tone::Plain;
  };

  const Evidence* evidence;
  std::string label;
  std::size_t offset = 0;       // the storyboard's moment at which it starts
  std::vector<Lane> lanes;      // one for each agent
  std::vector<Variable> shown;  // the expressions about all agents
  std::vector<bool> minor;      // by step: whether it changes nothing in view, and nothing is marked at it
  std::vector<Mark> marks;
  std::vector<Bracket> brackets;
};

/// Traces on one axis of time. It borrows their evidence.
struct Storyboard {
  std::string name;  // fit for a file
  std::string heading, moral;
  std::vector<std::string> reasons;
  std::vector<std::string> key;  // what the lanes' notes mean
  std::size_t focus = 0;
  bool folds = false;                    // whether a figure draws a run of minor steps as one
  std::array<std::string, 2> colouring;  // the variables that tell most, of mobiles and of the base
  std::vector<Picture> pictures;
};

Storyboard storyboard_of(const Evidence& evidence, const Lens& lens);
/// For one that is constructed.
Storyboard storyboard_of(const Construction& construction, const Lens& lens);

}  // namespace popcheck
