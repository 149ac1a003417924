#pragma once

#include "imaging/photo.h"
#include "imaging/photo/pyramid.h"

namespace restage {

struct Photo::Data {
  Data(Original from, const Job& job, Bytes bytes = {})
      : original(std::move(from)),
        colour(Colour::of(original)),
        pyramid(original.samples, *colour, job),
        file(std::move(bytes)) {}

  /// A copy to retouch: in its own colours if they are `wanted` and can be converted back into, or else in
  /// sRGB.
  Original copy(bool wanted, const Job& job) const;
  void retouch(Original& picture, const Retouch& retouch, const Job& job, bool overOthers = false) const;

  Original original;
  std::unique_ptr<const Colour> colour;
  PhotoPyramid pyramid;
  Bytes file;
};

}  // namespace restage
