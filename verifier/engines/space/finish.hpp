// The one way from an execution to evidence.
#pragma once

#include "kernel/replay.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck {

/// What an execution is to show.
struct Purpose {
  const Property* property = nullptr;  // with none, it is just a run
  std::vector<Value> arguments;        // for the violation of an invariant, they are found
  Claim claim = Claim::Violation;      // of a property that needs a witness, it is that
  Value figure = 0;
};

/// Replay has rejected a trace. That is a fault of the program, unless a user had a hand in the trace.
class BadTrace : public std::logic_error {
 public:
  BadTrace(const std::string& property, const Rejection& rejection)
      : std::logic_error("replay rejects the trace for '" + property + "' at " + rejection.what()),
        reason(rejection) {}
  const Rejection reason;
};

/// Gives the trace its purpose and any continuation that it needs, and replays it. Null if none is found.
std::shared_ptr<const Evidence> try_to_finish(Protocol& protocol, Trace trace, const Purpose& purpose);
/// The same, but it gives up.
std::shared_ptr<const Evidence> finish_trace(Protocol& protocol, Trace trace, const Purpose& purpose);
[[noreturn]] void no_continuation();

/// Arguments for which a condition is false after so many steps of a trace; for `every step`, of the last.
std::optional<std::vector<Value>> failing_arguments(Protocol& protocol, const Property& property,
                                                    const Trace& trace, std::size_t taken);

}  // namespace popcheck
