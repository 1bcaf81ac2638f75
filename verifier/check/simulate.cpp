#include "check/simulate.hpp"

#include <numeric>

#include "check/case.hpp"
#include "check/random_run.hpp"
#include "check/request.hpp"
#include "check/statistics.hpp"
#include "engines/space/path.hpp"
#include "support/budget.hpp"
#include "support/limits.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr std::uint64_t kUsualSteps = 10'000;
constexpr std::size_t kMaxRunCells = 200'000;    // steps times agents, of a run that is kept for its own sake
constexpr std::size_t kBatchCells = 10'000'000;  // of the states in which a batch of runs ends

constexpr Method kByRun{.engine = "simulation", .how = "in a random run"};

std::vector<const Property*> testable(std::vector<const Property*> properties) {
  std::erase_if(properties, [](const Property* one) { return !one->is_invariant() && !one->is_built_in(); });
  return properties;
}

std::string how_runs_are_drawn(const RunSource& source) {
  std::string text = source.starts->is_uniform()
                         ? fmt::format("a run's start is drawn uniformly from all {}configurations",
                                       source.start == Start::Clean ? "initial " : "")
                         : "the starts were not drawn uniformly, since 'init' is rarely true and yet allows "
                           "too many to list; an --init that leaves fewer would mend that";
  constexpr std::array kMeetings{
      "from the edges", "from the edges, but where a deadline has claimed it",
      "from the edges after which the cover times can still be kept",
      "from the edges, but where a periodic schedule has to catch up to keep the cover times"};
  text += source.schedules.is_rigid()
              ? ". The meetings repeat one periodic schedule"
              : fmt::format(". Each meeting is drawn uniformly {}",
                            kMeetings.at(static_cast<std::size_t>(source.schedules.kind())));
  const std::vector<Action>& actions = source.protocol.model().actions;
  const auto unweighted = std::ranges::count(actions, nullptr, &Action::weight);
  if (unweighted < std::ssize(actions))
    text += ". An action that has a weight is drawn by that, against 1 for each edge";
  if (unweighted == 0) return text;
  return text +
         ". Before each step a coin is tossed: on heads an agent is drawn uniformly, and if it has enabled "
         "actions with no weight, the step is one of those, drawn uniformly. Nothing in the model says how "
         "likely such an action "
         "is, so any time rests on this choice";
}

// Runs are begun in order, so a limit cuts the long ones. To drop those would favour the short, unless none
// had yet outlasted the runs that ended.
void drop_unfinished_tail(std::vector<RunTime>& times) {
  std::array<std::uint64_t, 2> longest{};
  for (const auto& [kind, meetings] : times)
    longest[kind == RunTime::Kind::Cut] = std::max(longest[kind == RunTime::Kind::Cut], meetings);
  if (longest[1] <= longest[0])
    times.erase(std::ranges::find(times, RunTime::Kind::Cut, &RunTime::kind), times.end());
}

// Whether a run that has not reached its target ever could. One search serves the later ones.
// For one thread.
class Prospects {
 public:
  Prospects(Protocol& protocol, const Property& target) : protocol_(protocol), target_(target) {}

  // True only if all that the state leads to has been seen. `allowance` adds to the work that may be spent.
  // Configurations are far fewer than states, so the ages come in only if those alone leave a way.
  bool is_hopeless(const State& state, double allowance) {
    work_ = std::max(work_, 0.0) + allowance;
    const std::optional<bool> in_any_schedule = can_arrive(sorted(state.agents));
    if (state.ages.empty() || in_any_schedule == false) return in_any_schedule == false;
    work_ = std::max(work_, allowance);
    return can_arrive(key_of(state)) == false;
  }

 private:
  using Key = std::vector<std::uint32_t>;  // a configuration, and perhaps its ages

