#include "ui/render_panel.h"

#include <QAction>
#include <QVBoxLayout>
#include <ranges>

namespace restage {
namespace {

constexpr QSize thumbnailSize(96, 64);

QPushButton* buttonFor(QAction& action) {
  auto* button = new QPushButton(action.text());
  button->setObjectName(action.objectName() + "Button");
  button->setToolTip(action.shortcut().toString(QKeySequence::NativeText));
  button->setEnabled(action.isEnabled());
  button->setFocusPolicy(Qt::TabFocus);
  QObject::connect(button, &QPushButton::clicked, &action, &QAction::trigger);
  QObject::connect(&action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  return button;
}

void fill(QListWidgetItem& row, const Variation& variation, const QString& state) {
  const EngineSettings& settings = variation.settings;
  row.setText(RenderPanel::tr("%1, seed %2\n%3").arg(settings.engine.c_str()).arg(*settings.seed).arg(state));
  row.setToolTip(variation.prompt.isEmpty() ? QString() : "<p>" + variation.prompt.toHtmlEscaped() + "</p>");
  row.setData(Qt::UserRole, variation.number);
  if (row.data(Qt::UserRole + 1) == variation.thumbnail.cacheKey()) return;
  row.setData(Qt::UserRole + 1, variation.thumbnail.cacheKey());
  QIcon icon;
  for (const QIcon::Mode mode : {QIcon::Normal, QIcon::Selected, QIcon::Disabled})
    icon.addPixmap(QPixmap::fromImage(variation.thumbnail), mode);
  row.setIcon(icon);
}

}  // namespace

RenderPanel::RenderPanel(Document& document, QAction& render, QAction& apply)
    : variations_(document.variations()), form_(new EngineForm(document)) {
  list_->setObjectName("variations");
  list_->setIconSize(thumbnailSize);
  list_->setMinimumHeight(thumbnailSize.height());
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setToolTip(tr("Click to preview. Double-click to take its settings."));
  apply.setEnabled(false);
  auto* buttons = new QHBoxLayout;
  for (QAction* action : {&render, &apply}) buttons->addWidget(buttonFor(*action));
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 8, 0, 0);
  column->addWidget(form_);
  column->addLayout(buttons);
  column->addWidget(list_, 1);

  connect(&render, &QAction::triggered, this,
          [this] { variations_.render(form_->settings(), form_->count()); });
  connect(&apply, &QAction::triggered, &variations_, &Variations::apply);
  connect(list_, &QListWidget::itemSelectionChanged, this, [this] {
    const QList<QListWidgetItem*> rows = list_->selectedItems();
    variations_.preview(rows.empty() ? 0 : rows.front()->data(Qt::UserRole).toInt());
  });
  connect(list_, &QListWidget::itemDoubleClicked, this, [this] {
    if (const Variation* variation = variations_.previewed()) form_->recall(variation->settings);
  });
  connect(&document, &Document::changed, this, [this, &document, &apply] {
    apply.setEnabled(variations_.previewed() != nullptr);
    if (!document.onTrial()) showHistory();
  });
}

void RenderPanel::showHistory() {
  const QSignalBlocker quiet(list_);
  const std::optional<Variation>& glimpse = variations_.glimpse();
  const int count = static_cast<int>(variations_.history().size()) + (glimpse ? 1 : 0);
  if (list_->count() == 0 && count > 0) Q_EMIT wanted();
  while (list_->count() > count) delete list_->item(0);
  while (list_->count() < count) list_->insertItem(0, QString());
  int next = 0;
  if (glimpse) {
    fill(*list_->item(next), *glimpse, tr("drawing…"));
    list_->item(next++)->setFlags(Qt::NoItemFlags);
  }
  list_->clearSelection();
  for (const Variation& variation : variations_.history() | std::views::reverse) {
    QListWidgetItem& row = *list_->item(next++);
    const bool previewed = &variation == variations_.previewed();
    fill(row, variation,
         variations_.isApplied(variation) ? tr("applied")
         : previewed                      ? tr("preview, not applied")
                                          : tr("%n steps", nullptr, *variation.settings.steps));
    row.setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable);
    if (previewed) list_->setCurrentItem(&row);
  }
}

}  // namespace restage
