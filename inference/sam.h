#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "inference/runtime.h"

namespace restage::inference {

/// SAM 2.1 for still pictures: encode once, prompt many times. Immutable, and safe across threads.
class Sam {
 public:
  /// In the order of the checkpoint's embeddings.
  enum class Label { outside, inside, topLeft, bottomRight };

  /// In the pixels of the encoded picture.
  struct Point {
    float x = 0;
    float y = 0;
    Label label = Label::inside;
  };

  struct Proposal {
    std::vector<float> logits;  ///< maskSide() squared, over the whole picture; positive on the object.
    float quality = 0;          ///< The overlap with the true mask that the network expects.
  };

  struct Encoding;

  /// Loads a checkpoint in the layout of facebook/sam2.1-hiera-tiny, or throws CheckpointError.
  explicit Sam(const std::filesystem::path& folder, Precision precision = Precision::automatic);
  ~Sam();

  /// The sides of the square pictures that it takes, and of the masks that it gives.
  int side() const;
  int maskSide() const;

  std::shared_ptr<const Encoding> encode(
      std::span<const uint8_t> rgb, const Pulse& pulse = [](double) {}) const;

  /// First the answer to a prompt that leaves no doubt, then three readings of one that does.
  /// `earlier`, if given, holds the logits of a mask to improve on.
  std::vector<Proposal> propose(const Encoding& encoding, std::span<const Point> points,
                                std::span<const float> earlier = {}) const;

 private:
  struct Network;
  std::unique_ptr<const Network> network_;
};

}  // namespace restage::inference
