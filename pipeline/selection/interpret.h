#pragma once

#include "pipeline/selection/prominence.h"
#include "pipeline/selection/sight.h"

/// What a prompt means. `whole` shows the whole frame; `prominence` is on its grid, or null without depth.
namespace restage {

/// The whole object at `pixel`: not a part of it, and not the group that it stands in.
Reading objectAt(const Sight& whole, const Prominence* prominence, const cv::Point2d& pixel);

/// The object that `prompt` means, which has a point inside or a rectangle.
Reading interpret(const Sight& whole, const Prominence* prominence, const Prompt& prompt);

/// The object of `rough`, which `prompt` gave, as the nearer sight `close` shows it; `rough` itself where the
/// model sees another object there.
Reading sharpened(const Sight& close, const Reading& rough, const Prompt& prompt);

}  // namespace restage
