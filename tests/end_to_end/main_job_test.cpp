#include <QProcess>
#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "pipeline/selector.h"
#include "tests/support/document_fixture.h"
#include "ui/main_window.h"

namespace restage {
namespace {

const QSize windowSize(1280, 860);

/// A photo, a point on an object of it, and where that point is dragged to.
struct Move {
  std::filesystem::path photo;
  cv::Point from;
  cv::Point to;
};

Move chooseMove() {
  const std::filesystem::path source = RESTAGE_SOURCE_DIR;
  const std::filesystem::path cat = source / "../shared/photos/cat.jpg";
  if (std::filesystem::exists(cat)) return {cat, {640, 1060}, {340, 1060}};
  return {source / "resources/sample/room.jpg", {584, 360}, {200, 360}};
}

/// Where a window of `windowSize` shows the photo's pixels.
QTransform windowFromPhoto(const std::filesystem::path& photo) {
  const WithoutModels withoutModels;
  MainWindow window;
  window.resize(windowSize);
  window.show();
  window.document().open(Source::fromFile(photo));
  settle(window.document());
  const QPoint corner = window.canvas().mapTo(&window, QPoint());
  return window.canvas().widgetFromPhoto() * QTransform::fromTranslate(corner.x(), corner.y());
}

/// An X server of the test's own, and the programs on it.
class Desktop {
 public:
  Desktop() {
    server_.start("Xvfb", {"-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
                           QString("%1x%2x24").arg(windowSize.width()).arg(windowSize.height())});
    while (!server_.canReadLine() && server_.waitForReadyRead()) continue;
    if (!server_.canReadLine()) throw std::runtime_error("Xvfb did not start; is it installed?");
    environment_.insert("DISPLAY", ":" + server_.readLine().trimmed());
    environment_.insert("QT_QPA_PLATFORM", "xcb");
    environment_.remove("QT_QPA_PLATFORMTHEME");
  }
  ~Desktop() {
    server_.terminate();
    server_.waitForFinished();
  }

  void start(QProcess& process, const QString& program, const QStringList& arguments) const {
    process.setProcessEnvironment(environment_);
    process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    process.start(program, arguments);
  }

  void xdotool(const QString& command) const {
    constexpr int limitMilliseconds = 120'000;
    QProcess process;
    start(process, "xdotool", QProcess::splitCommand(command));
    if (!process.waitForFinished(limitMilliseconds) || process.exitCode() != 0) {
      throw std::runtime_error("xdotool failed: " + command.toStdString());
    }
  }

  /// Waits for the window whose title matches, and gives it the keyboard; there is no window manager to do
  /// so.
  void focus(const QString& title) const {
    xdotool(QString("search --sync --onlyvisible --name \"%1\" windowfocus --sync").arg(title));
  }

  void pointAt(const QPointF& at) const {
    xdotool(QString("mousemove %1 %2").arg(qRound(at.x())).arg(qRound(at.y())));
  }

 private:
  QProcess server_;
  QProcessEnvironment environment_ = QProcessEnvironment::systemEnvironment();
};

/// How well what `before` shows round `from` is matched anywhere near `near` in `after`, up to 1.
double likeness(const Photo& before, const cv::Point& from, const Photo& after, const cv::Point& near) {
  const auto cut = [](const Photo& photo, const cv::Point& centre, int radius) {
    const cv::Rect area = grown({centre, cv::Size(1, 1)}, radius);
    return photo.srgb(area, area.size());
  };
  const int radius = before.size().width / 40;
  const cv::Mat3b seen = cut(before, from, radius), searched = cut(after, near, 4 * radius);
  double best = -1;
  // Perspective widens what moves towards the side of the frame.
  for (const double widening : {1.0, 1.15, 1.3}) {
    cv::Mat1f scores;
    cv::matchTemplate(searched, resized(seen, {cvRound(seen.cols * widening), seen.rows}), scores,
                      cv::TM_CCOEFF_NORMED);
    best = std::max<double>(best, *std::max_element(scores.begin(), scores.end()));
  }
  return best;
}

TEST(MainJob, ARealMouseClicksAnObjectDragsItAndExports) {
  const Move move = chooseMove();
  const Photo before = Photo::open(move.photo);
  try {
    const Selector selector(before);
  } catch (const Error& missing) {
    GTEST_SKIP() << missing.what();
  }
  const QTransform onScreen = windowFromPhoto(move.photo);
  const TempFolder folder;
  const std::filesystem::path output = folder / "moved.png";

  const Desktop desktop;
  QProcess editor;
  desktop.start(editor, RESTAGE_PROGRAM, {QString::fromStdString(move.photo)});
  desktop.focus(QString::fromStdString(move.photo.filename()));
  desktop.pointAt(onScreen.map(toQt(move.from)));
  desktop.xdotool("click 1 sleep 0.5 mousedown 1");
  for (int step = 1; step <= 5; ++step)
    desktop.pointAt(onScreen.map(toQt(move.from + (move.to - move.from) * step / 5)));
  desktop.xdotool("mouseup 1 key ctrl+e");
  desktop.focus("^Export$");
  desktop.xdotool(QString("type \"%1\"").arg(output.c_str()));
  desktop.xdotool("key Return");
  ASSERT_TRUE(
      eventually([&] { return std::filesystem::exists(output) || editor.state() == QProcess::NotRunning; }));

  const Photo after = Photo::open(output);
  ASSERT_EQ(after.size(), before.size());
  EXPECT_GT(likeness(before, move.from, after, move.to), 0.7) << "the object has not arrived";
  EXPECT_LT(likeness(before, move.from, after, move.from), 0.6) << "the object has not left";
  const cv::Rect top(0, 0, before.size().width, before.size().height / 10);
  EXPECT_EQ(cv::norm(after.linear(top), before.linear(top), cv::NORM_INF), 0);

  desktop.focus(QString::fromStdString(move.photo.filename()));
  desktop.xdotool("sleep 1 key ctrl+q");
  ASSERT_TRUE(editor.waitForFinished());
  EXPECT_EQ(editor.exitStatus(), QProcess::NormalExit);
  EXPECT_EQ(editor.exitCode(), 0);
}

}  // namespace
}  // namespace restage
