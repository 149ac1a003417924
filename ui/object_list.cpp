#include "ui/object_list.h"

#include <QPainter>
#include <QScopedValueRollback>
#include <algorithm>

#include "document/arrange.h"

namespace restage {
namespace {

constexpr int idRole = Qt::UserRole;
constexpr int thumbnailRole = Qt::UserRole + 1;
constexpr int iconSide = 40;

QIcon tileOf(const QImage& thumbnail) {
  // Twice the size shown, for dense displays.
  QPixmap tile(2 * iconSide, 2 * iconSide);
  tile.fill(Qt::transparent);
  QPainter painter(&tile);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(84, 84, 84));
  painter.drawRoundedRect(tile.rect(), 8, 8);
  QRect place({}, thumbnail.size().scaled(tile.size() * 0.9, Qt::KeepAspectRatio));
  place.moveCenter(tile.rect().center());
  painter.drawImage(place, thumbnail);
  painter.end();
  return tile;
}

}  // namespace

ObjectList::ObjectList(Document& document) : document_(document) {
  setObjectName("objects");
  setAccessibleName(tr("Objects"));
  setSelectionMode(ExtendedSelection);
  setIconSize({iconSide, iconSide});
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  // A click here leaves the keys with the canvas.
  setFocusPolicy(Qt::TabFocus);
  connect(&document, &Document::changed, this, &ObjectList::showObjects);
  connect(this, &QListWidget::itemSelectionChanged, this, &ObjectList::selectRows);
  connect(this, &QListWidget::itemChanged, this, [this](const QListWidgetItem* row) {
    if (!showing_) setRemoved(document_, row->data(idRole).toInt(), row->checkState() == Qt::Unchecked);
  });
}

void ObjectList::showObjects() {
  const QScopedValueRollback guard(showing_, true);
  std::vector<Object> objects = document_.composition().objects;
  std::ranges::stable_sort(objects, std::ranges::greater(), &Object::order);
  const int wanted = static_cast<int>(objects.size());
  while (count() > wanted) delete takeItem(count() - 1);
  while (count() < wanted) addItem(QString());
  for (int i = 0; i < wanted; ++i) showObject(objects[i], *item(i));
}

void ObjectList::showObject(const Object& object, QListWidgetItem& row) const {
  row.setData(idRole, object.id);
  row.setText(object.name + '\n' + stateOf(object));
  row.setCheckState(object.removed ? Qt::Unchecked : Qt::Checked);
  row.setSelected(document_.composition().selected(object.id));
  const QImage& thumbnail = document_.preview().shape(object.id).thumbnail;
  if (row.data(thumbnailRole) != thumbnail.cacheKey()) {
    row.setData(thumbnailRole, thumbnail.cacheKey());
    row.setIcon(tileOf(thumbnail));
  }
}

QString ObjectList::stateOf(const Object& object) const {
  const auto& shape = document_.preview().shape(object.id);
  if (shape.blank()) return tr("nothing marked");
  if (document_.composition().idle(object)) return tr("found");
  if (shape.state != restage::Shape::State::matted) {
    const bool answerable = document_.workshop().perception().canAnswer(*object.marking);
    return answerable ? tr("finding edges…") : tr("waits for the model");
  }
  if (object.removed) return tr("removed");
  QString place = object.copy ? tr("added") : object.atHome() ? tr("in place") : tr("moved");
  const Solid* solid = document_.preview().solid(object.id);
  if (const Object* base = document_.composition().find(object.on)) {
    place = tr("on %1").arg(base->name);
  } else if (solid && !solid->support) {
    place = tr("%1, on no floor").arg(place);
  }
  if (object.order == 0) return place;
  return (object.order > 0 ? tr("%1, in front +%2") : tr("%1, behind −%2"))
      .arg(place, QString::number(std::abs(object.order)));
}

void ObjectList::selectRows() {
  if (showing_) return;
  std::vector<int> ids;
  for (const QListWidgetItem* row : selectedItems()) ids.push_back(row->data(idRole).toInt());
  document_.select(std::move(ids));
}

}  // namespace restage
