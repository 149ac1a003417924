#pragma once

#include "imaging/photo.h"
#include "pipeline/depth/point_map.h"
#include "pipeline/models/store.h"

/// MoGe-2, the metric depth model. It is used only where it is installed and has passed a check on the
/// sample.
namespace restage {

const Model& metricModel();

/// Runs the check on the checkpoint in `folder`. Returns the fault, or nothing if it passes.
std::string checkOnSample(const std::filesystem::path& folder, const Job& job = {});

/// Why the model is not used; empty if it is. An installed model is checked once, or anew if `again`, and the
/// verdict is kept with its files.
std::string whyNotMetric(const ModelStore& store, const Job& job = {}, bool again = false);

/// Runs the checkpoint in `folder` on `photo`, with the lens that the photo records, if any. Throws Error, in
/// one line, if the checkpoint does not load or gives no geometry.
MetricDepth measureDepth(const std::filesystem::path& folder, const Photo& photo, const Job& job = {});

}  // namespace restage
