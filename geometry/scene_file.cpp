#include "geometry/scene_file.h"

#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Base64.hpp>
#include <assimp/Exporter.hpp>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "geometry/layout_image.h"
#include "geometry/mesh/extension.h"

namespace restage {
namespace {

using Json = nlohmann::json;

constexpr size_t chunkHeader = 8, fileHeader = 12;

/// A node's place in the file's world.
struct Frame {
  Eigen::Matrix3d axes;
  Vec3 origin;

  aiMatrix4x4 matrix() const {
    aiMatrix4x4 result;
    for (int row = 0; row < 3; ++row)
      for (int column = 0; column < 4; ++column)
        result[row][column] = static_cast<float>(column < 3 ? axes(row, column) : origin[row]);
    return result;
  }
};

/// An array as Assimp's objects own them.
template <class Value>
Value* ownedCopy(const std::vector<Value>& values, unsigned& count) {
  count = values.size();
  auto* array = new Value[count];
  std::ranges::copy(values, array);
  return array;
}

aiMaterial* materialOf(const cv::Vec3b& srgb) {
  const auto linear = [&](int channel) { return std::pow((srgb[channel] / 255.F + 0.055F) / 1.055F, 2.4F); };
  const aiColor4D colour(linear(0), linear(1), linear(2), 1);
  const float metallic = 0;
  auto* material = new aiMaterial;
  material->AddProperty(&colour, 1, AI_MATKEY_BASE_COLOR);
  material->AddProperty(&metallic, 1, AI_MATKEY_METALLIC_FACTOR);
  return material;
}

/// Gathers nodes, which it hands over to a scene.
class SceneBuilder {
 public:
  /// The tiles are in the node's own frame.
  void add(const std::string& name, const Frame& frame, const std::vector<Tile>& tiles) {
    std::map<unsigned, std::vector<aiVector3D>> corners;
    for (const Tile& tile : tiles) {
      const auto [entry, isNew] =
          colours_.try_emplace({tile.colour[0], tile.colour[1], tile.colour[2]}, materials_.size());
      if (isNew) materials_.push_back(materialOf(tile.colour));
      for (const int i : {0, 1, 2, 0, 2, 3})
        corners[entry->second].emplace_back(tile.corners[i].x(), tile.corners[i].y(), tile.corners[i].z());
    }
    std::vector<unsigned> meshes;
    meshes.reserve(corners.size());
    for (const auto& [material, points] : corners) meshes.push_back(addMesh(material, points));
    aiNode* node = nodes_.emplace_back(new aiNode(name));
    node->mTransformation = frame.matrix();
    if (!meshes.empty()) node->mMeshes = ownedCopy(meshes, node->mNumMeshes);
  }

  void handTo(aiScene& scene) {
    scene.mRootNode = new aiNode("Restage");
    scene.mRootNode->addChildren(nodes_.size(), nodes_.data());
    if (meshes_.empty()) scene.mFlags = AI_SCENE_FLAGS_INCOMPLETE;
    scene.mMeshes = ownedCopy(meshes_, scene.mNumMeshes);
    scene.mMaterials = ownedCopy(materials_, scene.mNumMaterials);
  }

 private:
  unsigned addMesh(unsigned material, const std::vector<aiVector3D>& points) {
    aiMesh* mesh = meshes_.emplace_back(new aiMesh);
    mesh->mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
    mesh->mMaterialIndex = material;
    mesh->mVertices = ownedCopy(points, mesh->mNumVertices);
    std::vector<aiFace> faces(points.size() / 3);
    for (unsigned i = 0; i < faces.size(); ++i)
      faces[i].mIndices = ownedCopy<unsigned>({3 * i, 3 * i + 1, 3 * i + 2}, faces[i].mNumIndices);
    mesh->mFaces = ownedCopy(faces, mesh->mNumFaces);
    return meshes_.size() - 1;
  }

