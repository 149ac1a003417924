#include "inference/diffusion.h"

#include <ATen/ops/cat.h>

#include "inference/backbones/backbone.h"
#include "inference/diffusion/preview.h"
#include "inference/diffusion/recent.h"
#include "inference/diffusion/sampler.h"
#include "inference/layers/inferring.h"
#include "inference/weights/safetensors.h"

namespace restage::inference {
namespace {

using Phase = Watcher::Phase;

/// What a prompt's features depend on.
using Reading = std::pair<std::vector<std::string>, std::vector<Picture>>;

}  // namespace

struct Diffusion::State {
  std::unique_ptr<Backbone> backbone;
  Recent<Reading, std::vector<Text>> texts{4};
  Recent<Picture, at::Tensor> latents{16};

  std::vector<Text> read(const Request& request, const Pulse& pulse) {
    Reading reading{{request.prompt},
                    backbone->readsPictures() ? request.references : std::vector<Picture>()};
    if (request.guidance != 1 && !backbone->transformer.embedsGuidance()) reading.first.emplace_back();
    return texts.get(reading, [&] {
      std::vector<Text> features = backbone->read(reading.first, reading.second, pulse);
      for (const Text& text : features) requireFinite(text.tokens, "The text encoder");
      return features;
    });
  }

  std::vector<at::Tensor> encode(const std::vector<Picture>& pictures, const Pulse& pulse) {
    std::vector<at::Tensor> maps;
    for (const Picture& picture : pictures) {
      const double share = 1.0 / static_cast<double>(pictures.size());
      const double done = share * static_cast<double>(maps.size());
      maps.push_back(latents.get(picture, [&] {
        at::Tensor map = backbone->autoencoder.encode(picture, partOf(pulse, done, done + share));
        requireFinite(map, "The VAE's encoder");
        return map;
      }));
    }
    return maps;
  }

  Result run(const Request& request, const Watcher& watcher) {
    const auto pulseIn = [&](Phase phase) -> Pulse {
      return [&watcher, phase](double fraction) { watcher.pulse(phase, fraction); };
    };
    const std::vector<Text> prompts = read(request, pulseIn(Phase::reading));
    const std::vector<at::Tensor> references = encode(request.references, pulseIn(Phase::encoding));
    std::optional<Previewer> previewer;
    if (watcher.preview) previewer.emplace(request.references.front(), references.front());

    Result result;
    const auto observe = [&](const Step& step) {
      requireFinite(step.goal, c10::str("Step ", step.index + 1, " of the transformer"));
      if (previewer) watcher.preview((*previewer)(step.goal));
      if (step.index == 0 && request.keepsFirstStep) {
        result.firstStep = encodeSafetensors({{{"latents", step.latents},
                                               {"text", prompts.front().tokens},
                                               {"rope", step.rope},
                                               {"sigmas", step.sigmas},
                                               {"velocity", step.velocity}}});
      }
    };
    const at::Tensor target =
        sample(*backbone, request, prompts, references, pulseIn(Phase::denoising), observe);
    const at::Tensor decoded = backbone->autoencoder.decode(target, pulseIn(Phase::decoding));
    requireFinite(decoded, "The VAE's decoder");
    result.picture = pictureOf(decoded);
    return result;
  }
};

std::string metadataOf(const std::filesystem::path& file, const std::string& key) {
  return mapSafetensors(file).metadata[key];
}

Diffusion::Diffusion(const Checkpoint& checkpoint, const TokenizerLoader& tokenizers) {
  const Inferring inferring;
  state_ = std::make_unique<State>(loadBackbone(checkpoint, tokenizers));
}

Diffusion::~Diffusion() = default;

int Diffusion::cell() const {
  return static_cast<int>(state_->backbone->autoencoder.cell());
}

Result Diffusion::run(const Request& request, const Watcher& watcher) {
  const Inferring inferring;
  while (true) {
    try {
      return state_->run(request, watcher);
    } catch (const c10::OutOfMemoryError&) {
      if (!state_->backbone->transformer.shedBlocks())
        throw Failure("The GPU has too little free memory, even for one block at a time");
    } catch (const c10::Error& error) {
      const std::string cause = error.what_without_backtrace();
      throw Failure(cause.find("allocate memory") != std::string::npos
                        ? "There is not enough memory for this engine"
                        : "The checkpoint's parts do not fit together: " + cause.substr(0, cause.find('\n')));
    }
  }
}

}  // namespace restage::inference
