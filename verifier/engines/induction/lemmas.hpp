// Guesses lemmas as questions need them, and proves those that are needed.
#pragma once

#include "engines/induction/samples.hpp"
#include "kernel/proof/cast.hpp"
#include "kernel/proof/solver.hpp"

namespace popcheck::proof {

class Lemmas;

/// Questions about one cast.
class Inquiry {
 public:
  /// With no lemmas, it takes every state to be possible.
  Inquiry(Theory& theory, Cast::Purpose purpose, Session& session, Lemmas* lemmas);

  /// Whether the conditions contradict lemmas that are true of the samples. It guesses new ones of up to
  /// `longest` literals. If not, `solver` has a case.
  bool seems_impossible(const std::vector<Term>& conditions, std::size_t longest);
  /// The same, with lemmas that are proved.
  bool is_impossible(const std::vector<Term>& conditions, std::size_t longest);
  /// After either: the conditions and the lemmas that it took.
  std::vector<Term> core;
  std::vector<std::size_t> used;
  /// Leaves only conditions in the core that it cannot do without. The first `kept` of them stay.
  void shrink_core(std::vector<Term> conditions, std::size_t kept);

  Row row(Cast::Time time, int x, int y);

  Cast cast;
  Solver solver;

 private:
  bool refutes(std::vector<Term> conditions, const std::vector<std::size_t>& lemmas);

  Lemmas* lemmas_;
  std::vector<Term> instances_;  // of each lemma
};

class Lemmas {
 public:
  static constexpr std::size_t kLongest = 7;

  /// `facts` are true at the start.
  Lemmas(Theory& theory, Vocabulary& vocabulary, Session& session, const std::vector<Term>& facts);

  Vocabulary& vocabulary;
  /// Whoever adds to them calls drop_refuted().
  Samples samples;
  void drop_refuted();

  /// These are part of the proof.
  void keep(const std::vector<std::size_t>& some) { kept_.insert(kept_.end(), some.begin(), some.end()); }
  /// Those, and all that they rest on.
  std::vector<std::string> texts() const;
  /// Whether those allow all ages to be 0 when the property becomes due. It may keep more for that.
  bool allow_fresh_ages();

 private:
  friend class Inquiry;
  struct Lemma {
    Clause clause;
    Term term;
    bool is_dropped = false;
    bool is_proved = false;                        // as is all that it rests on
    std::optional<std::vector<std::size_t>> uses;  // with which the starts have it, and each step keeps it
  };

  std::size_t guess(Clause clause);
  std::vector<std::size_t> closure(std::vector<std::size_t> some) const;
  bool prove(const std::vector<std::size_t>& some);
  bool examine(std::size_t lemma);

  Theory& theory_;
  std::vector<Lemma> all_;
  std::vector<std::size_t> kept_;
  Inquiry start_, step_;
};

}  // namespace popcheck::proof
