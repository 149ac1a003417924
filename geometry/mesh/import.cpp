#include "geometry/mesh/import.h"

#include <assimp/GltfMaterial.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <assimp/Importer.hpp>
#include <format>

#include "geometry/mesh/folder.h"

namespace restage {
namespace {

/// A mesh where one node of the scene puts it.
struct Instance {
  const aiMesh* mesh;
  Eigen::Affine3f worldFromMesh;
};

Eigen::Vector3f vectorOf(const aiVector3D& vector) {
  return {vector.x, vector.y, vector.z};
}

Eigen::Vector4f vectorOf(const aiColor4D& colour) {
  const Eigen::Vector4f values(colour.r, colour.g, colour.b, colour.a);
  return values.allFinite() ? values.cwiseMax(0).cwiseMin(1).eval() : Eigen::Vector4f::Ones();
}

void collect(const aiScene& scene, const aiNode& node, const Eigen::Affine3f& worldFromParent,
             std::vector<Instance>& instances) {
  const Eigen::Affine3f worldFromNode =
      worldFromParent * Eigen::Affine3f(Eigen::Matrix4f::Map(node.mTransformation[0]).transpose());
  for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
    instances.push_back({scene.mMeshes[mesh], worldFromNode});
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
    collect(scene, *child, worldFromNode, instances);
}

std::vector<Instance> instancesOf(const aiScene& scene, float metres) {
  std::vector<Instance> instances;
  collect(scene, *scene.mRootNode, Eigen::Affine3f(Eigen::Scaling(metres)), instances);
  size_t triangles = 0, vertices = 0;
  for (const Instance& instance : instances) {
    triangles += instance.mesh->mNumFaces;
    vertices += instance.mesh->mNumVertices;
  }
  if (std::max(triangles, vertices / 3) > mostModelTriangles)
    throw Error(std::format("it has over {} million triangles", mostModelTriangles / 1'000'000));
  return instances;
}

/// How a material's texture is laid on a mesh.
struct Mapping {
  unsigned channel = 0;
  aiUVTransform transform;

  Eigen::Vector2f uvOf(const aiMesh& mesh, unsigned vertex) const {
    if (!mesh.HasTextureCoords(channel)) return Eigen::Vector2f::Zero();
    const Eigen::Vector2f half(0.5, 0.5), stored = vectorOf(mesh.mTextureCoords[channel][vertex]).head<2>();
    const Eigen::Vector2f scaled(stored.x() * transform.mScaling.x, stored.y() * transform.mScaling.y);
    const Eigen::Vector2f uv = Eigen::Rotation2Df(-transform.mRotation) * (scaled - half) + half +
                               Eigen::Vector2f(transform.mTranslation.x, transform.mTranslation.y);
    return uv.allFinite() ? Eigen::Vector2f(uv.x(), 1 - uv.y()) : Eigen::Vector2f::Zero();
  }
};

class Builder {
 public:
  Builder(const aiScene& scene, const ModelFolder& folder) : scene_(scene), folder_(folder) {
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) add(*material);
  }

  void add(const Instance& instance) {
    const aiMesh& part = *instance.mesh;
    const Eigen::Matrix3f linear = instance.worldFromMesh.linear(), forNormals = linear.inverse().transpose();
    const int first = static_cast<int>(mesh_.vertices.size());
    if (!(part.mPrimitiveTypes & aiPrimitiveType_TRIANGLE)) return;
    for (unsigned i = 0; i < part.mNumVertices; ++i) {
      const Eigen::Vector3f position = instance.worldFromMesh * vectorOf(part.mVertices[i]);
      if (!(position.array().abs() < 1e15F).all()) throw Error("it has points that are not finite");
      Eigen::Vector3f normal = Eigen::Vector3f::Zero();
      if (part.HasNormals()) normal = (forNormals * vectorOf(part.mNormals[i])).stableNormalized();
      mesh_.vertices.push_back(
          {position, normal.norm() > 0.5 ? normal : Eigen::Vector3f::UnitY(),
           mappings_[part.mMaterialIndex].uvOf(part, i),
           part.HasVertexColors(0) ? vectorOf(part.mColors[0][i]) : Eigen::Vector4f::Ones()});
    }
    const int second = linear.determinant() < 0 ? 2 : 1;
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
      const auto vertex = [&](int corner) { return first + static_cast<int>(face.mIndices[corner]); };
      if (face.mNumIndices == 3)
        mesh_.triangles.push_back(
            {{vertex(0), vertex(second), vertex(3 - second)}, static_cast<int>(part.mMaterialIndex)});
    }
  }

