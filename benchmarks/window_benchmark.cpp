// Drives the editor's window on a photo enlarged to 24 MP, and prints how it responds.

#include <QApplication>
#include <QTemporaryDir>
#include <QTest>
#include <format>
#include <iostream>
#include <opencv2/imgproc.hpp>

#include "ui/main_window.h"
#include "ui/theme.h"

namespace restage {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr double benchmarkPixels = 24e6;
constexpr auto dragLength = 3s;
/// As often as a common mouse reports.
constexpr auto mouseInterval = 8ms;

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void print(const std::string& what, double value, const std::string& unit) {
  std::cout << std::format("{:<52}{:>8.3f} {}\n", what, value, unit) << std::flush;
}

/// Runs the event loop until `condition` holds, looking every `interval`.
void runUntil(const std::function<bool()>& condition, std::chrono::milliseconds interval = 2ms) {
  QEventLoop loop;
  QTimer timer;
  timer.setTimerType(Qt::PreciseTimer);
  QObject::connect(&timer, &QTimer::timeout, [&] {
    if (condition()) loop.quit();
  });
  timer.start(interval);
  loop.exec();
}

/// Writes `photo` at 24 MP to `path`, and returns by how much it was enlarged.
double enlarge(const Photo& photo, const std::filesystem::path& path) {
  const double factor = std::sqrt(benchmarkPixels / photo.size().area());
  cv::Mat pixels;
  cv::resize(photo.srgb(photo.frame(), photo.size()), pixels, {}, factor, factor, cv::INTER_CUBIC);
  Photo::fromSrgb(pixels).save(path, {});
  return factor;
}

class Benchmark : public QObject {
 public:
  Benchmark(std::filesystem::path photo, const cv::Point2d& object)
      : photo_(std::move(photo)), object_(object) {
    connect(&document_, &Document::failed, [](const QString& cause) { qFatal("%s", qPrintable(cause)); });
    canvas_.installEventFilter(this);
    window_.show();
    window_.activateWindow();
    if (!QTest::qWaitForWindowActive(&window_)) throw Error("The window did not appear");
    startTimer(2ms, Qt::PreciseTimer);
  }

  void run() {
    open();
    std::cout << std::format("canvas {} x {} device pixels\n",
                             qRound(canvas_.width() * canvas_.devicePixelRatio()),
                             qRound(canvas_.height() * canvas_.devicePixelRatio()));
    select();
    drag("drag while the full stage is prepared");
    settle();
    drag("drag");
    canvas_.zoomTo(1);
    settle();
    drag("drag at 100 %");
    canvas_.fit();
    exportPhoto();
    cancel();
    print("longest stall of the GUI thread", longestStall_, "s, in: " + stalledIn_);
  }

 protected:
  void timerEvent(QTimerEvent*) override {
    if (const double gap = secondsSince(std::exchange(lastBeat_, Clock::now())); gap > longestStall_) {
      longestStall_ = gap;
      stalledIn_ = phase_;
    }
  }

  bool eventFilter(QObject*, QEvent* event) override {
    if (event->type() != QEvent::Paint) return false;
    const qint64 picture = canvas_.display().picture().image.cacheKey();
    if (std::exchange(lastPicture_, picture) != picture) ++frames_;
    return false;
  }

 private:
  void settle() {
    runUntil([&] { return !document_.progress() && canvas_.display().upToDate(); });
  }

  void time(const std::string& what, Clock::time_point start, const std::function<bool()>& done) {
    phase_ = what;
    runUntil(done);
    print(what, secondsSince(start), "s");
  }

  QPoint inWindow(const cv::Point2d& pixel) const {
    return canvas_.mapTo(&window_, canvas_.widgetFromPhoto().map(toQt(pixel)).toPoint());
  }
  void clickObject() { QTest::mouseClick(window_.windowHandle(), Qt::LeftButton, {}, inWindow(object_)); }

