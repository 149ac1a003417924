#pragma once

#include "core/files.h"
#include "pipeline/selector.h"

/// What the verbs on photos share.
namespace restage {

using Paths = std::vector<std::filesystem::path>;

/// Each throws Error for a place outside a photo of that size.
void checkPoint(const cv::Point2d& point, const cv::Size& size);
void checkPrompt(const Prompt& prompt, const cv::Size& size);

/// Throws Error unless `folder` exists or can be made, and a dump there would replace none of `kept`.
void checkDumpFolder(const std::filesystem::path& folder, const Paths& kept);

/// Throws Error where there is no object.
Mask selected(const Selector& selector, const Prompt& prompt, const Space& space, const Job& job);

/// Without one, Qt would abort as a window is made.
bool hasDisplay();

/// Writes all of `outputs` or none, whatever signal comes.
void write(const std::vector<Output>& outputs);

}  // namespace restage
