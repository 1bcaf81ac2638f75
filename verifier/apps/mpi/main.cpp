// popcheck-mpi. The first rank is the program as ever, with the others to help it.
#include <mpi.h>

#include "apps/cli/console.hpp"
#include "apps/cli/program.hpp"
#include "apps/cli/signals.hpp"
#include "apps/mpi/cores.hpp"
#include "apps/mpi/dispatcher.hpp"

namespace {

// mpirun exits with 1 for failures of its own. scripts/popcheck-mpirun tells those from a violation by asking
// for codes that mpirun does not use.
int code_for_launcher(int code) {
  constexpr int kRaised = 100;
  return code == 0 || popcheck::cli::environment("POPCHECK_MPIRUN").empty() ? code : kRaised + code;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace popcheck;
  mpi::undo_default_binding();
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &threading);
  if (threading < MPI_THREAD_SERIALIZED) {
    cli::complain("popcheck: error: this MPI does not offer MPI_THREAD_SERIALIZED");
    MPI_Abort(MPI_COMM_WORLD, kBadInput);
  }
  cli::handle_signals();
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const mpi::Share share = mpi::share_of_machine();
  int code = 0;  // mpirun gives that of the one rank that has another
  if (rank == mpi::kFirstRank) {
    int ranks = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    mpi::Dispatcher dispatcher(ranks);
    code = cli::run_program(argc, argv, {&dispatcher, share.ranks_here, share.threads});
    dispatcher.dismiss();
  } else {
    mpi::work(share);
  }
  MPI_Finalize();
  return code_for_launcher(code);
} catch (const std::exception& error) {
  return MPI_Abort(MPI_COMM_WORLD, code_for_launcher(popcheck::cli::report_internal_error(error)));
}
