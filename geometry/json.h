#pragma once

#include <nlohmann/json.hpp>

#include "geometry/solid.h"

/// The geometry as `analyze`, case folders and projects write it. Readers throw nlohmann's exceptions.
namespace restage {

using Json = nlohmann::ordered_json;

Json toJson(const cv::Point2d& point);
Json toJson(const Vec3& vector);
Json toJson(const Box& box);
Json toJson(const Plane& plane);
Json toJson(const Camera& camera);

template <class Value>
Json toJson(const std::optional<Value>& value) {
  return value ? toJson(*value) : Json();
}

cv::Point2d pointFrom(const Json& json);
Vec3 vectorFrom(const Json& json);
Box boxFrom(const Json& json);
Plane planeFrom(const Json& json);
Camera cameraFrom(const Json& json, const cv::Size& size);

inline constexpr size_t largestJson = size_t{64} << 20;

/// Throws Error, with `name` in it, for anything but JSON of at most 64 MB that nests at most 32 deep.
Json parseJson(std::span<const unsigned char> bytes, const std::string& name);

/// Indented, with a last line break. Bytes that are not UTF-8 are replaced.
std::string textOf(const Json& json);

}  // namespace restage
