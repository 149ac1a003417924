#include "viewport/scene/faces.h"

#include <QCoreApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QPainter>
#include <Qt3DCore/QAspectEngine>
#include <Qt3DCore/QAttribute>
#include <Qt3DCore/QBuffer>
#include <Qt3DCore/QCoreAspect>
#include <Qt3DCore/QEntity>
#include <Qt3DCore/QGeometry>
#include <Qt3DRender/QBlendEquation>
#include <Qt3DRender/QBlendEquationArguments>
#include <Qt3DRender/QCameraLens>
#include <Qt3DRender/QCameraSelector>
#include <Qt3DRender/QClearBuffers>
#include <Qt3DRender/QDepthTest>
#include <Qt3DRender/QEffect>
#include <Qt3DRender/QGeometryRenderer>
#include <Qt3DRender/QGraphicsApiFilter>
#include <Qt3DRender/QLayer>
#include <Qt3DRender/QLayerFilter>
#include <Qt3DRender/QMaterial>
#include <Qt3DRender/QNoDepthMask>
#include <Qt3DRender/QNoDraw>
#include <Qt3DRender/QPaintedTextureImage>
#include <Qt3DRender/QParameter>
#include <Qt3DRender/QRenderAspect>
#include <Qt3DRender/QRenderCapture>
#include <Qt3DRender/QRenderPass>
#include <Qt3DRender/QRenderSettings>
#include <Qt3DRender/QRenderSurfaceSelector>
#include <Qt3DRender/QRenderTarget>
#include <Qt3DRender/QRenderTargetOutput>
#include <Qt3DRender/QRenderTargetSelector>
#include <Qt3DRender/QShaderProgram>
#include <Qt3DRender/QTechnique>
#include <Qt3DRender/QTexture>
#include <Qt3DRender/QViewport>

#include "geometry/layout_image.h"
#include "viewport/scene/floor_sight.h"

namespace restage {
namespace {

using namespace Qt3DCore;
using namespace Qt3DRender;

constexpr int glMajor = 3, glMinor = 2;
/// A capture comes a frame late; one that has not come after so many never will.
constexpr int mostFrames = 20;

QSurfaceFormat surfaceFormat() {
  QSurfaceFormat format;
  format.setVersion(glMajor, glMinor);
  format.setProfile(QSurfaceFormat::CoreProfile);
  return format;
}

QVector3D toQt(const Vec3& vector) {
  return {static_cast<float>(vector.x()), static_cast<float>(vector.y()), static_cast<float>(vector.z())};
}

/// To clip space from the camera's frame. Nothing is too far, and the nearest depth is `near`.
QMatrix4x4 projectionOf(const Camera& camera, double near) {
  const double width = camera.size.width, height = camera.size.height;
  QMatrix4x4 matrix;
  matrix.setRow(0, QVector4D(toQt({2 * camera.focal / width, 0, (2 * camera.centre.x + 1) / width - 1}), 0));
  matrix.setRow(1,
                QVector4D(toQt({0, -2 * camera.focal / height, 1 - (2 * camera.centre.y + 1) / height}), 0));
  matrix.setRow(2, {0, 0, 1, static_cast<float>(-2 * near)});
  matrix.setRow(3, {0, 0, 1, 0});
  return matrix;
}

/// A texture's picture that can be replaced.
class PictureSource : public QPaintedTextureImage {
 public:
  using QPaintedTextureImage::QPaintedTextureImage;

  void show(const QImage& picture) {
    if (picture == picture_) return;
    picture_ = picture;
    setSize(picture.size());
    update();
  }

 protected:
  void paint(QPainter* painter) override { painter->drawImage(0, 0, picture_); }

 private:
  QImage picture_;
};

/// Quads that are drawn in one pass, with the shaders resources/shaders/`name`.*. Each vertex has a position
/// in the eye's frame and four more numbers.
class Quads : public QEntity {
 public:
  Quads(const QString& name, const QList<QRenderState*>& states, QEntity* root) : QEntity(root) {
    auto* geometry = new QGeometry(this);
    addAttribute(*geometry, "position", 0, 3);
    addAttribute(*geometry, "extra", 3, 4);
    mesh_->setGeometry(geometry);
    addComponent(mesh_);
    addComponent(layer_);
    material_->setEffect(effectOf(name, states));
    addComponent(material_);
  }

