#include "training/loop/team.h"

#include <ATen/Parallel.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <mpi.h>

#include <thread>

#include "inference/device.h"
#include "inference/runtime.h"

namespace restage::training {
namespace {

/// How many processes the launcher says that it started.
int launchedProcesses() {
  for (const char* name : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) return static_cast<int>(std::strtol(value, nullptr, 10));
  }
  return 1;
}

void shareMachine() {
  MPI_Comm machine{};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int rank = 0, size = 1;
  MPI_Comm_rank(machine, &rank);
  MPI_Comm_size(machine, &size);
  MPI_Comm_free(&machine);
  at::set_num_threads(
      std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / size, 1, at::get_num_threads()));
  if (!inference::usesGpu()) return;
  const c10::impl::VirtualGuardImpl cuda(c10::kCUDA);
  cuda.setDevice({c10::kCUDA, static_cast<c10::DeviceIndex>(rank % cuda.deviceCount())});
}

}  // namespace

Team::Team() : launched_(launchedProcesses() > 1) {
  if (!launched_) return;
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  if (size_ == 1)
    throw inference::Failure(
        "The processes cannot find each other; start them with MPICH's mpirun, or with srun --mpi=pmi2");
  shareMachine();
}

Team::~Team() {
  if (launched_ && std::uncaught_exceptions() == 0) MPI_Finalize();
}

void Team::sum(std::span<double> values) const {
  if (launched_)
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
}

}  // namespace restage::training