  // Breadth first. Nothing if the work runs out.
  std::optional<bool> can_arrive(Key from) {
    if (const auto known = known_.find(from); known != known_.end()) return known->second;
    std::map<Key, const Key*> parents;
    std::vector<const Key*> queue{&parents.emplace(std::move(from), nullptr).first->first};
    const Condition condition{&target_, target_.question.condition, {}};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      limits::check();
      bool arrives = false;
      for_each_successor(*queue[next], [&](Key key) {
        if (const auto known = known_.find(key); known != known_.end()) return !(arrives = known->second);
        const auto [entry, is_new] = parents.emplace(std::move(key), queue[next]);
        if (!is_new) return work_ >= 0;
        queue.push_back(&entry->first);
        try {
          arrives = protocol_.stepper().holds(condition, std::span(entry->first).first(protocol_.agents()));
        } catch (const ConditionError&) {  // where no run has been, so it is not this search's to report
          arrives = true;
        }
        return !arrives && work_ >= 0;
      });
      for (const Key* key = queue[next]; arrives && key != nullptr; key = parents.at(*key))
        known_[*key] = true;
      if (arrives) return true;
      if (work_ < 0) return std::nullopt;
    }
    for (const Key* key : queue) known_[*key] = false;
    return false;
  }

  // Until `visit` returns false.
  void for_each_successor(const Key& from, FunctionRef<bool(Key)> visit) {
    const Model& model = protocol_.model();
    const Configuration agents(from.begin(), from.begin() + model.agents());
    const auto cost = static_cast<double>(from.size() + 30);
    if (from.size() > agents.size()) {
      work_ -= cost * protocol_.topology().size();
      if (work_ < 0) return;
      const State state{agents, Ages(from.begin() + model.agents(), from.end())};
      for (const Move& move : moves_from(protocol_, state, protocol_.symmetry())) {
        if (!move.after.agents.empty() && !visit(key_of(move.after))) return;
      }
      return;
    }
    Stepper& stepper = protocol_.stepper();
    const auto take = [&](const Step& step) {
      const std::span<const Outcome> found = stepper.outcomes(agents, step);
      for (const Outcome& outcome : std::vector(found.begin(), found.end())) {
        if (outcome.is_fault() ||
            (outcome.first == agents[step.first] && outcome.second == agents[step.second]))
          continue;
        Configuration after = agents;
        stepper.apply(after, step, outcome);
        work_ -= cost;
        if (!visit(sorted(std::move(after)))) return false;
      }
      return --work_ >= 0;
    };
    std::vector<int> tried;  // two agents in one state do for the rest
    for (int agent = 0; agent < model.agents(); ++agent) {
      if (model.edges || agent < 2 || agents[agent] != agents[agent - 2]) tried.push_back(agent);
    }
    for (const int a : tried) {
      for (int action = 0; action < std::ssize(model.actions); ++action) {
        if (model.can_take(a, model.actions[action]) && !take(Step::of_action(a, action))) return;
      }
      for (const int b : tried) {
        const bool is_edge = model.edges ? protocol_.topology().number(a, b) >= 0
                                         : a != b && meeting_of(model, a, b) == Step{a, b};
        if (is_edge && !take({a, b})) return;
      }
    }
  }

  // A local state has its agent's id and cover time, so on a complete graph the agents' order says nothing.
  Prospects::Key sorted(Key key) const {
    const Model& model = protocol_.model();
    if (!model.edges && !model.reads_ids && std::ssize(key) == model.agents())
      std::sort(key.begin() + model.first_mobile(), key.end(), protocol_.by_value());
    return key;
  }

  Protocol& protocol_;
  const Property& target_;
  std::map<Key, bool> known_;  // whether it can arrive
  double work_ = 1e7;          // in numbers written: some tenths of a second
};

class Simulator {
 public:
  Simulator(const std::shared_ptr<const Model>& model, const CheckOptions& options,
            const SimulationOptions& wanted)
      : model_(model), options_(options), wanted_(wanted), findings_(tested_.size()) {
    refuse_assumptions(*model, "a random run");
    append(made_.result.warnings, examine_inits(*model, options.start));
    if (model->event) require_chain(*model, options, "--probability");
  }

