#pragma once

#include "inference/diffusion/block.h"

namespace restage::inference {

/// Brings a transformer's blocks from their files to the device, each while the one before it computes.
/// It keeps as many there as memory allows, where that saves work: on a GPU, and in int8.
class Conveyor {
 public:
  explicit Conveyor(std::vector<Block> blocks) : stored_(std::move(blocks)), kept_(stored_.size()) {}

  size_t size() const { return stored_.size(); }
  void forEach(const std::function<void(const Block&, size_t index)>& visit);
  /// One block out of turn.
  Block at(size_t index) const;

  /// Gives up half of the blocks that it keeps, for good. False if it keeps none.
  bool shed();

 private:
  bool hasRoom();

  std::vector<Block> stored_;
  std::vector<std::optional<Block>> kept_;
  bool full_ = false;
};

}  // namespace restage::inference
