#include "apps/mpi/cores.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>
#include <mpi.h>
#include <sched.h>
#include <unistd.h>

#include "support/lists.hpp"
#include "support/machine.hpp"
#include "support/parallel.hpp"

namespace popcheck::mpi {
namespace {

// mpirun hands its options on to the ranks in these variables.
bool is_bound_by_default() {
  const auto is_set = [](const char* name) { return !environment(name).empty(); };
  const auto choices = {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
                        "OMPI_MCA_hwloc_base_cpu_set",        "OMPI_MCA_rmaps_base_mapping_policy",
                        "OMPI_MCA_rmaps_base_cpus_per_rank",  "OMPI_MCA_rmaps_base_cpus_per_proc",
                        "OMPI_MCA_rmaps_rank_file_path",      "OMPI_MCA_orte_rankfile"};
  return is_set("OMPI_MCA_orte_bound_at_launch") && std::ranges::none_of(choices, is_set);
}

// The rest of the first entry that begins with `key`, in a file of /proc about the process.
std::optional<std::string> entry_about(pid_t process, const char* file, std::string_view key, char end) {
  std::ifstream entries(fmt::format("/proc/{}/{}", process, file));
  for (std::string entry; std::getline(entries, entry, end);) {
    if (entry.starts_with(key)) return entry.substr(key.size());
  }
  return std::nullopt;
}

// A script that stands between the two is bound like the rank.
pid_t launcher() {
  pid_t process = getppid();
  while (entry_about(process, "environ", "OMPI_COMM_WORLD_RANK=", '\0'))
    process = std::stoi(entry_about(process, "status", "PPid:", '\n').value_or("0"));
  return process;
}

std::vector<int> cores_in(const cpu_set_t& mask) {
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &mask)) cores.push_back(core);
  }
  return cores;
}

}  // namespace

// If it fails, the rank keeps its cores, and takes as many threads as suit those.
void undo_default_binding() {
  if (cpu_set_t mask{}; is_bound_by_default() && sched_getaffinity(launcher(), sizeof mask, &mask) == 0)
    sched_setaffinity(0, sizeof mask, &mask);
}

Share share_of_machine() {
  MPI_Comm here = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &here);
  int ranks = 0;
  MPI_Comm_size(here, &ranks);
  cpu_set_t own{};
  const bool is_known = sched_getaffinity(0, sizeof own, &own) == 0;  // not with over 1,024 cores
  std::vector<cpu_set_t> masks(ranks);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, masks.data(), sizeof own, MPI_BYTE, here);
  MPI_Comm_free(&here);
  const std::vector<std::vector<int>> all = mapped(masks, cores_in);
  const int cores = is_known ? share_of_cores(cores_in(own), all) : std::max(default_threads(1) / ranks, 1);
  return {ranks, std::min(cores, default_threads(ranks))};
}

}  // namespace popcheck::mpi
