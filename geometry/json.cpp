#include "geometry/json.h"

#include "core/job.h"

namespace restage {

Json toJson(const cv::Point2d& point) {
  return {point.x, point.y};
}

Json toJson(const Vec3& vector) {
  return {vector.x(), vector.y(), vector.z()};
}

Json toJson(const Box& box) {
  Json axes;
  for (const Vec3 axis : box.axes.colwise()) axes.push_back(toJson(axis));
  return {{"center", toJson(box.center)}, {"size", toJson(box.size)}, {"axes", axes}};
}

Json toJson(const Plane& plane) {
  return {{"normal", toJson(plane.normal)}, {"distance", plane.distance}};
}

Json toJson(const Camera& camera) {
  return {{"fx", camera.focal}, {"fy", camera.focal}, {"cx", camera.centre.x}, {"cy", camera.centre.y}};
}

cv::Point2d pointFrom(const Json& json) {
  return {json.at(0).get<double>(), json.at(1).get<double>()};
}

Vec3 vectorFrom(const Json& json) {
  return {json.at(0).get<double>(), json.at(1).get<double>(), json.at(2).get<double>()};
}

Box boxFrom(const Json& json) {
  Box box{vectorFrom(json.at("center")), vectorFrom(json.at("size"))};
  for (int axis = 0; axis < 3; ++axis) box.axes.col(axis) = vectorFrom(json.at("axes").at(axis));
  return box;
}

Plane planeFrom(const Json& json) {
  return {vectorFrom(json.at("normal")), json.at("distance").get<double>()};
}

Camera cameraFrom(const Json& json, const cv::Size& size) {
  return {size, json.at("fx").get<double>(), {json.at("cx").get<double>(), json.at("cy").get<double>()}};
}

Json parseJson(std::span<const unsigned char> bytes, const std::string& name) {
  if (bytes.size() > largestJson) throw Error(name + " is larger than 64 MB");
  Json json = Json::parse(
      bytes.begin(), bytes.end(),
      [&](int depth, Json::parse_event_t, Json&) {
        if (depth > 32) throw Error(name + " nests more than 32 deep");
        return true;
      },
      /*allow_exceptions=*/false);
  if (json.is_discarded()) throw Error(name + " is not JSON");
  return json;
}

std::string textOf(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace restage
