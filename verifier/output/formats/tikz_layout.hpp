// Where things go across a figure, in millimetres, and their colours.
#pragma once

#include <span>

#include "output/words/storyboard.hpp"

namespace popcheck::tikz {

constexpr double kWidth = 122;
constexpr double kGutter = 13;  // for the agents' names

constexpr int kMostLanes = 24;  // a page has room for so many

/// Of text in 7 pt. It errs on the wide side.
double width_of(std::string_view text);

/// One moment of the storyboard, with the step that leads to it on its left edge.
struct Column {
  std::size_t moment;
  bool is_fold;  // it stands for several steps, of which that is the last
  double left = 0, width = 0;

  double right() const { return left + width; }
  double middle() const { return left + width / 2; }
};
using Row = std::vector<Column>;

std::vector<Row> lay_out(const Storyboard& board);

/// The columns of a row in which the picture has a moment.
std::span<const Column> part_of(const Row& row, const Picture& picture);

/// The agents that have a lane there, in order. Of too many, those are the base station, those with a note
/// and those that take a step.
std::vector<int> lanes_in(std::span<const Column> columns, const Picture& picture);

/// The one that colours the agent's lane; null if it has none.
const Picture::Variable* colouring_of(const Storyboard& board, const Picture& picture, int agent);
const std::string& value_at(const Picture::Variable& variable, std::size_t moment);

/// For mobile agents and for the base station: the values that occur, in order, each with its colour. The
/// second is empty if they share the first.
struct Scale {
  std::vector<std::pair<std::string, std::string>> colours;
  bool is_continuous = false;  // numbers that are too many to list
};
std::array<Scale, 2> scales_of(const Storyboard& board);
const Scale& scale_of(const Storyboard& board, const std::array<Scale, 2>& scales,
                      const Picture::Variable* variable);
/// A plain one for a value that it lacks.
std::string colour_in(const Scale& scale, const std::string& value);
/// Defines the colours that those name, and popplain, popgood and popbad.
std::string colour_definitions();

}  // namespace popcheck::tikz
