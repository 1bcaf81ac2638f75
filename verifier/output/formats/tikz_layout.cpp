#include "output/formats/tikz_layout.hpp"

#include <cmath>
#include <numbers>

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

constexpr std::size_t kMostShades = 8;  // of one hue, that can be told apart
constexpr std::size_t kMostNumbersListed = 40;
// For more shades than that: the mobile agents', and the base station's.
constexpr std::array kSpectra{std::array{"FDF3B0", "B5E08A", "4FC4B0", "6FA8F0"},
                              std::array{"FDE3D0", "F7A8A8", "E08FD8", "A39BF0"}};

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

// Neighbours differ in lightness too.
std::string on_wheel(std::size_t place, std::size_t count, bool is_apart) {
  const double angle = (static_cast<double>(place) + (is_apart ? 0.5 : 0)) / static_cast<double>(count);
  const auto depth = static_cast<double>(place % 3);
  const auto channel = [&](int third) {
    return std::lround(222 - 22 * depth +
                       (32 + 20 * depth) * std::cos(2 * std::numbers::pi * (angle - third / 3.0)));
  };
  return fmt::format("fill={{rgb,255:red,{};green,{};blue,{}}}", channel(0), channel(1), channel(2));
}

std::string shade_of(std::size_t place, std::size_t count, bool is_apart) {
  const std::size_t last = std::max<std::size_t>(count - 1, 1);
  if (count <= kMostShades)
    return fmt::format("{}!{}", is_apart ? "popbase" : "popramp", 15 + 85 * place / last);
  const std::size_t percent = 300 * place / last;
  const std::size_t stop = std::min<std::size_t>(percent / 100, 2);
  return fmt::format("pop{0}{1}!{2}!pop{0}{3}", is_apart ? 'b' : 'a', stop + 1, percent - 100 * stop, stop);
}

Scale scale_of(const std::vector<const Picture::Variable*>& variables, bool is_apart) {
  std::set<std::string> occurring;
  std::vector<std::string> order;
  for (const Picture::Variable* variable : variables) {
    for (const auto& [moment, value] : variable->runs) occurring.insert(value);
    std::ranges::copy_if(variable->names, std::back_inserter(order),
                         [&](const std::string& name) { return !has_item(order, name); });
  }
  const bool is_named =
      std::ranges::all_of(occurring, [&](const std::string& value) { return has_item(order, value); });
  if (!is_named) {
    order.assign(occurring.begin(), occurring.end());
    if (std::ranges::all_of(variables, [](const auto* variable) { return variable->names.empty(); }))
      std::ranges::stable_sort(order, {}, rank_of);
  }
  if (order.size() > kHues.size())
    std::erase_if(order, [&](const std::string& value) { return !occurring.contains(value); });
  Scale scale{.is_continuous = !is_named && order.size() > kMostNumbersListed};
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (!occurring.contains(order[i])) continue;
    scale.colours.emplace_back(order[i], is_named && order.size() > kHues.size()
                                             ? on_wheel(i, order.size(), is_apart)
                                         : is_named && !is_apart ? fmt::format("pop{}", i)
                                                                 : shade_of(i, order.size(), is_apart));
  }
  return scale;
}

bool has_lanes_for(const Storyboard& board, Row row, const Column& next) {
  row.push_back(next);
  return row.size() == 1 || std::ranges::all_of(board.pictures, [&](const Picture& picture) {
           return std::ssize(lanes_in(part_of(row, picture), picture)) <= kMostLanes;
         });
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
    for (; next != columns.end() && used < share && used + next->width <= kRoom &&
           has_lanes_for(board, row, *next);
         ++next)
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

std::vector<int> lanes_in(std::span<const Column> columns, const Picture& picture) {
  const Model& model = picture.evidence->model();
  std::set<int> agents;
  for (int agent = 0; agent < model.agents(); ++agent) {
    if (model.agents() <= kMostLanes || model.is_base(agent) || !picture.lanes[agent].note.empty())
      agents.insert(agent);
  }
  for (const Column& column : columns) {
    if (column.is_fold || !has_step(picture, column.moment)) continue;
    const Step& step = picture.evidence->trace().steps[column.moment - picture.offset - 1].step;
    agents.insert({step.first, step.second});
  }
  if (agents.empty()) agents.insert(0);
  return {agents.begin(), agents.end()};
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

const Scale& scale_of(const Storyboard& board, const std::array<Scale, 2>& scales,
                      const Picture::Variable* variable) {
  return scales[variable != nullptr && variable->name == board.colouring[0] ? 0 : 1];
}

std::string colour_in(const Scale& scale, const std::string& value) {
  const auto found = std::ranges::find(scale.colours, value, &std::pair<std::string, std::string>::first);
  return found == scale.colours.end() ? "pop0" : found->second;
}

std::string colour_definitions() {
  std::string text;
  const auto define = [&](const std::string& name, std::string_view code) {
    text += fmt::format("\\definecolor{{pop{}}}{{HTML}}{{{}}}%\n", name, code);
  };
  for (std::size_t i = 0; i < kHues.size(); ++i) define(std::to_string(i), kHues[i]);
  for (std::size_t i = 0; i < kSpectra[0].size(); ++i) {
    define(fmt::format("a{}", i), kSpectra[0][i]);
    define(fmt::format("b{}", i), kSpectra[1][i]);
  }
  for (const auto& [name, code] : {std::pair("ramp", "4FB8A8"),
                                   {"base", "A3ABE0"},
                                   {"plain", "3559C7"},
                                   {"good", "17794A"},
                                   {"bad", "C62F35"}})
    define(name, code);
  return text;
}

}  // namespace popcheck::tikz