  std::vector<aiNode*> nodes_;
  std::vector<aiMesh*> meshes_;
  std::vector<aiMaterial*> materials_;
  std::map<std::array<uchar, 3>, unsigned> colours_;
};

/// The camera is the root's first child, and the boxes are its last.
void build(aiScene& scene, const Camera& camera, const std::optional<Plane>& floor,
           std::span<const NamedBox> named) {
  std::vector<Box> boxes(named.size());
  std::ranges::transform(named, boxes.begin(), &NamedBox::box);
  const Vec3 up = floor ? floor->normal : Vec3(-Vec3::UnitY());
  const Eigen::Matrix3d worldFromCamera = levelAxes(up).transpose();
  const Vec3 eye(0, floor ? floor->distance : 0, 0);

  SceneBuilder builder;
  builder.add("Camera", {worldFromCamera * Vec3(1, -1, -1).asDiagonal(), eye}, {});
  if (floor) {
    const Checkerboard board = checkerboardUnder(camera, *floor, boxes);
    builder.add("Floor", {Eigen::Matrix3d::Identity(), eye + worldFromCamera * board.centre},
                tilesOf({Vec3::Zero(), Vec3::UnitX(), Vec3::UnitZ(), board.side, board.tiles}));
  }
  for (const Box& box : boxes) {
    std::vector<Tile> faces;
    faces.reserve(allFaces.size());
    for (const Face face : allFaces)
      faces.push_back({cornersOf({Vec3::UnitY() * box.size.y() / 2, box.size}, face), strongColourOf(face)});
    builder.add("Box", {worldFromCamera * box.axes, eye + worldFromCamera * box.foot()}, faces);
  }
  builder.handTo(scene);
}

/// The two chunks of a GLB file.
struct Gltf {
  Json document;
  Bytes buffer;
};

Gltf exported(const aiScene& scene) {
  Assimp::Exporter exporter;
  const aiExportDataBlob* blob = exporter.ExportToBlob(&scene, "glb2");
  if (!blob) throw Error("Cannot export the scene: " + oneLine(exporter.GetErrorString()));
  const std::span file(static_cast<const unsigned char*>(blob->data), blob->size);
  uint32_t length = 0;
  std::memcpy(&length, &file[fileHeader], sizeof length);
  const auto text = file.subspan(fileHeader + chunkHeader, length);
  const auto buffer = file.subspan(std::min(file.size(), fileHeader + 2 * chunkHeader + length));
  return {Json::parse(text.begin(), text.end()), {buffer.begin(), buffer.end()}};
}

/// Assimp 5.4 writes no cameras to glTF, and drops long names.
void complete(Json& document, const Camera& camera, std::span<const NamedBox> boxes) {
  Json& nodes = document["nodes"];
  const std::vector<size_t> children = nodes[document["scenes"][0]["nodes"][0].get<size_t>()]["children"];
  for (size_t i = 0; i < boxes.size(); ++i)
    nodes[children[children.size() - boxes.size() + i]]["name"] = boxes[i].name;
  nodes[children[0]]["camera"] = 0;
  const Json lens{{"yfov", 2 * std::atan(camera.size.height / (2 * camera.focal))},
                  {"aspectRatio", camera.size.aspectRatio()},
                  {"znear", 0.01},
                  {"zfar", 2000}};
  document["cameras"] = {{{"name", "Camera"},
                          {"type", "perspective"},
                          {"perspective", lens},
                          {"extras", {{"width", camera.size.width}, {"height", camera.size.height}}}}};
}

Bytes textOf(const Json& document) {
  const std::string text = document.dump(-1, ' ', false, Json::error_handler_t::replace);
  return {text.begin(), text.end()};
}

Bytes glbOf(const Gltf& gltf) {
  Bytes text = textOf(gltf.document);
  text.resize((text.size() + 3) / 4 * 4, ' ');
  Bytes file{'g', 'l', 'T', 'F', 2, 0, 0, 0, 0, 0, 0, 0};
  const auto setLength = [&](size_t at, uint32_t length) { std::memcpy(&file[at], &length, sizeof length); };
  const auto addChunk = [&](const char* type, const Bytes& content) {
    const size_t start = file.size();
    file.resize(start + chunkHeader + content.size());
    setLength(start, content.size());
    std::copy_n(type, 4, &file[start + 4]);
    std::ranges::copy(content, &file[start + chunkHeader]);
  };
  addChunk("JSON", text);
  if (!gltf.buffer.empty()) addChunk("BIN", gltf.buffer);
  setLength(8, file.size());
  return file;
}

}  // namespace

Output encodeScene(const std::filesystem::path& path, const Camera& camera, const std::optional<Plane>& floor,
                   std::span<const NamedBox> boxes) {
  const std::string extension = lowerExtension(path);
  if (extension != ".glb" && extension != ".gltf")
    throw Error("Cannot write " + inQuotes(path) + ": a scene's name must end in .glb or .gltf");
  aiScene scene;
  build(scene, camera, floor, boxes);
  Gltf gltf = exported(scene);
  complete(gltf.document, camera, boxes);
  if (gltf.buffer.empty()) gltf.document.erase("buffers");
  if (extension == ".glb") return {path, glbOf(gltf)};
  if (!gltf.buffer.empty())
    gltf.document["buffers"][0]["uri"] =
        "data:application/octet-stream;base64," + Assimp::Base64::Encode(gltf.buffer);
  return {path, textOf(gltf.document)};
}

}  // namespace restage
