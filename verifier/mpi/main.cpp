// popcheck-mpi. The first rank is the program as ever, with the others to help it.
#include <mpi.h>

#include "cli/console.hpp"
#include "cli/program.hpp"
#include "cli/signals.hpp"
#include "mpi/dispatcher.hpp"
#include "mpi/worker.hpp"

namespace {

int ranks_in(MPI_Comm group) {
  int ranks = 0;
  MPI_Comm_size(group, &ranks);
  return ranks;
}

int ranks_on_this_machine() {
  MPI_Comm here = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &here);
  const int ranks = ranks_in(here);
  MPI_Comm_free(&here);
  return ranks;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace popcheck;
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &threading);
  if (threading < MPI_THREAD_SERIALIZED) {
    cli::complain("popcheck: error: this MPI does not offer MPI_THREAD_SERIALIZED");
    MPI_Abort(MPI_COMM_WORLD, cli::kBadInput);
  }
  cli::handle_signals();
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int ranks_here = ranks_on_this_machine();
  int code = 0;  // mpirun gives that of the one rank that has another
  if (rank == mpi::kFirstRank) {
    mpi::Dispatcher dispatcher(ranks_in(MPI_COMM_WORLD));
    code = cli::run_program(argc, argv, {&dispatcher, ranks_here});
    dispatcher.dismiss();
  } else {
    mpi::work(ranks_here);
  }
  MPI_Finalize();
  return code;
} catch (const std::exception& error) {
  return MPI_Abort(MPI_COMM_WORLD, popcheck::cli::report_internal_error(error));
}
