#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "imaging/photo.h"
#include "scene/edit.h"

namespace restage {

/// Something that can be added to any photo: a cut-out or a 3D model. Immutable, and safe across threads.
struct Asset;

/// Reads a 3D model, or a picture with transparency. Throws Error for any other file. `missing` is set to one
/// line if a model's textures could not all be had.
std::shared_ptr<const Asset> readAsset(const std::filesystem::path& path, std::string& missing,
                                       const Job& job = {});

/// The opaque part of `picture`. Throws Error, with `name` in it, if that is all of it or nothing.
std::shared_ptr<const Asset> cutOutAsset(const Photo& picture, const std::string& name, const Job& job = {});

/// The object that `matte` covers in another photo. With that photo's `space`, it keeps its real size.
std::shared_ptr<const Asset> pickedAsset(const Photo& photo, const Mask& matte, const Space* space,
                                         const Job& job = {});

/// An item that stands `asset` with its foot at the pixel `at`, at the size that it would have there. It
/// keeps that size in the picture if the space is corrected later. Its id is 0.
Item added(const Space& space, const std::shared_ptr<const Asset>& asset, const cv::Point2d& at);

/// An item for an object that someone has pasted into `photo`, which gives it its contact and shadow.
Item pastedIn(const Photo& photo, Mask matte, const Job& job = {});

/// The solid that a stage gives `item`, whether it is of the photo or added.
Solid solidOf(const Space& space, const Item& item);

}  // namespace restage