  void open() {
    const auto start = Clock::now();
    document_.open(Source::fromFile(photo_));
    time("open to picture", start, [&] { return !canvas_.display().picture().image.isNull(); });
    time("open to analysed", start, [&] { return !document_.progress(); });
    if (const QString missing = document_.workshop().perception().missing(); !missing.isEmpty()) {
      throw Error(missing.toStdString());
    }
  }

  void select() {
    const auto start = Clock::now();
    clickObject();
    if (!document_.composition().current()) throw Error("The point is outside the photo");
    const int id = document_.composition().current()->id;
    const auto reached = [&](Shape::State state) { return document_.preview().shape(id).state >= state; };
    time("click to outline", start, [&] { return reached(Shape::State::outlined); });
    time("click to matte", start, [&] { return reached(Shape::State::matted); });
    if (document_.preview().shape(id).blank()) throw Error("There is no object at the point");
    time("click to preview stage", start, [&] { return document_.preview().staged(id); });
  }

  /// Takes the selected object round an ellipse with the move tool, which can grab it from anywhere.
  void drag(const std::string& what) {
    phase_ = what;
    QTest::keyClick(window_.windowHandle(), Qt::Key_V);
    const QPoint from = canvas_.mapTo(&window_, canvas_.rect().center());
    QPoint at = from;
    QTest::mousePress(window_.windowHandle(), Qt::LeftButton, {}, from);
    frames_ = 0;
    const auto start = Clock::now();
    runUntil(
        [&] {
          const double angle = 3 * secondsSince(start);
          at = from + QPointF(120 * std::sin(angle), 25 * (1 - std::cos(angle))).toPoint();
          QTest::mouseMove(window_.windowHandle(), at);
          return Clock::now() - start >= dragLength;
        },
        mouseInterval);
    print(what, frames_ / secondsSince(start), "frames/s");
    QTest::mouseRelease(window_.windowHandle(), Qt::LeftButton, {}, at);
  }

  void exportPhoto() {
    settle();
    const auto start = Clock::now();
    document_.exportTo(photo_.parent_path() / "exported.jpg");
    time("export", start, [&] { return !document_.workshop().exporting(); });
  }

  /// Opens the photo again, clicks, and cancels ever later until all of the work gets through.
  void cancel() {
    phase_ = "open again and cancel";
    document_.open(Source::fromFile(photo_));
    runUntil([&] { return !document_.opening(); });
    clickObject();
    double longest = 0;
    std::string longestIn;
    for (auto delay = 200ms;; delay += delay / 2) {
      runUntil([&, start = Clock::now()] { return !document_.progress() || Clock::now() - start >= delay; });
      if (!document_.progress()) break;
      const std::string activity = document_.progress()->activity.toStdString();
      const auto start = Clock::now();
      document_.cancel();
      runUntil([&] { return document_.workshop().resting(); });
      if (const double taken = secondsSince(start); taken > longest) {
        longest = taken;
        longestIn = activity;
      }
      document_.resume();
    }
    print("longest Cancel, until the workers have stopped", longest, "s, in: " + longestIn);
  }

  std::filesystem::path photo_;
  cv::Point2d object_;
  MainWindow window_;
  Document& document_ = window_.document();
  Canvas& canvas_ = window_.canvas();
  std::string phase_;
  Clock::time_point lastBeat_ = Clock::now();
  double longestStall_ = 0;
  std::string stalledIn_;
  qint64 lastPicture_ = 0;
  int frames_ = 0;
};

}  // namespace
}  // namespace restage

int main(int argc, char** argv) {
  using namespace restage;
  if (argc != 4) {
    std::cerr << "usage: window_benchmark PHOTO X Y, where X Y is a pixel of an object\n";
    return 2;
  }
  try {
    const QApplication application(argc, argv);
    applyTheme();
    const QTemporaryDir folder;
    const std::filesystem::path large = folder.filePath("large.jpg").toStdString();
    const double factor = enlarge(Photo::open(argv[1]), large);
    Benchmark(large, cv::Point2d(std::stod(argv[2]), std::stod(argv[3])) * factor).run();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
