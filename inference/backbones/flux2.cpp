#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>

#include "inference/backbones/autoencoders.h"
#include "inference/backbones/backbone.h"
#include "inference/backbones/loading.h"
#include "inference/text/language_model.h"

namespace restage::inference {
namespace {

constexpr int64_t textTokens = 512;
constexpr std::array<int64_t, 3> textDepths{9, 18, 27};

/// Qwen3's chat template, with thinking turned off.
constexpr const char* opening = "<|im_start|>user\n";
constexpr const char* closing = "<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n\n";

/// All blocks share these.
enum SharedModulation : size_t { ofText, ofPictures, ofSingles };

/// The outputs of `in` from `first` on are the gate and then what it multiplies.
FeedForward swiglu(const Linear& in, int64_t first, Linear down) {
  const int64_t hidden = (in.weight.size(0) - first) / 2;
  return {in.outputs(first + hidden, hidden), std::move(down), Activation::silu, in.outputs(first, hidden)};
}

std::vector<Block> loadBlocks(const TransformerFiles& files) {
  const int64_t width = files.width;
  const auto hidden = static_cast<int64_t>(static_cast<double>(width) * files.config.number("mlp_ratio"));
  const auto mlp = [&](const Weights& own) {
    return swiglu({own / "linear_in", width, 2 * hidden, Bias::without}, 0,
                  {own / "linear_out", hidden, width, Bias::without});
  };
  std::vector<Block> blocks;
  for (int64_t i = 0; i < files.config.size("num_layers"); ++i) {
    const Weights block = files.weights / "transformer_blocks" / i;
    blocks.push_back({{files.textBranch(block / "attn", mlp(block / "ff_context"), ofText),
                       files.pictureBranch(block / "attn", mlp(block / "ff"), ofPictures)}});
  }
  for (int64_t i = 0; i < files.config.integer("num_single_layers"); ++i) {
    const Weights own = files.weights / "single_transformer_blocks" / i / "attn";
    const Linear all(own / "to_qkv_mlp_proj", width, 3 * width + 2 * hidden, Bias::without);
    blocks.push_back(
        {{{all.outputs(0, width), all.outputs(width, width), all.outputs(2 * width, width),
           files.headNorm(own / "norm_q"), files.headNorm(own / "norm_k"), std::nullopt,
           swiglu(all, 3 * width, {own / "to_out", width + hidden, width, Bias::without}), ofSingles}}});
  }
  return blocks;
}

Transformer flux2Transformer(TransformerFiles files) {
  files.biased = Bias::without;
  const Config& config = files.config;
  const int64_t width = files.width, channels = config.size("in_channels");
  const int64_t waves = config.size("timestep_guidance_channels");
  Transformer transformer{
      .pictureIn = files.linear("x_embedder", channels, width),
      .textIn = files.linear("context_embedder", config.size("joint_attention_dim"), width),
      .timeIn = files.embedder("time_guidance_embed.timestep_embedder", waves),
      .modulationLayers = {files.linear("double_stream_modulation_txt.linear", width, 6 * width),
                           files.linear("double_stream_modulation_img.linear", width, 6 * width),
                           files.linear("single_stream_modulation.linear", width, 3 * width)},
      .blocks = Conveyor(loadBlocks(files)),
      .finalModulation = files.linear("norm_out.linear", width, 2 * width),
      .pictureOut = files.linear("proj_out", width, config.size("out_channels", channels))};
  // klein's pipeline passes no guidance, even to a transformer that could take it.
  files.weights.finish({"time_guidance_embed.guidance_embedder."});
  return transformer;
}

LanguageModel loadReader(const Component& files) {
  LanguageModel model(files.config, files.weights.holds("model") ? files.weights / "model" : files.weights);
  if (model.depth() < textDepths.back())
    files.config.refuse(c10::str("it needs ", textDepths.back(), " layers"));
  files.weights.finish({"lm_head."});
  return model;
}

class Flux2 : public Backbone {
 public:
  Flux2(const Checkpoint& checkpoint, const TransformerFiles& files, const Component& vae,
        const TokenizerLoader& tokenizers)
      : Backbone(checkpoint, loadKlAutoencoder(vae.config, vae.weights), flux2Transformer(files),
                 {.widths = files.config.integers("axes_dims_rope"),
                  .theta = files.config.number("rope_theta"),
                  .streamStep = 10,
                  .textStep = {0, 0, 0, 1}}),
        tokenizer_(tokenizers(checkpoint.folder / "tokenizer", Tokenizer::Kind::qwen)),
        model_(loadReader({checkpoint, "text_encoder"})) {
    drawsNoisePacked = true;
  }

  std::vector<Text> read(const std::vector<std::string>& prompts, const std::vector<Picture>&,
                         const Pulse& pulse) const override {
    std::vector<Text> texts;
    for (const std::string& prompt : prompts) {
      const std::vector<int64_t> ids = tokenizer_->encode({opening, prompt, closing});
      const at::Tensor x = model_.embed(padded(ids, std::nullopt, tokenizer_->padding(), textTokens));
      const Surroundings surroundings{causalBias(textTokens, std::ssize(ids), x.device()),
                                      model_.rope(at::arange(textTokens))};
      texts.push_back({at::cat(model_.states(x, surroundings, textDepths, pulse), 1)});
    }
    return texts;
  }

  /// The publisher's fit: one line for 10 steps and one for 200, which alone serves large pictures.
  double mu(Grid grid, int steps) const override {
    const auto tokens = static_cast<double>(grid.tokens());
    const double at10 = 8.73809524e-05 * tokens + 1.89833333, at200 = 0.00016927 * tokens + 0.45666666;
    return tokens > 4300 ? at200 : std::lerp(at10, at200, (steps - 10) / 190.0);
  }

 private:
  std::unique_ptr<const Tokenizer> tokenizer_;
  LanguageModel model_;
};

}  // namespace

std::unique_ptr<Backbone> loadFlux2(const Checkpoint& checkpoint, const TokenizerLoader& tokenizers) {
  return std::make_unique<Flux2>(checkpoint, TransformerFiles(checkpoint), Component(checkpoint, "vae"),
                                 tokenizers);
}

}  // namespace restage::inference
