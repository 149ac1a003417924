#pragma once

#include <map>

#include "imaging/stage.h"

namespace restage {

/// One thing to export of an edit.
struct Delivery {
  enum class Kind {
    picture,    ///< Flat or, where the name ends in .psd, in layers.
    mask,       ///< Of the objects at their new places.
    depth,      ///< After the edit, in metres.
    animation,  ///< From the photo to the edit and back.
  };

  std::filesystem::path path;
  Kind kind = Kind::picture;
  ExportOptions options;

  /// Whether the edit's retouches are all that it takes.
  bool isFlat() const;
  /// Throws Error if it would be refused, or would replace one of `inputs`. Quick, and changes nothing.
  void check(const Photo& photo, std::span<const std::filesystem::path> inputs = {}) const;
};

/// The named sets of export options.
const std::map<std::string, ExportOptions>& exportPresets();

/// An edit that `stage` was prepared for in full, with its objects' names by their ids.
struct Piece {
  const Stage& stage;
  const Space& space;
  const Edit& edit;
  std::map<int, std::string> names;
};

Output deliver(const Delivery& delivery, const Piece& work, const Job& job = {});

}  // namespace restage
