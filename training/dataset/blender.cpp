#include "training/dataset/blender.h"

#include <QFile>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

#include "geometry/json.h"

namespace restage::dataset {
namespace {

namespace fs = std::filesystem;

/// What `program` printed. Throws Error if it cannot be started or fails.
QString run(const std::string& program, const QStringList& arguments, const Job& job) {
  QProcess process;
  process.setProcessChannelMode(QProcess::MergedChannels);
  process.start(QFile::decodeName(program.c_str()), arguments, QIODevice::ReadOnly);
  if (!process.waitForStarted())
    throw Error("Cannot start Blender as " + inQuotes(program) +
                "; install 3.4 or later, or name it with --blender");
  while (process.state() != QProcess::NotRunning && !process.waitForFinished(100)) {
    if (!job.stop.stop_requested()) continue;
    process.kill();
    process.waitForFinished();
  }
  job.check();
  const QString said = QString::fromUtf8(process.readAll());
  if (process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0) return said;
  const QStringList errors = said.split('\n').filter(QRegularExpression("^\\w*Error"));
  throw Error("Blender failed" + (errors.empty() ? "" : ": " + oneLine(errors.front().toStdString())));
}

Json rowsOf(const Eigen::Matrix4d& matrix) {
  Json rows;
  for (const auto& row : matrix.rowwise()) rows.push_back({row[0], row[1], row[2], row[3]});
  return rows;
}

/// Gathers the files of one run.
class Parcel {
 public:
  explicit Parcel(fs::path folder) : folder_(std::move(folder)) {}

  template <class Value>
  std::string add(const std::vector<Value>& values) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(values.data());
    const std::string name = std::to_string(count_++);
    writeFile({folder_ / name, {bytes, bytes + values.size() * sizeof(Value)}});
    return name;
  }

  Json describe(const Prop& prop) {
    const Mesh& mesh = prop.shape->mesh;
    std::vector<float> points, uvs;
    std::vector<int32_t> corners, slots;
    for (const Mesh::Vertex& vertex : mesh.vertices) points.append_range(vertex.position);
    for (const Mesh::Triangle& triangle : mesh.triangles) {
      corners.append_range(triangle.vertices);
      slots.push_back(triangle.material);
      for (const int i : triangle.vertices)
        uvs.append_range(std::array{mesh.vertices[i].uv.x(), 1 - mesh.vertices[i].uv.y()});
    }
    std::vector<std::string> textures(mesh.textures.size());
    std::ranges::transform(mesh.textures, textures.begin(), [this](const Bytes& file) { return add(file); });
    Json materials;
    for (const auto& [colour, texture, opaque] : mesh.materials)
      materials.push_back({{"colour", {colour[0], colour[1], colour[2], 1}},
                           {"texture", texture < 0 ? "" : textures[texture]}});
    return {{"points", add(points)}, {"corners", add(corners)}, {"slots", add(slots)},
            {"uvs", add(uvs)},       {"materials", materials},  {"roughness", prop.roughness},
            {"metal", prop.metal},   {"glass", prop.glass},     {"seen", prop.seen},
            {"shades", prop.shades}};
  }

 private:
  fs::path folder_;
  int count_ = 0;
};

Json describe(std::span<const Set> takes, int samples, Parcel& parcel) {
  const Set& set = takes.front();
  Json json{{"size", {set.camera.size.width, set.camera.size.height}},
            {"focal", set.camera.focal},
            {"unit", set.unit},
            {"aperture", set.aperture},
            {"focus", set.focus},
            {"samples", samples},
            {"sky", toJson(set.sky)},
            {"hdri", set.hdri ? parcel.add(readFile(*set.hdri)) : ""},
            {"hdri_turn", set.hdriTurn},
            {"lamps", Json::array()}};
  for (const Lamp& lamp : set.hdri ? std::vector<Lamp>() : set.lamps)
    json["lamps"].push_back({{"toward", toJson(lamp.toward)},
                             {"light", toJson(lamp.light)},
                             {"angle", lamp.angle},
                             {"distance", lamp.distance}});
  for (const auto group : {&Set::objects, &Set::fittings}) {
    for (const Prop& prop : set.*group) json["props"].push_back(parcel.describe(prop));
  }
  for (const Set& take : takes) {
    Json poses;
    for (const auto group : {&Set::objects, &Set::fittings}) {
      for (const Prop& prop : take.*group)
        poses.push_back(prop.present ? rowsOf(prop.worldFromProp().matrix()) : Json());
    }
    json["takes"].push_back({{"camera", rowsOf(take.cameraFromWorld.inverse().matrix())}, {"poses", poses}});
  }
  return json;
}

}  // namespace

Blender::Blender(const DatasetSettings& settings)
    : program_(settings.blender.value_or("blender").string()), samples_(settings.samples) {
  const auto version = QRegularExpression(R"(Blender (\d+)\.(\d+))").match(run(program_, {"--version"}, {}));
  if (std::pair(version.captured(1).toInt(), version.captured(2).toInt()) < std::pair(3, 4))
    throw Error(inQuotes(program_) + " is not Blender 3.4 or later");
}

std::vector<cv::Mat3f> Blender::render(std::span<const Set> takes, const Job& job) const {
  const QTemporaryDir scratch;
  if (!scratch.isValid())
    throw Error("Cannot make a temporary folder: " + scratch.errorString().toStdString());
  const fs::path folder = QFile::encodeName(scratch.path()).toStdString();
  Parcel parcel(folder);
  const std::string description = describe(takes, samples_, parcel).dump();
  writeFile({folder / "set.json", {description.begin(), description.end()}});
  QFile::copy(":/blender/render.py", scratch.filePath("render.py"));
  run(program_,
      {"--background", "--factory-startup", "-noaudio", "--python-exit-code", "1", "--python",
       scratch.filePath("render.py")},
      job);
  std::vector<cv::Mat3f> pictures(takes.size());
  for (size_t i = 0; i < takes.size(); ++i) pictures[i] = denoised(folder / std::format("take-{}.exr", i));
  return pictures;
}

}  // namespace restage::dataset
