#include "app/checks.h"

#include <QRegularExpression>
#include <QtGlobal>
#include <format>

#include "app/signals.h"

namespace restage {
namespace {

cv::Rect2d edgesOf(const cv::Size& size) {
  return {cv::Point2d(-0.5, -0.5), cv::Size2d(size)};
}

std::string outside(const cv::Size& size) {
  return std::format("outside the photo, which is {}x{}", size.width, size.height);
}

}  // namespace

void checkPoint(const cv::Point2d& point, const cv::Size& size) {
  if (!edgesOf(size).contains(point))
    throw Error(std::format("The point {},{} lies {}", point.x, point.y, outside(size)));
}

void checkPrompt(const Prompt& prompt, const cv::Size& size) {
  for (const auto* points : {&prompt.inside, &prompt.outside}) {
    for (const cv::Point2d& point : *points) checkPoint(point, size);
  }
  if (prompt.rect && prompt.rect->empty()) throw Error("The rectangle is empty");
  if (prompt.rect && (*prompt.rect & edgesOf(size)).empty())
    throw Error("The rectangle lies " + outside(size));
}

void checkDumpFolder(const std::filesystem::path& folder, const Paths& kept) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (fs::exists(folder, absent) && !fs::is_directory(folder, absent))
    throw Error(inQuotes(folder) + " is not a folder");
  checkOutput(fs::exists(folder, absent) ? folder / "raw.png" : (folder / "").parent_path(), kept);
  const QRegularExpression dumped(
      R"(^(run-\d+-)?(stream-\d+\.png|raw\.png|prompt\.txt|first-step\.safetensors)$)");
  for (const fs::path& path : kept) {
    const fs::path name = fs::weakly_canonical(path, absent).filename();
    if (dumped.match(QString::fromStdString(name)).hasMatch() && sameFile(path, folder / name))
      throw Error("The dump would replace " + inQuotes(path));
  }
}

Mask selected(const Selector& selector, const Prompt& prompt, const Space& space, const Job& job) {
  Mask matte = selector.matte(prompt, &space, job);
  if (matte.empty()) throw Error("No object was found there");
  return matte;
}

bool hasDisplay() {
  return !std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                              qEnvironmentVariableIsEmpty);
}

void write(const std::vector<Output>& outputs) {
  withSignalsDeferred([&](const Job& job) { writeFiles(outputs, job); });
}

}  // namespace restage
