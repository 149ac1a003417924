#include "ui/invention_note.h"

namespace restage {

InventionNote::InventionNote(const Document& document) : document_(document) {
  setObjectName("invention");
  setTextFormat(Qt::PlainText);
  setWordWrap(true);
  hide();
  connect(&document, &Document::changed, this, &InventionNote::measure);
}

void InventionNote::measure() {
  const Preview& preview = document_.preview();
  if (document_.onTrial() || preview.edit() == measured_) return;
  measured_ = preview.edit();
  if (!preview.stage() || demandOf(measured_) < Demand::turning) {
    lane_.cancel();
    return hide();
  }
  lane_.startNext(
      [stage = *preview.stage(), edit = measured_](const Job&) { return stage.inventedShare(edit); },
      [this](double share) { showShare(share); }, [this](const QString&) { hide(); });
}

void InventionNote::showShare(double share) {
  QStringList able;
  for (const Engine& engine : engines()) {
    if (std::ranges::contains(engine.suits, Demand::orbiting)) able << QString::fromStdString(engine.name);
  }
  const int percent = qRound(100 * share);
  setText(
      tr("%1 % of %2 was never photographed. The draft guesses it; %3 can draw it.")
          .arg(percent)
          .arg(measured_.camera.still() ? tr("what has turned") : tr("this view"), able.join(tr(" or "))));
  setVisible(percent > 0);
}

}  // namespace restage
