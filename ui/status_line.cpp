#include "ui/status_line.h"

#include "ui/theme.h"

namespace restage {
namespace {

constexpr int progressSteps = 200;

}  // namespace

StatusLine::StatusLine(Document& document, const Canvas& canvas)
    : document_(document),
      activity_(plainLabel()),
      bar_(new QProgressBar),
      cancel_(new QPushButton(tr("Cancel"))),
      resume_(new QPushButton(tr("Resume"))) {
  setSizeGripEnabled(false);
  setContentsMargins(8, 0, 6, 0);
  // Its height must not follow what it shows, or the canvas would.
  setFixedHeight(fontMetrics().height() + 18);

  QLabel* hint = plainLabel({}, "quiet");
  hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  addWidget(hint, 1);
  connect(&canvas, &Canvas::changed, hint, [hint, &canvas] { hint->setText(canvas.hint()); });

  bar_->setTextVisible(false);
  bar_->setFixedWidth(120);
  cancel_->setObjectName("cancelButton");
  cancel_->setToolTip(tr("Stop the work (Esc)"));
  resume_->setObjectName("resumeButton");
  resume_->setToolTip(tr("Take up the work again (Ctrl+Enter)"));
  for (QWidget* widget : std::initializer_list<QWidget*>{activity_, bar_, cancel_, resume_}) {
    widget->setFocusPolicy(Qt::NoFocus);
    addPermanentWidget(widget);
  }
  connect(cancel_, &QPushButton::clicked, &document, &Document::cancel);
  connect(resume_, &QPushButton::clicked, &document, &Document::resume);
  connect(&document, &Document::progressed, this, &StatusLine::showProgress);
  showProgress();
}

void StatusLine::showProgress() {
  const std::optional<Progress> progress = document_.progress();
  const bool interrupted = !progress && document_.hasPhoto() && document_.workshop().interrupted();
  bar_->setVisible(progress.has_value());
  cancel_->setVisible(progress.has_value());
  resume_->setVisible(interrupted);
  if (!progress) {
    activity_->setText(interrupted ? tr("Stopped") : QString());
    return;
  }
  const bool exporting = !document_.opening() && document_.workshop().exporting();
  activity_->setText(exporting ? tr("Export  ·  %1").arg(progress->activity) : progress->activity);
  bar_->setMaximum(progress->fraction < 0 ? 0 : progressSteps);
  bar_->setValue(static_cast<int>(std::max(0.0, progress->fraction) * progressSteps));
}

}  // namespace restage
