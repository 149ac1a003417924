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

namespace {

/// Checks a document's shape before it is built. Finding a key takes as long as its object has keys, and the
/// parser's own callback takes as long for each item as its list is long.
class Outline : public nlohmann::detail::json_sax_acceptor<Json> {
 public:
  explicit Outline(std::string name) : name_(std::move(name)) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the parser is a template
  bool start_object(size_t) { return start_array(0); }
  bool end_object() { return end_array(); }
  bool start_array(size_t) {
    if (keys_.size() > 32) throw Error(name_ + " nests more than 32 deep");
    keys_.push_back(0);
    return true;
  }
  bool end_array() {
    keys_.pop_back();
    return true;
  }
  bool key(const std::string&) {
    if (++keys_.back() > 256) throw Error(name_ + " has more than 256 keys in one object");
    return true;
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  std::string name_;
  std::vector<int> keys_;
};

}  // namespace

Json parseJson(std::span<const unsigned char> bytes, const std::string& name) {
  if (bytes.size() > largestJson) throw Error(name + " is larger than 64 MB");
  if (Outline outline(name); !Json::sax_parse(bytes.begin(), bytes.end(), &outline))
    throw Error(name + " is not JSON");
  return Json::parse(bytes.begin(), bytes.end());
}

std::string textOf(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace restage
