#pragma once

#include <span>

namespace restage::training {

/// The processes that `mpirun` or `srun` has started together; otherwise this one alone. There may be only
/// one.
class Team {
 public:
  /// Takes a GPU of its own or a share of the cores. Throws Failure if the launcher is another MPI's.
  Team();
  /// After an exception it does not wait for the others, so that the launcher ends them too.
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool leads() const { return rank_ == 0; }

  /// Replaces `values` by their sums over all members, once all have come here.
  void sum(std::span<double> values) const;

 private:
  bool launched_ = false;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace restage::training