  QLayer* layer() const { return layer_; }

  void add(const Quad& corners, const std::array<QVector4D, 4>& extras) {
    for (const int i : {0, 1, 2, 0, 2, 3}) {
      const QVector3D at = toQt(corners[i]);
      numbers_.insert(numbers_.end(),
                      {at.x(), at.y(), at.z(), extras[i].x(), extras[i].y(), extras[i].z(), extras[i].w()});
    }
  }

  /// Replaces what is drawn with the quads added since the last time.
  void upload() {
    setEnabled(!numbers_.empty());
    if (numbers_.empty()) return;
    const int count = static_cast<int>(numbers_.size()) / stride;
    buffer_->setData({reinterpret_cast<const char*>(numbers_.data()), std::ssize(numbers_) * floatBytes});
    for (QAttribute* attribute : mesh_->geometry()->attributes()) attribute->setCount(count);
    mesh_->setVertexCount(count);
    numbers_.clear();
  }

  void set(const QString& uniform, const QVariant& value) {
    QParameter*& parameter = parameters_[uniform];
    if (!parameter) material_->addParameter(parameter = new QParameter(uniform, value));
    parameter->setValue(value);
  }

 private:
  static constexpr int stride = 7;
  static constexpr int floatBytes = sizeof(float);

  void addAttribute(QGeometry& geometry, const QString& name, int offset, int size) {
    geometry.addAttribute(
        new QAttribute(buffer_, name, QAttribute::Float, size, 0, offset * floatBytes, stride * floatBytes));
  }

  static QEffect* effectOf(const QString& name, const QList<QRenderState*>& states) {
    auto* program = new QShaderProgram;
    program->setVertexShaderCode(QShaderProgram::loadSource(QUrl("qrc:/shaders/quads.vert")));
    program->setFragmentShaderCode(QShaderProgram::loadSource(QUrl("qrc:/shaders/" + name + ".frag")));
    auto* pass = new QRenderPass;
    pass->setShaderProgram(program);
    for (QRenderState* state : states) pass->addRenderState(state);
    auto* technique = new QTechnique;
    QGraphicsApiFilter& api = *technique->graphicsApiFilter();
    api.setApi(QGraphicsApiFilter::OpenGL);
    api.setProfile(QGraphicsApiFilter::CoreProfile);
    api.setMajorVersion(glMajor);
    api.setMinorVersion(glMinor);
    technique->addRenderPass(pass);
    auto* effect = new QEffect;
    effect->addTechnique(technique);
    return effect;
  }

  Qt3DCore::QBuffer* buffer_ = new Qt3DCore::QBuffer(this);
  QGeometryRenderer* mesh_ = new QGeometryRenderer(this);
  QLayer* layer_ = new QLayer(this);
  QMaterial* material_ = new QMaterial(this);
  std::vector<float> numbers_;
  std::map<QString, QParameter*> parameters_;
};

QRenderState* depthTest() {
  auto* test = new QDepthTest;
  test->setDepthFunction(QDepthTest::Less);
  return test;
}

/// For premultiplied colours, behind whatever has written its depth.
QList<QRenderState*> blending() {
  auto* factors = new QBlendEquationArguments;
  factors->setSourceRgba(QBlendEquationArguments::One);
  factors->setDestinationRgba(QBlendEquationArguments::OneMinusSourceAlpha);
  return {depthTest(), new QNoDepthMask, factors, new QBlendEquation};
}

/// As it starts, Qt 3D queues a call to the application's thread that uses its renderer, gone by then or not.
class StaleCallFilter : public QObject {
 public:
  using QObject::QObject;

