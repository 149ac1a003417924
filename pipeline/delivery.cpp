#include "pipeline/delivery.h"

#include <QString>
#include <numbers>

#include "imaging/animation.h"
#include "imaging/draft/cast.h"
#include "imaging/draft/sampling.h"
#include "imaging/mask_file.h"
#include "imaging/srgb.h"

namespace restage {
namespace {

constexpr int psdSide = 30'000, animationSide = 1280, animationFrames = 24;

bool endsIn(const std::filesystem::path& path, const char* extension) {
  return QString::fromStdString(path.extension()).toLower() == extension;
}

/// The coverage of what `edit` draws at a new place, within `area`.
Mask coverOf(const Stage& stage, const Edit& edit, const cv::Rect& area, const Job& job, Peel peel = {}) {
  Mask cover{area.tl(), cv::Mat1b(area.size())};
  for (const cv::Rect& tile : tilesOf(area, 1024)) {
    job.check();
    stage.draw({edit.items, edit.regionStrokes}, tile, tile.size(), peel).cover.copyTo(cover(tile));
  }
  return cover;
}

cv::Rect boundsIn(const Mover& mover, const Photo& photo) {
  return grown(enclosing(mover.bounds()), 1) & photo.frame();
}

std::vector<Sheet> sheetsOf(const Piece& work, const Job& job) {
  const auto& [stage, space, edit, names] = work;
  const auto drawing = [&](Peel peel, cv::Rect area = {}) {
    return [&work, peel, area](const Job& own) { return work.stage.retouches(work.edit, own, peel, area); };
  };
  // Under a moved camera, nothing lies over the original.
  if (!edit.camera.still()) return {{"New view", Sheet::Kind::plate, drawing({})}};
  std::vector<Sheet> sheets{
      {"Clean plate", Sheet::Kind::plate, drawing({.shadows = false, .figures = 0, .painted = false})},
      {"Shadows", Sheet::Kind::shade, drawing({.figures = 0, .painted = false})}};
  const Cast cast(stage.parts(), edit);
  for (size_t count = 1; const Mover& mover : cast.movers) {
    const Peel peel{.figures = count++, .painted = false};
    const cv::Rect area = boundsIn(mover, stage.parts().photo);
    if (area.empty()) continue;
    Edit alone = edit;
    std::erase_if(alone.items, [&](const Item& item) { return !item.atHome() && item.id != mover.item->id; });
    const auto name = names.find(mover.item->id);
    sheets.push_back({name == names.end() ? "Object" : name->second, Sheet::Kind::masked, drawing(peel, area),
                      coverOf(stage, alone, area, job, {.shadows = false})});
  }
  if (!stage.finishesOf(edit).empty()) sheets.push_back({"Engine", Sheet::Kind::masked, drawing({})});
  return sheets;
}

Output maskOf(const std::filesystem::path& path, const Piece& work, const Job& job) {
  const Photo& photo = work.stage.parts().photo;
  cv::Rect area;
  for (const Cast cast(work.stage.parts(), work.edit); const Mover& mover : cast.movers)
    area |= boundsIn(mover, photo);
  return encodeMask(path, coverOf(work.stage, work.edit, area, job, {.shadows = false}), photo.size());
}

cv::Mat1f depthOf(const Piece& work) {
  const StageParts& parts = work.stage.parts();
  const View whole = View::of(parts.photo.frame(), 2 * analysisSide);
  cv::Mat1f depth = resized(work.space.depth, whole.size).clone();
  const Cast cast(parts, work.edit);
  for (const Subject* subject : cast.departed)
    resized(parts.backdrop.depth, whole.size)
        .copyTo(depth, spread(coverageIn(*subject->figure->matte(), whole) > 0, 8));
  const cv::Mat1b shown = work.stage.draw({work.edit.items}, whole.area, whole.size).cover;
  for (const Mover& mover : cast.movers) {
    const Layer layer = mover.figure().draw(mover.placement, whole);
    forEachSample(whole.size, [&](int y, int x) {
      if (shown(y, x) > 127 && layer.image(y, x)[3] > 0.5F && std::isfinite(layer.depth(y, x)))
        depth(y, x) = layer.depth(y, x);
    });
  }
  return resized(depth, parts.photo.size());
}

/// `share` of the way from the photo to `edit`. What comes or goes does so at once.
Edit partWay(Edit edit, double share) {
  for (Item& item : edit.items) {
    Pose& pose = item.pose;
    for (double* amount :
         {&pose.by.x, &pose.by.y, &pose.turn, &pose.lift, &pose.depth, &pose.tilt, &pose.roll})
      *amount *= share;
    pose.scale = std::pow(pose.scale, share);
    pose.stretch = pose.stretch.array().pow(share);
  }
  CameraMove& move = edit.camera;
  for (double* amount : {&move.yaw, &move.pitch, &move.dolly, &move.pan.x, &move.pan.y}) *amount *= share;
  return edit;
}

Bytes animationOf(const Piece& work, int longest, const Job& job) {
  const Photo& photo = work.stage.parts().photo;
  const cv::Size size = fitted(photo.size(), longest);
  std::vector<cv::Mat4b> frames;
  for (int i = 0; i <= animationFrames; ++i) {
    job.report("Drawing the animation", 1.0 * i / animationFrames);
    const double eased = (1 - std::cos(std::numbers::pi * i / animationFrames)) / 2;
    const Edit edit = i == 0 ? Edit() : i == animationFrames ? work.edit : partWay(work.edit, eased);
    frames.push_back(toSrgb(work.stage.drawEvenly(edit, photo.frame(), size).image));
  }
  for (int i = animationFrames - 1; i > 0; --i) frames.push_back(frames[i]);
  std::vector<int> delays(frames.size(), 40);
  delays[0] = delays[animationFrames] = 800;
  return encodeAnimation(frames, delays, job);
}

}  // namespace

bool Delivery::isFlat() const {
  return kind == Kind::picture && !endsIn(path, ".psd");
}

void Delivery::check(const Photo& photo, std::span<const std::filesystem::path> inputs) const {
  if (isFlat()) return photo.checkExport(path, inputs, options);
  if (kind == Kind::mask) return checkMaskOutput(path, inputs);
  if (kind == Kind::depth) return checkDepthOutput(path, inputs);
  checkOutput(path, inputs);
  const char* fault = kind == Kind::animation && !endsIn(path, ".webp") ? "the name must end in .webp"
                      : kind == Kind::animation                         ? nullptr
                      : std::max(photo.size().width, photo.size().height) > psdSide
                          ? "Photoshop's format holds at most 30000 pixels a side"
                      : options != ExportOptions()
                          ? "layers are exported as they are, with no preset, size or label"
                          : nullptr;
  if (fault) throw Error("Cannot write " + inQuotes(path) + ": " + fault);
}

const std::map<std::string, ExportOptions>& exportPresets() {
  static const std::map<std::string, ExportOptions> presets = {
      {"original", {}},
      {"web", {.longest = 2048, .srgb = true, .quality = 88}},
      {"listing", {.longest = 3000, .srgb = true, .quality = 90, .label = "Digitally edited"}}};
  return presets;
}

Output deliver(const Delivery& delivery, const Piece& work, const Job& job) {
  const auto& [path, kind, options] = delivery;
  const Photo& photo = work.stage.parts().photo;
  if (delivery.isFlat()) return photo.encode(path, work.stage.retouches(work.edit, job), job, options);
  if (kind == Delivery::Kind::picture) return photo.encodeLayers(path, sheetsOf(work, job), job);
  if (kind == Delivery::Kind::animation)
    return {path, animationOf(work, std::min(options.longest.value_or(animationSide), animationSide), job)};
  if (!work.edit.camera.still())
    throw Error("Masks and depth are those of the photo's own camera, which has been moved");
  return kind == Delivery::Kind::mask ? maskOf(path, work, job) : encodeDepth(path, depthOf(work));
}

}  // namespace restage
