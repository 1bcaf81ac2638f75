// Where a command's results go.
#pragma once

#include <set>
#include <string>

#include "api/commands.hpp"

namespace popcheck::cli {

class Outputs : public Client {
 public:
  /// Throws InputError now for a path that cannot be written, before any work is done for it.
  explicit Outputs(const Query& query);

  /// It gives way to a file that goes to standard output.
  void print(std::string_view text) override;
  void warn(std::string_view message) override;
  /// One output that fails does not cost the others, so it shows only in the exit code.
  void fail(std::string_view message) override;
  /// Throws InputError if an output would overwrite it.
  void protect(const std::string& input) override;

  /// In each format that was asked for. Returns the exit code.
  int write(const Report& report);
  /// A mistake in the input replaces no file, so it goes only to JSON on standard output, and to a CI
  /// service.
  void write_error(const InputError& error);
  /// A file that is named only now. Throws InputError if it cannot or must not be written.
  void save(const std::string& path, const std::string& text);

 private:
  bool is_taken(const std::string& path) const;
  void write(const std::string& path, FunctionRef<std::string()> make);
  void write_traces(const Report& report, const std::string& folder, const std::string& ending,
                    Json (*make)(const Evidence&, const std::string&));
  void write_certificates(const CheckResult& result, const std::string& folder);
  void write_in_folder(const std::string& path, std::string_view what, FunctionRef<std::string()> make);
  void remove_earlier(const std::string& path, std::string_view what);
  void annotate(FunctionRef<std::string(const std::string& workspace)> make);
  void add_to_summary(const std::vector<GateOutcome>& outcomes);

  const Query& query_;
  std::vector<std::string> files_;
  std::set<std::string> inputs_, written_;  // by identity, and by path
  bool prints_ = true;
  bool failed_ = false;
};

}  // namespace popcheck::cli
