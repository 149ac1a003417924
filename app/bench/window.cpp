#include <QApplication>
#include <QTest>
#include <format>

#include "app/bench/bench.h"
#include "app/console.h"
#include "document/arrange.h"
#include "ui/main_window.h"
#include "ui/theme.h"

namespace restage::bench {
namespace {

using namespace std::chrono_literals;

constexpr auto dragLength = 3s;
constexpr int boxCount = 10;
/// As often as a common mouse reports.
constexpr auto mouseInterval = 8ms;

class Benchmark : public QObject {
 public:
  Benchmark(std::filesystem::path photo, const cv::Point2d& object)
      : photo_(std::move(photo)), object_(object) {
    connect(&document_, &Document::failed, [this](const QString& cause) { failure_ = cause; });
    canvas_.installEventFilter(this);
    window_.show();
    window_.activateWindow();
    if (!QTest::qWaitForWindowActive(&window_)) throw Error("The window did not appear");
    startTimer(2ms, Qt::PreciseTimer);
  }

  void run() {
    open();
    print(std::format("24 MP, on a canvas of {} x {} device pixels\n",
                      qRound(canvas_.width() * canvas_.devicePixelRatio()),
                      qRound(canvas_.height() * canvas_.devicePixelRatio())));
    select();
    // The move tool grabs the selection from anywhere.
    key(Qt::Key_V);
    drag("drag while the full stage is prepared", middle());
    settle();
    drag("drag", middle());
    canvas_.zoomTo(1);
    settle();
    drag("drag at 100 %", middle());
    canvas_.fit();
    exportPhoto();
    boxes();
    moveAll();
    cancel();
    report("longest stall of the GUI thread", longestStall_, "s, in: " + stalledIn_);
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
    const std::array images{canvas_.display().picture().image.cacheKey(), canvas_.layer().image().cacheKey()};
    for (size_t i = 0; i < images.size(); ++i) frames_[i] += images[i] != lastImages_[i] ? 1 : 0;
    lastImages_ = images;
    return false;
  }

 private:
  /// Runs the event loop until `condition` holds, looking every `interval`.
  void runUntil(const std::function<bool()>& condition, std::chrono::milliseconds interval = 2ms) {
    QEventLoop loop;
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    QObject::connect(&timer, &QTimer::timeout, [&] {
      if (failure_ || condition()) loop.quit();
    });
    timer.start(interval);
    loop.exec();
    if (failure_) throw Error(failure_->toStdString());
  }

  void settle() {
    runUntil([&] { return !document_.progress() && canvas_.upToDate(); });
  }

  void time(const std::string& what, Clock::time_point start, const std::function<bool()>& done) {
    phase_ = what;
    runUntil(done);
    report(what, secondsSince(start), "s");
  }

  QPoint inWindow(const cv::Point2d& pixel) const {
    return canvas_.mapTo(&window_, canvas_.widgetFromPhoto().map(toQt(pixel)).toPoint());
  }
  QPoint middle() const { return canvas_.mapTo(&window_, canvas_.rect().center()); }
  void key(Qt::Key key) { QTest::keyClick(window_.windowHandle(), key); }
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
    time("matte to its box", Clock::now(), [&] { return !document_.workshop().shapes().boxLane().busy(); });
    time("click to preview stage", start, [&] { return document_.preview().staged(id); });
  }

  /// Takes the pointer round an ellipse, and counts the new pictures and the new drawings of boxes shown.
  void drag(const std::string& what, const QPoint& from, Qt::MouseButton button = Qt::LeftButton) {
    phase_ = what;
    QPoint at = from;
    QTest::mousePress(window_.windowHandle(), button, {}, from);
    frames_ = {};
    const auto start = Clock::now();
    runUntil(
        [&] {
          const double angle = 3 * secondsSince(start);
          at = from + QPointF(120 * std::sin(angle), 25 * (1 - std::cos(angle))).toPoint();
          QTest::mouseMove(window_.windowHandle(), at);
          return Clock::now() - start >= dragLength;
        },
        mouseInterval);
    if (!document_.lookout()) report(what + ": picture", frames_[0] / secondsSince(start), "frames/s");
    if (document_.lookout() || frames_[1] > 0)
      report(what + ": boxes", frames_[1] / secondsSince(start), "frames/s");
    QTest::mouseRelease(window_.windowHandle(), button, {}, at);
  }

  /// Proposes patches of the lower frame until there are ten boxes.
  void addBoxes() {
    const cv::Size size = document_.photo().size();
    Composition composition = document_.composition();
    for (int i = 1; i < boxCount; ++i) {
      const cv::Point corner(size.width * i / (boxCount + 1), size.height * (13 + 2 * (i % 3)) / 20);
      composition.add(Marking{.rough = std::make_shared<const Mask>(corner, cv::Mat1b(size / 14, 255))});
    }
    composition.selection = document_.composition().selection;
    document_.commit("Add boxes", composition);
  }

  void boxes() {
    phase_ = "ten boxes";
    putBack(document_);
    addBoxes();
    key(Qt::Key_X);
    settle();
    if (canvas_.layer().lacksOpenGl()) throw Error("There is no OpenGL");
    const auto knob = [&](Handle::Kind kind) {
      const auto handles =
          handlesOf(*document_.composition().current(), document_.preview(), canvas_.unit(), {});
      return inWindow(
          *document_.preview().eye().project(std::ranges::find(handles, kind, &Handle::kind)->at));
    };
    drag("ten boxes, turn", knob(Handle::Kind::turn));
    settle();
    drag("ten boxes, lift", knob(Handle::Kind::lift));
    settle();
    drag("ten boxes, look round", middle(), Qt::MiddleButton);
    key(Qt::Key_Home);
    const auto start = Clock::now();
    key(Qt::Key_C);
    time("camera tool to ready for an orbit", start, [&] { return !document_.progress(); });
    drag("orbit", middle());
    key(Qt::Key_X);
    window_.toolbox().cameraModes().back()->trigger();
    settle();
    drag("ten boxes, orbit", middle(), Qt::MiddleButton);
  }

  void moveAll() {
    phase_ = "ten moved objects";
    key(Qt::Key_Home);
    key(Qt::Key_V);
    const std::vector<int> own = document_.composition().selection;
    auto start = Clock::now();
    selectAll(document_);
    nudge(document_, {60, -30});
    document_.select(own);
    time("ten moved objects, to the full stage", start, [&] { return !document_.progress(); });
    drag("ten moved objects, drag one", middle());
    settle();
    start = Clock::now();
    nudge(document_, {10, 0});
    time("ten moved objects, nudge one, to the full stage", start, [&] { return !document_.progress(); });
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
    report("longest Cancel, until the workers have stopped", longest, "s, in: " + longestIn);
  }

  std::filesystem::path photo_;
  cv::Point2d object_;
  MainWindow window_;
  Document& document_ = window_.document();
  Canvas& canvas_ = window_.canvas();
  std::optional<QString> failure_;
  std::string phase_;
  Clock::time_point lastBeat_ = Clock::now();
  double longestStall_ = 0;
  std::string stalledIn_;
  std::array<qint64, 2> lastImages_{};
  std::array<int, 2> frames_{};
};

}  // namespace

void timeWindow(const Specimen& specimen) {
  const auto start = Clock::now();
  applyTheme();
  Benchmark benchmark(specimen.photo, specimen.object);
  report("making and showing the window", secondsSince(start), "s");
  benchmark.run();
}

}  // namespace restage::bench
