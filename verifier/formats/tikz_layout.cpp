#include "formats/tikz_layout.hpp"

#include <cmath>

#include <fmt/format.h>

#include "support/text.hpp"

namespace popcheck::tikz {
namespace {

constexpr double kLeastColumn = 3.2;
constexpr double kFoldColumn = 5;
constexpr double kMostStretch = 3;
constexpr double kRoom = kWidth - kGutter - 1;

// As on the page. The first is grey, since the first value usually means "idle".
constexpr std::array kHues{"E9ECF1", "FBE29A", "A6D1F5", "F59B72", "9FDCC0",
                           "D6B8EE", "F6B9D2", "CFDC8A", "8FD8E0", "D9BFA0"};

bool has_step(const Picture& picture, std::size_t moment) {
  return moment > picture.offset && moment - picture.offset <= picture.minor.size();
}

// Room for an action's name, and at a picture's end for its last values.
double room_for(const Storyboard& board, const Picture& picture, std::size_t moment) {
  const Model& model = picture.evidence->model();
  const std::size_t taken = moment - picture.offset;
  const Step& step = picture.evidence->trace().steps[taken - 1].step;
  double room = step.is_meeting() ? 0 : width_of(model.actions[step.action].name) + 2;
  const auto fit = [&](const Picture::Variable* variable) {
    if (variable != nullptr && variable->runs.back().first == taken)
      room = std::max(room, width_of(variable->runs.back().second) + 2);
  };
  for (int agent = 0; taken == picture.minor.size() && agent < model.agents(); ++agent)
    fit(colouring_of(board, picture, agent));
  // These lanes have no colours, so each value must be written.
  for (const Picture::Variable& variable : picture.shown) {
    if (value_at(variable, taken) != value_at(variable, taken - 1))
      room = std::max(room, width_of(value_at(variable, taken)) + 2);
  }
  return std::min(room, kRoom / 2);
}

std::vector<Column> columns_of(const Storyboard& board) {
  std::size_t end = 0;
  for (const Picture& picture : board.pictures) end = std::max(end, picture.offset + picture.minor.size());
  std::vector<Column> columns{{.moment = 0, .is_fold = false, .width = kLeastColumn}};
  bool follows_minor = false;
  for (std::size_t moment = 1; moment <= end; ++moment) {
    bool is_minor = board.folds;
    double width = kLeastColumn;
    for (const Picture& picture : board.pictures) {
      is_minor = is_minor && moment != picture.offset &&
                 (!has_step(picture, moment) || picture.minor[moment - picture.offset - 1]);
      if (has_step(picture, moment)) width = std::max(width, room_for(board, picture, moment));
    }
    if (std::exchange(follows_minor, is_minor) && is_minor) {
      columns.back() = {.moment = moment, .is_fold = true, .width = kFoldColumn};
    } else {
      columns.push_back({.moment = moment, .is_fold = false, .width = width});
    }
  }
  return columns;
}

Value rank_of(const std::string& value) {
  const std::size_t digits = value.find_first_of("-0123456789");
  return digits == std::string::npos ? 0 : std::stoll(value.substr(digits));
}

Scale scale_of(const std::vector<const Picture::Variable*>& variables, bool is_apart) {
  std::set<std::string> occurring;
  std::vector<std::string> order;
  for (const Picture::Variable* variable : variables) {
    for (const auto& [moment, value] : variable->runs) occurring.insert(value);
    std::ranges::copy_if(variable->names, std::back_inserter(order),
                         [&](const std::string& name) { return std::ranges::count(order, name) == 0; });
  }
  const bool is_named = std::ranges::all_of(
      occurring, [&](const std::string& value) { return std::ranges::count(order, value) > 0; });
  if (!is_named) {
    order.assign(occurring.begin(), occurring.end());
    if (std::ranges::all_of(variables, [](const auto* variable) { return variable->names.empty(); }))
      std::ranges::stable_sort(order, {}, rank_of);
  }
  Scale scale;
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (!occurring.contains(order[i])) continue;
    scale.emplace_back(order[i], is_named && !is_apart
                                     ? fmt::format("pop{}", i == 0 ? 0 : (i - 1) % (kHues.size() - 1) + 1)
                                     : fmt::format("{}!{}", is_apart ? "popbase" : "popramp",
                                                   15 + 85 * i / std::max<std::size_t>(order.size() - 1, 1)));
  }
  return scale;
}

}  // namespace

double width_of(std::string_view text) { return 1.3 * static_cast<double>(text_width(text)); }

// The rows are about equally full, and are then stretched to the width.
std::vector<Row> lay_out(const Storyboard& board) {
  const std::vector<Column> columns = columns_of(board);
  double left = 0;
  for (const Column& column : columns) left += column.width;
  std::vector<Row> rows;
  for (auto next = columns.begin(); next != columns.end();) {
    const double share = left / std::ceil(left / kRoom);
    Row& row = rows.emplace_back();
    double used = 0;
    for (; next != columns.end() && used < share && used + next->width <= kRoom; ++next)
      used += row.emplace_back(*next).width;
    left -= used;
    for (double x = kGutter; Column & column : row) {
      column.width *= std::min(kRoom / used, kMostStretch);
      column.left = std::exchange(x, x + column.width);
    }
  }
  return rows;
}

std::span<const Column> part_of(const Row& row, const Picture& picture) {
  return {std::ranges::lower_bound(row, picture.offset, {}, &Column::moment),
          std::ranges::upper_bound(row, picture.offset + picture.minor.size(), {}, &Column::moment)};
}

const Picture::Variable* colouring_of(const Storyboard& board, const Picture& picture, int agent) {
  const std::vector<Picture::Variable>& variables = picture.lanes[agent].variables;
  const auto found = std::ranges::find(
      variables, board.colouring[picture.evidence->model().is_base(agent) ? 1 : 0], &Picture::Variable::name);
  return found == variables.end() ? nullptr : &*found;
}

const std::string& value_at(const Picture::Variable& variable, std::size_t moment) {
  return std::prev(
             std::ranges::upper_bound(variable.runs, moment, {}, &std::pair<std::size_t, std::string>::first))
      ->second;
}

std::array<Scale, 2> scales_of(const Storyboard& board) {
  std::array<std::vector<const Picture::Variable*>, 2> variables;
  for (const Picture& picture : board.pictures) {
    for (int agent = 0; agent < std::ssize(picture.lanes); ++agent) {
      const Picture::Variable* variable = colouring_of(board, picture, agent);
      if (variable != nullptr) variables[variable->name == board.colouring[0] ? 0 : 1].push_back(variable);
    }
  }
  return {scale_of(variables[0], false), scale_of(variables[1], true)};
}

std::string colour_definitions() {
  std::string text;
  const auto define = [&](const std::string& name, std::string_view code) {
    text += fmt::format("\\definecolor{{pop{}}}{{HTML}}{{{}}}%\n", name, code);
  };
  for (std::size_t i = 0; i < kHues.size(); ++i) define(std::to_string(i), kHues[i]);
  for (const auto& [name, code] : {std::pair("ramp", "4FB8A8"),
                                   {"base", "A3ABE0"},
                                   {"plain", "3559C7"},
                                   {"good", "17794A"},
                                   {"bad", "C62F35"}})
    define(name, code);
  return text;
}

}  // namespace popcheck::tikz
