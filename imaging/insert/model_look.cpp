#include "imaging/insert/model_look.h"

#include <opencv2/imgproc.hpp>

#include "imaging/draft/sampling.h"
#include "imaging/shadow/lights.h"

namespace restage {
namespace {

/// A few directions that stand for all of the lights, as the model's own frame has them.
class Sky {
 public:
  Sky(const Proxy& proxy, const Shading& shading) : shading_(shading), bias_(2.5F * proxy.spacing) {
    const Eigen::Matrix3f back = shading.turn.inverse().cast<float>();
    for (const Light& light : shading.lighting.lights) {
      auto& rays = rays_.emplace_back();
      for (const Vec3f& direction : directionsOf(light, shading.lighting.up, light.spread > 0.2F ? 12 : 5)) {
        const Vec3f toward = (back * direction).normalized();
        rays.push_back({toward, Silhouette(proxy, toward)});
      }
    }
  }

  float lightOn(const Vec3f& point, const Vec3f& normal) const {
    const Lighting& lighting = shading_.lighting;
    const Vec3f turned = shading_.turned(normal.cast<double>());
    float sum = lighting.unshaded(turned);
    for (size_t k = 0; k < rays_.size(); ++k) {
      float open = 0.05F;
      float all = open;
      for (const Ray& ray : rays_[k]) {
        const float weight = ray.toward.dot(normal);
        if (weight <= 0) continue;
        all += weight;
        open += weight * (1 - ray.silhouette.shadeOn(point + (normal + ray.toward) * bias_));
      }
      sum += lighting.lights[k].on(turned, lighting.up) * open / all;
    }
    return sum;
  }

 private:
  struct Ray {
    Vec3f toward;
    Silhouette silhouette;
  };

  const Shading& shading_;
  float bias_;
  std::vector<std::vector<Ray>> rays_;
};

}  // namespace

ModelLook::ModelLook(std::shared_ptr<const TexturedMesh> model, const Camera& camera, const Box& box,
                     const cv::Vec3f& white)
    : model_(std::move(model)),
      camera_(camera),
      white_(white),
      corners_(box.corners()),
      axes_(box.axes.cast<float>()) {
  const Eigen::Matrix3d cameraFromModel = box.axes * box.size.cwiseQuotient(model_->size).asDiagonal();
  for (const Mesh::Vertex& vertex : model_->mesh.vertices)
    shell_.points.emplace_back(box.foot() + cameraFromModel * vertex.position.cast<double>());
  for (const Mesh::Triangle& triangle : model_->mesh.triangles)
    shell_.triangles.emplace_back(triangle.vertices.data());
  proxy_ = sampleProxy(shell_, 90);
}

cv::Vec4f ModelLook::albedoAt(const Fragments& fragments, int y, int x, double samplesPerMetre) const {
  const Mesh& mesh = model_->mesh;
  const Mesh::Triangle& triangle = mesh.triangles[fragments.triangle(y, x)];
  const Mesh::Material& material = mesh.materials[triangle.material];
  Eigen::Vector4f colour =
      fragments.mix(y, x, [&](int i) { return mesh.vertices[i].colour; }).cwiseProduct(material.colour);
  if (material.texture >= 0 && model_->textures[material.texture]) {
    const Pyramid& texture = *model_->textures[material.texture];
    const auto [a, b, c] = triangle.vertices;
    const double texels = (mesh.vertices[b].uv - mesh.vertices[a].uv).norm() * texture.area().width +
                          (mesh.vertices[c].uv - mesh.vertices[a].uv).norm() * texture.area().height;
    const double metres =
        (shell_.points[b] - shell_.points[a]).norm() + (shell_.points[c] - shell_.points[a]).norm();
    const cv::Mat4f pixels = texture.levelFor(samplesPerMetre * metres / (texels + 1e-9)).pixels;
    Eigen::Vector2f uv = fragments.mix(y, x, [&](int i) { return mesh.vertices[i].uv; });
    uv -= uv.array().floor().matrix();
    const cv::Vec4f texel = sampleLinear(pixels, {uv.x() * pixels.cols - 0.5, uv.y() * pixels.rows - 0.5});
    const float alpha = std::max(texel[3], 1e-3F);
    colour.array() *= Eigen::Array4f(texel[0] / alpha, texel[1] / alpha, texel[2] / alpha, texel[3]);
  }
  return cv::Vec4f(colour[0], colour[1], colour[2], 1) *
         (material.opaque ? 1 : std::clamp(colour[3], 0.0F, 1.0F));
}

Layer ModelLook::draw(const Placement& placement, const View& view, const Shading& shading) const {
  const View fine{view.area, view.size * 2};
  const Fragments fragments = rasterise(shell_, placement, camera_, fine);
  const Sky sky(proxy_, shading);
  const Vec3f eye = placement.undo(Vec3::Zero()).cast<float>();
  const double samplesPerMetre = fine.scale() * camera_.focal * placement.scale / placement.to.z();
  LinearImage image = LinearImage::zeros(fine.size);
  forEachSample(fine.size, [&](int y, int x) {
    if (fragments.triangle(y, x) < 0) return;
    const Vec3f point = fragments.mix(y, x, [&](int i) { return shell_.points[i]; }).cast<float>();
    Vec3f normal =
        axes_ * fragments.mix(y, x, [&](int i) { return model_->mesh.vertices[i].normal; }).normalized();
    if (normal.dot((eye - point).normalized()) < -0.2F) normal = -normal;
    const cv::Vec3f light = white_ * sky.lightOn(point, normal);
    image(y, x) = albedoAt(fragments, y, x, samplesPerMetre).mul({light[0], light[1], light[2], 1});
  });
  // No lens is as sharp as a rasteriser.
  cv::GaussianBlur(image, image, {5, 5}, 0.7);
  Layer layer{resized(image, view.size)};
  cv::Mat1f nearest;
  cv::erode(fragments.depth(), nearest, cv::Mat1b::ones(5, 5));
  cv::resize(nearest, layer.depth, view.size, 0, 0, cv::INTER_NEAREST);
  return layer;
}

}  // namespace restage
