#pragma once

#include <QImage>
#include <deque>

#include "document/composition.h"
#include "document/lane.h"
#include "pipeline/denoiser.h"

namespace restage {

class Document;

/// One result of an engine, with all that it takes to show it or to make it again.
struct Variation {
  int number = 0;
  EngineSettings settings;  ///< With the engine, seed and steps that were used.
  QString prompt;
  Composition composition;
  Stage stage;
  Edit edit;  ///< With its finishes.
  QImage thumbnail;
};

/// Has the diffusion engines draw a document's edit, and keeps their results. Previewing one changes only
/// what the canvas shows; applying it is an undo step.
class Variations : public QObject {
  Q_OBJECT

 public:
  explicit Variations(Document& document);

  /// Draws the edit `count` times, once the draft is done, in place of any render under way. Without a seed
  /// in `settings`, each has one that the history lacks.
  void render(const EngineSettings& settings, int count);
  /// Gets the engine's models, after accepting their terms. An empty `token` leaves the user's saved one.
  void download(const Engine& engine, const QString& token);
  /// Stops the render, or else ends the preview, or else stops the download.
  void cancel();
  bool rendering() const { return lane_.busy() || waiting_; }
  std::optional<Progress> progress() const;

  /// Oldest first.
  const std::deque<Variation>& history() const { return history_; }
  /// The last step of the one that is being drawn.
  const std::optional<Variation>& glimpse() const { return glimpse_; }

  /// Shows the variation of that number until the next edit; 0 shows the document again.
  void preview(int number);
  const Variation* previewed() const;
  /// What the canvas shows in place of the document's own picture, if anything.
  const Variation* shown() const;
  /// Makes the previewed one part of the edit. If its objects have moved since, they go back.
  void apply();
  bool isApplied(const Variation& variation) const;

 Q_SIGNALS:
  void changed();
  void progressed();
  void downloaded();

 private:
  struct Order {
    EngineSettings settings;
    int count = 0;
  };

  void startWhenReady();
  void draw(const Order& order, const Variation& blank, const std::optional<Stage>& stage);
  void keep(Variation variation, Order order);
  void fail(const QString& cause);

  Document& document_;
  std::deque<Variation> history_;
  std::optional<Variation> glimpse_;
  std::optional<Order> waiting_;
  int previewed_ = 0;
  int lastNumber_ = 0;
  int drawing_ = 0;  ///< The number whose glimpses are wanted.
  std::shared_ptr<const Space> space_;
  std::shared_ptr<Denoiser> denoiser_ = std::make_shared<Denoiser>();
  Lane downloads_{this};
  Lane lane_{this};
};

}  // namespace restage
