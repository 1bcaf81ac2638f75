#include "output/formats/tikz.hpp"

#include "output/formats/latex.hpp"
#include "output/formats/tikz_graph.hpp"
#include "output/words/summary.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

using namespace tikz;

constexpr double kBand = 3.6;  // the height of a lane
constexpr double kLine = 3.8;  // of a row of flags, brackets or numbers

constexpr std::string_view kStyles =
    R"(\tikzset{poprow/.style={x=1mm,y=-1mm,inner sep=0pt,outer sep=0pt,line width=.5pt},
  poplabel/.style={anchor=base west},popmeet/.style={black},popidle/.style={black!35},
  poperror/.style={popbad,line width=1pt},
  popflag/.style={text=white,rounded corners=1mm,inner xsep=1mm,text height=2.3mm,text depth=.9mm}}%
\def\poplink#1#2#3#4{\draw[#1](#2,#3)--(#2,#4);}%
\def\popends#1#2#3#4{\fill[#1](#2,#3)circle(.5mm)(#2,#4)circle(.5mm);}%
\def\popstart#1#2#3{\draw[#1,fill=white](#2,#3)circle(.6mm);}%
\def\popaction#1#2#3{\fill[#1](#2,#3)+(0,-.9)--+(.9,0)--+(0,.9)--+(-.9,0)--cycle;}%
)";

std::string_view colour_of(Picture::Tone tone) {
  return std::array{"popplain", "popgood", "popbad"}[static_cast<int>(tone)];
}

// Puts each interval on the first line that has room for it.
class Shelves {
 public:
  double place(double left, double right) {
    auto line = std::ranges::find_if(lines_, [&](const auto& taken) {
      return std::ranges::all_of(
          taken, [&](const auto& other) { return right <= other.first || other.second <= left; });
    });
    if (line == lines_.end()) line = lines_.emplace(line);
    line->emplace_back(left, right);
    return static_cast<double>(line - lines_.begin());
  }
  double count() const { return static_cast<double>(lines_.size()); }

 private:
  std::vector<std::vector<std::pair<double, double>>> lines_;
};

// One picture's part of a row, from the top down.
class Strip {
 public:
  Strip(const Storyboard& board, const std::array<Scale, 2>& scales, const Picture& picture,
        std::span<const Column> columns)
      : board_(board), scales_(scales), picture_(picture), columns_(columns) {}

  std::string draw() {
    const std::vector<std::pair<const Picture::Mark*, double>> flags = draw_flags();
    draw_numbers();
    top_ = y_;
    y_ = top_of(lanes_.back()) + kBand + 1.5;
    for (const auto& [mark, flag] : flags) {
      const Column& column = *column_at(mark->at);
      under_ += fmt::format(
          "\\fill[{0}!22]({1:.2f},{2:.2f})rectangle({3:.2f},{4:.2f});\\draw[{0}]({5:.2f},{6:.2f})--({5:.2f},{"
          "2:.2f});\n",
          colour_of(mark->tone), column.left, top_ - 1, column.right(), y_ - 0.5, column.middle(), flag);
    }
    for (const int agent : lanes_) draw_lane(agent);
    for (const Column& column : columns_) draw_step(column);
    for (const Picture::Variable& variable : picture_.shown) draw_shown(variable);
    draw_counts();
    draw_brackets();
    draw_others();
    return fmt::format(
        "\\noindent\\begin{{tikzpicture}}[poprow]\\useasboundingbox(0,0)rectangle({},{:.2f});\n{}{}\\end{{"
        "tikzpicture}}\\par\n",
        kWidth, y_ + 1.5, under_, over_);
  }

 private:
  std::size_t taken(const Column& column) const { return column.moment - picture_.offset; }
  double top_of(int agent) const {
    const auto lane = static_cast<double>(std::ranges::lower_bound(lanes_, agent) - lanes_.begin());
    return top_ + lane * (model_.agents() <= 8 ? 7.2 : 6.4);
  }

  const Column* column_at(std::size_t moment) const {
    const auto found = std::ranges::find(columns_, picture_.offset + moment, &Column::moment);
    return found == columns_.end() ? nullptr : &*found;
  }