  bool eventFilter(QObject* receiver, QEvent* event) override {
    return event->type() == QEvent::MetaCall &&
           receiver->inherits("Qt3DRender::Render::OffscreenSurfaceHelper");
  }
};

}  // namespace

struct Faces::State {
  explicit State(QOffscreenSurface& surface) {
    selector->setSurface(&surface);
    auto* target = new QRenderTargetSelector(selector);
    target->setTarget(new QRenderTarget(target));
    attach(*target->target(), QAbstractTexture::RGBA8_UNorm, QRenderTargetOutput::Color0);
    // Qt 3D 6.7 switches off a target's colour output if it has only one.
    attach(*target->target(), QAbstractTexture::R8_UNorm, QRenderTargetOutput::Color1);
    attach(*target->target(), QAbstractTexture::D24, QRenderTargetOutput::Depth);
    auto* eye = new QEntity(root.get());
    eye->addComponent(lens);
    auto* view = new QCameraSelector(new QViewport(target));
    view->setCamera(eye);

    auto* clear = new QClearBuffers(view);
    clear->setBuffers(QClearBuffers::ColorDepthBuffer);
    clear->setClearColor(Qt::transparent);
    new QNoDraw(clear);
    // The boxes are written without blending, so only the nearest face shows, however clear it is.
    (new QLayerFilter(view))->addLayer(boxes->layer());
    auto* blended = new QLayerFilter(view);
    blended->addLayer(floor->layer());
    capture = new QRenderCapture(blended);

    auto* sightTexture = new QTexture2D(floor);
    sightTexture->setMinificationFilter(QAbstractTexture::Linear);
    sightTexture->setMagnificationFilter(QAbstractTexture::Linear);
    sightTexture->addTextureImage(sight);
    floor->set("sight", QVariant::fromValue(sightTexture));

    auto* settings = new QRenderSettings(root.get());
    settings->setActiveFrameGraph(selector);
    settings->setRenderPolicy(QRenderSettings::OnDemand);
    root->addComponent(settings);
    engine.setRunMode(QAspectEngine::Manual);
    engine.registerAspect(new QCoreAspect(&engine));
    engine.registerAspect(new QRenderAspect(QRenderAspect::Automatic, &engine));
    engine.setRootEntity(root);
  }

  ~State() {
    // The nodes leave the engine's scene as they go, so it must still be there.
    engine.setRootEntity({});
    root.reset();
  }

  void attach(QRenderTarget& target, QAbstractTexture::TextureFormat format,
              QRenderTargetOutput::AttachmentPoint point) {
    QTexture2D* texture = attachments.emplace_back(new QTexture2D(root.get()));
    texture->setFormat(format);
    auto* output = new QRenderTargetOutput;
    output->setAttachmentPoint(point);
    output->setTexture(texture);
    target.addOutput(output);
  }

  void showBlocks(const Sketch& sketch) {
    for (const Sketch::Block& block : sketch.blocks) {
      const float opacity = sketch.alone ? 1 : block.selected ? 0.24F : 0.16F;
      for (const Face face : allFaces) {
        const cv::Vec3b strong = strongColourOf(face), pale = colourOf(face);
        const float paleness = !sketch.alone ? 0 : block.selected ? 0.45F : 0.8F;
        const cv::Vec3f rgb = (cv::Vec3f(strong) * (1 - paleness) + cv::Vec3f(pale) * paleness) / 255;
        const QVector4D paint = QVector4D(rgb[0], rgb[1], rgb[2], 1) * opacity;
        boxes->add(cornersOf(sketch.eye.toView(block.box), face), {paint, paint, paint, paint});
      }
    }
    boxes->upload();
  }

  void showFloor(const Sketch& sketch) {
    if (sketch.floor) {
      const Sketch::Floor& wanted = *sketch.floor;
      const Eigen::Matrix3d axes = levelAxes(wanted.plane.normal);
      Quad corners;
      std::array<QVector4D, 4> extras;
      for (int i = 0; i < 4; ++i) {
        const Vec3 local(i == 1 || i == 2 ? 1 : -1, 0, i < 2 ? 1 : -1);
        const Vec3 corner = wanted.focus + axes * local * wanted.reach;
        const Vec3 tiles = axes.transpose() * corner / wanted.tile;
        corners[i] = sketch.eye.toView(corner);
        extras[i] = QVector4D(toQt({tiles.x(), tiles.z(), local.x()}), static_cast<float>(local.z()));
      }
      floor->add(corners, extras);
      floor->set("opacity", sketch.alone ? 0.8F : 0.3F);
      floor->set("sightFromView", sightFromView(sketch.eye));
      sight->show(floorSight(wanted));
    }
    floor->upload();
  }

