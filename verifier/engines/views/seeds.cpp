// A fair cycle takes the base station round a closed walk, so it stays in one component of the base station's
// local graph. Choose a state of that component. A cycle that passes it is covered, k meetings of the base
// station later, by what the views at that state lead to in k such meetings; so any one of those layers gives
// seeds for all these cycles, and the narrowest is taken. The other cycles lie in the components of what is
// left without that state, and the search goes on with those.
#include "engines/views/seeds.hpp"

#include "engines/views/view_set.hpp"
#include "support/components.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck::views {
namespace {

// Any values are sound.
constexpr std::size_t kWidestLayer = 64;  // in states of the base station
constexpr int kMostLayers = 4096;
constexpr std::size_t kAlwaysSifted = 20'000;  // nodes
constexpr std::size_t kMostSifted = 4'000'000;

using Layer = std::deque<Sheet>;

[[noreturn]] void too_many(std::size_t most) {
  throw GaveUp(Cause::TooLarge, "views leave more than {} seeds", with_commas(most));
}

// The components that have a cycle. If a list is given, the vertices are places in it.
std::vector<Stratum> strata_of(const Digraph& graph, const Stratum* listed) {
  const std::vector<std::uint32_t> component = lean_components(graph);
  std::map<std::uint32_t, Stratum> strata;
  for (std::uint32_t from = 0; from < graph.size(); ++from) {
    if (std::ranges::any_of(graph.from(from),
                            [&](std::uint32_t to) { return component[to] == component[from]; }))
      strata[component[from]].push_back(listed != nullptr ? (*listed)[from] : from);
  }
  std::vector<Stratum> all;
  for (auto& [number, stratum] : strata) all.push_back(std::move(stratum));
  return all;
}

// For one shape of the base station.
class Search {
 public:
  Search(LocalSteps& steps, Universe& universe, LocalId shape, std::size_t most)
      : steps_(steps), space_(protocol_, shape), graph_(universe.base_graphs().at(shape)), most_(most) {
    for (const Configuration& family : universe.families()) {
      if (family[0] != shape) continue;
      families_.push_back(&family);
      for (const LocalId own : std::span(family).subspan(1)) {
        if (variations_.contains(own)) continue;
        if (LocalSpace(protocol_, own).size() > kMaxMobiles) LocalSteps::too_many_states();
        for (const LocalId state : universe.variations(own)) {
          variations_[own].set(steps.number(state));
          mobiles_.set(steps.number(state));
        }
      }
    }
  }

  void run(FunctionRef<void(const Configuration&)> add_seed) {
    const Acceptance fair = Acceptance::fair(protocol_);
    for (work_ = strata_of(graph_, nullptr); !work_.empty();) {
      Stratum stratum = std::move(work_.back());
      work_.pop_back();
      // The stratum that holds a large share of the graph is where the protocol does its work.
      const std::size_t nodes = stratum.size() * steps_.size();
      const bool is_sifted =
          nodes <= kAlwaysSifted || (nodes <= kMostSifted && stratum.size() <= graph_.size() / 16);
      const std::vector<Mask> alive =
          is_sifted ? sift(steps_, space_, stratum, mobiles_, fair) : std::vector<Mask>();
      if (std::ranges::all_of(alive, &Mask::any)) {
        const std::uint32_t cut = busiest(stratum);
        for (const Sheet& sheet : narrowest(layers_after(cut, stratum, alive)))
          enumerate(sheet, most_, &add_seed);
        std::erase(stratum, cut);
      } else {
        for (std::size_t place = 0; place < stratum.size(); ++place)
          stratum[place] = alive[place].any() ? stratum[place] : kNoVertex;
        std::erase(stratum, kNoVertex);
      }
      append(work_, strata_of(inside(stratum), &stratum));
    }
  }

 private:
  Digraph inside(const Stratum& stratum) {
    Digraph part;
    for (const std::uint32_t from : stratum) {
      steps_.spend(2 * graph_.from(from).size());
      for (const std::uint32_t to : graph_.from(from)) {
        if (const std::uint32_t place = place_in(stratum, to); place != kNoVertex)
          part.targets.push_back(place);
      }
      part.end_vertex();
    }
    return part;
  }

  // A reset leads there from many states.
  std::uint32_t busiest(const Stratum& stratum) {
    std::vector<std::uint32_t> entries(stratum.size());
    for (const std::uint32_t to : inside(stratum).targets) ++entries[to];
    return stratum[std::ranges::max_element(entries) - entries.begin()];
  }

