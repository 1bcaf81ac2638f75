#include "apps/mpi/dispatcher.hpp"

#include <nlohmann/json.hpp>

#include "output/formats/job_json.hpp"
#include "output/formats/json.hpp"
#include "support/budget.hpp"

namespace popcheck::mpi {

void Dispatcher::hand_out(Board& board, int rank) {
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
void Dispatcher::take_in(Board& board, Message message) try {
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

void Dispatcher::serve(Board& board) {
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

void Dispatcher::dismiss() {
  for (int rank = 1; rank < std::ssize(workers_); ++rank) send({rank, Tag::End});
}

}  // namespace popcheck::mpi
