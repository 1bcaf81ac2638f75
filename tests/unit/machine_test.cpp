#include "support/machine.hpp"

#include <filesystem>
#include <fstream>
#include <map>

#include <doctest/doctest.h>
#include <unistd.h>

namespace popcheck {
namespace {

namespace fs = std::filesystem;

// A folder that stands in for / in a container.
struct Container {
  explicit Container(const std::map<std::string, std::string>& files) {
    for (const auto& [name, text] : files) {
      fs::create_directories((root / name).parent_path());
      std::ofstream(root / name) << text;
    }
  }
  ~Container() {
    std::error_code ignored;
    fs::remove_all(root, ignored);
  }

  fs::path root = fs::temp_directory_path() / ("popcheck-machine-" + std::to_string(getpid()));
};

TEST_CASE("a control group binds, with its ancestors, and whatever its name") {
  const Container container(
      {{"proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n"},
       {"proc/self/cgroup", "0::/pod/cri:containerd:1\n"},
       {"sys/fs/cgroup/pod/cpu.max", "250000 100000\n"},
       {"sys/fs/cgroup/pod/cri:containerd:1/cpu.max", "max 100000\n"},
       {"sys/fs/cgroup/pod/cri:containerd:1/memory.max", "max\n"},
       {"sys/fs/cgroup/pod/cri:containerd:1/memory.high", "5000\n"},
       {"sys/fs/cgroup/pod/cri:containerd:1/memory.current", "3000\n"},
       {"sys/fs/cgroup/pod/cri:containerd:1/memory.stat", "anon 2000\ninactive_file 1000\n"}});
  CHECK(available_bytes(container.root) == 3000);
  CHECK(cores_in_quota(container.root) == 3);
}

TEST_CASE("so does one of the first version") {
  const Container container({{"proc/meminfo", "MemAvailable: 8000 kB\n"},
                             {"proc/self/cgroup", "4:cpu,cpuacct:/job\n3:memory:/job\n"},
                             {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                             {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"},
                             {"sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "50000\n"},
                             {"sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n"},
                             {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"},
                             {"sys/fs/cgroup/memory/memory.usage_in_bytes", "1000\n"}});
  CHECK(available_bytes(container.root) == 6000);
  CHECK(cores_in_quota(container.root) == 1);
}

TEST_CASE("without one the machine does") {
  const Container container({{"proc/meminfo", "MemAvailable: 8000 kB\n"}, {"proc/self/cgroup", "0::/\n"}});
  CHECK(available_bytes(container.root) == 8000 * 1024);
  CHECK_FALSE(cores_in_quota(container.root));
}

TEST_CASE("processes share only the cores that they may use") {
  const std::vector<int> low{0, 1, 2, 3};
  const std::vector<int> high{4, 5, 6, 7};
  CHECK(share_of_cores(low, {low, high}) == 4);
  CHECK(share_of_cores(low, {low, low, high}) == 2);
  CHECK(share_of_cores(high, {low, low, high}) == 4);
  CHECK(share_of_cores({0}, {{0}, {0}}) == 1);
  const std::vector<int> six{0, 1, 2, 3, 4, 5};
  CHECK(share_of_cores(six, {six, six, six}) == 2);
}

}  // namespace
}  // namespace popcheck
