#include "document/project/archive.h"
#include "document/project/fields.h"

namespace restage::project {

StoredModel storedModelOf(const TexturedMesh& model) {
  StoredModel stored;
  for (const auto& [position, normal, uv, colour] : model.mesh.vertices) {
    const auto row = (Eigen::Vector<float, 12>() << position, normal, uv, colour).finished();
    stored.vertices.push_back(cv::Mat1f(1, 12, const_cast<float*>(row.data())));
  }
  for (const auto& [corners, material] : model.mesh.triangles)
    stored.triangles.push_back(cv::Mat1i(cv::Matx<int, 1, 4>(corners[0], corners[1], corners[2], material)));
  for (const auto& [colour, texture, opaque] : model.mesh.materials)
    stored.materials.push_back(
        cv::Mat1f(cv::Matx16f(colour[0], colour[1], colour[2], colour[3], texture, opaque ? 1 : 0)));
  for (const Bytes& file : model.mesh.textures) stored.textures.emplace_back(file);
  return stored;
}

std::shared_ptr<const TexturedMesh> modelFrom(const StoredModel& stored, const Job& job) {
  require(stored.vertices.cols == 12 && stored.triangles.cols == 4 && stored.materials.cols == 6 &&
              static_cast<size_t>(stored.triangles.rows) <= mostModelTriangles &&
              cv::checkRange(stored.triangles.colRange(0, 3), true, nullptr, 0, stored.vertices.rows) &&
              cv::checkRange(stored.triangles.col(3), true, nullptr, 0, stored.materials.rows) &&
              cv::checkRange(stored.materials.col(4), true, nullptr, -1,
                             static_cast<double>(stored.textures.size()) - 0.5),
          "a 3D model is not whole");
  Mesh mesh;
  for (int i = 0; i < stored.vertices.rows; ++i) {
    const Eigen::Map<const Eigen::Vector<float, 12>> row(stored.vertices[i]);
    mesh.vertices.push_back({row.head<3>(), row.segment<3>(3), row.segment<2>(6), row.tail<4>()});
  }
  for (int i = 0; i < stored.triangles.rows; ++i) {
    const int* row = stored.triangles[i];
    mesh.triangles.push_back({{row[0], row[1], row[2]}, row[3]});
  }
  for (int i = 0; i < stored.materials.rows; ++i) {
    const float* row = stored.materials[i];
    mesh.materials.push_back({Eigen::Vector4f(row), static_cast<int>(row[4]), row[5] != 0});
  }
  for (const cv::Mat1b& file : stored.textures) mesh.textures.emplace_back(file.datastart, file.dataend);
  const auto model = texturedMesh(std::move(mesh), job);
  require(model->size.minCoeff() > 0, "a 3D model has no size");
  return model;
}

}  // namespace restage::project
