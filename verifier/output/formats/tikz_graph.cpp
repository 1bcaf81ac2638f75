#include "output/formats/tikz_graph.hpp"

#include <cmath>
#include <numbers>

#include "output/formats/latex.hpp"

namespace popcheck::tikz {
namespace {

constexpr double kAgentRadius = 2.4;
constexpr double kValueWidth = 11;  // beside the circle; a longer value is left to its colour

// The agents stand on a circle, in their order.
std::string graph_at(const Storyboard& board, const std::array<Scale, 2>& scales, std::size_t moment,
                     double middle, double radius) {
  const Picture& picture = board.pictures[0];
  const Model& model = picture.evidence->model();
  const auto at = [&](int agent, double distance) {
    const double angle = 2 * std::numbers::pi * agent / model.agents();
    return fmt::format("({:.2f},{:.2f})", middle + distance * std::sin(angle), -distance * std::cos(angle));
  };
  std::string text;
  for (const auto& [a, b] : *model.edges) {
    const bool is_one_way = model.has_ordered_pairs && !model.is_base(a) &&
                            !std::ranges::binary_search(*model.edges, std::pair(b, a));
    text += fmt::format("\\draw[black!65{}]{}--{};\n",
                        is_one_way ? fmt::format(",-latex,shorten >={}mm", kAgentRadius) : "", at(a, radius),
                        at(b, radius));
  }
  for (int agent = 0; agent < model.agents(); ++agent) {
    const Picture::Variable* variable = colouring_of(board, picture, agent);
    const std::string value = variable != nullptr ? value_at(*variable, moment) : "";
    text += fmt::format("\\filldraw[fill={}]{}circle({}mm)node{{{}}};\n",
                        colour_in(scale_of(board, scales, variable), value), at(agent, radius), kAgentRadius,
                        latex_text(model.agent_name(agent)));
    if (width_of(value) > kValueWidth) continue;
    const int side = 2 * agent == model.agents() ? 90 : (2 * agent < model.agents() ? 180 : 0);
    text += fmt::format("\\node[anchor={}]at{}{{{}}};\n", agent == 0 ? 270 : side,
                        at(agent, radius + kAgentRadius + 0.8), latex_text(value));
  }
  return text + fmt::format("\\node[black!65]at({:.2f},{:.2f}){{{}}};\n", middle, radius + 9,
                            moment == 0 ? "at the start" : fmt::format("after step {}", moment));
}

}  // namespace

std::string graph_row(const Storyboard& board, const std::array<Scale, 2>& scales) {
  constexpr int kMostAgents = 20;
  const Evidence& evidence = *board.pictures[0].evidence;
  const int agents = evidence.model().agents();
  if (!evidence.model().edges) return "";
  if (agents > kMostAgents)
    return fmt::format("\\noindent The graph is drawn for up to {} agents.\\par\n", kMostAgents);
  const double radius = std::max(9.0, 0.8 * agents);
  const std::size_t end = evidence.trace().steps.size() - (evidence.fault() ? 1 : 0);
  return fmt::format(
      "\\noindent\\begin{{tikzpicture}}[poprow]\\useasboundingbox(0,{:.2f})rectangle({},{:.2f});\n{}{}"
      "\\end{{tikzpicture}}\\par\n",
      -radius - 8, kWidth, radius + 12, graph_at(board, scales, 0, kWidth / 4, radius),
      end == 0 ? "" : graph_at(board, scales, end, 3 * kWidth / 4, radius));
}

}  // namespace popcheck::tikz
