#include "training/dataset/objectron.h"

#include <google/protobuf/unknown_field_set.h>

#include <bit>
#include <cstring>

namespace restage::dataset {
namespace {

using Field = google::protobuf::UnknownField;

[[noreturn]] void refuseClip() {
  throw Error("Its annotation is not one of Objectron's");
}

/// A message whose fields are asked for by the numbers in Objectron's schema.
class Message {
 public:
  explicit Message(std::string_view bytes) {
    if (bytes.size() > INT_MAX || !fields_->ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
      refuseClip();
  }

  std::vector<Message> all(int number) const {
    std::vector<Message> messages;
    for (const Field* field : fieldsOf(number, Field::TYPE_LENGTH_DELIMITED))
      messages.emplace_back(field->length_delimited());
    return messages;
  }

  Message one(int number) const {
    const std::vector<Message> messages = all(number);
    return messages.empty() ? Message("") : messages.front();
  }

  int whole(int number) const {
    const auto fields = fieldsOf(number, Field::TYPE_VARINT);
    return fields.empty() ? 0 : static_cast<int>(fields.front()->varint());
  }

  /// `count` of them, packed or not. Those that are absent are zero.
  Eigen::VectorXd floats(int number, int count) const {
    std::vector<float> values;
    for (const Field* field : fieldsOf(number, Field::TYPE_FIXED32))
      values.push_back(std::bit_cast<float>(field->fixed32()));
    for (const Field* field : fieldsOf(number, Field::TYPE_LENGTH_DELIMITED)) {
      const std::string_view packed = field->length_delimited();
      values.resize(packed.size() / sizeof(float));
      std::memcpy(values.data(), packed.data(), values.size() * sizeof(float));
    }
    values.resize(count);
    const Eigen::VectorXd result = Eigen::Map<Eigen::VectorXf>(values.data(), count).cast<double>();
    if (!result.allFinite()) refuseClip();
    return result;
  }

 private:
  std::vector<const Field*> fieldsOf(int number, Field::Type type) const {
    std::vector<const Field*> found;
    for (int i = 0; i < fields_->field_count(); ++i) {
      if (const Field& field = fields_->field(i); field.number() == number && field.type() == type)
        found.push_back(&field);
    }
    return found;
  }

  std::shared_ptr<google::protobuf::UnknownFieldSet> fields_ =
      std::make_shared<google::protobuf::UnknownFieldSet>();
};

/// Objectron's camera lies on its side and looks along -z: its y is the portrait's right, and its x down.
Eigen::Matrix3d uprightFromSensor() {
  return Eigen::Matrix3d{{0, 1, 0}, {1, 0, 0}, {0, 0, -1}};
}

/// Key point 0 is the centre, 1 the corner lowest on all axes, and 5, 3 and 2 its neighbours along x, y and
/// z.
Box boxIn(const Message& annotation) {
  std::vector<Vec3> points;
  for (const Message& key : annotation.all(2)) {
    const Message point = key.one(2);
    points.emplace_back(uprightFromSensor() *
                        Vec3(point.floats(1, 1)[0], point.floats(2, 1)[0], point.floats(3, 1)[0]));
  }
  if (points.size() != 9) refuseClip();
  Eigen::Matrix3d edges;
  edges << points[5] - points[1], points[3] - points[1], points[2] - points[1];
  if (edges.determinant() <= 0) refuseClip();
  return {points[0], edges.colwise().norm(), edges.colwise().normalized()};
}

}  // namespace

std::map<int, ClipFrame> readObjectron(std::span<const unsigned char> bytes) {
  std::map<int, ClipFrame> frames;
  for (const Message& given : Message({reinterpret_cast<const char*>(bytes.data()), bytes.size()}).all(2)) {
    ClipFrame frame;
    for (const Message& annotation : given.all(2)) frame.boxes[annotation.whole(1)] = boxIn(annotation);
    if (frame.boxes.empty()) continue;
    const Message camera = given.one(3);
    const Eigen::VectorXd lens = camera.floats(7, 9);
    frame.camera = {{camera.whole(6), camera.whole(5)}, lens[0], {camera.whole(6) - 1 - lens[5], lens[2]}};
    if (frame.camera.size.empty() || lens[0] <= 0) refuseClip();
    frame.cameraFromWorld.matrix() = camera.floats(9, 16).reshaped(4, 4).transpose();
    frame.cameraFromWorld.prerotate(uprightFromSensor());
    const Box& box = frame.boxes.begin()->second;
    frame.floor = {box.axes.col(1), -box.axes.col(1).dot(box.foot())};
    frames[given.whole(1)] = frame;
  }
  if (frames.empty()) refuseClip();
  return frames;
}

}  // namespace restage::dataset
