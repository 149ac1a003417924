#include "ui/banner.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QStyle>
#include <QToolButton>

#include "ui/theme.h"

namespace restage {
namespace {

constexpr std::chrono::seconds newsLifetime(8);
constexpr int bannerMargin = 10;

}  // namespace

Banner::Banner(QWidget* parent) : QFrame(parent), label_(plainLabel()), retry_(new QPushButton(tr("Retry"))) {
  setObjectName("banner");
  retry_->setObjectName("retry");
  retry_->setFocusPolicy(Qt::TabFocus);
  auto* close = new QToolButton;
  close->setIcon(icon("close"));
  close->setToolTip(tr("Dismiss"));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(14, 5, 5, 5);
  row->addWidget(label_, 1);
  row->addWidget(retry_);
  row->addWidget(close);

  expiry_.setSingleShot(true);
  connect(&expiry_, &QTimer::timeout, this, &Banner::clear);
  connect(close, &QToolButton::clicked, this, &Banner::dismiss);

  parent->installEventFilter(this);
  hide();
}

void Banner::follow(Document& document) {
  connect(&document, &Document::opened, this, &Banner::clear);
  connect(&document, &Document::failed, this, &Banner::warn);
  connect(&document, &Document::told, this, &Banner::tell);
  connect(&document, &Document::exported, this, [this](const std::filesystem::path& path) {
    tell(tr("Exported %1").arg(QString::fromStdString(path.string())));
  });
  connect(&document, &Document::saved, this, [this](const std::filesystem::path& path) {
    tell(tr("Saved %1").arg(QString::fromStdString(path.string())));
  });
  connect(&document, &Document::changed, this, [this, &document] {
    if (document.hasPhoto()) setMissing(document.workshop().perception().missing());
  });
  connect(retry_, &QPushButton::clicked, &document, &Document::resume);
}

void Banner::tell(const QString& news) {
  news_ = news;
  expiry_.start(newsLifetime);
  present();
}

void Banner::warn(const QString& trouble) {
  news_ = trouble;
  expiry_.stop();
  present();
}

void Banner::setMissing(const QString& missing) {
  if (missing == missing_) return;
  missing_ = missing;
  missingDismissed_ = false;
  present();
}

void Banner::clear() {
  warn({});
}

bool Banner::eventFilter(QObject*, QEvent* event) {
  if (event->type() == QEvent::Resize) place();
  return false;
}

void Banner::dismiss() {
  if (news_.isEmpty()) missingDismissed_ = true;
  clear();
}

void Banner::present() {
  label_->setText(news_.isEmpty() && !missingDismissed_ ? missing_ : news_);
  retry_->setVisible(news_.isEmpty());
  setProperty("trouble", !expiry_.isActive());
  style()->polish(this);
  place();
  setVisible(!label_->text().isEmpty());
  raise();
}

void Banner::place() {
  const int room = parentWidget()->width() - 2 * bannerMargin;
  label_->setWordWrap(false);
  layout()->invalidate();
  const int wanted = sizeHint().width();
  label_->setWordWrap(wanted > room);
  layout()->activate();
  setFixedWidth(std::max(0, std::min(wanted, room)));
  resize(width(), wanted > room ? heightForWidth(width()) : sizeHint().height());
  move((parentWidget()->width() - width()) / 2, bannerMargin);
}

}  // namespace restage
