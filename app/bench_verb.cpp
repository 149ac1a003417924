#include <QFileInfo>
#include <QTemporaryDir>
#include <format>
#include <opencv2/imgproc.hpp>

#include "app/bench/bench.h"
#include "app/checks.h"
#include "app/console.h"
#include "app/verbs.h"
#include "pipeline/analysis.h"
#include "pipeline/models/store.h"
#include "pipeline/sample.h"

namespace restage {
namespace {

const cv::Point2d sampleObject(690, 345);

bench::Specimen specimenOf(const Photo& photo, const cv::Point2d& object, double pixels,
                           const std::filesystem::path& path) {
  const double factor = std::sqrt(pixels / photo.size().area());
  cv::Mat samples = photo.srgb(photo.frame(), photo.size());
  if (path.extension() == ".tif") samples.convertTo(samples, CV_16U, 257);
  cv::resize(samples, samples, {}, factor, factor, factor < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
  Photo::fromSrgb(samples).save(path, {});
  return {path, samples.size(), object * factor};
}

}  // namespace

void bench::report(const std::string& what, double value, const std::string& unit) {
  print(std::format("{:<52}{:>8.3f} {}\n", what, value, unit));
}

void run(const BenchVerb& verb, const Job& job) {
  const Photo photo =
      verb.photo ? Photo::open(*verb.photo, job) : Photo::decode(bundledSample().file, "the sample", job);
  const cv::Point2d object = verb.photo ? verb.point : sampleObject;
  checkPoint(object, photo.size());
  chooseEngine({.engine = verb.engine}, Demand::sliding);
  for (const char* model : {"sam", "dpt"}) ModelStore().get(modelNamed(model), job);
  const QTemporaryDir scratch;
  if (!scratch.isValid())
    throw Error("Cannot make a temporary folder: " + scratch.errorString().toStdString());
  const auto specimen = [&](double pixels, const char* name) {
    return specimenOf(photo, object, pixels, QFileInfo(scratch.filePath(name)).filesystemFilePath());
  };
  const auto wants = [&](const char* part) { return verb.part.value_or(part) == part; };
  print(describeDevice() + '\n');
  if (wants("small")) bench::timeVerbs(specimen(0.4e6, "small.jpg"), verb.engine, true, job);
  if (wants("medium")) bench::timeVerbs(specimen(4.8e6, "medium.jpg"), verb.engine, true, job);
  if (wants("large")) bench::timeVerbs(specimen(48e6, "large.tif"), verb.engine, false, job);
  if (!wants("window")) return;
  if (hasDisplay()) return bench::timeWindow(specimen(24e6, "window.jpg"));
  if (verb.part) throw Error("The window needs a display; try xvfb-run");
  say("The window is left out, since there is no display");
}

}  // namespace restage
