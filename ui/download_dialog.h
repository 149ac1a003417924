#pragma once

#include <QWidget>

#include "pipeline/models/catalog.h"

namespace restage {

/// With its adapter.
QString sizeOf(const Model& model);

/// What `model` takes to run, as a sentence; empty for one that runs anywhere.
QString needsOf(const Model& model);

/// Shows a model's size, source, needs and terms. Once the artist has agreed, `proceed` gets the token that
/// they typed, if any. It does not block.
void offerDownload(QWidget& window, const Model& model,
                   const std::function<void(const QString& token)>& proceed);

}  // namespace restage