  Simulation run() {
    const std::uint64_t steps = wanted_.steps.value_or(kUsualSteps);
    const std::optional<GaveUp> end = limits::attempt([&] {
      source_.emplace(model_, options_.fairness, options_.start, tested_);
      go(first_.emplace(*source_, wanted_.seed, nullptr), 0,
         model_->target || model_->event ? std::min(steps, kUsualSteps) : steps);
    });
    if (first_) made_.steps = first_->steps();
    if (first_ && wanted_.keep_run) keep_run();
    const auto runs_until = [&](const Property& target, const std::string& text,
                                std::optional<std::uint64_t> within) {
      // Actions are steps too.
      const std::uint64_t more =
          steps_to_settle() + within.value_or(0) * (model_->actions.empty() ? 1 : 1000);
      Estimate runs{.until = text,
                    .runs_wanted = wanted_.runs,
                    .most_steps = steps + (wanted_.steps ? 0 : more),
                    .obstacle = first_ ? "" : end->what()};
      target_ = &target;
      within_ = within;
      if (first_) estimate(runs);
      earlier_runs_ += wanted_.runs;
      return runs;
    };
    if (model_->target) made_.until = runs_until(*model_->target, model_->setup.target, std::nullopt);
    if (model_->event)
      made_.chance = {options_.within, runs_until(*model_->event, model_->setup.event, options_.within)};
    for (const Property* property : selected_) {
      PropertyResult& result = made_.result.properties.emplace_back(PropertyResult{
          .name = property->name, .form = property->form, .engine = std::string(kByRun.engine)});
      first_ ? conclude(*property, result)
             : void(result.how = fmt::format("no run was made: {}", end->what()));
    }
    if (!first_) return std::move(made_);
    std::vector<std::string>& notes = made_.result.notes;
    notes.insert(notes.begin(),
                 {fmt::format("this was one random run of {} with seed {}{}, which proves nothing{}",
                              counted(made_.steps, "step"), wanted_.seed,
                              options_of_runs().empty() ? "" : ", and the runs of " + options_of_runs(),
                              end ? fmt::format("; it ended early: {}", end->what()) : ""),
                  how_runs_are_drawn(*source_)});
    return std::move(made_);
  }

 private:
  // Of a property, in the earliest run in which it is false.
  struct Finding {
    std::optional<std::uint64_t> run;
    std::uint64_t step = 0;
    std::shared_ptr<const Evidence> evidence;
    std::string obstacle;  // to that
    std::atomic<std::uint64_t> false_runs = 0;
  };

  std::string options_of_runs() const {
    return std::string(model_->target ? "--until" : "") + (model_->target && model_->event ? " and " : "") +
           (model_->event ? "--probability" : "");
  }

  // From an arbitrary start, an invariant may be false for a while.
  bool refutes(const Property& property) const {
    return options_.start == Start::Clean || property.is_built_in();
  }

  // A trace is made at once, so that a later limit does not cost it.
  void go(RandomRun& run, std::uint64_t number, std::uint64_t most_steps) {
    run.go(most_steps, [&](std::size_t place) {
      Finding& finding = findings_[place];
      if (number > 0) ++finding.false_runs;
      if (!refutes(*tested_[place])) return;
      const std::scoped_lock lock(mutex_);
      if (finding.run && finding.run < number && (finding.evidence || 2 * run.steps() > finding.step)) return;
      const auto end = limits::attempt([&] { finding.evidence = run.evidence(run.steps(), tested_[place]); });
      if (end && finding.run) return;
      finding.run = number;
      finding.step = run.steps();
      finding.obstacle = end ? end->what() : "";
    });
  }

  void keep_run() {
    const std::size_t good = made_.steps - (first_->end() == RandomRun::End::Error ? 1 : 0);
    const std::size_t kept = std::min(good, kMaxRunCells / model_->agents());
    if (const auto obstacle = limits::attempt([&] { made_.run = first_->evidence(kept, nullptr); })) {
      made_.result.notes.push_back(fmt::format("the run itself is not written out: {}", obstacle->what()));
    } else if (kept < good) {
      made_.result.notes.push_back(
          fmt::format("the trace of the run is cut to its first {} of {} steps, since steps times agents may "
                      "be at most {}; all steps were tested",
                      with_commas(kept), with_commas(made_.steps), with_commas(kMaxRunCells)));
    }
  }

