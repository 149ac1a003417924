#pragma once

#include "inference/diffusion/autoencoder.h"
#include "inference/diffusion/positions.h"
#include "inference/diffusion/schedule.h"
#include "inference/diffusion/transformer.h"

namespace restage::inference {

/// All that differs between the families of models.
class Backbone {
 public:
  virtual ~Backbone() = default;

  /// The features of each prompt. `pictures` are the references if it readsPictures, and otherwise none.
  virtual std::vector<Text> read(const std::vector<std::string>& prompts,
                                 const std::vector<Picture>& pictures, const Pulse& pulse) const = 0;
  virtual bool readsPictures() const { return false; }
  /// How far the noise levels are shifted.
  virtual double mu(Grid grid, int /*steps*/) const { return schedule.mu(grid.tokens()); }

  Schedule schedule;
  /// That of its Lightning adapters, which need few steps and no guidance.
  std::optional<Schedule> distilled;
  Autoencoder autoencoder;
  Transformer transformer;
  Positions positions;
  bool drawsNoisePacked = false;

 protected:
  /// Throws CheckpointError if the parts do not fit together.
  Backbone(const Checkpoint& checkpoint, Autoencoder vae, Transformer denoiser, Positions numbering);
};

/// Throws CheckpointError.
std::unique_ptr<Backbone> loadBackbone(const Checkpoint& checkpoint, const TokenizerLoader& tokenizers);

std::unique_ptr<Backbone> loadQwenImage(const Checkpoint& checkpoint, const TokenizerLoader& tokenizers);
std::unique_ptr<Backbone> loadFlux(const Checkpoint& checkpoint, const TokenizerLoader& tokenizers);
std::unique_ptr<Backbone> loadFlux2(const Checkpoint& checkpoint, const TokenizerLoader& tokenizers);

}  // namespace restage::inference
