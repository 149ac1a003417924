#include "ui/theme.h"

#include <QApplication>
#include <QFile>

namespace restage {
namespace {

QPalette darkPalette() {
  const auto grey = [](int level) { return QColor(level, level, level); };
  QPalette palette(grey(62), grey(43));
  palette.setColor(QPalette::Light, grey(80));
  palette.setColor(QPalette::Midlight, grey(60));
  palette.setColor(QPalette::Base, grey(33));
  palette.setColor(QPalette::AlternateBase, grey(38));
  palette.setColor(QPalette::Dark, grey(28));
  palette.setColor(QPalette::Shadow, grey(20));
  palette.setColor(QPalette::PlaceholderText, grey(130));
  palette.setColor(QPalette::Highlight, QColor(58, 120, 201));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, grey(224));
    palette.setColor(QPalette::Disabled, role, grey(110));
  }
  return palette;
}

}  // namespace

void applyTheme() {
  QApplication::setStyle("Fusion");
  QApplication::setPalette(darkPalette());
  QApplication::setWindowIcon(icon("restage"));
  qApp->setStyleSheet("file:///:/style.qss");
}

QIcon icon(const QString& name) {
  const QString file = QString(":/icons/%1.svg").arg(name);
  return QFile::exists(file) ? QIcon(file) : QIcon();
}

QLabel* plainLabel(const QString& text, const QString& role) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setObjectName(role);
  return label;
}

}  // namespace restage
