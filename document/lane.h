#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <optional>

#include "core/job.h"

namespace restage {

struct Progress {
  QString activity;
  double fraction = -1;  ///< Negative where unknown.
};

/// A worker thread that runs one job at a time. Each job carries the revision at which it was started; a
/// newer job or a cancel stops it, and whatever it still sends is dropped.
class Lane : public QObject {
  Q_OBJECT

 public:
  using Failed = std::function<void(const QString& cause)>;

  explicit Lane(QObject* parent = nullptr);
  /// Stops the job and waits for it.
  ~Lane() override;

  /// Runs `work(job)` on the worker, then `done(result)` or `failed(cause)` on the lane's own thread.
  /// `work` must hold all that it reads by value.
  template <class Work, class Done>
  void start(const QString& activity, Work work, Done done, Failed failed) {
    const auto task = [work = std::move(work), done = std::move(done)](const Job& job) -> Delivery {
      return [done, result = work(job)] { done(result); };
    };
    submit(activity, task, std::move(failed));
  }

  /// The same, but a running job finishes first. Of the jobs that wait for it, only the newest is kept.
  template <class Work, class Done>
  void startNext(Work work, Done done, Failed failed, const QString& activity = {}) {
    next_ = [this, activity, work = std::move(work), done = std::move(done), failed = std::move(failed)] {
      start(activity, work, done, failed);
    };
    if (!busy()) std::exchange(next_, {})();
  }

  /// Stops the job, runs `last` on the worker, and waits for it. Every job of a lane runs on the same thread
  /// until then.
  void windUp(std::function<void()> last);

  /// Returns at once; the worker stops at the job's next check.
  void cancel();

  /// Whether a result is awaited.
  bool busy() const { return progress_.has_value(); }
  const std::optional<Progress>& progress() const { return progress_; }
  /// Whether the worker has nothing to do, not even a cancelled job to wind up.
  bool resting() const { return worker_.activeThreadCount() == 0; }

 Q_SIGNALS:
  void progressed();

 private:
  using Delivery = std::function<void()>;
  using Task = std::function<Delivery(const Job&)>;

  void submit(const QString& activity, Task task, Failed failed);
  Job jobFor(int revision);
  void post(int revision, Delivery delivery);

  int revision_ = 0;
  std::stop_source stop_;
  std::optional<Progress> progress_;
  std::function<void()> next_;
  QThreadPool worker_{this};
};

}  // namespace restage
