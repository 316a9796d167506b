#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace homing {

struct HttpRequest {
  std::string method;
  std::string path;  ///< Without the query.
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "text/plain";
  std::vector<std::pair<std::string, std::string>> headers;
};

/// Answers one HTTP/1 request on each connection, from one thread of its own, while it lives.
///
/// That thread never waits for a caller, so slow ones delay neither the others nor the destructor.
/// A server with a pool of threads, as cpp-httplib's is, stalls once as many callers are idle.
class HttpServer {
 public:
  /// One more closes the oldest, so idle callers cannot keep a new one out.
  static constexpr std::size_t kMaxConnections = 128;

  /// From connecting to having read the answer.
  static constexpr std::chrono::seconds kExchangeTime{10};

  /// Head and body together.
  static constexpr std::size_t kMaxRequestBytes = 65536;

  /// Called on the server's thread, once a request has come whole.
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  /// "::" serves IPv4 too, or alone on a machine without IPv6. Throws std::system_error.
  HttpServer(const std::string& address, int port, Handler handler);
  ~HttpServer();

  [[nodiscard]] int port() const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace homing