  QImage captured() {
    const std::unique_ptr<QRenderCaptureReply> reply(capture->requestCapture());
    for (int frame = 0; frame < mostFrames && !reply->isComplete(); ++frame) {
      QCoreApplication::sendPostedEvents();
      engine.processFrame();
    }
    return reply->image();
  }

  /// From the eye's frame to the photo, from 0 to 1 each way, once divided by w.
  static QMatrix4x4 sightFromView(const Eye& eye) {
    QMatrix4x4 photoFromView;
    for (int axis = 0; axis < 3; ++axis)
      photoFromView.setColumn(axis, QVector4D(toQt(eye.fromView(Vec3::Unit(axis))), 0));
    photoFromView.setColumn(3, QVector4D(toQt(eye.position()), 1));
    QMatrix4x4 fromClip;
    fromClip.translate(0.5, 0.5);
    fromClip.scale(0.5, -0.5);
    return fromClip * projectionOf(eye.camera(), 0) * photoFromView;
  }

  using Needs = std::tuple<bool, bool, QSize>;

  Needs needs;
  QEntityPtr root{new QEntity};
  Quads* boxes = new Quads("box", {depthTest()}, root.get());
  Quads* floor = new Quads("floor", blending(), root.get());
  PictureSource* sight = new PictureSource(root.get());
  std::vector<QTexture2D*> attachments;
  QCameraLens* lens = new QCameraLens(root.get());
  QRenderSurfaceSelector* selector = new QRenderSurfaceSelector(root.get());
  QRenderCapture* capture = nullptr;
  QAspectEngine engine;
};

bool Faces::possible() {
  QOpenGLContext context;
  context.setFormat(surfaceFormat());
  return context.create() && !context.isOpenGLES() &&
         context.format().version() >= std::pair(glMajor, glMinor);
}

std::unique_ptr<QOffscreenSurface> Faces::makeSurface(QThread& thread) {
  // Qt 3D's other renderer cannot draw off screen, and this one makes its context in the default format.
  qputenv("QT3D_RENDERER", "opengl");
  QSurfaceFormat::setDefaultFormat(surfaceFormat());
  auto surface = std::make_unique<QOffscreenSurface>();
  surface->setFormat(surfaceFormat());
  surface->create();
  surface->moveToThread(&thread);
  return surface;
}

void Faces::dropStaleCalls() {
  auto* filter = new StaleCallFilter(qApp);
  qApp->installEventFilter(filter);
  QMetaObject::invokeMethod(qApp, [filter] { delete filter; }, Qt::QueuedConnection);
}

Faces::Faces(QOffscreenSurface& surface) : state_(std::make_unique<State>(surface)) {}

Faces::~Faces() = default;

QImage Faces::draw(const Sketch& sketch, const Camera& camera) {
  State& state = *state_;
  const QSize size(camera.size.width, camera.size.height);
  state.selector->setExternalRenderTargetSize(size);
  for (QTexture2D* texture : state.attachments) texture->setSize(size.width(), size.height());
  const double scale = sketch.floor ? sketch.floor->plane.distance : 1;
  state.lens->setProjectionMatrix(projectionOf(camera, std::abs(scale) / 100));
  state.showBlocks(sketch);
  state.showFloor(sketch);

  // A shader is compiled, and a texture of a new size made, only by the frame that first needs it.
  const State::Needs needs{state.boxes->isEnabled(), state.floor->isEnabled(), state.sight->size()};
  if (std::exchange(state.needs, needs) != needs) state.captured();
  QImage image = state.captured();
  if (image.size() != size) throw Error("OpenGL draws nothing");
  return image;
}

}  // namespace restage
