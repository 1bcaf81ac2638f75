#include "cli/outputs.hpp"

#include <filesystem>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "cli/console.hpp"
#include "report/itf.hpp"
#include "report/json.hpp"
#include "support/files.hpp"

namespace popcheck::cli {

Outputs::Outputs(const Arguments& arguments) : arguments_(arguments), style_(wants_colour(STDOUT_FILENO)) {
  for (const std::string& path : {arguments.traces, arguments.itf, arguments.json, arguments.html,
                                  arguments.junit, arguments.dot, arguments.csv}) {
    if (path.starts_with("--"))
      throw InputError(
          fmt::format("the option before '{0}' lacks its path; if that is the path, write './{0}'", path));
  }
  for (const std::string& directory : {arguments.traces, arguments.itf}) {
    if (!directory.empty()) prepare_directory(directory);
  }
  const auto real = [](const std::string& path) {
    std::error_code ignored;
    return path == "-" ? path
                       : std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored)
                             .string();
  };
  std::set<std::string> taken;
  for (const std::string& path :
       {arguments.json, arguments.html, arguments.junit, arguments.dot, arguments.csv}) {
    if (path.empty()) continue;
    check_writable(path);
    if (std::filesystem::exists(path) &&
        (real(path) == real(arguments.subject) || real(path) == real(arguments.model))) {
      throw InputError(fmt::format("'{}' is an input, and writing there would destroy it", path));
    }
    if (path.ends_with(".pop") && std::filesystem::exists(path))
      throw InputError(fmt::format("'{}' is named like a model, and writing there would destroy it", path));
    if (!taken.insert(real(path)).second && path != "/dev/null")
      throw InputError(fmt::format("two outputs would both go to '{}'", path));
  }
  prints_ = !taken.contains("-");
}

void Outputs::print(std::string_view text) {
  if (!prints_) return;
  const bool failed_before = std::exchange(failed_, false);
  write("-", [&] { return std::string(text); });
  prints_ = !failed_;
  failed_ |= failed_before;
}

void Outputs::write(const std::string& path, FunctionRef<std::string()> make) {
  if (path.empty()) return;
  erase_progress();
  try {
    write_file(path, make());
  } catch (const InputError& error) {
    fail(error.what());
  }
}

void Outputs::fail(std::string_view message) {
  complain(fmt::format("popcheck: error: {}", message));
  failed_ = true;
}

void Outputs::write_trace(const std::string& name, const Evidence& evidence) {
  if (!arguments_.traces.empty())
    write(arguments_.traces + "/" + name + ".json", [&] { return to_text(trace_json(evidence)); });
  if (!arguments_.itf.empty())
    write(arguments_.itf + "/" + name + ".itf.json", [&] { return to_text(itf_json(evidence)); });
}

}  // namespace popcheck::cli
