// The commands, for every front end. Each takes a query, works within its limits, and gives a report. What a
// report is made into is chosen afterwards, so that a limit never costs an output.
#pragma once

#include <functional>
#include <span>

#include "analyses/studies/gate.hpp"
#include "api/query.hpp"
#include "output/text/terminal.hpp"
#include "output/words/provenance.hpp"

namespace popcheck {

enum ExitCode { kHolds = 0, kViolated = 1, kBadInput = 2, kUndecided = 3 };

inline ExitCode exit_code(Verdict verdict) {
  return verdict == Verdict::Holds ? kHolds : (verdict == Verdict::Violated ? kViolated : kUndecided);
}

/// Whoever asks, and is told things while the work goes on.
class Client {
 public:
  virtual ~Client() = default;
  /// A part of the report for people.
  virtual void print(std::string_view text) = 0;
  /// A line that is no part of it.
  virtual void warn(std::string_view message) = 0;
  /// Something that was asked for cannot be had.
  virtual void fail(std::string_view message) { throw InputError(std::string(message)); }
  /// The result rests on this file. It may throw InputError.
  virtual void protect(const std::string& /*input*/) {}

  void add_source(const Program& program);
  /// The text of another file, which a page shows if `is_shown`.
  std::string read_source(const std::string& path, std::size_t max_bytes, bool is_shown);

  Style style;
  Provenance provenance;
};

struct Report {
  struct NamedTrace {
    std::string name;
    std::shared_ptr<const Evidence>
        evidence;  // null if there is none now, though an earlier run may have had one
    std::string gate_case;
  };

  ExitCode code = kUndecided;
  std::function<std::string()> text;
  std::function<Json()> json, page;                           // without their provenance
  std::map<std::string, std::function<std::string()>> files;  // the other formats, by their options
  std::vector<NamedTrace> traces;
  std::shared_ptr<const CheckResult> result;                 // if there is just one
  std::shared_ptr<const std::vector<GateOutcome>> outcomes;  // of a gate
};

struct Command {
  std::string_view name, purpose, examples;
  Report (*run)(const Query& query,
                Client& client);  // null for `step` and `lsp`, which are the program's own
};

std::span<const Command> commands();
/// Throws InputError if there is none.
const Command& find_command(std::string_view name);

/// Throws InputError for a mistake in the input. The query and the client must outlast the report.
Report answer(const Query& query, Client& client, Report (*run)(const Query&, Client&));

// What commands are made of.

Report run_check(const Query& query, Client& client);
Report run_prove(const Query& query, Client& client);
Report run_simulate(const Query& query, Client& client);
Report run_impossibility(const Query& query, Client& client);
Report run_sweep(const Query& query, Client& client);
Report run_gate(const Query& query, Client& client);

/// Throws GaveUp if a limit ends the work.
void within_limits(const Budget::Settings& limits, FunctionRef<void(Budget&)> work);
std::shared_ptr<const Program> load_subject(const Query& query, Client& client);
/// For the query's one population. The client is told its warnings.
std::shared_ptr<const Model> load_model(const Query& query, Client& client);
/// `model` is the one to use instead of the trace's own, if not empty. May throw Rejection.
std::shared_ptr<const Evidence> load_trace(const std::string& path, const std::string& model,
                                           const Lens& lens, Client& client);
Report check_report(const Query& query, Client& client, const std::shared_ptr<const Model>& model,
                    Budget& budget);
/// For --tikz. With no trace it says so.
std::string figure_of(const Evidence* evidence, const Lens& lens, Client& client);

}  // namespace popcheck
