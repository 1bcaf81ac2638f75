#include "apps/mpi/messages.hpp"

#include <climits>
#include <thread>

#include <mpi.h>

#include "support/errors.hpp"

namespace popcheck::mpi {

// An error in MPI ends all ranks, as it does by default.
void send(const Message& message) {
  POPCHECK_ASSERT(message.text.size() <= INT_MAX);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(message.text.data(), static_cast<int>(message.text.size()), MPI_CHAR, message.rank,
            static_cast<int>(message.tag), MPI_COMM_WORLD, &request);
  int is_sent = 0;
  for (Backoff backoff(std::chrono::microseconds(200));
       MPI_Request_get_status(request, &is_sent, MPI_STATUS_IGNORE), is_sent == 0;)
    backoff.sleep();
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

std::optional<Message> poll() {
  int has_come = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status);
  if (has_come == 0) return std::nullopt;
  int length = 0;
  MPI_Get_count(&status, MPI_CHAR, &length);
  Message message{status.MPI_SOURCE, static_cast<Tag>(status.MPI_TAG), std::string(length, '\0')};
  MPI_Recv(message.text.data(), length, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  return message;
}

void Backoff::sleep() {
  std::this_thread::sleep_for(next_);
  next_ = std::min(2 * next_, most_);
}

}  // namespace popcheck::mpi
