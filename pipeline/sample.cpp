#include "pipeline/sample.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>

#include "core/job.h"

namespace restage {
namespace {

QByteArray resource(const QString& name) {
  QFile file(name);
  if (!file.open(QIODevice::ReadOnly)) throw Error("The program lacks its resource " + name.toStdString());
  return file.readAll();
}

}  // namespace

Sample bundledSample() {
  const QByteArray file = resource(":/sample/room.jpg");
  const QJsonDocument known = QJsonDocument::fromJson(resource(":/sample/room.json"));
  const QJsonValue camera = known["camera"];
  const QJsonArray normal = known["floor"]["normal"].toArray();
  return {{file.begin(), file.end()},
          camera["fx"].toDouble(),
          {camera["cx"].toDouble(), camera["cy"].toDouble()},
          {{normal[0].toDouble(), normal[1].toDouble(), normal[2].toDouble()},
           known["floor"]["distance"].toDouble()},
          known["credit"].toString().toStdString()};
}

}  // namespace restage
