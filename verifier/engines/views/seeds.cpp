// A fair cycle takes the base station round a closed walk, so it stays in one component of the base station's
// local graph. Choose some states of that component. A cycle that passes one is covered, k meetings of the
// base station later, by what the views at those states lead to in k such meetings; so any one of those
// layers gives seeds for all these cycles, and the narrowest is taken. The other cycles lie in the components
// of what is left without those states, and the search goes on with those.
#include "engines/views/seeds.hpp"

#include "engines/views/strata.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"

namespace popcheck::views {
namespace {

// Any values are sound.
constexpr std::size_t kWidestLayer = 64;  // in states of the base station, beyond twice those of the cut
constexpr int kMostLayers = 4096;
constexpr std::size_t kAlwaysSifted = 20'000;  // nodes
constexpr std::size_t kMostSifted = 4'000'000;
constexpr std::size_t kProbed = 24;  // states of a cut, to see how good it is
constexpr int kMostRounds = 4;

struct Layer {
  std::vector<Sheet> sheets;
  std::size_t seeds = 0;  // one more than the most, if they are too many to count
  std::size_t views = 0;
  int depth = 0;

  std::pair<std::size_t, std::size_t> width() const { return {seeds, views}; }
};

// For one shape of the base station.
class Search {
 public:
  Search(ViewSteps& steps, Universe& universe, LocalId shape, std::size_t most)
      : view_steps_(steps), space_(protocol_, shape), graph_(universe.base_graphs().at(shape)), most_(most) {
    for (const Configuration& family : universe.families()) {
      if (family[0] != shape) continue;
      families_.push_back(&family);
      for (const LocalId own : std::span(family).subspan(1)) {
        if (variations_.contains(own)) continue;
        if (LocalSpace(protocol_, own).size() > kMaxMobiles) LocalSteps::too_many_states();
        for (const LocalId state : universe.variations(own)) {
          variations_[own].set(steps_.number(state));
          mobiles_.set(steps_.number(state));
        }
      }
    }
    mobiles_.for_each([&](Mobile x) {
      steps_.spare(mobiles_, {x}).for_each([&](Mobile y) { pairs_.push_back({x, y}); });
    });
  }

  std::vector<Sheet> run(bool prefers_wide) {
    const Acceptance fair = Acceptance::fair(protocol_);
    Strata strata(steps_, space_, graph_);
    std::vector<Sheet> all;
    for (std::vector<Stratum> work = strata.of_all(); !work.empty();) {
      Stratum stratum = std::move(work.back());
      work.pop_back();
      // The stratum that holds a large share of the graph is where the protocol does its work.
      const std::size_t nodes = stratum.size() * steps_.size();
      const bool is_sifted =
          nodes <= kAlwaysSifted || (nodes <= kMostSifted && stratum.size() <= graph_.size() / 16);
      const std::vector<Mask> alive =
          is_sifted ? sift(steps_, space_, stratum, mobiles_, fair) : std::vector<Mask>();
      if (!std::ranges::all_of(alive, &Mask::any)) {
        for (std::size_t place = 0; place < stratum.size(); ++place)
          stratum[place] = alive[place].any() ? stratum[place] : kNoVertex;
        std::erase(stratum, kNoVertex);
        append(work, strata.among(stratum));
        continue;
      }
      std::vector<Cut> cuts = strata.cuts(stratum, prefers_wide);
      const auto [cut, depth] = most_promising(cuts, stratum, alive);
      append(all, narrowest_after(cut->states, depth, stratum, alive).sheets);
      append(work, cut->rest);
    }
    return all;
  }

