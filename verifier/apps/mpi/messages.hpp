// Texts between ranks. Open MPI spins while it waits, so all waiting is done here, asleep.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "apps/mpi/cores.hpp"

namespace popcheck::mpi {

constexpr int kFirstRank = 0;

enum class Tag {
  // From the first rank.
  Limits,
  Program,
  Job,
  Stop,  // the job in hand
  End,
  // To it.
  Result,
  Error,    // in the input
  Failure,  // of the program
  NoResult,
};

struct Message {
  int rank;
  Tag tag;
  std::string text;
};

void send(const Message& message);
/// One that has come, from any rank.
std::optional<Message> poll();

/// Sleeps a little longer each time, up to `most`.
class Backoff {
 public:
  explicit Backoff(std::chrono::microseconds most) : most_(most) {}
  void sleep();

 private:
  std::chrono::microseconds next_{50}, most_;
};

/// In worker.cpp, what each rank but the first does: one job at a time. It reads and writes no file.
void work(Share share);

}  // namespace popcheck::mpi
