#pragma once

#include "imaging/draft/parts.h"
#include "imaging/orbit/mending.h"
#include "imaging/stage.h"

/// An edit as a camera that has moved sees it. All of these need `parts.scenery`.
namespace restage::orbit {

Frame draw(const StageParts& parts, const Edit& edit, const View& view);

/// The id of the frontmost item that covers `pixel`.
std::optional<int> pick(const StageParts& parts, const Edit& edit, const cv::Point2d& pixel);

/// Fills what the camera of `edit` uncovers. It holds for as long as the same objects have left their places.
std::shared_ptr<const Mending> mend(const StageParts& parts, const Edit& edit, const Job& job);

}  // namespace restage::orbit
