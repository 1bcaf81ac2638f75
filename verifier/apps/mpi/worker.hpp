#pragma once

#include "apps/mpi/cores.hpp"

namespace popcheck::mpi {

/// What each rank but the first does: one job at a time, until it is dismissed. It reads and writes no file.
void work(Share share);

}  // namespace popcheck::mpi
