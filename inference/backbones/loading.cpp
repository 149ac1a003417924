#include "inference/backbones/loading.h"

#include "inference/device.h"

namespace restage::inference {
namespace {

Weights weightsOf(const Checkpoint& checkpoint, const std::string& name) {
  Precision precision = checkpoint.precision;
  if (precision == Precision::automatic && usesGpu()) precision = Precision::bf16;
  if (precision == Precision::automatic && usesInt8()) precision = Precision::int8;
  return Weights(checkpoint.folder / name, precision).streamed();
}

}  // namespace

Component::Component(const Checkpoint& checkpoint, const std::string& name)
    : config(checkpoint.folder / name), weights(weightsOf(checkpoint, name).unquantised()) {}

TransformerFiles::TransformerFiles(const Checkpoint& checkpoint)
    : config(checkpoint.folder / "transformer"),
      weights(weightsOf(checkpoint, "transformer")),
      headWidth(config.size("attention_head_dim")),
      width(headWidth * config.size("num_attention_heads")),
      gelu(checkpoint.sigmoidGelu ? Activation::sigmoidGelu : Activation::tanhGelu) {
  weights = weights.adapted(checkpoint.lora ? std::make_shared<Lora>(*checkpoint.lora) : checkpoint.learning);
}

Linear TransformerFiles::linear(const std::string& name, int64_t in, int64_t out) const {
  return {weights.unquantised() / name, in, out, biased};
}

FeedForward TransformerFiles::embedder(const std::string& name, int64_t in) const {
  return {linear(name + ".linear_1", in, width), linear(name + ".linear_2", width, width), Activation::silu};
}

FeedForward TransformerFiles::geluMlp(const Weights& own) const {
  return {{own / "net.0.proj", width, 4 * width}, {own / "net.2", 4 * width, width}, gelu};
}

RmsNorm TransformerFiles::headNorm(const Weights& own) const {
  return {own, headWidth, config.number("eps", 1e-6)};
}

Branch TransformerFiles::textBranch(const Weights& attention, FeedForward mlp, size_t modulation) const {
  const auto square = [&](const char* name) { return Linear(attention / name, width, width, biased); };
  return {square("add_q_proj"),
          square("add_k_proj"),
          square("add_v_proj"),
          headNorm(attention / "norm_added_q"),
          headNorm(attention / "norm_added_k"),
          square("to_add_out"),
          std::move(mlp),
          modulation};
}

Branch TransformerFiles::pictureBranch(const Weights& attention, FeedForward mlp, size_t modulation) const {
  const auto square = [&](const char* name) { return Linear(attention / name, width, width, biased); };
  const bool parallel = mlp.down.weight.size(1) > mlp.up.weight.size(0);
  return {square("to_q"),
          square("to_k"),
          square("to_v"),
          headNorm(attention / "norm_q"),
          headNorm(attention / "norm_k"),
          parallel ? std::nullopt : std::optional(square("to_out.0")),
          std::move(mlp),
          modulation};
}

std::vector<int64_t> padded(std::vector<int64_t> ids, std::optional<int64_t> last, int64_t padding,
                            int64_t length) {
  ids.resize(std::min(std::ssize(ids), last ? length - 1 : length));
  if (last) ids.push_back(*last);
  ids.resize(length, padding);
  return ids;
}

}  // namespace restage::inference
