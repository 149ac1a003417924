#pragma once

#include "inference/layers/attention.h"
#include "inference/sam.h"
#include "inference/weights/config.h"

namespace restage::inference {

/// The finer maps are stored tile by tile under the coarse one's tokens, as the decoder's enlargements
/// produce them, so that only the finished masks need laying out.
struct Sam::Encoding {
  at::Tensor tokens;  ///< [grid * grid, width]
  at::Tensor medium;  ///< [grid * grid * 4, width / 4]
  at::Tensor fine;    ///< [grid * grid * 16, width / 8]
};

/// Linear layers with ReLUs between them.
class Perceptron {
 public:
  Perceptron(const Weights& weights, int64_t in, int64_t inner, int64_t out, int64_t depth);
  at::Tensor operator()(at::Tensor x) const;

 private:
  std::vector<Linear> layers_;
};

/// The two streams of the decoder, each with the position code that is added to its queries and keys.
struct DecoderStreams {
  at::Tensor prompt;
  at::Tensor promptPositions;
  at::Tensor picture;
  at::Tensor picturePositions;
};

/// Lets the prompt read the picture, and then the picture the prompt.
class TwoWayBlock {
 public:
  TwoWayBlock(const Weights& weights, const Config& config, bool first);
  void operator()(DecoderStreams& streams) const;

 private:
  bool first_;
  Attention amongPrompt_;
  Attention fromPicture_;
  Perceptron perceptron_;
  Attention fromPrompt_;
  std::vector<LayerNorm> norms_;
};

class MaskDecoder {
 public:
  MaskDecoder(const Weights& weights, const Config& config);

  /// `maskTerm` and `gridPositions` are the prompt encoder's.
  std::vector<Sam::Proposal> operator()(const Sam::Encoding& encoding, const at::Tensor& promptTokens,
                                        const at::Tensor& maskTerm, const at::Tensor& gridPositions) const;

 private:
  at::Tensor enlarge(const at::Tensor& picture, const Sam::Encoding& encoding) const;

  int64_t width_;
  int64_t masks_;
  at::Tensor outputTokens_;
  std::vector<TwoWayBlock> blocks_;
  Attention lastAttention_;
  LayerNorm lastNorm_;
  Linear toMedium_;
  LayerNorm mediumNorm_;
  Linear toFine_;
  std::vector<Perceptron> maskHeads_;
  Perceptron qualityHead_;
};

}  // namespace restage::inference
