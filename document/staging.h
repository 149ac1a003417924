#pragma once

#include <filesystem>

#include "document/perception.h"
#include "document/project.h"
#include "pipeline/delivery.h"
#include "pipeline/stager.h"

namespace restage {

/// A stage, and what it was prepared for.
struct Staged {
  Stage stage;
  Edit edit;
  Quality quality = Quality::preview;
};

/// Keeps a stage ready for an edit as it changes, and exports. Both use one Stager, and so one lane.
class Staging : public QObject {
  Q_OBJECT

 public:
  Staging(Photo photo, const Perception& perception, QObject* parent);

  /// Works towards a preview that can draw `edit` and then, if `sharpen`, a full stage of exactly that edit.
  /// Does nothing during an export.
  void update(const Edit& edit, const std::shared_ptr<const Space>& space, bool sharpen);
  /// Prepares a full stage of exactly `edit` and writes it.
  void save(const Edit& edit, const std::shared_ptr<const Space>& space,
            const std::map<int, std::string>& names, const Delivery& delivery);
  /// Writes a picture that has been drawn already.
  void save(const KeptPicture& picture, const Delivery& delivery);
  void cancel() { lane_.cancel(); }

  /// The newest stage, which may be that of an earlier edit.
  const std::optional<Staged>& staged() const { return staged_; }
  bool stagedIn(const std::shared_ptr<const Space>& space) const { return !outdated_ && space == space_; }
  /// Whether that is a full stage of exactly `edit` in `space`.
  bool fits(const Edit& edit, const std::shared_ptr<const Space>& space) const {
    return stagedIn(space) && staged_->quality == Quality::full && staged_->edit == edit;
  }
  bool saving() const { return lane_.busy() && !preparing_; }
  const Lane& lane() const { return lane_; }

 Q_SIGNALS:
  void changed();
  void saved();
  void saveFailed(const QString& cause);
  void failed(const QString& cause);

 private:
  struct Request {
    Edit edit;
    Quality quality;
  };

  void follow(const std::shared_ptr<const Space>& space);
  void write(const std::function<Output(const Job&)>& encode);
  void prepare(const Request& request);

  Photo photo_;
  const Perception& perception_;
  std::shared_ptr<const Space> space_;
  std::shared_ptr<const Selector> selector_;
  std::shared_ptr<Stager> stager_;
  std::optional<Staged> staged_;
  bool outdated_ = true;  ///< Whether `staged_` is from before `stager_`.
  std::optional<Request> preparing_;
  Lane lane_{this};
};

}  // namespace restage
