// The populations that a theorem is about.
#pragma once

#include "engines/induction/sizes.hpp"
#include "engines/induction/tape.hpp"

namespace popcheck {

/// With two cover times at most.
struct Size {
  enum class Shape { FirstIsFast, LastIsFast, FirstIsSlow };

  proof::Sizes sizes;
  Shape shape = Shape::FirstIsFast;
};

class Populations {
 public:
  /// Throws InputError for a mistake in the theorem's condition.
  explicit Populations(const proof::Theorem& theorem);

  /// Whether cover times matter: to the schedule, the condition or the model.
  bool reads_cover() const { return reads_cover_; }
  /// The first with at least so many agents, and such a cv_max. Its cover times are acceptable. Throws GaveUp
  /// if it cannot tell whether there is one.
  std::optional<proof::Sizes> least(Value agents, Value cv_max = 1);
  /// The least of all. Throws InputError if there is none.
  proof::Sizes first();

  /// Null unless it is among them, and within the limits of a check. Throws InputError if the model has no
  /// meaning there.
  std::shared_ptr<const Model> model_of(const Size& size);

 private:
  Setup setup_of(const Size& size) const;
  bool is_acceptable(const Size& size) const;

  const proof::Theorem theorem_;
  proof::Terms terms_;
  proof::Encoder encoder_;
  proof::Session session_;
  proof::Solver solver_;
  proof::Tape is_claimed_;
  bool reads_cover_;
};

/// "3 agents", or "the cover times (3,10,10)".
std::string describe_population(const Setup& setup);
/// An error that arose in that population, with advice.
InputError in_population(const InputError& error, const Setup& setup);

}  // namespace popcheck
