// What this machine, or the container that the process is in, lets it use.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace popcheck {

/// Allocates nothing, since the program's operator new calls it.
std::uint64_t resident_bytes();

// `root` stands before /proc and /sys.

/// The memory that is still to be had.
std::uint64_t available_bytes(const std::string& root = "");
/// The cores that a quota of processor time amounts to, rounded up, if there is one.
std::optional<int> cores_in_quota(const std::string& root = "");

/// The cores that a process has to itself, and at least one, if each core is divided among the processes that
/// may use it. `all` has the numbers of the cores of each, and `own` is among them.
int share_of_cores(const std::vector<int>& own, const std::vector<std::vector<int>>& all);

/// Empty if it is not set.
std::string_view environment(const char* name);

}  // namespace popcheck
