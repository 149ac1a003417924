#include "ui/navigator.h"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QToolButton>

#include "ui/theme.h"

namespace restage {
namespace {

constexpr int margin = 10;
constexpr int padSide = 26;

/// A drag that starts on it drives `tool`.
class Pad : public QToolButton {
 public:
  Pad(const QString& name, const QString& tip, Canvas& canvas, Tool& tool) : canvas_(canvas), tool_(tool) {
    setObjectName(name);
    setIcon(restage::icon(name));
    setIconSize({padSide, padSide});
    setToolTip(tip);
    setAccessibleName(tip);
    setCursor(Qt::OpenHandCursor);
    setFocusPolicy(Qt::NoFocus);
  }

 protected:
  void mousePressEvent(QMouseEvent* event) override { canvas_.borrow(tool_, *event); }
  void mouseMoveEvent(QMouseEvent* event) override { canvas_.borrow(tool_, *event); }
  void mouseReleaseEvent(QMouseEvent* event) override { canvas_.borrow(tool_, *event); }

 private:
  Canvas& canvas_;
  Tool& tool_;
};

QToolButton* padButtonFor(QAction* action) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setFocusPolicy(Qt::NoFocus);
  button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  return button;
}

}  // namespace

Navigator::Navigator(QWidget* parent, Document& document, Canvas& canvas, const Commands& commands,
                     Toolbox& toolbox)
    : QFrame(parent) {
  setObjectName("navigator");
  auto* modes = new QHBoxLayout;
  for (QAction* mode : toolbox.cameraModes()) modes->addWidget(padButtonFor(mode));

  using Motion = CameraTool::Motion;
  auto* pads = new QHBoxLayout;
  pads->addWidget(new Pad("orbit", tr("Drag to orbit"), canvas, toolbox.camera(Motion::orbit)));
  pads->addWidget(new Pad("dolly-pad", tr("Drag up to go closer"), canvas, toolbox.camera(Motion::dolly)));
  pads->addWidget(new Pad("pan-pad", tr("Drag to pan the camera"), canvas, toolbox.camera(Motion::pan)));
  QToolButton* home = padButtonFor(commands.named("home"));
  home->setIconSize({padSide, padSide});
  home->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  pads->addWidget(home);

  QLabel* state = plainLabel({}, "cameraState");
  state->setAlignment(Qt::AlignCenter);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 6, 6, 6);
  column->setSpacing(3);
  column->addWidget(state);
  column->addLayout(modes);
  column->addLayout(pads);

  connect(&canvas, &Canvas::changed, this, [this, state, &document, &toolbox] {
    const bool moved = !document.shown().camera.still();
    const QString text = document.lookout() ? tr("Only looking: the picture stays")
                         : moved            ? tr("The picture's camera has moved")
                                            : QString();
    const bool wanted = document.hasPhoto() && (toolbox.inThreeD() || !text.isEmpty());
    if (text == state->text() && wanted == isVisible()) return;
    state->setText(text);
    state->setVisible(!text.isEmpty());
    setVisible(wanted);
    place();
  });
  parent->installEventFilter(this);
  hide();
}

bool Navigator::eventFilter(QObject*, QEvent* event) {
  if (event->type() == QEvent::Resize) place();
  return false;
}

void Navigator::place() {
  layout()->activate();
  resize(sizeHint());
  move(parentWidget()->width() - width() - margin, parentWidget()->height() - height() - margin);
  raise();
}

}  // namespace restage