  void write(std::string_view style, double x, double y, std::string_view text) {
    over_ += fmt::format("\\node[{}]at({:.2f},{:.2f}){{{}}};\n", style, x, y, latex_text(text));
  }

  // The middle of a text that is as near to `middle` as the margins let it be.
  static double within_margins(double middle, double width) {
    return std::max(std::min(middle, kWidth - width / 2), width / 2);
  }

  // Each with its lower edge.
  std::vector<std::pair<const Picture::Mark*, double>> draw_flags() {
    Shelves shelves;
    std::vector<std::pair<const Picture::Mark*, double>> flags;
    for (const Picture::Mark& mark : picture_.marks) {
      if (column_at(mark.at) == nullptr) continue;
      const double width = width_of(mark.label) + 2.5;
      const double middle = within_margins(column_at(mark.at)->middle(), width);
      const double top = y_ + kLine * shelves.place(middle - width / 2, middle + width / 2);
      write(fmt::format("popflag,fill={}", colour_of(mark.tone)), middle, top + 1.6, mark.label);
      flags.emplace_back(&mark, top + 3.2);
    }
    y_ += kLine * shelves.count();
    return flags;
  }

  void draw_numbers() {
    write("poplabel,black!65", 0, y_ + 2.3, picture_.label.empty() ? "step" : picture_.label + " step");
    for (double free = 0; const Column& column : columns_) {
      const double width = width_of(std::to_string(taken(column)));
      if (taken(column) == 0 || column.is_fold || column.left - width / 2 < free) continue;
      write("anchor=base,black!65", column.left, y_ + 2.3, std::to_string(taken(column)));
      free = column.left + width / 2 + 3;
    }
    y_ += kLine + 2.4;
  }

  void draw_band(const Picture::Variable* variable, const Scale& scale, double top) {
    const auto value = [&](const Column& column) {
      return variable != nullptr ? value_at(*variable, taken(column)) : "";
    };
    for (auto begin = columns_.begin(), end = begin; begin != columns_.end(); begin = end) {
      while (end != columns_.end() && value(*end) == value(*begin)) ++end;
      const double right = std::prev(end)->right() - 0.2;
      over_ += fmt::format("\\fill[{}]({:.2f},{:.2f})rectangle({:.2f},{:.2f});\n",
                           colour_in(scale, value(*begin)), begin->left, top, right, top + kBand);
      if (width_of(value(*begin)) + 1.2 <= right - begin->left)
        write("poplabel", begin->left + 0.9, top + 2.6, value(*begin));
    }
  }

  void draw_lane(int agent) {
    const Picture::Variable* variable = colouring_of(board_, picture_, agent);
    write("poplabel,font=\\bfseries", 0, top_of(agent) + 2.6, model_.agent_name(agent));
    if (!picture_.lanes[agent].note.empty())
      write("anchor=base east,popplain", kGutter - 1.5, top_of(agent) + 2.6, picture_.lanes[agent].note);
    draw_band(variable, scale_of(board_, scales_, variable), top_of(agent));
  }

  // Links pass behind the lanes in between.
  void draw_step(const Column& column) {
    for (std::size_t lane = 0; column.is_fold && lane + 1 < lanes_.size(); ++lane)
      over_ += fmt::format("\\node[black!65]at({:.2f},{:.2f}){{$\\cdots$}};\n", column.middle() - 0.6,
                           (top_of(lanes_[lane]) + kBand + top_of(lanes_[lane + 1])) / 2);
    if (taken(column) == 0 || column.is_fold) return;
    const Step& step = picture_.evidence->trace().steps[taken(column) - 1].step;
    const double upper = top_of(std::min(step.first, step.second));
    const double lower = top_of(std::max(step.first, step.second));
    const bool has_error = picture_.evidence->fault() && taken(column) == picture_.minor.size();
    if (!step.is_meeting()) {
      over_ += fmt::format("\\popaction{{{}}}{{{:.2f}}}{{{:.2f}}}\n", has_error ? "poperror" : "popmeet",
                           column.left, upper);
      return write("poplabel,font=\\itshape", column.left + 1, upper - 0.8, model_.actions[step.action].name);
    }
    const std::string_view style =
        has_error ? "poperror" : (picture_.evidence->rules(taken(column) - 1).any() ? "popmeet" : "popidle");
    const std::string ends =
        fmt::format("{{{}}}{{{:.2f}}}{{{:.2f}}}{{{:.2f}}}\n", style, column.left, upper + kBand, lower);
    under_ += "\\poplink" + ends;
    over_ += "\\popends" + ends;
    if (model_.has_ordered_pairs && !model_.is_base(step.first))
      over_ += fmt::format("\\popstart{{{}}}{{{:.2f}}}{{{:.2f}}}\n", style, column.left,
                           step.first < step.second ? upper + kBand : lower);
  }

