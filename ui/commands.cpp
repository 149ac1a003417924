#include "ui/commands.h"

#include <QMenuBar>
#include <numbers>

#include "document/arrange.h"
#include "document/arrangements.h"
#include "document/marking.h"
#include "document/repair.h"
#include "document/sample.h"
#include "ui/action.h"
#include "ui/arrangement_bar.h"
#include "ui/layout_window.h"
#include "ui/model_manager.h"
#include "ui/recent_files.h"

namespace restage {
namespace {

constexpr double zoomStep = std::numbers::sqrt2;

}  // namespace

Commands::Commands(QMainWindow& window, Document& document, Canvas& canvas, FileFlow& files, Toolbox& toolbox)
    : document_(document), canvas_(canvas) {
  QMenuBar& bar = *window.menuBar();
  addFileMenu(*bar.addMenu(tr("&File")), window, files);
  addEditMenu(*bar.addMenu(tr("&Edit")));
  addObjectMenu(*bar.addMenu(tr("&Object")), files);
  addBoxMenu(*bar.addMenu(tr("&Box")), toolbox);
  addSceneMenu(*bar.addMenu(tr("&Scene")), window, toolbox);
  addToolMenu(*bar.addMenu(tr("&Tools")), toolbox);
  addViewMenu(*bar.addMenu(tr("&View")));
  connect(&document, &Document::changed, this, &Commands::updateEnabled);
  updateEnabled();
}

QAction* Commands::add(QMenu& menu, Needs needs, const QString& name, const QString& text,
                       const QList<QKeySequence>& keys, const std::function<void()>& run) {
  QAction* action = makeAction(this, name, text, keys, run);
  menu.addAction(action);
  if (needs != Needs::nothing) actions_.emplace_back(action, needs);
  return action;
}

QAction* Commands::addSwitch(QMenu& menu, const QString& name, const QString& text,
                             const QList<QKeySequence>& keys, const std::function<void(bool)>& set) {
  QAction* action = add(menu, Needs::photo, name, text, keys, [] {});
  action->setCheckable(true);
  connect(action, &QAction::toggled, this, set);
  return action;
}

void Commands::addFileMenu(QMenu& menu, QWidget& window, FileFlow& files) {
  add(menu, Needs::nothing, "open", tr("Open…"), {tr("Ctrl+O")}, [&files] { files.chooseOpen(); });
  menu.addMenu(makeRecentMenu(window, document_, files));
  add(menu, Needs::nothing, "paste", tr("Paste"), {tr("Ctrl+V")},
      [this, &files] { files.paste(FileFlow::Opaque::opens, canvas_.pointed()); });
  add(menu, Needs::nothing, "openSample", tr("Open the Sample"), {},
      [&files] { files.open(sampleSource()); });
  add(menu, Needs::photo, "cleanPlate", tr("Import Clean Plate…"), {}, [&files] {
    files.chooseCleanPlate();
  })->setIconText(tr("Clean Plate…"));
  add(menu, Needs::photo, "dropPlate", tr("Drop Clean Plate"), {}, [this] { dropCleanPlate(document_); });
  menu.addSeparator();
  add(menu, Needs::photo, "save", tr("Save Project"), {tr("Ctrl+S")}, [&files] { files.save(false); });
  add(menu, Needs::photo, "saveAs", tr("Save Project As…"), {tr("Ctrl+Shift+S")},
      [&files] { files.save(true); });
  menu.addSeparator();
  add(menu, Needs::photo, "export", tr("Export…"), {tr("Ctrl+E")}, [&files] { files.chooseExport(); });
  add(menu, Needs::photo, "exportPreset", tr("Export with a Preset…"), {tr("Ctrl+Shift+E")},
      [&files] { files.choosePreset(); });
  for (const auto& [name, text, kind] :
       {std::tuple("exportMask", tr("Export Mask…"), Delivery::Kind::mask),
        {"exportDepth", tr("Export Depth…"), Delivery::Kind::depth},
        {"exportAnimation", tr("Export Animation…"), Delivery::Kind::animation}})
    add(menu, Needs::photo, name, text, {}, [&files, kind] { files.chooseOtherExport(kind); });
  add(menu, Needs::photo, "exportLayouts", tr("Export Layout Images…"), {},
      [&files] { files.chooseLayoutExport(); });
  add(menu, Needs::photo, "exportScene", tr("Export Scene as glTF…"), {},
      [&files] { files.chooseSceneExport(); });
  menu.addSeparator();
  auto* models = new ModelManager(window);
  connect(models, &ModelManager::changed, &document_.variations(), &Variations::downloaded);
  add(menu, Needs::nothing, "models", tr("Models…"), {}, [models] { models->show(); });
  add(menu, Needs::nothing, "quit", tr("Quit"), {tr("Ctrl+Q")}, [&window] { window.close(); });
}

void Commands::addEditMenu(QMenu& menu) {
  QUndoStack& history = document_.history();
  QAction* undo =
      add(menu, Needs::nothing, "undo", tr("Undo"), {tr("Ctrl+Z")}, [&history] { history.undo(); });
  QAction* redo = add(menu, Needs::nothing, "redo", tr("Redo"), {tr("Ctrl+Shift+Z"), tr("Ctrl+Y")},
                      [&history] { history.redo(); });
  const auto showSteps = [undo, redo, &history] {
    undo->setEnabled(history.canUndo());
    undo->setText(tr("Undo %1").arg(history.undoText()));
    redo->setEnabled(history.canRedo());
    redo->setText(tr("Redo %1").arg(history.redoText()));
  };
  connect(&history, &QUndoStack::indexChanged, this, showSteps);
  showSteps();
  menu.addSeparator();
  add(menu, Needs::photo, "selectAll", tr("Select All Objects"), {tr("Ctrl+A")}, [this] {
    canvas_.cancelGesture();
    selectAll(document_);
  });
  add(menu, Needs::selection, "deselect", tr("Deselect"), {tr("Ctrl+D")}, [this] {
    canvas_.cancelGesture();
    document_.select({});
  });
  menu.addSeparator();
  add(menu, Needs::nothing, "cancel", tr("Cancel"), {Qt::Key_Escape}, [this] {
    if (!canvas_.cancelGesture()) document_.cancel();
  });
  // The render panel carries these two out.
  add(menu, Needs::photo, "render", tr("Render"), {tr("Ctrl+Return"), tr("Ctrl+Enter")}, [this] {
    if (document_.workshop().interrupted()) document_.resume();
  });
  add(menu, Needs::nothing, "apply", tr("Apply"), {Qt::Key_Return, Qt::Key_Enter}, [] {
  })->setShortcutContext(Qt::WidgetShortcut);
}

void Commands::addObjectMenu(QMenu& menu, FileFlow& files) {
  add(menu, Needs::photo, "add", tr("Add Object…"), {tr("Ctrl+Shift+O")},
      [&files] { files.chooseAddition(); });
  add(menu, Needs::photo, "pasteObject", tr("Paste as Object"), {tr("Ctrl+Shift+V")},
      [this, &files] { files.paste(FileFlow::Opaque::lendsAnObject, canvas_.pointed()); });
  menu.addSeparator();
  add(menu, Needs::selection, "duplicate", tr("Duplicate"), {tr("Ctrl+J")}, [this] { duplicate(document_); });
  add(menu, Needs::selection, "remove", tr("Remove"), {Qt::Key_Delete, Qt::Key_Backspace},
      [this] { removeSelected(document_); });
  add(menu, Needs::selection, "put-back", tr("Put Back"), {tr("Ctrl+R")}, [this] { putBack(document_); });
  add(menu, Needs::selection, "unmark", tr("Unmark"), {tr("Shift+Del")},
      [this] { unmarkSelected(document_); });
  menu.addSeparator();
  add(menu, Needs::selection, "group", tr("Group or Ungroup"), {tr("Ctrl+G")},
      [this] { toggleGroup(document_); });
  add(menu, Needs::selection, "release", tr("Release from Its Support"), {}, [this] { release(document_); });
  add(menu, Needs::selection, "onWall", tr("Hang on the Wall"), {},
      [this] { mount(document_, Mount::wall); });
  add(menu, Needs::selection, "onCeiling", tr("Hang from the Ceiling"), {},
      [this] { mount(document_, Mount::ceiling); });
  menu.addSeparator();
  add(menu, Needs::selection, "forward", tr("Bring Forward"), {tr("Ctrl+]")},
      [this] { reorder(document_, 1); });
  add(menu, Needs::selection, "backward", tr("Send Backward"), {tr("Ctrl+[")},
      [this] { reorder(document_, -1); });
}

void Commands::addBoxMenu(QMenu& menu, Toolbox& toolbox) {
  add(menu, Needs::photo, "find", tr("Find Objects"), {tr("Ctrl+F")}, [this, &toolbox] {
    toolbox.chooseBoxTool();
    findObjects(document_);
  });
  add(menu, Needs::selection, "setFront", tr("Set Front"), {tr("Shift+F")}, [this, &toolbox] {
    toolbox.chooseBoxTool();
    turnFront(document_);
  });
  add(menu, Needs::selection, "setOnTop", tr("Set on Top"), {tr("Shift+T")}, [this, &toolbox] {
    named("fitBox")->setChecked(false);
    toolbox.setBoxOption(&BoxOptions::stacking, true);
  });
  menu.addSeparator();
  const auto option = [&toolbox](bool BoxOptions::* which) {
    return [&toolbox, which](bool on) { toolbox.setBoxOption(which, on); };
  };
  addSwitch(menu, "snap", tr("Snap"), {tr("S")}, option(&BoxOptions::snap));
  addSwitch(menu, "tilting", tr("Tilt and Roll"), {tr("T")}, option(&BoxOptions::tilt));
  addSwitch(menu, "fitBox", tr("Correct Box"), {tr("Shift+X")}, option(&BoxOptions::fitting));
  add(menu, Needs::selection, "refit", tr("Refit Box"), {}, [this] { refitBox(document_); });
}

void Commands::addSceneMenu(QMenu& menu, QWidget& window, Toolbox& toolbox) {
  add(menu, Needs::photo, "newArrangement", tr("New Arrangement"), {tr("Ctrl+N")},
      [this] { duplicateArrangement(document_); });
  add(menu, Needs::photo, "nextArrangement", tr("Next Arrangement"), {tr("Ctrl+PgDown")},
      [this] { showArrangement(document_, (document_.book().current + 1) % document_.book().all.size()); });
  add(menu, Needs::photo, "renameArrangement", tr("Rename Arrangement…"), {},
      [this, &window] { askArrangementName(document_, window); });
  add(menu, Needs::photo, "deleteArrangement", tr("Delete Arrangement"), {},
      [this] { deleteArrangement(document_); });
  menu.addSeparator();
  menu.addActions(toolbox.cameraModes());
  add(menu, Needs::photo, "home", tr("Camera Home"), {Qt::Key_Home}, [this] {
    canvas_.cancelGesture();
    goHome(document_);
  });
  menu.addSeparator();
  add(menu, Needs::photo, "guides", tr("Vanishing Lines"), {}, [this, &toolbox] {
    toolbox.findChild<QAction*>("floor")->trigger();
    toggleGuides(document_);
  });
  add(menu, Needs::photo, "resetSpace", tr("Reset Floor and Lens"), {},
      [this] { document_.commit(tr("Reset Floor and Lens"), withCorrection(document_, {})); });
  auto* layouts = new LayoutWindow(document_, *named("exportLayouts"), window);
  add(menu, Needs::photo, "showLayouts", tr("Layout Images"), {tr("L")},
      [layouts] { layouts->setVisible(!layouts->isVisible()); });
}

void Commands::addToolMenu(QMenu& menu, Toolbox& toolbox) {
  menu.addActions(toolbox.actions());
  for (QAction* action : toolbox.actions()) actions_.emplace_back(action, Needs::photo);
  menu.addSeparator();
  add(menu, Needs::photo, "largerBrush", tr("Larger Brush"), {tr("]")},
      [&toolbox] { toolbox.resizeBrush(1); });
  add(menu, Needs::photo, "smallerBrush", tr("Smaller Brush"), {tr("[")},
      [&toolbox] { toolbox.resizeBrush(-1); });
}

void Commands::addViewMenu(QMenu& menu) {
  const auto zoomBy = [this](double factor) {
    return [this, factor] { canvas_.zoomTo(canvas_.view().zoom() * factor); };
  };
  add(menu, Needs::photo, "zoomIn", tr("Zoom In"), {tr("Ctrl++"), tr("Ctrl+=")}, zoomBy(zoomStep));
  add(menu, Needs::photo, "zoomOut", tr("Zoom Out"), {tr("Ctrl+-")}, zoomBy(1 / zoomStep));
  add(menu, Needs::photo, "fit", tr("Fit"), {tr("Ctrl+0")}, [this] { canvas_.fit(); });
  add(menu, Needs::photo, "actualSize", tr("100 %"), {tr("Ctrl+1")}, [this] { canvas_.zoomTo(1); });
  menu.addSeparator();
  auto* washes = new QActionGroup(this);
  washes->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
  const auto showWash = [this](bool) {
    canvas_.showWash(named("showRegion")->isChecked()     ? Appearance::Wash::region
                     : named("showInvented")->isChecked() ? Appearance::Wash::invented
                                                          : Appearance::Wash::none);
  };
  washes->addAction(addSwitch(menu, "showRegion", tr("Edit Region"), {tr("Q")}, showWash));
  washes->addAction(addSwitch(menu, "showInvented", tr("Invented Surfaces"), {tr("I")}, showWash));
  addSwitch(menu, "showMarks", tr("Outlines and Handles"), {tr("Ctrl+H")}, [this](bool on) {
    canvas_.showMarks(on);
  })->setChecked(true);
}

void Commands::updateEnabled() {
  for (const auto& [action, needs] : actions_) {
    action->setEnabled(needs == Needs::photo ? document_.hasPhoto()
                                             : !document_.composition().selection.empty());
  }
}

}  // namespace restage
