#pragma once

#include <Eigen/Core>
#include <array>
#include <filesystem>
#include <vector>

#include "core/files.h"

namespace restage {

/// A 3D model as triangles: right-handed, Y up, its front toward +Z, in metres.
struct Mesh {
  struct Vertex {
    Eigen::Vector3f position;
    Eigen::Vector3f normal;  ///< Of unit length. Triangles are to be drawn from both sides.
    Eigen::Vector2f uv;      ///< (0, 0) is the texture's top left corner; it repeats.
    Eigen::Vector4f colour;  ///< Linear RGB and alpha; white where the file has none.
  };

  struct Triangle {
    std::array<int, 3> vertices;  ///< Counter-clockwise seen from outside.
    int material = 0;
  };

  /// A surface's colour is the product of the vertices', `colour` and the texture's.
  struct Material {
    Eigen::Vector4f colour = Eigen::Vector4f::Ones();  ///< Linear RGB and alpha.
    int texture = -1;                                  ///< In `textures`; negative for none.
    bool opaque = true;                                ///< Whether alpha is to be ignored.
  };

  std::vector<Vertex> vertices;     ///< All finite, and not all in one place.
  std::vector<Triangle> triangles;  ///< Never empty.
  std::vector<Material> materials;
  std::vector<Bytes> textures;  ///< Picture files in sRGB, as they were found: not decoded, and not checked.
  std::vector<std::string> missing;  ///< The names of textures that could not be read.
};

/// For a model and the files that it names, together.
inline constexpr size_t mostModelBytes = size_t{256} << 20;
inline constexpr size_t mostModelTriangles = 2'000'000;

/// Whether the name ends in .gltf, .glb, .obj or .fbx.
bool isModelFile(const std::filesystem::path& path);

/// Reads the whole scene of a model file, and no file outside its folder. Throws Error if it is broken, has
/// no triangles, or is over a limit.
Mesh readMesh(const std::filesystem::path& path, const Job& job = {});

}  // namespace restage