  // Returns the state in which it ran out of steps, if it did.
  State time_run(std::uint64_t seed, std::uint64_t number, std::uint64_t most_steps, RunTime& time) {
    RandomRun run(*source_, seed, target_);
    if (within_) run.most_meetings = *within_;
    const std::optional<GaveUp> cut = limits::attempt([&] { go(run, number, most_steps); });
    time.meetings = run.meetings();
    if (cut) throw GaveUp(*cut);
    using enum RunTime::Kind;
    time.kind = std::array{OutOfSteps, Arrived, Never, Error, Late}.at(static_cast<std::size_t>(run.end()));
    return time.kind == OutOfSteps ? run.state() : State();
  }

  void time_batch(std::vector<RunTime>& times, std::size_t size, Random& seeds, Prospects& prospects,
                  std::uint64_t most_steps) {
    const std::size_t before = times.size();
    std::vector<std::uint64_t> own_seeds(size);
    for (std::uint64_t& seed : own_seeds) seed = seeds.below(Estimate::kNever);
    std::vector<State> ends(size);
    times.resize(before + size);
    std::vector<std::size_t> open(size);
    std::iota(open.begin(), open.end(), 0);
    // A large --within would keep a hopeless run going, so such runs are sorted out after a shorter try.
    const std::uint64_t first_try =
        within_ ? std::min(most_steps, kUsualSteps + steps_to_settle()) : most_steps;
    for (const std::uint64_t steps : std::set{first_try, most_steps}) {
      std::atomic<std::size_t> next = 0;
      std::atomic<bool> has_failed = false;
      const std::optional<GaveUp> cut = limits::attempt([&] {
        parallel_for(thread_count(), 1, [&](std::size_t) {
          try {
            for (std::size_t turn = 0; !has_failed && (turn = next++) < open.size();) {
              const std::size_t i = open[turn];
              times[before + i] = {};
              ends[i] = time_run(own_seeds[i], earlier_runs_ + before + i + 1, steps, times[before + i]);
            }
          } catch (...) {
            has_failed = true;
            throw;
          }
        });
      });
      if (steps == first_try) times.resize(before + std::min<std::size_t>(next, size));
      if (cut) throw GaveUp(*cut);
      const double allowance =
          100.0 * (model_->agents() + 30) + static_cast<double>(std::min(steps, kUsualSteps));
      std::erase_if(open, [&](std::size_t i) {
        RunTime::Kind& kind = times[before + i].kind;
        if (kind == RunTime::Kind::OutOfSteps && prospects.is_hopeless(ends[i], allowance))
          kind = RunTime::Kind::Never;
        return kind != RunTime::Kind::OutOfSteps;
      });
    }
  }

  std::uint64_t steps_to_settle() const { return std::uint64_t{100} * model_->agents() * model_->agents(); }

  void estimate(Estimate& estimate) {
    if (source_->schedules.is_rigid()) {
      estimate.obstacle =
          "these cover times are so tight that only one periodic schedule was found, and runs that all "
          "repeat it say nothing of the others";
      return;
    }
    std::vector<RunTime> times;
    const std::optional<GaveUp> obstacle = limits::attempt([&] {
      Random seeds(wanted_.seed);
      Prospects prospects(source_->protocol, *target_);
      const std::size_t ages = source_->protocol.has_ages() ? source_->protocol.topology().size() : 0;
      const std::size_t most = std::clamp<std::size_t>(kBatchCells / (model_->agents() + ages), 64, 4096);
      while (times.size() < wanted_.runs)
        time_batch(times, std::min(most, wanted_.runs - times.size()), seeds, prospects, estimate.most_steps);
    });
    if (obstacle) estimate.obstacle = obstacle->what();
    drop_unfinished_tail(times);
    estimate.has_uniform_starts = source_->starts->is_uniform();
    estimate.add(times);
    estimate.each = std::make_shared<const std::vector<RunTime>>(std::move(times));
  }

