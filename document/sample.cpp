#include "document/sample.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace restage {
namespace {

QByteArray resource(const QString& name) {
  QFile file(name);
  if (!file.open(QIODevice::ReadOnly)) throw Error("The program lacks its resource " + name.toStdString());
  return file.readAll();
}

QJsonDocument sampleFacts() {
  return QJsonDocument::fromJson(resource(":/sample/room.json"));
}

Plane planeOf(const QJsonValue& plane) {
  const QJsonArray normal = plane["normal"].toArray();
  return {{normal[0].toDouble(), normal[1].toDouble(), normal[2].toDouble()}, plane["distance"].toDouble()};
}

/// The sample's bare room: its floor, as far as a wall that faces the camera.
std::shared_ptr<const Space> sampleSpace(const Photo& photo) {
  constexpr double wallDepth = 8;
  const QJsonDocument known = sampleFacts();
  const QJsonValue camera = known["camera"];
  Space space;
  space.camera = {photo.size(), camera["fx"].toDouble(), {camera["cx"].toDouble(), camera["cy"].toDouble()}};
  space.floor = planeOf(known["floor"]);
  space.depth.create(fitted(photo.size(), analysisSide));
  const Camera small = space.depthCamera();
  space.depth.forEach([&](float& depth, const int* at) {
    const std::optional<Vec3> hit = space.floor->hit(small.ray(cv::Point2d(at[1], at[0])));
    depth = static_cast<float>(hit ? std::min(hit->z(), wallDepth) : wallDepth);
  });
  return std::make_shared<const Space>(std::move(space));
}

}  // namespace

Source sampleSource() {
  Source source = Source::fromBytes("sample.jpg", resource(samplePicture));
  source.standIn = sampleSpace;
  return source;
}

QString sampleCredit() {
  return sampleFacts()["credit"].toString();
}

}  // namespace restage
