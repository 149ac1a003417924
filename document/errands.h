#pragma once

#include <list>

#include "document/lane.h"

namespace restage {

/// Jobs that the artist asks for one by one, and of which none replaces another.
class Errands : public QObject {
  Q_OBJECT

 public:
  /// As Lane::start, but a failure ends in `failed`.
  template <class Work, class Done>
  void start(const QString& activity, Work work, Done done) {
    freeLane().start(
        activity, std::move(work),
        [this, done = std::move(done)](const auto& result) {
          Q_EMIT progressed();
          done(result);
        },
        [this](const QString& cause) {
          Q_EMIT progressed();
          Q_EMIT failed(cause);
        });
    Q_EMIT progressed();
  }

  void cancel();
  /// That of one of the jobs; nothing when none runs.
  std::optional<Progress> progress() const;

 Q_SIGNALS:
  void progressed();
  void failed(const QString& cause);

 private:
  Lane& freeLane();

  std::list<Lane> lanes_;
};

}  // namespace restage
