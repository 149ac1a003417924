// Against what tools/diffusion/make_authors_references.py got from the two papers' own code.

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "geometry/carry.h"
#include "geometry/layout_image.h"
#include "imaging/photo.h"

namespace restage {
namespace {

using nlohmann::json;

const std::filesystem::path folder = RESTAGE_SOURCE_DIR "/tests/pipeline/authors";

json references() {
  return json::parse(readFile(folder / "references.json"));
}

TEST(Authors, TargetDepthAndWarpAreRopeMovers) {
  const cv::Size size(160, 128), grid = size / 16;
  cv::Mat1b mask(size);
  cv::Mat1f depth(size);
  depth.forEach([&](float& z, const int* at) {
    const int y = at[0], x = at[1];
    const bool inside =
        (x - 50) * (x - 50) + 2 * (y - 66) * (y - 66) < 900 && !(x > 55 && std::abs(y - 66) < 3);
    mask(at) = inside ? 255 : 0;
    z = static_cast<float>(inside                ? 2 + 0.004 * x
                           : x >= 112 && x < 122 ? 2.5
                                                 : 6 - 0.02 * y + 0.2 * std::sin(x / 9.0));
  });
  const json all = references();
  for (const json& theirs : all["carries"]) {
    const json& move = theirs["move"];
    SCOPED_TRACE(move.dump());
    const Carry carry{mask, {move[0], move[1]}, move[3], move[2]};
    const cv::Mat1f target = targetDepth(depth, {&carry, 1}, Fidelity::asPublished);
    for (int i = 0; i < std::ssize(theirs["depth"]); ++i)
      ASSERT_NEAR(target(i * all["stride"].get<int>()), theirs["depth"][i], 1e-4) << i;
    const cv::Mat1f gains = depthGains(target, grid);
    for (int i = 0; i < grid.area(); ++i) ASSERT_NEAR(gains(i), theirs["gains"][i], 2e-5);
    std::vector<int> rows(grid.area());
    std::ranges::iota(rows, 0);
    for (const auto& [from, to] : warpOf(carry, grid, Fidelity::asPublished))
      rows[from.y * grid.width + from.x] = cvRound(to.y * static_cast<float>(grid.width) + to.x);
    EXPECT_EQ(json(rows), theirs["rows"]);
  }
}

TEST(Authors, LayoutImagesAreThoseOfThinkingInBoxes) {
  const json all = references();
  for (int seed = 0; const json& scene : all["layouts"]) {
    // Their camera looks down -z from `distance`, with y up.
    const Eigen::DiagonalMatrix<double, 3> flip(1, -1, -1);
    const auto pointOf = [&](double x, double y, double z) -> Vec3 {
      return flip * Vec3(x, y, z - scene["distance"].get<double>());
    };
    const auto axesOf = [&](const json& thing) -> Eigen::Matrix3d {
      return flip * Eigen::Matrix3d::NullaryExpr([&](auto row, auto column) {
               return thing["axes"][row][column].template get<double>();
             });
    };
    std::vector<Box> boxes;
    for (const json& box : scene["boxes"])
      boxes.push_back({pointOf(box["cx"], box["cy"], box["cz"]),
                       Eigen::Vector3d(std::array<double, 3>{box["w"], box["h"], box["d"]}.data()),
                       axesOf(box)});
    const json& floor = scene["floor"];
    const Checkerboard board{pointOf(floor["x"], floor["y"], floor["z"]), axesOf(floor).col(0),
                             axesOf(floor).col(2), floor["w"]};

    const Photo photo = Photo::open(folder / std::format("layout-{}.png", seed++));
    const cv::Mat3b theirs = photo.srgb(photo.frame(), photo.size());
    cv::Mat3b edges, difference;
    cv::morphologyEx(theirs, edges, cv::MORPH_GRADIENT, cv::Mat1b::ones(5, 5));
    cv::absdiff(theirs, drawLayout(Camera::centred(photo.size(), scene["focal"]), board, boxes), difference);
    cv::Mat1b flat, bare, close;
    cv::inRange(edges, cv::Scalar::all(0), cv::Scalar::all(0), flat);
    cv::inRange(theirs, cv::Scalar::all(231), cv::Scalar::all(231), bare);
    cv::inRange(difference, cv::Scalar::all(0), cv::Scalar::all(2), close);
    const double share = cv::mean(close, flat & ~bare)[0] / 255;
    RecordProperty(std::format("share{}", seed), testing::PrintToString(share));
    EXPECT_GT(share, 0.98);
    EXPECT_GT(cv::mean(close, flat & bare)[0] / 255, 0.98);
  }
}

}  // namespace
}  // namespace restage
