// Scores the finish on case folders: each true target, shrunk and spoilt, stands in for an engine's picture.
//   finish_benchmark OUTPUT_FOLDER CASE_FOLDER...

#include <QCoreApplication>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "imaging/finish.h"
#include "imaging/mask_file.h"
#include "imaging/matte.h"
#include "imaging/srgb.h"
#include "pipeline/analysis.h"
#include "pipeline/engines/window.h"
#include "pipeline/stager.h"
#include "tests/support/spoiling.h"

namespace restage {
namespace {

namespace fs = std::filesystem;
using testing::detailOf;

/// The scenes are hardly larger than an engine's picture, so a smaller token gives the shrinking of a real
/// photo.
constexpr int cell = 8;

Edit editOf(const fs::path& folder, const Photo& photo) {
  const auto asked = nlohmann::json::parse(readFile(folder / "case.json")).at("edit");
  const auto pair = [&](const char* key) {
    return asked.contains(key) ? cv::Point2d(asked[key][0], asked[key][1]) : cv::Point2d();
  };
  if (asked.contains("yaw")) return {.camera = {pair("around"), asked["yaw"], asked.value("pitch", 0.0)}};
  const Mask matte = matteFromMask(photo, readMask(folder / "mask.png", photo.size()));
  return {{{.matte = std::make_shared<Mask>(matte),
            .pose = {.by = pair("by"), .turn = asked.value("turn", 0.0)},
            .removed = !asked.contains("by")}}};
}

void score(const fs::path& folder, const fs::path& output) {
  const Photo photo = Photo::open(folder / "source.jpg"), target = Photo::open(folder / "target.jpg");
  std::string notice;
  Edit edit = editOf(folder, photo);
  const Stage stage =
      Stager(photo, analyse(photo, notice), std::make_shared<Selector>(photo)).prepare(edit, Quality::full);
  const Frame draft = stage.draw(edit, photo.frame(), photo.size());
  Finishes finishes;
  for (const EngineWindow& window : windowsRound(stage.windows(edit), photo.size(), cell)) {
    const cv::Mat3b drawn = testing::spoilt(target.srgb(window.area(), window.view.size));
    finishes.push_back(std::make_shared<Finish>(Finisher(stage, edit, window.view).finish(drawn)));
  }
  edit.finishes = finishes;
  const Frame frame = stage.draw(edit, photo.frame(), photo.size());
  const cv::Mat3b truth = target.srgb(photo.frame(), photo.size()), finished = overGrey(frame.image);
  Photo::fromSrgb(finished).save(output / (folder.filename().string() + ".png"), {});

  // The seam is what the picture is off by, apart from grain, just inside the region's edge.
  cv::Mat3f error;
  cv::subtract(finished, truth, error, cv::noArray(), CV_32F);
  cv::GaussianBlur(error, error, {}, 2);
  const cv::Mat1b rim = frame.region & spread(frame.region == 0, 6);
  const cv::Mat1b object =
      fs::exists(folder / "target_mask.png") && edit.camera.still() && !edit.items[0].removed
          ? spread(readMask(folder / "target_mask.png", photo.size()).cut(photo.frame()), -2)
          : frame.region;
  std::cout << std::format(
                   "{:12} draft {:.1f} dB  finished {:.1f} dB  seam {:.2f} levels  detail {:.2f}  on the "
                   "object {:.2f}\n",
                   folder.filename().string(), cv::PSNR(overGrey(draft.image), truth),
                   cv::PSNR(finished, truth),
                   cv::norm(error, cv::NORM_L2, rim) / std::sqrt(3.0 * cv::countNonZero(rim) + 1e-9),
                   detailOf(finished, frame.region) / detailOf(truth, frame.region),
                   detailOf(finished, object) / detailOf(truth, object))
            << std::flush;
}

}  // namespace
}  // namespace restage

int main(int argc, char** argv) try {
  const QCoreApplication application(argc, argv);
  for (int i = 2; i < argc; ++i) restage::score(argv[i], argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
