#pragma once

#include <memory>
#include <string>

#include "geometry/space.h"
#include "imaging/photo.h"

namespace restage {

/// Gets the depth model if need be, runs it, and solves the photo's space. Throws Error if it cannot be had.
std::shared_ptr<const Space> measureSpace(const Photo& photo, const Job& job = {});

/// The same, but without the model the space is an assumed one, and `missing` is set to one line that says
/// so.
std::shared_ptr<const Space> analyse(const Photo& photo, std::string& missing, const Job& job = {});

/// Which depth model analyse uses and why, in one line. It may have to check the better one first.
std::string describeDepthModel(const Job& job = {});

/// Where and how the networks run, in one line.
std::string describeDevice();

/// The space that stands in until a photo has been analysed. Needs no model and takes under a second.
std::shared_ptr<const Space> assumedSpace(const Photo& photo);

/// Has all networks run on "cpu", on "cuda", or for "auto" on the best there is. Throws Error if that cannot
/// be.
void chooseDevice(const std::string& device);

}  // namespace restage
