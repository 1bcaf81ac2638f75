// popcheck-mpi. The first rank is the program as ever, with the others to help it.
#include <vector>

#include <mpi.h>
#include <nlohmann/json.hpp>

#include "analyses/studies/batch.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/program.hpp"
#include "apps/cli/signals.hpp"
#include "apps/mpi/cores.hpp"
#include "apps/mpi/messages.hpp"
#include "output/formats/job_json.hpp"
#include "output/formats/json.hpp"
#include "support/budget.hpp"
#include "support/machine.hpp"

namespace popcheck::mpi {
namespace {

// The first rank's side: it hands out jobs to the others, while its own threads take jobs too.
class Dispatcher final : public Helpers {
 public:
  explicit Dispatcher(int ranks) : workers_(ranks) {}

  void serve(Board& board) override {
    for (int rank = 1; rank < std::ssize(workers_); ++rank) hand_out(board, rank);
    bool has_stopped = false;
    while (busy_ > 0) {
      std::optional<Message> message;
      for (Backoff backoff(std::chrono::milliseconds(1)); !(message = poll()); backoff.sleep()) {
        // Each has its own clock for the time limit.
        const std::optional<GaveUp> end = board.budget().exhausted();
        if (!end || end->cause() != Cause::Interrupt || std::exchange(has_stopped, true)) continue;
        for (int rank = 1; rank < std::ssize(workers_); ++rank) send({rank, Tag::Stop});
      }
      take_in(board, std::move(*message));
    }
  }

  // Lets the other ranks end.
  void dismiss() {
    for (int rank = 1; rank < std::ssize(workers_); ++rank) send({rank, Tag::End});
  }

 private:
  struct Worker {
    std::optional<std::size_t> job;
    const Program* program = nullptr;  // that it has
  };

  void hand_out(Board& board, int rank) {
    Worker& worker = workers_[rank];
    worker.job = board.take();
    if (!worker.job) return;
    const Job& job = board.job(*worker.job);
    if (worker.program == nullptr) {
      const Budget::Settings limits = board.budget().settings();
      const BatchSettings& batch = board.settings();
      send({rank, Tag::Limits,
            to_line({{"threads", batch.helper_threads},
                     {"memory", or_null(limits.memory)},
                     {"seconds", or_null(limits.seconds)},
                     {"case_seconds", or_null(batch.case_seconds)},
                     {"traces", batch.keeps_traces || batch.store != nullptr}})});
    }
    if (std::exchange(worker.program, job.program.get()) != job.program.get())
      send({rank, Tag::Program, encode_program(*job.program)});
    send({rank, Tag::Job, encode_job(job)});
    ++busy_;
  }

  // The next job goes out first, so that the worker does not wait for this one to be read and stored.
  void take_in(Board& board, Message message) try {
    const std::size_t number = std::exchange(workers_[message.rank].job, std::nullopt).value();
    --busy_;
    if (message.tag == Tag::Error) throw InputError(message.text);
    if (message.tag == Tag::Failure) throw std::logic_error(message.text);
    if (message.tag == Tag::NoResult) return;
    hand_out(board, message.rank);
    Finished finished =
        decode_finished(std::move(message.text), board.job(number), board.settings().keeps_traces);
    // A signal to one rank is meant for all.
    if (finished.result.limits.contains(Cause::Interrupt)) board.budget().abandon();
    board.finish(number, std::move(finished));
  } catch (...) {
    board.fail();
  }

  std::vector<Worker> workers_;  // by rank; the first is not used
  int busy_ = 0;
};

// mpirun exits with 1 for failures of its own. scripts/popcheck-mpirun tells those from a violation by asking
// for codes that mpirun does not use.
int code_for_launcher(int code) {
  constexpr int kRaised = 100;
  return code == 0 || environment("POPCHECK_MPIRUN").empty() ? code : kRaised + code;
}

}  // namespace
}  // namespace popcheck::mpi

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
  return mpi::code_for_launcher(code);
} catch (const std::exception& error) {
  const int code = popcheck::cli::report_internal_error(error);
  return MPI_Abort(MPI_COMM_WORLD, popcheck::mpi::code_for_launcher(code));
}
