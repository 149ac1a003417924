#include "ui/theme.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QProxyStyle>

namespace restage {
namespace {

/// Fusion greys a disabled icon, which leaves a grey one as it was, and tints a selected thumbnail.
class Style : public QProxyStyle {
 public:
  Style() : QProxyStyle("Fusion") {}

  QPixmap generatedIconPixmap(QIcon::Mode mode, const QPixmap& pixmap, const QStyleOption*) const override {
    if (mode != QIcon::Disabled) return pixmap;
    QPixmap faded = pixmap;
    QPainter painter(&faded);
    painter.setCompositionMode(QPainter::CompositionMode_DestinationIn);
    painter.fillRect(faded.rect(), QColor(0, 0, 0, 90));
    painter.end();
    return faded;
  }

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* data) const override {
    // Alt belongs to the tools: letting go of it must not hand the keys to the menus.
    if (hint == SH_MenuBar_AltKeyNavigation || hint == SH_DialogButtonBox_ButtonsHaveIcons) return 0;
    return QProxyStyle::styleHint(hint, option, widget, data);
  }
};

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
  QApplication::setStyle(new Style);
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

QLabel* paragraph(const QString& text) {
  QLabel* label = plainLabel(text);
  label->setWordWrap(true);
  return label;
}

}  // namespace restage
