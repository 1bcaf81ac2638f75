#include "engines/induction/attempt.hpp"

#include <fmt/format.h>

#include "engines/induction/sampler.hpp"

namespace popcheck::proof {
namespace {

using Purpose = Cast::Purpose;

constexpr double kSamplerWorkAtOnce = 4e7;
constexpr std::size_t kLongestInLimit = 3;
constexpr int kMostFailures = 3;

class Attempt {
 public:
  Attempt(Ground& ground, const Certificate& outline, const Counting& counting)
      : ground_(ground),
        session_(ground.session),
        obstacle_(ground.obstacle),
        certificate_(outline),
        theory_(outline),
        vocabulary_(theory_, ground.survey, counting),
        starts_in_limit_(theory_.from_any() && !theory_.cut.is_set() && theory_.property != nullptr),
        sampling_{.facts = starts_in_limit_ ? facts_of_any_end() : std::vector<Term>(),
                  .has_fastest = counting.has_fastest},
        lemmas_(theory_, vocabulary_, session_, sampling_.facts) {
    goals_.emplace_back(theory_, Purpose::Goal, session_, &lemmas_);
    if (!theory_.from_any()) goals_.emplace_back(theory_, Purpose::Errors, session_, &lemmas_);
  }

  // What is cheap, and likely to fail, comes first.
  Attempted run() {
    if ((theory_.is_liveness || first_open(0) != nullptr) && !take_samples())
      return {.is_hopeless = is_hopeless_};
    if (theory_.cut.is_set() && !show_recurring(certificate_.cut)) return {};
    for (Inquiry& goal : goals_) {
      if (!goal.is_impossible({goal.cast.bad}, Lemmas::kLongest))
        return note_open(goal, Obstacle::kAtInduction), Attempted();
      lemmas_.keep(goal.used);
    }
    if (theory_.is_liveness && !show_ending()) return {};
    if (!std::ranges::all_of(certificate_.events, [&](Argument& event) { return show_recurring(event); }))
      return {};
    certificate_.by_configurations = theory_.from_any() && lemmas_.allow_fresh_ages();
    certificate_.lemmas = lemmas_.texts();
    if (starts_in_limit_ && !certificate_.lemmas.empty())
      certificate_.cut.deductions = any_end().deductions_for(any_end().facts());
    return {certificate_};
  }

 private:
  Inquiry* first_open(std::size_t longest) {
    const auto open = std::ranges::find_if(
        goals_, [&](Inquiry& one) { return !one.seems_impossible({one.cast.bad}, longest); });
    return open != goals_.end() ? &*open : nullptr;
  }

  void note_open(Inquiry& goal, int stage) {
    const char* what =
        theory_.is_liveness ? "a wait is too long, or a condition fails" : "the property is false";
    obstacle_.note_case(stage, goal.cast.purpose == Purpose::Errors ? "a step has an error" : what, theory_,
                        goal, {goal.cast.bad}, Lemmas::kLongest);
  }

  // After each population it asks whether lemmas could still do. Returns whether they can.
  bool take_samples() {
    for (int stage = 0; SmallSystems::Population & population : ground_.systems.all) {
      ++stage;
      SmallSystem* system = ground_.systems.system_of(population);
      if (system == nullptr ||
          (system->mobiles() > 3 && !population.is_claimed && vocabulary_.totals.empty()))
        continue;
      std::optional<Samples> before;
      if (!population.is_claimed) before = lemmas_.samples;
      const double work = sampling_.work = std::min(kSamplerWorkAtOnce, ground_.sampler_work / 4);
      const bool is_in_time = sample_views(theory_, vocabulary_, *system, sampling_, lemmas_.samples);
      ground_.sampler_work -= work - sampling_.work;
      lemmas_.drop_refuted();
      Inquiry* open = is_in_time ? first_open(Lemmas::kLongest) : nullptr;
      if (is_in_time && open == nullptr) continue;
      if (before) {
        lemmas_.samples = std::move(*before);
        continue;
      }
      is_hopeless_ = system->mobiles() <= 2 && (!vocabulary_.totals.empty() || theory_.totals.empty());
      if (open != nullptr) return note_open(*open, stage), false;
      obstacle_.note(stage, [&] {
        const std::vector<Value>& sizes = system->sizes();
        return fmt::format("with {}, views allow a wait through {} times that `{}` becomes true",
                           obstacle_.describe({sizes[0], sizes[1], sizes[2]}), certificate_.patience - 1,
                           certificate_.ending.event);
      });
      return false;
    }
    return true;
  }

  Limit& any_end() {
    if (ground_.any_end) return *ground_.any_end;
    Inquiry& inquiry = ground_.any_step.emplace(ground_.plain, Purpose::Step, session_, nullptr);
    Limit& limit = ground_.any_end.emplace(ground_.plain, ground_.words, inquiry, nullptr, Term(), 0);
    limit.run();
    return limit;
  }

  std::vector<Term> facts_of_any_end() {
    std::vector<Term> facts;
    for (const Speller speller(ground_.plain); const Term fact : any_end().facts())
      facts.push_back(theory_.read(speller.text(fact)));
    return facts;
  }

