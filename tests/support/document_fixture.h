#pragma once

#include "document/document.h"
#include "tests/support/application.h"
#include "tests/support/temp_folder.h"

namespace restage {

/// While it lives, no model is on this machine and none can be downloaded.
class WithoutModels {
 public:
  WithoutModels() {
    set("HF_HUB_OFFLINE", "1");
    set("HF_HOME", cache_.path().c_str());
    set("HF_HUB_CACHE", cache_.path().c_str());
  }
  ~WithoutModels() {
    for (const auto& [name, value] : before_) value.isNull() ? qunsetenv(name) : qputenv(name, value);
  }

 private:
  void set(const char* name, const char* value) {
    before_.emplace_back(name, qgetenv(name));
    qputenv(name, value);
  }

  TempFolder cache_;
  std::vector<std::pair<const char*, QByteArray>> before_;
};

/// A small photo of two round blocks, one red and one blue, on a grainy grey floor.
namespace blocks {

inline const cv::Size size(320, 240);
inline const cv::Point red(80, 170);
inline const cv::Point blue(250, 180);
inline const cv::Point bare(170, 170);
inline constexpr int radius = 14;

inline Photo photo() {
  cv::Mat3b pixels(size);
  cv::RNG(1).fill(pixels, cv::RNG::UNIFORM, 140, 156);
  for (const auto& [centre, colour] : {std::pair(red, cv::Vec3b(220, 30, 30)), {blue, {30, 30, 220}}}) {
    for (int y = -radius; y <= radius; ++y) {
      for (int x = -radius; x <= radius; ++x) {
        if (std::hypot(x, y) <= radius) pixels(centre + cv::Point(x, y)) = colour;
      }
    }
  }
  return Photo::fromSrgb(pixels);
}

/// One dab of the brush that covers the block at `centre`.
inline Stroke dab(const cv::Point2d& centre) {
  return {{centre}, radius + 1, false};
}

}  // namespace blocks

inline cv::Vec3b colourAt(const Photo& photo, const cv::Point& pixel) {
  return photo.srgb({pixel, cv::Size(1, 1)}, {1, 1})(0, 0);
}

inline bool isRed(const cv::Vec3b& colour) {
  return colour[0] > 180 && colour[1] < 80 && colour[2] < 80;
}

/// Waits until no job is left.
inline void settle(const Document& document) {
  ASSERT_TRUE(eventually([&] { return !document.progress() && !document.waitsForLeisure(); }));
}

/// Writes the blocks to `file`, and opens it.
inline void openBlocks(Document& document, const std::filesystem::path& file) {
  blocks::photo().save(file, {});
  document.open(Source::fromFile(file));
  ASSERT_TRUE(eventually([&] { return !document.opening(); }));
  ASSERT_TRUE(document.hasPhoto());
}

/// Marks the block at `centre` as the brush would, selects it alone, and returns its id.
inline int markBlock(Document& document, const cv::Point2d& centre) {
  Composition composition = document.composition();
  composition.selection.clear();
  composition.add(Marking{{}, {blocks::dab(centre)}});
  document.commit("Mark", composition);
  return composition.current()->id;
}

/// A document that has the blocks open, without models.
class DocumentFixture : public testing::Test {
 protected:
  void SetUp() override {
    QObject::connect(&document, &Document::failed, [this](const QString& cause) { failures << cause; });
    openBlocks(document, folder / "blocks.png");
  }

  const Object& object(int id) const { return *document.shown().find(id); }
  int steps() { return document.history().count(); }

  WithoutModels withoutModels;
  TempFolder folder;
  QStringList failures;
  Document document;
};

}  // namespace restage
