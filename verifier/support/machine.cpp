#include "support/machine.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <map>

#include <fcntl.h>
#include <unistd.h>

#include "support/text.hpp"

namespace popcheck {
namespace {

// Nothing for "max" and -1, which both mean no limit.
std::optional<std::uint64_t> number_in(const std::string& path, int skipped = 0) {
  std::ifstream file(path);
  std::int64_t number = 0;
  while (file >> number && skipped-- > 0) {
  }
  return file && number >= 0 ? std::optional<std::uint64_t>(number) : std::nullopt;
}

std::optional<std::uint64_t> number_after(const std::string& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (std::uint64_t number = 0; word == key && file >> number) return number;
  }
  return std::nullopt;
}

// The folders of the process's control group and of its ancestors, which bind it too, in both versions of the
// interface. A line is "number:controllers:path", and the path may have colons of its own.
std::vector<std::string> control_groups(const std::string& root, const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3) continue;
    if (!fields[1].empty() && !has_item(split(fields[1], ','), controller)) continue;
    const std::string mount = root + "/sys/fs/cgroup/" + (fields[1].empty() ? "" : controller);
    for (std::string path = line.substr(fields[0].size() + fields[1].size() + 2);;
         path.erase(path.rfind('/'))) {
      folders.push_back(mount + path + "/");
      if (path.find('/') == std::string::npos) break;
    }
  }
  return folders;
}

}  // namespace

std::uint64_t resident_bytes() {
  const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  std::array<char, 128> text{};
  const ssize_t length = read(file, text.data(), text.size() - 1);
  close(file);
  if (length <= 0) return 0;
  char* rest = nullptr;
  static_cast<void>(std::strtoull(text.data(), &rest, 10));
  return std::strtoull(rest, nullptr, 10) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::uint64_t available_bytes(const std::string& root) {
  const std::optional<std::uint64_t> kib = number_after(root + "/proc/meminfo", "MemAvailable:");
  std::uint64_t least =
      kib ? *kib * 1024 : static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const std::string& group : control_groups(root, "memory")) {
    const bool unified = number_in(group + "memory.current").has_value();
    std::uint64_t used =
        number_in(group + (unified ? "memory.current" : "memory.usage_in_bytes")).value_or(0);
    // Cached files count as used, but give way.
    for (const std::string list : {"inactive_file", "active_file"})
      used -=
          std::min(used, number_after(group + "memory.stat", unified ? list : "total_" + list).value_or(0));
    for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      if (const auto limit = number_in(group + file))
        least = std::min(least, *limit - std::min(*limit, used));
    }
  }
  return least;
}

std::optional<int> cores_in_quota(const std::string& root) {
  std::optional<int> least;
  const auto take = [&](std::optional<std::uint64_t> quota, std::optional<std::uint64_t> period) {
    if (!quota || period.value_or(0) == 0) return;
    const auto cores =
        static_cast<int>(std::clamp<std::uint64_t>((*quota + *period - 1) / *period, 1, 1U << 20U));
    least = std::min(cores, least.value_or(cores));
  };
  for (const std::string& group : control_groups(root, "cpu")) {
    take(number_in(group + "cpu.max"), number_in(group + "cpu.max", 1));
    take(number_in(group + "cpu.cfs_quota_us"), number_in(group + "cpu.cfs_period_us"));
  }
  return least;
}

int share_of_cores(const std::vector<int>& own, const std::vector<std::vector<int>>& all) {
  std::map<int, int> users;
  for (const std::vector<int>& cores : all) {
    for (const int core : cores) ++users[core];
  }
  double share = 1e-6;  // so that three thirds are one
  for (const int core : own) share += 1.0 / users.at(core);
  return std::max(static_cast<int>(share), 1);
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
  return value != nullptr ? value : "";
}

}  // namespace popcheck