  void conclude(const Property& property, PropertyResult& result) const {
    const auto place = static_cast<std::size_t>(std::ranges::find(tested_, &property) - tested_.begin());
    if (place == tested_.size()) {
      result.how = "a run tests only 'always' and 'every step'; use 'popcheck check'";
      return;
    }
    const Finding& finding = findings_[place];
    const std::optional<RandomRun::Falsehood>& falsehood = first_->falsehoods()[place];
    const std::string where =
        finding.run > 0U ? "in one of the runs of " + options_of_runs() : std::string(kByRun.how);
    if (finding.evidence) {
      result.verdict = Verdict::Violated;
      result.how = where;
      result.evidence = finding.evidence;
    } else if (finding.run) {
      result.how = fmt::format("false at step {} {}, but a limit kept that trace from being replayed: {}",
                               with_commas(finding.step), where, finding.obstacle);
    } else if (falsehood || finding.false_runs > 0) {
      std::vector<std::string> parts;
      if (falsehood) parts.push_back("last false at step " + with_commas(falsehood->last));
      if (finding.false_runs > 0)
        parts.push_back(fmt::format("false for a time in {} of {}", counted(finding.false_runs, "run"),
                                    options_of_runs()));
      result.how = join(parts, ", and ") + ", which an arbitrary start allows if it does not go on";
    } else if (made_.steps == 0 && (property.question.on_steps || property.is_built_in())) {
      result.how = "not tested, since the run has no step";
    } else {
      result.how =
          fmt::format("never false in {}, which is no proof",
                      (made_.until && made_.until->runs > 0) || (made_.chance && made_.chance->runs.runs > 0)
                          ? "any of the runs"
                          : "this run");
    }
  }

  std::shared_ptr<const Model> model_;
  CheckOptions options_;
  SimulationOptions wanted_;
  std::vector<const Property*> selected_ = select_properties(*model_, options_.properties);
  std::vector<const Property*> tested_ = testable(selected_);
  std::mutex mutex_;
  std::vector<Finding> findings_;  // by tested property
  std::optional<RunSource> source_;
  std::optional<RandomRun> first_;
  // Of the estimate that is being made.
  const Property* target_ = nullptr;
  std::optional<std::uint64_t> within_;
  std::uint64_t earlier_runs_ = 0;
  Simulation made_{.result = CheckResult::begin(*model_, options_.fairness, options_.start)};
};

}  // namespace

Simulation simulate(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                    const SimulationOptions& simulation, Budget& budget) {
  const Stopwatch watch;
  Simulation made;
  Budget own = budget.part();
  own.spend([&] { made = Simulator(model, options, simulation).run(); });
  made.result.limits = own.hits();
  if (const auto note = note_on_limits(made.result.limits)) made.result.notes.push_back(*note);
  made.result.seconds = watch.seconds();
  return made;
}

void refute_by_run(Case& one, std::uint64_t steps) {
  std::vector<Task*> tasks;
  std::vector<const Property*> properties;
  for (Task& task : one.ledger.tasks()) {
    if (testable({task.property}).empty()) continue;
    tasks.push_back(&task);
    properties.push_back(task.property);
  }
  limits::attempt([&] {
    const Snapshot start = one.protocol.snapshot((*one.starts)[Random(1).below(one.starts->size())]);
    RunSource source(one.protocol.shared_model(), one.options.fairness, Start::Clean, properties, start);
    RandomRun run(source, 1, nullptr);
    run.go(steps, [&](std::size_t place) {
      if (!one.ledger.wants(*tasks[place], Wanted::Open)) return;
      one.ledger.decide(*tasks[place], {.holds = false, .method = {.engine = "search", .how = kByRun.how}},
                        run.evidence(run.steps(), properties[place]));
    });
  });
}

}  // namespace popcheck