  // Layer k covers where a fair cycle in the stratum is, k meetings of the base station after the cut.
  std::vector<Layer> layers_after(std::uint32_t cut, const Stratum& stratum, const std::vector<Mask>& alive) {
    const auto wanted = [&](LocalId base) -> const Mask* {
      const std::uint32_t place = place_in(stratum, space_.number_of(protocol_.state(base)));
      return place == kNoVertex ? nullptr : (alive.empty() ? &mobiles_ : &alive[place]);
    };
    std::vector<PairView> views;
    mobiles_.for_each([&](Mobile x) {
      steps_.spare(mobiles_, {x}).for_each([&](Mobile y) { views.push_back({x, y}); });
    });
    ViewSet set(steps_, wanted);
    set.add(protocol_.intern(space_.at(cut)), views);
    const int depth = protocol_.has_ages() ? 4 * std::ranges::max(protocol_.topology().cover()) : 64;
    std::vector<Layer> layers{set.sheets()};
    while (std::ssize(layers) <= std::min(depth, kMostLayers) && layers.back().size() <= kWidestLayer) {
      set.advance();
      if (set.sheets() == layers.back()) break;
      layers.push_back(set.sheets());
    }
    return layers;
  }

  // Of equals, the last.
  Layer narrowest(std::vector<Layer> layers) {
    Layer* best = nullptr;
    std::size_t fewest = most_ + 1;
    for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
      std::size_t count = 0;
      for (const Sheet& sheet : *layer)
        count += count < fewest ? enumerate(sheet, fewest - count, nullptr) : 0;
      if (count >= fewest) continue;
      best = &*layer;
      fewest = count;
    }
    if (best == nullptr) too_many(most_);
    return std::move(*best);
  }

  // Counts the configurations that the sheet covers, up to symmetry, and stops at `enough`.
  std::size_t enumerate(const Sheet& sheet, std::size_t enough,
                        const FunctionRef<void(const Configuration&)>* visit) {
    neighbours_.read(sheet.views);
    const Symmetry& symmetry = protocol_.symmetry();
    std::size_t count = 0;
    Configuration chosen(protocol_.agents(), sheet.base);
    for (const Configuration* family : families_) {
      std::vector<int> twin(chosen.size());  // the last agent before that it can swap with, or 0
      std::map<std::pair<int, LocalId>, int> last;
      for (int agent = 1; agent < protocol_.agents(); ++agent)
        twin[agent] = std::exchange(last[{symmetry.class_of(agent), (*family)[agent]}], agent);
      const auto extend = [&](const auto& self, int agent, const Mask& possible) -> void {
        steps_.spend(1);
        if (agent == protocol_.agents()) {
          if (visit != nullptr) (*visit)(chosen);
          ++count;
          return;
        }
        const Mobile least = twin[agent] == 0 ? 0 : steps_.number(chosen[twin[agent]]);
        (possible & variations_[(*family)[agent]]).for_each([&](Mobile x) {
          if (x < least || count >= enough) return;
          chosen[agent] = steps_.id(x);
          self(self, agent + 1, possible & neighbours_[x]);
        });
      };
      extend(extend, 1, neighbours_.present());
    }
    return count;
  }

  LocalSteps& steps_;
  Protocol& protocol_ = steps_.protocol();
  LocalSpace space_;
  const Digraph& graph_;
  std::size_t most_;
  std::vector<const Configuration*> families_;
  std::map<LocalId, Mask> variations_;  // by shape
  Mask mobiles_;
  std::vector<Stratum> work_;
  Neighbours neighbours_;
};

}  // namespace

Starts find_seeds(Protocol& protocol, Universe& universe, std::size_t most, double work) {
  LocalSteps steps(protocol, work);
  if (!protocol.model().has_base)
    throw GaveUp(Cause::NotApplicable, "from any start, views need a base station");
  limits::begin_phase("finding seeds by views");
  Starts seeds(protocol.agents());
  std::set<Configuration> known;
  std::set<LocalId> shapes;
  for (const Configuration& family : universe.families()) {
    if (!shapes.insert(family[0]).second) continue;
    Search(steps, universe, family[0], most).run([&](const Configuration& seed) {
      if (known.insert(seed).second) seeds.add(seed);
      if (seeds.size() > most) too_many(most);
    });
  }
  POPCHECK_ASSERT(seeds.size() > 0);  // there is a fair execution
  return seeds;
}

}  // namespace popcheck::views
