#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "scene/placement.h"
#include "training/dataset/case_files.h"
#include "training/dataset/objectron.h"
#include "training/evaluate/measures.h"

namespace restage::dataset {
namespace {

TEST(GeneratedPairs, DescribeTheirEditsInTheVerbsOwnTerms) {
  const DatasetSettings settings{.size = {192, 128}};
  const cv::Mat3b blank(settings.size, cv::Vec3b());
  int found = 0;
  for (int seed = 0; seed < 40; ++seed) {
    Dice dice(seed, 0);
    const Set set = anySet(settings, {}, dice, {});
    if (set.objects.empty() || !Truth(set).framed(0) || Truth(set).hidden(0) > 0) continue;
    const std::optional<Pair> pair =
        anyPair(set, 0, {std::array{"slide", "turn", "lift", "resize", "orbit"}[found % 5]}, dice);
    if (!pair) continue;
    ++found;
    const Json json = filesOf(*pair, blank, blank).description;
    const Json& edit = json["edit"];
    const Space space{cameraFrom(json["camera"], settings.size), planeFrom(json["floor"])};
    Box box = boxFrom(json["box"]);
    EXPECT_NEAR(space.floor->heightOf(box.foot()), 0, 1e-9);
    if (pair->kind == "orbit") {
      const cv::Point around = pointFrom(edit["around"]);
      const Vec3 pivot = space.camera.ray(around) * Truth(set).depth(around);
      const Vec3 seen = pair->after.cameraFromWorld * set.cameraFromWorld.inverse() * pivot;
      EXPECT_LT((seen - pivot).norm(), 1e-6);
      continue;
    }
    const Pose pose{
        .by = pointFrom(edit["by"]), .scale = edit["resize"], .turn = edit["turn"], .lift = edit["lift"]};
    box = place(space.camera, {space.floor, box}, pose).apply(box);
    const Box truth = boxFrom(json["objects"][0]["target_box"]);
    EXPECT_LT(
        (box.center - truth.center).norm() + (box.size - truth.size).norm() + (box.axes - truth.axes).norm(),
        1e-6)
        << seed;
    EXPECT_TRUE(cv::hasNonZero(Truth(pair->before).masks[0] != Truth(pair->after).masks[0]));
  }
  EXPECT_GE(found, 10);
}

/// Protocol buffers' wire format, for fields of under 16 kB.
std::string nested(int number, const std::string& contents) {
  return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(contents.size() | 128),
                     static_cast<char>(contents.size() >> 7)} +
         contents;
}

std::string whole(int number, int value) {
  return {static_cast<char>(number << 3), static_cast<char>(value | 128), static_cast<char>(value >> 7)};
}

std::string floats(std::initializer_list<float> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(float)};
}

/// A phone held upright, 2 m from a box that stands 0.5 m to the right. Up in the picture is the sensor's -x.
std::string clip() {
  const auto point = [](float right, float up, float nearer) {
    return nested(2, nested(2, "\x0d" + floats({-up}) + "\x15" + floats({0.5F + right}) + "\x1d" +
                                   floats({nearer - 2})));
  };
  std::string object = point(0, 0, 0);
  for (int corner = 0; corner < 8; ++corner)
    object += point(corner & 4 ? 0.1F : -0.1F, corner & 2 ? 0.2F : -0.2F, corner & 1 ? 0.3F : -0.3F);
  const std::string camera = whole(5, 1920) + whole(6, 1440) +
                             nested(7, floats({1500, 0, 959.5F, 0, 1500, 719.5F, 0, 0, 1})) +
                             nested(9, floats({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -2, 0, 0, 0, 1}));
  return nested(2, whole(1, 7) + nested(2, object) + nested(3, camera));
}

TEST(Objectron, GivesTheBoxAndCameraOfTheUprightFrame) {
  const std::string bytes = clip();
  const ClipFrame frame = readObjectron(Bytes(bytes.begin(), bytes.end())).at(7);
  const Box& box = frame.boxes.at(0);
  EXPECT_EQ(frame.camera.size, cv::Size(1440, 1920));
  EXPECT_LT(cv::norm(frame.camera.project(box.center) - cv::Point2d(719.5 + 375, 959.5)), 1e-3);
  EXPECT_TRUE(box.size.isApprox(Vec3(0.2, 0.4, 0.6), 1e-6));
  EXPECT_TRUE(frame.floor.normal.isApprox(-Vec3::UnitY()));
  EXPECT_TRUE(frame.cameraFromWorld.translation().isApprox(Vec3(0, 0, 2)));
}

TEST(Objectron, RefusesAnAnnotationThatIsCutAnywhere) {
  const std::string bytes = clip();
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(readObjectron(Bytes(bytes.begin(), bytes.begin() + size)), Error);
}

TEST(Measures, AgreeWithScikitImage) {
  cv::Mat3b picture(20, 30), truth(20, 30);
  for (int i = 0; i < 1800; ++i) {
    truth.data[i] = i * i / 50 % 256;
    picture.data[i] = truth.data[i] * 3 / 4 + i * 7 % 41;
  }
  EXPECT_NEAR(psnrOf(picture, truth), 20.2906727, 1e-6);
  EXPECT_NEAR(ssimOf(picture, truth), 0.9403561, 1e-6);
}

}  // namespace
}  // namespace restage::dataset
