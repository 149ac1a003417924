#pragma once

#include <QFileDialog>
#include <QMessageBox>

/// Both delete themselves when they close. Show them with `open`, which does not block.
namespace restage {

QFileDialog* makeFileDialog(QWidget& window, const QString& title, const QString& folder);

/// Without buttons. `text` is never read as markup.
QMessageBox* makeQuestion(QWidget& window, const QString& title, const QString& text);

std::filesystem::path pathOf(const QString& name);

/// The patterns of the photos that can be opened, for a name filter.
inline constexpr const char* photoPatterns = "*.jpg *.jpeg *.png *.tif *.tiff *.webp *.heic *.heif *.avif";

}  // namespace restage
