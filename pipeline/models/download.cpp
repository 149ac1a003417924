#include "pipeline/models/download.h"

#include <QDeadlineTimer>
#include <QEventLoop>
#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QRegularExpression>
#include <QTimer>
#include <memory>

#include "core/job.h"

namespace restage {
namespace {

constexpr std::chrono::milliseconds tick(50);
constexpr std::chrono::milliseconds retryPause(250);
constexpr int mostRedirects = 10;
constexpr int mostFruitlessTries = 3;
constexpr int64_t bufferBytes = 16 << 20;

/// A failure that another try may get past.
class Interrupted : public Error {
 public:
  using Error::Error;
};

QUrl originOf(const QUrl& url) {
  return url.adjusted(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

bool bypassesProxy(const Hub& hub, const QString& host) {
  return std::ranges::any_of(QString::fromStdString(hub.noProxy).split(','), [&](const QString& entry) {
    const QString domain = entry.trimmed().toLower();
    return domain == "*" || ("." + host).endsWith(domain.startsWith('.') ? domain : "." + domain);
  });
}

/// Qt's own choice overlooks the upper-case variables, which are as common as the others.
QNetworkProxy proxyFor(const Hub& hub, const QUrl& url) {
  if (hub.proxy.empty()) return QNetworkProxy::DefaultProxy;
  if (bypassesProxy(hub, url.host())) return QNetworkProxy::NoProxy;
  const QString address = QString::fromStdString(hub.proxy);
  const QUrl proxy(address.contains("://") ? address : "http://" + address);
  const bool socks = proxy.scheme().startsWith("socks");
  return {socks ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy, proxy.host(),
          static_cast<quint16>(proxy.port(socks ? 1080 : 80)), proxy.userName(), proxy.password()};
}

int statusOf(const QNetworkReply& reply) {
  return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

std::string hostOf(const QNetworkReply& reply) {
  return reply.url().host().toStdString();
}

[[noreturn]] void refuse(const QNetworkReply& reply) {
  const int status = statusOf(reply);
  if (status == 0) {
    const std::string cause =
        "cannot reach " + hostOf(reply) + " (" + reply.errorString().toStdString() + ")";
    if (reply.error() == QNetworkReply::RemoteHostClosedError) throw Interrupted(cause);
    throw Error(cause);
  }
  const std::string cause = hostOf(reply) + " answered with status " + std::to_string(status);
  if (status == 429 || status >= 500) throw Interrupted(cause);
  if (status == 401 || status == 403) throw Refused(cause + "; check HF_TOKEN");
  throw Error(cause);
}

class Connection {
 public:
  /// `onTick` is called many times a second, and cancels by throwing.
  Connection(const Hub& hub, std::function<void()> onTick) : hub_(hub), tick_(std::move(onTick)) {}

  /// Lets the network work until `reply` has news, for a tick at most. The caller's turn comes from here, and
  /// not from a slot, because exceptions must not pass through Qt's event loop.
  void wait(const QNetworkReply* reply = nullptr) const {
    QEventLoop loop;
    QTimer::singleShot(tick, &loop, &QEventLoop::quit);
    if (reply) {
      QObject::connect(reply, &QNetworkReply::readyRead, &loop, &QEventLoop::quit);
      QObject::connect(reply, &QNetworkReply::finished, &loop, &QEventLoop::quit);
    }
    loop.exec(QEventLoop::ExcludeUserInputEvents);
    tick_();
  }

  void awaitNews(const QNetworkReply& reply) const {
    for (const QDeadlineTimer deadline(hub_.patience); !reply.isFinished() && reply.bytesAvailable() == 0;) {
      if (deadline.hasExpired()) throw Interrupted(hostOf(reply) + " has stopped answering");
      wait(&reply);
    }
  }

  /// The reply that carries the file from the byte `from` on, or describes it, after any redirects.
  std::unique_ptr<QNetworkReply> open(const QByteArray& verb, const std::string& resource, int64_t from) {
    const QUrl start(QString::fromStdString(hub_.endpoint + "/" + resource));
    QUrl url = start;
    for (int hop = 0; hop <= mostRedirects; ++hop) {
      if (url.scheme() != "https" && (url.scheme() != "http" || start.scheme() != "http")) {
        throw Error(hop == 0 ? "HF_ENDPOINT is not a web address"
                             : "the download was sent to an insecure address");
      }
      auto reply = ask(verb, url, from, !hub_.token.empty() && originOf(url) == originOf(start));
      if (statusOf(*reply) == 200 || statusOf(*reply) == 206) return reply;
      if (verb == "HEAD" && statusOf(*reply) < 400 && reply->hasRawHeader("X-Linked-Size")) return reply;
      const QUrl target = reply->attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl();
      if (target.isEmpty()) refuse(*reply);
      url = url.resolved(target);
    }
    throw Error("the download was redirected too often");
  }

 private:
  std::unique_ptr<QNetworkReply> ask(const QByteArray& verb, const QUrl& url, int64_t from, bool withToken) {
    QNetworkRequest request(url);
    // Qt would repeat the token to whichever host a redirect names.
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    // A new try must not share the connection that stalled.
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    request.setRawHeader("Accept-Encoding", "identity");
    request.setRawHeader("User-Agent", "restage");
    if (from > 0) request.setRawHeader("Range", "bytes=" + QByteArray::number(from) + "-");
    if (withToken) request.setRawHeader("Authorization", QByteArray::fromStdString("Bearer " + hub_.token));
    network_.setProxy(proxyFor(hub_, url));
    std::unique_ptr<QNetworkReply> reply(verb == "HEAD" ? network_.head(request) : network_.get(request));
    reply->setReadBufferSize(bufferBytes);
    awaitNews(*reply);
    return reply;
  }

  const Hub& hub_;
  std::function<void()> tick_;
  QNetworkAccessManager network_;
};

class Transfer {
 public:
  Transfer(const Hub& hub, const std::filesystem::path& file, int64_t bytes,
           const std::function<void(int64_t)>& progress)
      : file_(file), bytes_(bytes), connection_(hub, [this, &progress] { progress(file_.size()); }) {
    check(file_.open(QIODevice::Append | QIODevice::Unbuffered));
    if (file_.size() > bytes_) check(file_.resize(0));
  }

  void run(const std::string& resource) {
    int64_t farthest = file_.size();
    for (int fruitless = 0; file_.size() < bytes_;) {
      try {
        receive(*connection_.open("GET", resource, file_.size()));
      } catch (const Interrupted&) {
        fruitless = file_.size() > farthest ? 0 : fruitless + 1;
        farthest = std::max<int64_t>(farthest, file_.size());
        if (fruitless == mostFruitlessTries) throw;
        for (const QDeadlineTimer pause(fruitless * retryPause); !pause.hasExpired();) connection_.wait();
      }
    }
  }

 private:
  void check(bool written) const {
    if (!written)
      throw Error("cannot write " + file_.fileName().toStdString() + " (" +
                  file_.errorString().toStdString() + ")");
  }

  void receive(QNetworkReply& reply) {
    // A server that ignores the range sends the whole file.
    if (statusOf(reply) == 200) check(file_.resize(0));
    while (file_.size() < bytes_) {
      connection_.awaitNews(reply);
      const QByteArray chunk = reply.read(bytes_ - file_.size());
      if (chunk.isEmpty()) throw Interrupted(hostOf(reply) + " broke off the transfer");
      check(file_.write(chunk) == chunk.size());
    }
  }

  QFile file_;
  int64_t bytes_;
  Connection connection_;
};

}  // namespace

void download(const Hub& hub, const std::string& resource, const std::filesystem::path& file, int64_t bytes,
              const std::function<void(int64_t)>& progress) {
  Transfer(hub, file, bytes, progress).run(resource);
}

Listing listingOf(const Hub& hub, const std::string& resource, const Job& job) {
  Connection connection(hub, [&job] { job.check(); });
  const std::unique_ptr<QNetworkReply> reply = connection.open("HEAD", resource, 0);
  // A large file lies on another host, and the redirect to it says what it is.
  const bool linked = reply->hasRawHeader("X-Linked-Size");
  const auto hashIn = [&](const char* header) {
    return QRegularExpression(R"(\b([0-9a-f]{64}|[0-9a-f]{40})\b)")
        .match(reply->rawHeader(header))
        .captured()
        .toStdString();
  };
  Listing listing{reply->rawHeader(linked ? "X-Linked-Size" : "Content-Length").toLongLong(),
                  hashIn(reply->hasRawHeader("X-Linked-Etag") ? "X-Linked-Etag" : "ETag"),
                  hashIn("X-Repo-Commit")};
  if (listing.bytes <= 0 || listing.hash.empty())
    throw Error(hostOf(*reply) + " gives no size or hash for " + resource);
  return listing;
}

}  // namespace restage
