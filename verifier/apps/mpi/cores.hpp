// Which of its machine's cores a rank uses.
#pragma once

namespace popcheck::mpi {

/// Unless it is told otherwise, Open MPI binds a rank to one core or one socket, as though it had one thread.
/// This gives the rank the cores of its launcher instead. Before any thread starts, as threads inherit them.
void undo_default_binding();

struct Share {
  int ranks_here;  // on this machine
  int threads;     // by default
};

/// All ranks call it together.
Share share_of_machine();

}  // namespace popcheck::mpi
