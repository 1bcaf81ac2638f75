// The first rank's side: it hands out jobs to the others, while its own threads take jobs too.
#pragma once

#include <vector>

#include "analyses/studies/batch.hpp"
#include "apps/mpi/cores.hpp"
#include "apps/mpi/messages.hpp"

namespace popcheck::mpi {

class Dispatcher final : public Helpers {
 public:
  explicit Dispatcher(int ranks) : workers_(ranks) {}

  void serve(Board& board) override;
  /// Lets the other ranks end.
  void dismiss();

 private:
  struct Worker {
    std::optional<std::size_t> job;
    const Program* program = nullptr;  // that it has
  };

  void hand_out(Board& board, int rank);
  void take_in(Board& board, Message message);

  std::vector<Worker> workers_;  // by rank; the first is not used
  int busy_ = 0;
};

/// In worker.cpp, the other side: one job at a time, until it is dismissed. It reads and writes no file.
void work(Share share);

}  // namespace popcheck::mpi