  void draw_shown(const Picture::Variable& variable) {
    write("poplabel,font=\\itshape", 0, y_ + 2.6, variable.name);
    if (width_of(variable.name) > kGutter - 1) y_ += kLine;
    draw_band(&variable, {}, y_);
    y_ += kBand + 1;
  }

  void draw_counts() {
    const std::vector<std::size_t>& counted = picture_.evidence->moral().counted;
    if (counted.empty()) return;
    write("poplabel,popplain", 0, y_ + 2.3, "counted");
    for (double free = 0; const Column& column : columns_) {
      const auto found = std::ranges::lower_bound(counted, taken(column) - 1);
      if (taken(column) == 0 || column.is_fold || found == counted.end() || *found != taken(column) - 1)
        continue;
      std::string number = std::to_string(found - counted.begin() + 1);
      if (column.left - width_of(number) / 2 < free) number = "·";
      write("anchor=base,popplain", column.left, y_ + 2.3, number);
      free = column.left + width_of(number) / 2 + 0.8;
    }
    y_ += kLine;
  }

  // An end that is in another row has no tick.
  void draw_brackets() {
    Shelves shelves;
    for (const auto& [begin, end, label, tone] : picture_.brackets) {
      if (end < taken(columns_.front()) || begin > taken(columns_.back())) continue;
      const double left = column_at(begin) != nullptr ? column_at(begin)->middle() : columns_.front().left;
      const double right = column_at(end) != nullptr ? column_at(end)->middle() : columns_.back().right();
      const double middle = within_margins((left + right) / 2, width_of(label));
      const double top = y_ + (kLine + 1) * shelves.place(std::min(left, middle - width_of(label) / 2),
                                                          std::max(right, middle + width_of(label) / 2));
      over_ += fmt::format("\\draw[{}]({:.2f},{:.2f})|-({:.2f},{:.2f})--({:.2f},{:.2f});\n", colour_of(tone),
                           left, top + (column_at(begin) != nullptr ? 0 : 1), right, top + 1, right,
                           top + (column_at(end) != nullptr ? 0 : 1));
      write(fmt::format("anchor=base,{}", colour_of(tone)), middle, top + 3.6, label);
    }
    y_ += (kLine + 1) * shelves.count();
  }

  // How many of the agents that have no lane have each value, the commonest first.
  void draw_others() {
    std::map<std::string, std::size_t> counts;
    std::size_t left = model_.agents() - lanes_.size();
    if (left == 0) return;
    for (int agent = 0; agent < model_.agents(); ++agent) {
      const Picture::Variable* variable = colouring_of(board_, picture_, agent);
      if (variable != nullptr && !std::ranges::binary_search(lanes_, agent))
        ++counts[value_at(*variable, taken(columns_.back()))];
    }
    std::vector<std::pair<std::string, std::size_t>> census(counts.begin(), counts.end());
    std::ranges::stable_sort(census, std::greater(), [](const auto& entry) { return entry.second; });
    std::string text = counted(left, "other agent");
    for (std::string_view gap = ", at the end of this row: "; const auto& [value, count] : census) {
      const std::string longer =
          fmt::format("{}{}{} × {}", text, std::exchange(gap, ", "), with_commas(count), value);
      if (width_of(longer + ", and 1,000 more") > kWidth) {
        text += fmt::format(", and {} more", with_commas(left));
        break;
      }
      text = longer;
      left -= count;
    }
    write("poplabel,black!65", 0, y_ + 2.3, text);
    y_ += kLine;
  }