  // With lemmas if they are given.
  std::optional<std::vector<Deduction>> refute_in_limit(const std::string& event, Lemmas* lemmas,
                                                        bool is_last_try) {
    Theory& theory = lemmas != nullptr ? theory_ : ground_.plain;
    Inquiry inquiry(theory, event.empty() ? Purpose::Starving : Purpose::Step, session_, lemmas);
    Limit limit(theory, lemmas != nullptr ? vocabulary_ : ground_.words, inquiry, lemmas,
                event.empty() ? Term() : theory.read(event), lemmas != nullptr ? kLongestInLimit : 0);
    if (limit.run()) return limit.deductions_for(std::nullopt);
    obstacle_.note(is_last_try ? Obstacle::kAtArgument : -1, [&] {
      return fmt::format(
          "{} is not ruled out: this step may go on for ever, {}",
          event.empty() ? "a wait with no end" : "a last time that `" + event + "` becomes true",
          obstacle_.describe(theory, inquiry));
    });
    return std::nullopt;
  }

  // An argument with no event is that nobody starves. That of the cut can use no lemmas.
  bool show_recurring(Argument& argument) {
    const bool is_cut = &argument == &certificate_.cut;
    std::optional<std::vector<Deduction>> found;
    if (!argument.event.empty()) {
      const auto [known, is_new] = ground_.recurring.try_emplace(argument.event);
      found = is_new ? known->second = refute_in_limit(argument.event, nullptr, is_cut) : known->second;
    }
    if (!found && !is_cut && ground_.failures[argument.event] < kMostFailures) {
      found = refute_in_limit(argument.event, &lemmas_, true);
      ground_.failures[argument.event] += found ? 0 : 1;
    }
    if (found) argument.deductions = *found;
    return found.has_value();
  }

  // With no wait, the goal follows from the lemmas, and from facts if need be: first from those that take no
  // lemmas.
  bool show_ending() {
    if (certificate_.patience > 0) return show_recurring(certificate_.ending);
    Inquiry ending(theory_, Purpose::Ending, session_, &lemmas_);
    std::vector<Term> conditions;
    const auto follows = [&](Limit& limit, const std::vector<Term>& facts) {
      conditions = {ending.cast.bad};
      for (const Term fact : facts) conditions.push_back(ending.cast.is_true_of_all(fact, Cast::Time::Now));
      if (!ending.is_impossible(conditions, Lemmas::kLongest)) return false;
      ending.shrink_core(conditions, 1);
      lemmas_.keep(ending.used);
      std::vector<Term> wanted;
      for (std::size_t i = 0; i < facts.size(); ++i) {
        if (std::ranges::count(ending.core, conditions[i + 1]) > 0) wanted.push_back(limit.facts()[i]);
      }
      certificate_.ending.deductions = limit.deductions_for(wanted);
      return true;
    };
    if (follows(any_end(), facts_of_any_end())) return true;
    if (certificate_.events.empty()) {
      Inquiry inquiry(theory_, Purpose::Step, session_, &lemmas_);
      Limit limit(theory_, vocabulary_, inquiry, &lemmas_, Term(), kLongestInLimit);
      limit.run();
      if (follows(limit, limit.facts())) return true;
    }
    obstacle_.note_case(Obstacle::kAtEnding, "the goal is false in the end", theory_, ending, conditions,
                        Lemmas::kLongest);
    return false;
  }

  Ground& ground_;
  Session& session_;
  Obstacle& obstacle_;
  Certificate certificate_;
  Theory theory_;
  Vocabulary vocabulary_;
  const bool starts_in_limit_;
  Sampling sampling_;
  Lemmas lemmas_;
  std::deque<Inquiry> goals_;
  bool is_hopeless_ = false;
};

void add_witnesses(Theory& plain, const Counting& counting, std::vector<std::string>& witnesses) {
  for (const std::string& total : counting.totals) {
    const Term sum = plain.read(total, true);
    for (const auto& [share, variable] : plain.totals) {
      if (variable != sum || share->kind != Term::Kind::If || !share->parts[1].is(1) ||
          !share->parts[2].is(0))
        continue;
      const Term condition = plain.share_of(share->parts[0], plain.now[1]);
      witnesses.push_back(Speller(plain).text(condition));
      if (counting.has_outsiders) witnesses.push_back(Speller(plain).text(!condition));
    }
  }
  if (counting.has_fastest) witnesses.push_back(plain.outline.agents[0] + ".cv == cv_min");
}

}  // namespace

Attempted attempt(Ground& ground, Certificate outline, const Counting& counting) try {
  const auto is_in_vain = [&](const Argument& argument) {
    return !argument.event.empty() && ground.failures[argument.event] == kMostFailures;
  };
  const auto cut = ground.recurring.find(outline.cut.event);
  if ((cut != ground.recurring.end() && !cut->second) || is_in_vain(outline.ending) ||
      std::ranges::any_of(outline.events, is_in_vain))
    return {};
  add_witnesses(ground.plain, counting, outline.witnesses);
  return Attempt(ground, outline, counting).run();
} catch (const InputError& error) {  // in a text of our own
  throw GaveUp(Cause::NotApplicable, "the language has no words for a lemma: " + error.diagnostic().message);
}

}  // namespace popcheck::proof