  Mesh finished() && {
    const auto hasArea = [&](const Mesh::Triangle& triangle) {
      const auto at = [&](int corner) { return mesh_.vertices[triangle.vertices[corner]].position; };
      return !(at(1) - at(0)).cross(at(2) - at(0)).isZero(0);
    };
    if (std::ranges::none_of(mesh_.triangles, hasArea)) throw Error("it has no triangles");
    return std::move(mesh_);
  }

 private:
  void add(const aiMaterial& source) {
    Mesh::Material& material = mesh_.materials.emplace_back();
    Mapping& mapping = mappings_.emplace_back();
    aiString name, alphaMode;
    for (const aiTextureType type : {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}) {
      if (source.GetTexture(type, 0, &name, nullptr, &mapping.channel) != AI_SUCCESS) continue;
      source.Get(AI_MATKEY_UVTRANSFORM(type, 0), mapping.transform);
      material.texture = textureNamed(name.C_Str());
      break;
    }
    // Only in glTF does the colour multiply the texture. Elsewhere the texture takes its place.
    const bool isGltf = source.Get(AI_MATKEY_GLTF_ALPHAMODE, alphaMode) == AI_SUCCESS;
    aiColor4D colour(1, 1, 1, 1);
    if (isGltf || material.texture < 0) source.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
    if (!isGltf) source.Get(AI_MATKEY_OPACITY, colour.a);
    // Some exporters write 0 for "not transparent", and nobody means a surface to be invisible.
    if (!isGltf && colour.a == 0) colour.a = 1;
    material.colour = vectorOf(colour);
    material.opaque = isGltf ? alphaMode == aiString("OPAQUE")
                             : colour.a == 1 && source.GetTextureCount(aiTextureType_OPACITY) == 0;
  }

  int textureNamed(const std::string& name) {
    const auto [entry, isNew] = textures_.emplace(name, static_cast<int>(mesh_.textures.size()));
    if (!isNew) return entry->second;
    if (const aiTexture* texture = scene_.GetEmbeddedTexture(name.c_str());
        texture && texture->mHeight == 0) {
      const auto* bytes = reinterpret_cast<const unsigned char*>(texture->pcData);
      mesh_.textures.emplace_back(bytes, bytes + texture->mWidth);
    } else if (const Bytes* bytes = folder_.find(name)) {
      mesh_.textures.push_back(*bytes);
    } else {
      mesh_.missing.push_back(name);
      entry->second = -1;
    }
    return entry->second;
  }

  const aiScene& scene_;
  const ModelFolder& folder_;
  Mesh mesh_;
  std::vector<Mapping> mappings_;
  std::map<std::string, int> textures_;
};

/// Only FBX has units of its own. Some releases of Assimp put them into the root's matrix as well.
float metresPerUnit(const aiScene& scene) {
  float centimetres = 0;
  if (!scene.mMetaData || !scene.mMetaData->Get("UnitScaleFactor", centimetres)) return 1;
  return centimetres / 100 / std::cbrt(std::abs(scene.mRootNode->mTransformation.Determinant()));
}

const aiScene& checked(const aiScene* scene, const Assimp::Importer& importer) {
  if (!scene) throw Error(std::format("it is broken ({:.120})", importer.GetErrorString()));
  if (!scene->mRootNode || !scene->HasMeshes()) throw Error("it has no triangles");
  return *scene;
}

}  // namespace

Mesh importMesh(const std::filesystem::path& path) {
  Assimp::Importer importer;
  auto* folder = new ModelFolder(path);
  importer.SetIOHandler(folder);
  const Bytes* bytes = folder->find(path.filename());
  if (!bytes || bytes->empty()) throw Error(bytes ? "it is empty" : "it is not an ordinary file");
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, 50);
  const aiScene& read = checked(
      importer.ReadFile(path.filename(), aiProcess_ValidateDataStructure | aiProcess_Triangulate), importer);
  const float metres = metresPerUnit(read);
  // Counted before the slow steps, so that an oversized model is refused quickly.
  instancesOf(read, metres);
  const aiScene& scene = checked(
      importer.ApplyPostProcessing(aiProcess_GenSmoothNormals | aiProcess_JoinIdenticalVertices), importer);
  Builder builder(scene, *folder);
  for (const Instance& instance : instancesOf(scene, metres)) builder.add(instance);
  return std::move(builder).finished();
}

}  // namespace restage
