#pragma once

#include <optional>

#include "geometry/mesh.h"
#include "imaging/draft/view.h"
#include "imaging/insert.h"

namespace restage {

struct TexturedMesh {
  Mesh mesh;  ///< With the centre of its bottom at the origin.
  Vec3 size;
  std::vector<std::optional<Pyramid>> textures;  ///< Premultiplied linear light.
};

/// Centres the mesh, and decodes those of its textures that can be.
std::shared_ptr<const TexturedMesh> texturedMesh(Mesh given, const Job& job);

struct Asset {
  std::shared_ptr<const TexturedMesh> model;  ///< Null for a cut-out.
  Patch cutout;                               ///< Where it lay in its own picture.
  cv::Size canvas;                            ///< The size of that picture.
  std::optional<double> pixelsPerMetre;
  std::optional<cv::Vec3f> white;  ///< In the light that it was photographed in.
};

struct Insert {
  std::shared_ptr<const Asset> asset;
  cv::Point2d at;
  double zoom = 1;      ///< Pixels of the photo to one of a cut-out's, or to a metre of a model at its foot.
  bool pasted = false;  ///< Whether the photo shows it there already, without a shadow.
};

/// The colour that white paper would have in the light of `photo`, guessed cautiously from its bright parts.
cv::Vec3f whiteOf(const Photo& photo);

}  // namespace restage
