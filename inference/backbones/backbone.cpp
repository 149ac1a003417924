#include "inference/backbones/backbone.h"

#include <numeric>

namespace restage::inference {

Backbone::Backbone(const Checkpoint& checkpoint, Autoencoder vae, Transformer denoiser, Positions numbering)
    : schedule(checkpoint.folder),
      autoencoder(std::move(vae)),
      transformer(std::move(denoiser)),
      positions(std::move(numbering)) {
  const Config config(checkpoint.folder / "transformer");
  const int64_t channels = autoencoder.mean.size(0);
  if (transformer.pictureIn.weight.size(1) != channels || transformer.pictureOut.weight.size(0) != channels)
    config.refuse(c10::str("it must take and give the VAE's ", channels, " channels"));
  const std::vector<int64_t>& widths = positions.widths;
  if (widths.size() != positions.textStep.size() ||
      std::reduce(widths.begin(), widths.end()) != config.size("attention_head_dim") ||
      std::ranges::any_of(widths, [](int64_t width) { return width < 2 || width % 2 != 0; })) {
    config.refuse("its axes_dims_rope do not fill a head");
  }
}

Family familyOf(const std::filesystem::path& folder) {
  static const std::map<std::string, Family> families = {{"QwenImageTransformer2DModel", Family::qwenImage},
                                                         {"FluxTransformer2DModel", Family::flux},
                                                         {"Flux2Transformer2DModel", Family::flux2}};
  const Config config(folder / "transformer");
  const auto found = families.find(config.text("_class_name"));
  if (found == families.end()) config.refuse("no engine runs a " + config.text("_class_name"));
  return found->second;
}

std::unique_ptr<Backbone> loadBackbone(const Checkpoint& checkpoint, const TokenizerLoader& tokenizers) {
  constexpr std::array loaders{loadQwenImage, loadFlux, loadFlux2};
  return loaders[static_cast<size_t>(familyOf(checkpoint.folder))](checkpoint, tokenizers);
}

}  // namespace restage::inference
