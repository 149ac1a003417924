#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <deque>
#include <format>
#include <mutex>
#include <thread>
#include <vector>

namespace restage::test {

/// A web server on the loopback address that answers every request with one file, and misbehaves on demand.
class MockHub {
 public:
  /// How one request is answered.
  struct Reply {
    int status = 0;                    ///< In place of the file, if not 0.
    std::string location;              ///< For a redirect.
    size_t bytes = std::string::npos;  ///< After this many the connection closes or falls silent.
    bool stalls = false;
    bool ignoresRange = false;
    bool corrupt = false;
    std::string headers;  ///< Whole lines.
  };

  struct Request {
    std::string head;
    size_t from = 0;
  };

  explicit MockHub(std::string content, std::deque<Reply> script = {})
      : content_(std::move(content)), script_(std::move(script)), listener_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_, generic, size) != 0 || listen(listener_, 8) != 0 ||
        getsockname(listener_, generic, &size) != 0)
      throw std::runtime_error("cannot listen on the loopback address");
    port_ = ntohs(address.sin_port);
    thread_ = std::thread([this] {
      for (int client = 0; (client = accept(listener_, nullptr, nullptr)) >= 0;) serve(client);
    });
  }

  ~MockHub() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
    for (const int client : silent_) close(client);
  }

  std::string address() const { return std::format("http://127.0.0.1:{}", port_); }

  std::vector<Request> requests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }

 private:
  void serve(int client) {
    Request request;
    for (char letter = 0; !request.head.ends_with("\r\n\r\n") && recv(client, &letter, 1, 0) == 1;)
      request.head += letter;
    if (const size_t at = request.head.find("bytes="); at != std::string::npos)
      request.from = std::stoul(request.head.substr(at + 6));
    Reply reply;
    if (!request.head.empty()) {
      const std::scoped_lock lock(mutex_);
      requests_.push_back(request);
      if (!script_.empty()) {
        reply = script_.front();
        script_.pop_front();
      }
    }
    const size_t from = reply.ignoresRange ? 0 : request.from;
    std::string body = reply.status != 0 ? "" : content_.substr(from);
    if (reply.corrupt) body.back() ^= 1;
    const std::string text = std::format(
        "HTTP/1.1 {} Status\r\nContent-Length: {}\r\nConnection: close\r\n{}\r\n{}",
        reply.status != 0 ? reply.status
        : from > 0        ? 206
                          : 200,
        body.size(), reply.headers + (reply.location.empty() ? "" : "Location: " + reply.location + "\r\n"),
        body.substr(0, reply.bytes));
    send(client, text.data(), text.size(), MSG_NOSIGNAL);
    if (reply.stalls) return silent_.push_back(client);
    close(client);
  }

  std::string content_;
  std::deque<Reply> script_;
  int listener_;
  int port_ = 0;
  std::vector<int> silent_;
  std::vector<Request> requests_;
  mutable std::mutex mutex_;
  std::thread thread_;
};

}  // namespace restage::test