  const Storyboard& board_;
  const std::array<Scale, 2>& scales_;
  const Picture& picture_;
  const Model& model_ = picture_.evidence->model();
  std::span<const Column> columns_;
  std::vector<int> lanes_ = lanes_in(columns_, picture_);
  double y_ = 0, top_ = 0;
  std::string under_, over_;
};

std::string key_of(const Storyboard& board, const std::array<Scale, 2>& scales, bool has_folds) {
  std::vector<std::string> entries;
  const auto add = [&](const std::string& symbol, std::string_view meaning) {
    entries.push_back(
        fmt::format("\\mbox{{\\tikz[poprow,baseline=-2.4mm]{{{}}}~{}}}", symbol, latex_text(meaning)));
  };
  for (const int role : {0, 1}) {
    const auto& [colours, is_continuous] = scales[role];
    if (colours.empty()) continue;
    entries.push_back(
        fmt::format("\\textbf{{{}}}", latex_text((role == 0 ? "" : "base.") + board.colouring[role])));
    if (!is_continuous) {
      for (const auto& [value, colour] : colours)
        add("\\fill[" + colour + "](0,0.3)rectangle(2.4,2.7);", value);
      continue;
    }
    constexpr std::size_t kSamples = 24;
    std::string bar;
    for (std::size_t i = 0; i <= kSamples; ++i)
      bar += fmt::format("\\fill[{}]({},0.3)rectangle+(1.05,2.4);",
                         colours[i * (colours.size() - 1) / kSamples].second, i);
    add(bar, fmt::format("{} values in order, from {} to {}", with_commas(colours.size()),
                         colours.front().first, colours.back().first));
  }
  const auto link = [](std::string_view style) {
    return fmt::format("\\poplink{{{0}}}{{0}}{{0.3}}{{2.7}}\\popends{{{0}}}{{0}}{{0.3}}{{2.7}}", style);
  };
  add(link("popmeet"), "a meeting");
  add(link("popidle"), "one with no effect");
  if (board.pictures[0].evidence->model().has_ordered_pairs)
    add("\\popstart{popmeet}{0}{1.5}", "its initiator");
  add("\\popaction{popmeet}{0}{1.5}", "an action");
  if (board.pictures.back().evidence->fault()) add(link("poperror"), "the step with an error");
  if (has_folds) entries.emplace_back("\\mbox{$\\cdots$~steps that change nothing shown}");
  for (const std::string& note : board.key) entries.push_back(latex_text(note + "."));
  if (board.pictures.back().evidence->model().agents() > kMostLanes)
    entries.emplace_back("A row has lanes for the agents that take a step in it.");
  for (const Picture& picture : board.pictures) {
    if (!picture.label.empty())
      entries.push_back(replaced(
          latex_text(fmt::format("{} is {}.", picture.label, describe_system(system_of(*picture.evidence)))),
          ",", ",\\allowbreak{}"));
  }
  // In no box, so that a long key may go on to the next page.
  return fmt::format("{{\\hsize={}mm\\raggedright\\noindent\n{}\\par}}\n", kWidth,
                     join(entries, "\\hspace{1em}\n"));
}

}  // namespace

std::string tikz_figure(const Storyboard& board) {
  const std::array<Scale, 2> scales = scales_of(board);
  std::string text = fmt::format(
      "% Made by popcheck. It needs \\usepackage{{tikz}}.\n% "
      "{}\n\\par\\begingroup\\sffamily\\fontsize{{7}}{{10}}\\selectfont\\parskip=0pt\n{}{}",
      latex_text(board.heading), colour_definitions(), kStyles);
  bool has_folds = false;
  for (const Row& row : lay_out(board)) {
    has_folds = has_folds || std::ranges::any_of(row, &Column::is_fold);
    for (const Picture& picture : board.pictures) {
      if (const std::span<const Column> columns = part_of(row, picture); !columns.empty())
        text += Strip(board, scales, picture, columns).draw();
    }
  }
  return text + graph_row(board, scales) + key_of(board, scales, has_folds) + "\\endgroup\n";
}

}  // namespace popcheck
