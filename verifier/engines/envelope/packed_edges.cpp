#include "engines/envelope/packed_edges.hpp"

#include "engines/envelope/multisets.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

// Each agent is a group of its own, and stays in it.
std::uint32_t label_of(const Step& step) {
  const auto first = static_cast<std::uint8_t>(step.first);
  const auto second = static_cast<std::uint8_t>(step.second);
  return (step.is_meeting()
              ? Transfer{first, second, first, second}
              : Transfer{first, Transfer::kAction, first, static_cast<std::uint8_t>(step.action)})
      .label();
}

}  // namespace

void add_packed_edges(Levels& levels, bool keeps_idle_meetings, Graph& graph) {
  limits::begin_phase("linking the configurations");
  KeySet& keys = levels.keys();
  keys.index();
  parallel_ranges(levels.size(), 256, [&](std::size_t begin, std::size_t end) {
    Levels::Cursor cursor(levels);
    std::vector<Edge> edges;
    std::vector<Word> targets;
    std::vector<std::size_t> unnumbered;  // places in `edges`
    for (NodeId node = begin; node < end; ++node) {
      cursor.go_to(node);
      std::optional<Step> idle = levels.idle_meeting();
      cursor.for_each_step([&](const Step& step, std::span<const Outcome> outcomes) {
        for (const Outcome& outcome : outcomes) {
          const bool is_idle = cursor.is_idle(step, outcome);
          if (is_idle && step.is_meeting() && outcomes.size() == 1 && !keeps_idle_meetings) {
            idle = step;
            return;
          }
          edges.push_back({is_idle ? node : kFaultNode, label_of(step)});
          if (is_idle || outcome.is_fault()) continue;
          unnumbered.push_back(edges.size() - 1);
          cursor.append_key(step, outcome, targets);
        }
      });
      if (idle) edges.push_back({node, label_of(*idle)});
      keys.prefetch(targets);
      for (std::size_t i = 0; i < unnumbered.size(); ++i)
        edges[unnumbered[i]].target = keys.find(&targets[i * levels.words()]).value();
      graph.set_edges(node, edges);
      edges.clear();
      targets.clear();
      unnumbered.clear();
    }
    limits::add_states(end - begin);
  });
}

}  // namespace popcheck
