#include "inference/backbones/autoencoders.h"
#include "inference/backbones/backbone.h"
#include "inference/backbones/loading.h"
#include "inference/text/clip.h"
#include "inference/text/t5.h"

namespace restage::inference {
namespace {

constexpr int64_t t5Tokens = 512;

Transformer fluxTransformer(const TransformerFiles& files) {
  const Config& config = files.config;
  const int64_t width = files.width;
  std::vector<Linear> modulations;
  const auto modulation = [&](const std::string& name, int64_t parts) {
    modulations.push_back(files.linear(name + ".linear", width, parts * width));
    return modulations.size() - 1;
  };
  std::vector<Block> blocks;
  for (int64_t i = 0; i < config.size("num_layers"); ++i) {
    const std::string name = "transformer_blocks." + std::to_string(i);
    const Weights block = files.weights / name;
    blocks.push_back(
        {{files.textBranch(block / "attn", files.geluMlp(block / "ff_context"),
                           modulation(name + ".norm1_context", 6)),
          files.pictureBranch(block / "attn", files.geluMlp(block / "ff"), modulation(name + ".norm1", 6))}});
  }
  for (int64_t i = 0; i < config.integer("num_single_layers"); ++i) {
    const std::string name = "single_transformer_blocks." + std::to_string(i);
    const Weights block = files.weights / name;
    const FeedForward mlp{
        {block / "proj_mlp", width, 4 * width}, {block / "proj_out", 5 * width, width}, files.gelu};
    blocks.push_back({{files.pictureBranch(block / "attn", mlp, modulation(name + ".norm", 3))}});
  }
  const int64_t channels = config.size("in_channels");
  Transformer transformer{
      .pictureIn = files.linear("x_embedder", channels, width),
      .textIn = files.linear("context_embedder", config.size("joint_attention_dim"), width),
      .timeIn = files.embedder("time_text_embed.timestep_embedder", 256),
      .pooledIn = files.embedder("time_text_embed.text_embedder", config.size("pooled_projection_dim")),
      .modulationLayers = modulations,
      .blocks = Conveyor(blocks),
      .finalModulation = files.linear("norm_out.linear", width, 2 * width),
      .pictureOut = files.linear("proj_out", width, config.size("out_channels", channels))};
  if (config.flag("guidance_embeds", false))
    transformer.guidanceIn = files.embedder("time_text_embed.guidance_embedder", 256);
  files.weights.finish();
  return transformer;
}

std::vector<int64_t> axesOf(const Config& config) {
  return config.has("axes_dims_rope") ? config.integers("axes_dims_rope") : std::vector<int64_t>{16, 56, 56};
}

template <class Encoder>
Encoder encoderIn(const Component& files) {
  return {files.config, files.weights};
}

class Flux : public Backbone {
 public:
  Flux(const Checkpoint& checkpoint, const TransformerFiles& files, const Component& vae,
       const TokenizerLoader& tokenizers)
      : Backbone(checkpoint, loadKlAutoencoder(vae.config, vae.weights), fluxTransformer(files),
                 {.widths = axesOf(files.config), .textStep = {0, 0, 0}}),
        clipTokenizer_(tokenizers(checkpoint.folder / "tokenizer", Tokenizer::Kind::clip)),
        t5Tokenizer_(tokenizers(checkpoint.folder / "tokenizer_2", Tokenizer::Kind::t5)),
        clip_(encoderIn<Clip>({checkpoint, "text_encoder"})),
        t5_(encoderIn<T5>({checkpoint, "text_encoder_2"})) {}

  std::vector<Text> read(const std::vector<std::string>& prompts, const std::vector<Picture>&,
                         const Pulse& pulse) const override {
    std::vector<Text> texts;
    for (const std::string& prompt : prompts) {
      const std::vector<int64_t> clipIds =
          padded(clipTokenizer_->encode({"<|startoftext|>", prompt}),
                 clipTokenizer_->special("<|endoftext|>"), clipTokenizer_->padding(), clip_.length());
      const std::vector<int64_t> t5Ids =
          padded(t5Tokenizer_->encode({.words = prompt}), t5Tokenizer_->special("</s>"),
                 t5Tokenizer_->padding(), t5Tokens);
      texts.push_back({t5_(t5Ids, pulse), clip_.pooled(clipIds)});
    }
    return texts;
  }

 private:
  std::unique_ptr<const Tokenizer> clipTokenizer_;
  std::unique_ptr<const Tokenizer> t5Tokenizer_;
  Clip clip_;
  T5 t5_;
};

}  // namespace

std::unique_ptr<Backbone> loadFlux(const Checkpoint& checkpoint, const TokenizerLoader& tokenizers) {
  return std::make_unique<Flux>(checkpoint, TransformerFiles(checkpoint), Component(checkpoint, "vae"),
                                tokenizers);
}

}  // namespace restage::inference