  // Counts the configurations that the sheet covers, up to symmetry, and stops at `enough`.
  std::size_t enumerate(const Sheet& sheet, std::size_t enough,
                        const FunctionRef<void(const Configuration&)>* visit) {
    neighbours_.read(sheet.views->all);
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

  // The same as enumerate(), but it may go past `enough`.
  std::size_t count(const Sheet& sheet, std::size_t enough) {
    auto& [known, is_whole] = counts_[sheet.views->serial];
    if (!is_whole && known < enough) {
      known = enumerate(sheet, enough, nullptr);
      is_whole = known < enough;
    }
    return known;
  }

 private:
  // With the depth to go to. A large cut is judged by a few of its states.
  std::pair<const Cut*, int> most_promising(const std::vector<Cut>& cuts, const Stratum& stratum,
                                            const std::vector<Mask>& alive) {
    const int depth =
        std::min(protocol_.has_ages() ? 4 * std::ranges::max(protocol_.topology().cover()) : 64, kMostLayers);
    if (cuts.size() == 1 && cuts[0].states.size() <= kProbed) return {cuts.data(), depth};
    std::optional<std::pair<const Cut*, Layer>> best;
    for (const Cut& cut : cuts) {
      Stratum some = cut.states;
      Random(0).shuffle(some);
      some.resize(std::min(some.size(), kProbed));
      Layer layer = narrowest_after(some, depth, stratum, alive);
      if (!best || layer.width() < best->second.width()) best = {&cut, std::move(layer)};
    }
    return {best->first, best->second.depth};
  }

  // Layer k covers where a fair cycle in the stratum is, k meetings of the base station after the cut. Of
  // equals it takes the last.
  Layer narrowest_after(const Stratum& cut, int depth, const Stratum& stratum,
                        const std::vector<Mask>& alive) {
    const auto wanted = [&](LocalId base) -> const Mask* {
      const std::uint32_t place = place_in(stratum, space_.number_of(protocol_.state(base)));
      return place == kNoVertex ? nullptr : (alive.empty() ? &mobiles_ : &alive[place]);
    };
    ViewSet set(view_steps_, wanted);
    for (const std::uint32_t state : cut) {
      const LocalId base = protocol_.intern(space_.at(state));
      const std::span<const Word> mask = wanted(base)->words();
      const auto [every, is_new] = every_view_.try_emplace({mask.begin(), mask.end()});
      if (is_new) every->second = view_steps_.make(pairs_, *wanted(base));
      set.add(base, every->second);
    }
    std::vector<std::vector<Sheet>> layers{set.sheets()};
    while (std::ssize(layers) <= depth && layers.back().size() <= 2 * (cut.size() - 1) + kWidestLayer) {
      set.advance();
      if (set.sheets() == layers.back()) break;
      layers.push_back(set.sheets());
    }
    Layer best{.seeds = most_ + 2};
    for (auto sheets = layers.rbegin(); sheets != layers.rend(); ++sheets) {
      Layer layer{.sheets = std::move(*sheets), .depth = static_cast<int>(layers.rend() - sheets) - 1};
      const std::size_t enough = std::min(best.seeds, most_) + 1;
      for (const Sheet& sheet : layer.sheets) {
        if (layer.seeds < enough) layer.seeds = std::min(layer.seeds + count(sheet, enough), enough);
        layer.views += sheet.views->all.size();
      }
      if (layer.seeds < best.seeds || (layer.seeds > most_ && layer.width() < best.width()))
        best = std::move(layer);
    }
    return best;
  }

  ViewSteps& view_steps_;
  LocalSteps& steps_ = view_steps_.local();
  Protocol& protocol_ = steps_.protocol();
  LocalSpace space_;
  const Digraph& graph_;
  std::size_t most_;
  std::vector<const Configuration*> families_;
  std::map<LocalId, Mask> variations_;  // by shape
  Mask mobiles_;
  std::vector<PairView> pairs_;                          // of all those
  std::map<std::vector<Word>, SharedViews> every_view_;  // by the local states that they may have
  std::unordered_map<std::uint32_t, std::pair<std::size_t, bool>> counts_;
  Neighbours neighbours_;
};

// A fair cycle that passes a seed comes back to it. So only those views matter that the seeds lead to again.
// Returns whether fewer are left.
bool keep_recurring(ViewSteps& steps, std::vector<Sheet>& sheets) {
  ViewSet later(steps);
  for (const Sheet& sheet : sheets) later.add(sheet.base, sheet.views);
  later.advance();
  later.close_fully();
  std::vector<Sheet> kept;
  bool has_fewer = false;
  for (const Sheet& sheet : sheets) {
    const SharedViews both = steps.common(sheet.views, later.views_at(sheet.base));
    has_fewer |= !both || both->all.size() < sheet.views->all.size();
    if (both) kept.push_back({sheet.base, both});
  }
  sheets = std::move(kept);
  return has_fewer;
}

}  // namespace

Seeds::Seeds(Protocol& protocol, Universe& universe, const Effort& effort)
    : steps(protocol, effort.work), listed(protocol.agents()) {
  if (!protocol.model().has_base || !steps.base_meets_all())
    throw GaveUp(Cause::NotApplicable, "from any start, views need a base station{}",
                 protocol.model().has_base ? " that every agent meets" : "");
  limits::begin_phase("finding seeds by views");
  ViewSteps view_steps(steps);
  std::set<Configuration> known;
  const auto list = [&](const Configuration& seed) {
    if (known.insert(seed).second) listed->add(seed);
  };
  const FunctionRef<void(const Configuration&)> visit = list;
  std::set<LocalId> shapes;
  for (const Configuration& family : universe.families()) {
    if (!shapes.insert(family[0]).second) continue;
    Search search(view_steps, universe, family[0], effort.most_listed);
    std::vector<Sheet> found = search.run(effort.prefers_wide);
    const auto are_more_than = [&](std::size_t most) {
      std::size_t count = 0;
      return std::ranges::any_of(
          found, [&](const Sheet& sheet) { return (count += search.count(sheet, most + 1)) > most; });
    };
    steps.allow(effort.work);
    limits::attempt([&] {
      for (int round = 0;
           round < kMostRounds && are_more_than(effort.few) && keep_recurring(view_steps, found);)
        ++round;
    });
    steps.allow(effort.work);
    append(sheets, found);
    if (listed && are_more_than(effort.most_listed - known.size())) listed.reset();
    for (const Sheet& sheet : listed ? std::span(found) : std::span<Sheet>())
      search.enumerate(sheet, effort.most_listed + 1, &visit);
  }
  POPCHECK_ASSERT(!listed || listed->size() > 0);  // there is a fair execution
}

std::vector<std::string> Seeds::loose_variables() const {
  Protocol& protocol = steps.protocol();
  std::set<LocalId> bases;
  std::set<LocalId> mobiles;
  for (const Sheet& sheet : sheets) {
    bases.insert(sheet.base);
    sheet.views->present.for_each([&](Mobile x) { mobiles.insert(steps.id(x)); });
  }
  std::vector<std::string> names;
  const auto add_names = [&](const std::string& owner, const Role& role, const std::set<LocalId>& states) {
    for (int slot = kFirstVariableSlot; slot < role.width(); ++slot) {
      const auto differs = [&](LocalId one) {
        return protocol.state(one)[slot] != protocol.state(*states.begin())[slot];
      };
      if (std::ranges::any_of(states, differs)) names.push_back(owner + role.slots[slot].name);
    }
  };
  add_names("base.", protocol.model().base, bases);
  add_names("x.", protocol.model().mobile, mobiles);
  return names;
}

}  // namespace popcheck::views
