#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "geometry/mesh.h"
#include "geometry/mesh/isolated.h"
#include "geometry/scene_file.h"
#include "tests/geometry/random_scene.h"
#include "tests/support/temp_folder.h"

namespace restage {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string square =
    "mtllib a.mtl\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    "usemtl m\nf 1/1 2/2 3/3 4/4\n";

class ModelFiles : public testing::Test {
 protected:
  fs::path put(const fs::path& name, const std::string& text) const {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << text;
    return folder_ / name;
  }

  Output scene(const std::string& name, const RandomScene& truth, const std::string& label = "box") const {
    return encodeScene(folder_ / name, truth.camera, truth.floor, std::array{NamedBox{label, truth.box}});
  }

  static std::string failureOf(const fs::path& path) {
    try {
      readMesh(path);
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }

  TempFolder folder_;
};

TEST_F(ModelFiles, AnObjKeepsItsShapeAndItsTexture) {
  put("a.mtl", "newmtl m\nKd 0.5 0.5 0.5\nmap_Kd C:\\work\\wood.png\n");
  put("wood.png", "abc");
  const Mesh mesh = readMesh(put("椅子 1.OBJ", square));
  ASSERT_EQ(mesh.triangles.size(), 2);
  for (const Mesh::Vertex& vertex : mesh.vertices) {
    EXPECT_TRUE(vertex.normal.isApprox(Eigen::Vector3f::UnitZ()));
    EXPECT_EQ(vertex.uv, Eigen::Vector2f(vertex.position.x() / 2, 1 - vertex.position.y()));
  }
  const Mesh::Material& material = mesh.materials[mesh.triangles[0].material];
  EXPECT_EQ(material.colour, Eigen::Vector4f::Ones());
  EXPECT_THAT(mesh.textures.at(material.texture), ElementsAre('a', 'b', 'c'));
}

TEST_F(ModelFiles, NothingOutsideTheFolderIsRead) {
  const fs::path outside = put("outside.png", "abc"), model = put("model/a.obj", square);
  fs::create_symlink(outside, folder_ / "model/link.png");
  for (const std::string& name : {outside.string(), std::string("../outside.png"), std::string("link.png")}) {
    put("model/a.mtl", "newmtl m\nmap_Kd " + name + "\n");
    const Mesh mesh = readMesh(model);
    EXPECT_TRUE(mesh.textures.empty());
    EXPECT_THAT(mesh.missing, ElementsAre(name));
  }
}

TEST_F(ModelFiles, BadFilesNameTheCause) {
  EXPECT_THAT(failureOf(folder_ / "none.glb"), HasSubstr("No such file"));
  EXPECT_THAT(failureOf(put("a.glb", "")), HasSubstr("empty"));
  EXPECT_THAT(failureOf(put("a.stl", square)), HasSubstr("not a glTF, OBJ or FBX"));
  EXPECT_THAT(failureOf(put("a.fbx", "Dear all,\nhere is the model.")), HasSubstr("broken"));
  EXPECT_THAT(failureOf(put("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nl 1 2 3\n")), HasSubstr("no triangles"));
  EXPECT_THAT(failureOf(put("a.obj", "v 0 0 0\nv 1 0 0\nv 0 inf 0\nf 1 2 3\n")), HasSubstr("not finite"));
  fs::resize_file(put("big.glb", ""), mostModelBytes + 1);
  EXPECT_THAT(failureOf(folder_ / "big.glb"), HasSubstr("over 256 MB"));
}

TEST_F(ModelFiles, InstancesCountTowardTheLimit) {
  Json document = Json::parse(scene("a.gltf", RandomScene(0)).bytes);
  Json& nodes = document["nodes"];
  const Json floor =
      *std::find_if(nodes.begin(), nodes.end(), [](Json& node) { return node["name"] == "Floor"; });
  for (size_t i = 0; i < mostModelTriangles / 128; ++i) {
    document["scenes"][0]["nodes"].push_back(nodes.size());
    nodes.push_back({{"mesh", floor["mesh"]}});
  }
  EXPECT_THAT(failureOf(put("a.gltf", document.dump())), HasSubstr("over 2 million triangles"));
}

TEST_F(ModelFiles, DamageGivesASoundMeshOrOneLine) {
  RandomScene truth(0);
  const Bytes whole = scene("a.glb", truth).bytes;
  for (int trial = 0; trial < 60; ++trial) {
    std::string text(whole.begin(), whole.end());
    const int at = truth.random.uniform(0, static_cast<int>(text.size()));
    if (trial % 3 == 0)
      text.resize(at);
    else
      text[std::min(text.find_first_of("012345678", at), text.size() - 1)] = '9';
    try {
      const Mesh mesh = readMesh(put("a.glb", text));
      for (const Mesh::Triangle& triangle : mesh.triangles)
        for (const int vertex : triangle.vertices) ASSERT_TRUE(mesh.vertices.at(vertex).position.allFinite());
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::MatchesRegex("Cannot read [^\n]*a.glb[^\n]+"));
    }
  }
}

TEST(Isolated, SurvivesACrashAndStopsOnCancel) {
  EXPECT_FALSE(isolated([]() -> Bytes { std::abort(); }, {}));
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(isolated([] { return Bytes(pause()); }, {stop.get_token()}), Cancelled);
}

TEST_F(ModelFiles, AnExportedSceneLinesUpWithThePhoto) {
  for (int seed = 0; seed < 6; ++seed) {
    const RandomScene truth(seed);
    const Json document = Json::parse(scene("a.gltf", truth).bytes);
    const Json& node =
        *std::ranges::find_if(document["nodes"], [](const Json& n) { return n.contains("camera"); });
    const std::vector<double> values = node["matrix"];
    const Eigen::Affine3d cameraFromWorld(Eigen::Matrix4d::Map(values.data()).inverse());
    const double yfov = document["cameras"][0]["perspective"]["yfov"];
    const Camera camera =
        Camera::centred(truth.camera.size, truth.camera.size.height / 2.0 / std::tan(yfov / 2));

    const Output file = scene(seed % 2 ? "a.glb" : "a.gltf", truth);
    writeFile(file);
    const Mesh mesh = readMesh(file.path);
    for (const Vec3& corner : truth.box.corners())
      EXPECT_TRUE(std::ranges::any_of(mesh.vertices, [&](const Mesh::Vertex& vertex) {
        const Vec3 point = Vec3(1, -1, -1).cwiseProduct(cameraFromWorld * vertex.position.cast<double>());
        return cv::norm(camera.project(point) - truth.camera.project(corner)) < 0.01 &&
               std::abs(vertex.position.y() - truth.floor.heightOf(corner)) < 1e-4;
      }));
  }
}

TEST_F(ModelFiles, NamesStayTextAndAnEmptySceneIsItsCamera) {
  const RandomScene truth(0);
  const std::string name = "\"猫\" \\ " + std::string(2000, 'x');
  const Json nodes = Json::parse(scene("a.gltf", truth, name).bytes)["nodes"];
  EXPECT_TRUE(std::ranges::any_of(nodes, [&](const Json& node) { return node["name"] == name; }));
  EXPECT_EQ(Json::parse(encodeScene("a.gltf", truth.camera, {}, {}).bytes)["cameras"].size(), 1);
  EXPECT_THROW(scene("a.obj", truth), Error);
}

}  // namespace
}  // namespace restage
