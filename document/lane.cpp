#include "document/lane.h"

#include <cmath>
#include "core/threads.h"

namespace restage {
namespace {

/// Finer progress than this cannot be seen, and would only flood the window's event queue.
constexpr double visibleProgress = 0.005;

QString causeOf(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error)) return Lane::tr("There is not enough memory for this.");
  return QString::fromUtf8(error.what()).section('\n', 0, 0);
}

}  // namespace

Lane::Lane(QObject* parent) : QObject(parent) {
  worker_.setMaxThreadCount(1);
  worker_.setExpiryTimeout(-1);
  worker_.start(becomeWorker);
}

Lane::~Lane() {
  cancel();
  worker_.waitForDone();
}

void Lane::windUp(std::function<void()> last) {
  cancel();
  worker_.start(std::move(last));
  worker_.waitForDone();
}

void Lane::cancel() {
  next_ = {};
  ++revision_;
  stop_.request_stop();
  progress_.reset();
}

void Lane::submit(const QString& activity, Task task, Failed failed) {
  cancel();
  stop_ = {};
  progress_ = Progress{activity};
  worker_.start([this, revision = revision_, job = jobFor(revision_), task = std::move(task),
                 failed = std::move(failed)] {
    Delivery outcome;
    try {
      job.check();
      outcome = task(job);
    } catch (const std::exception& error) {
      outcome = [failed, cause = causeOf(error)] { failed(cause); };
    }
    post(revision, [this, outcome = std::move(outcome)] {
      const std::function<void()> next = std::move(next_);
      cancel();
      if (next) next();
      outcome();
    });
  });
}

Job Lane::jobFor(int revision) {
  const auto sink = [this, revision, last = Progress()](const std::string& activity,
                                                        double fraction) mutable {
    const Progress now{QString::fromStdString(activity), fraction};
    if (now.activity == last.activity && std::abs(now.fraction - last.fraction) < visibleProgress) return;
    last = now;
    post(revision, [this, now] {
      progress_ = now;
      Q_EMIT progressed();
    });
  };
  return {stop_.get_token(), sink};
}

void Lane::post(int revision, Delivery delivery) {
  const auto unlessStale = [this, revision, delivery = std::move(delivery)] {
    if (revision == revision_) delivery();
  };
  QMetaObject::invokeMethod(this, unlessStale, Qt::QueuedConnection);
}

}  // namespace restage
