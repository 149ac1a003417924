#include "document/layouts.h"

#include "geometry/scene_file.h"

namespace restage {
namespace {

/// The boxes of the edit, in the frame of the photo's camera.
std::vector<NamedBox> posedBoxes(const Document& document) {
  std::vector<NamedBox> boxes;
  for (const Object& object : document.shown().objects) {
    if (const std::optional<Box> box = document.preview().box(object.id))
      boxes.push_back({object.name.toStdString(), facing(*box, object.front)});
  }
  return boxes;
}

std::vector<StagedBox> stagedBoxes(const Document& document) {
  std::vector<StagedBox> boxes;
  for (const Object& object : document.shown().objects) {
    const Solid* solid = document.preview().solid(object.id);
    if (!solid) continue;
    StagedBox& box = boxes.emplace_back(std::nullopt, document.preview().box(object.id), solid->support);
    if (!object.copy) box.from = facing(solid->box, object.front);
    if (box.to) box.to = facing(*box.to, object.front);
  }
  return boxes;
}

/// Writes what `encode` gives for `paths`, none of which may be the open photo.
template <class Encode>
void write(Document& document, const std::vector<std::filesystem::path>& paths, const Encode& encode) {
  QStringList names;
  for (const std::filesystem::path& path : paths) names << QString::fromStdString(path.string());
  document.errands().start(
      Document::tr("Exporting"),
      [paths, encode, photo = document.source().file.value_or("")](const Job& job) {
        for (const std::filesystem::path& path : paths) checkOutput(path, {&photo, 1});
        writeFiles(encode(job), job);
        return std::monostate();
      },
      [&document, names](std::monostate) {
        Q_EMIT document.told(Document::tr("Exported %1").arg(names.join(Document::tr(" and "))));
      });
}

}  // namespace

std::array<Layout, 2> layoutsOf(const Document& document) {
  const Preview& preview = document.preview();
  return layoutsOf(*preview.space(), stagedBoxes(document), preview.pictureEye().viewFromPhoto());
}

std::array<std::filesystem::path, 2> layoutPaths(const std::filesystem::path& path) {
  const auto named = [&](const char* part) {
    return path.parent_path() / (path.stem().string() + part + path.extension().string());
  };
  return {named("-source"), named("-target")};
}

void exportLayouts(Document& document, const std::filesystem::path& path) {
  const std::array<std::filesystem::path, 2> paths = layoutPaths(path);
  write(document, {paths.begin(), paths.end()}, [paths, layouts = layoutsOf(document)](const Job& job) {
    std::vector<Output> outputs;
    outputs.reserve(paths.size());
    for (size_t i = 0; i < paths.size(); ++i)
      outputs.push_back(Photo::fromSrgb(layouts[i].draw(layouts[i].camera.size)).encode(paths[i], {}, job));
    return outputs;
  });
}

void exportScene(Document& document, const std::filesystem::path& path) {
  const Eye& eye = document.preview().pictureEye();
  std::vector<NamedBox> boxes = posedBoxes(document);
  for (NamedBox& named : boxes) named.box = eye.toView(named.box);
  std::optional<Plane> floor = groundOf(*document.preview().space(), stagedBoxes(document));
  if (floor) floor = eye.toView(*floor);
  write(document, {path}, [path, camera = eye.camera(), floor, boxes](const Job&) {
    return std::vector{encodeScene(path, camera, floor, boxes)};
  });
}

}  // namespace restage
