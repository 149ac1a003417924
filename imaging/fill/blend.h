#pragma once

#include "imaging/fill/mosaic.h"

namespace restage::fill {

/// One copy's part of the result, in the pixels of the canvas.
struct Piece {
  std::optional<Copy> copy;  ///< Nothing where no source was found: `light` is then the whole of the tone.
  Placed<float> share;       ///< Its weight among the pieces; they overlap a little.
  Tones light;               ///< Added to the source's tones; the size of `share`.
};

/// The pieces of `mosaic`, relit so that they meet each other and the edge of the hole without a step
/// (Perez et al., "Poisson image editing", 2003).
std::vector<Piece> blended(const Canvas& canvas, const Mosaic& mosaic, const Job& job);

}  // namespace restage::fill
