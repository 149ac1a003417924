#pragma once

#include <opencv2/core.hpp>

namespace restage {

/// `values` after one of OpenCV's morphological operations, with its corners rounded.
cv::Mat1f morphed(const cv::Mat1f& values, int operation, double radius);

/// Where the ground is out of sight, passes within `reach` from what is seen at the edge to what is expected.
cv::Mat1f continueUnseen(const cv::Mat1f& measured, const cv::Mat1b& seen, const cv::Mat1f& expected,
                         double reach);

/// `logColour` without the joints, checks and speckle of the ground, but with the edges of its shadows. Only
/// as much goes as the `lit` ground shows need for, up to `widest` samples from the middle of a line.
cv::Mat3f withoutFinePattern(const cv::Mat3f& logColour, const cv::Mat1b& bare, const cv::Mat1b& lit,
                             double widest);

/// For each sample, how dark the lightest point is on the darkest path to it from `seeds`. A dark patch that
/// no shadow joins to the seeds comes out as light as the gap.
cv::Mat1f attachedDarkness(const cv::Mat1f& darkness, const cv::Mat1b& seeds);

/// Gives a terraced estimate of a shadow the softness and the slow changes that `observed` shows where it is
/// `seen`. `observed` holds the ground's pattern too, whose strength is learnt where the ground is `lit`.
cv::Mat1f softenToMatch(const cv::Mat1f& terraced, const cv::Mat1f& observed, const cv::Mat1b& seen,
                        const cv::Mat1b& lit);

/// `density` at `size`, which is larger, with those edges kept sharp that are as sharp as its own samples
/// allow.
cv::Mat1f enlargedCrisply(const cv::Mat1f& density, const cv::Size& size);

/// `density` with its faint detail blurred by `width`. On the ground that it was measured on such detail is
/// mostly pattern, and anywhere else it would look like dirt.
cv::Mat1f calmed(const cv::Mat1f& density, const cv::Mat1b& seen, double width);

}  // namespace restage
