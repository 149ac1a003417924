#include "pipeline/models/hub.h"

#include <QDir>
#include <QStringList>
#include <fstream>

namespace restage {
namespace {

/// The first of the variables that is set.
QString variable(std::initializer_list<const char*> names, const QString& otherwise = {}) {
  for (const char* name : names) {
    if (!qEnvironmentVariableIsEmpty(name)) return qEnvironmentVariable(name);
  }
  return otherwise;
}

QString folder(std::initializer_list<const char*> names, const QString& otherwise) {
  const QString path = variable(names, otherwise);
  return path.startsWith("~/") ? QDir::homePath() + path.mid(1) : path;
}

std::string savedToken(const QString& home) {
  std::string token;
  std::ifstream(folder({"HF_TOKEN_PATH"}, home + "/token").toStdString()) >> token;
  return token;
}

}  // namespace

Hub Hub::fromEnvironment() {
  const QString home = folder({"HF_HOME"}, folder({"XDG_CACHE_HOME"}, "~/.cache") + "/huggingface");
  QString endpoint = variable({"HF_ENDPOINT"}, "https://huggingface.co");
  while (endpoint.endsWith('/')) endpoint.chop(1);

  Hub hub;
  hub.cache = folder({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, home + "/hub").toStdString();
  hub.endpoint = endpoint.toStdString();
  hub.token = variable({"HF_TOKEN"}, QString::fromStdString(savedToken(home))).trimmed().toStdString();
  hub.proxy =
      (endpoint.startsWith("https:") ? variable({"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"})
                                     : variable({"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"}))
          .toStdString();
  hub.noProxy = variable({"no_proxy", "NO_PROXY"}).toStdString();
  hub.offline = QStringList{"1", "ON", "YES", "TRUE"}.contains(variable({"HF_HUB_OFFLINE"}).toUpper());
  if (const int seconds = variable({"HF_HUB_DOWNLOAD_TIMEOUT"}).toInt(); seconds > 0) {
    hub.patience = std::chrono::seconds(seconds);
  }
  return hub;
}

}  // namespace restage
