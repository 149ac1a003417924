#include "imaging/insert/asset.h"

#include <Eigen/Geometry>
#include <opencv2/imgproc.hpp>

#include "imaging/matte.h"
#include "imaging/shadow/ground.h"

namespace restage {
namespace {

constexpr int longestTexture = 4096;
constexpr double mostTexels = 48e6;  // for all of a model's textures together

std::shared_ptr<const Asset> modelAsset(const std::filesystem::path& path, std::string& missing,
                                        const Job& job) {
  const auto model = texturedMesh(readMesh(path, job), job);
  if (const size_t lost = model->mesh.missing.size() +
                          std::ranges::count(model->textures, false, &std::optional<Pyramid>::has_value);
      lost > 0)
    missing = std::to_string(lost) + " of the textures of " + inQuotes(path) +
              " could not be read; plain colours stand in";
  return std::make_shared<Asset>(model);
}

}  // namespace

std::shared_ptr<const TexturedMesh> texturedMesh(Mesh given, const Job& job) {
  auto model = std::make_shared<TexturedMesh>(std::move(given));
  Mesh& mesh = model->mesh;
  Eigen::AlignedBox3f extent;
  for (const Mesh::Vertex& vertex : mesh.vertices) extent.extend(vertex.position);
  const Vec3f foot(extent.center().x(), extent.min().y(), extent.center().z());
  for (Mesh::Vertex& vertex : mesh.vertices) vertex.position -= foot;
  model->size = extent.sizes().cast<double>().cwiseMax(extent.sizes().maxCoeff() / 100.0);

  const double share = mostTexels / static_cast<double>(std::max<size_t>(mesh.textures.size(), 1));
  const int longest = std::clamp(cvRound(std::sqrt(share)), 1, longestTexture);
  for (const Bytes& bytes : mesh.textures) {
    auto& texture = model->textures.emplace_back();
    try {
      const Photo picture = Photo::decode(bytes, "texture", job);
      const cv::Size size = fitted(picture.size(), longest);
      texture.emplace(picture.linear(picture.frame(), size), View::of(frameOf(size)));
    } catch (const Error&) {
      texture.reset();
    }
  }
  return model;
}

cv::Vec3f whiteOf(const Photo& photo) {
  cv::Mat3f colours;
  cv::cvtColor(photo.linear(photo.frame(), fitted(photo.size(), 192)), colours, cv::COLOR_RGBA2RGB);
  const cv::Mat1f grey = greyOf(colours);
  const cv::Mat1b all(grey.size(), 255);
  const float level = quantile(grey, all, 0.985);
  const cv::Scalar bright = cv::mean(colours, grey >= quantile(grey, all, 0.93)) + cv::Scalar::all(1e-3);
  const double mean = (bright[0] + bright[1] + bright[2]) / 3;
  // The brightest things need be neither white nor neutral, so only part of what they suggest is taken.
  cv::Vec3f white;
  for (int c = 0; c < 3; ++c)
    white[c] = static_cast<float>(std::pow(std::clamp(bright[c] / mean, 0.5, 1.6), 0.5));
  return white * std::pow(std::clamp(1.15F * level, 0.02F, 1.0F), 0.7F);
}

std::shared_ptr<const Asset> readAsset(const std::filesystem::path& path, std::string& missing,
                                       const Job& job) {
  return isModelFile(path) ? modelAsset(path, missing, job)
                           : cutOutAsset(Photo::open(path, job), inQuotes(path), job);
}

std::shared_ptr<const Asset> cutOutAsset(const Photo& picture, const std::string& name, const Job& job) {
  Mask coverage{{}, cv::Mat1b(picture.size())};
  constexpr int stripRows = 256;
  for (int top = 0; top < picture.size().height; top += stripRows) {
    job.check();
    const cv::Rect strip = cv::Rect(0, top, picture.size().width, stripRows) & picture.frame();
    cv::Mat1f alpha;
    cv::extractChannel(picture.linear(strip), alpha, 3);
    cv::Mat1b rows = coverage(strip);
    alpha.convertTo(rows, CV_8U, 255);
  }
  if (!cv::hasNonZero(coverage.pixels < 128))
    throw Error(name + " is not a cut-out: none of it is transparent");
  // An eraser leaves faint crumbs, which are no part of the object.
  const cv::Rect solid = cv::boundingRect(coverage.pixels > 24);
  if (solid.empty()) throw Error(name + " is wholly transparent");
  const cv::Rect bounds = trimmed(coverage).bounds() & grown(solid, 4);
  return std::make_shared<Asset>(nullptr, Patch{bounds.tl(), picture.linear(bounds)}, picture.size());
}

std::shared_ptr<const Asset> pickedAsset(const Photo& photo, const Mask& matte, const Space* space,
                                         const Job& job) {
  Asset asset{.cutout = cutOut(photo, matte, job), .canvas = photo.size(), .white = whiteOf(photo)};
  if (space != nullptr) asset.pixelsPerMetre = space->camera.focal / fitSolid(*space, matte).box.foot().z();
  return std::make_shared<Asset>(std::move(asset));
}

}  // namespace restage
