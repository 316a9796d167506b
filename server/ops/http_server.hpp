#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "ops/http_request.hpp"
#include "ops/http_response.hpp"

namespace homing {

struct HttpError {
  int status = 500;
  std::string code;     ///< For a program to compare.
  std::string message;  ///< For a person to read.
};

/// Answers one HTTP/1 request on each connection, from one thread of its own, while it lives.
///
/// That thread never waits for a caller or an answer, so slow ones delay neither the others nor the
/// destructor. A server with a pool of threads stalls once as many callers are idle.
class HttpServer {
 public:
  /// One more closes the oldest, so idle callers cannot keep a new one out.
  static constexpr std::size_t kMaxConnections = 128;

  /// For the caller to send its request, and again to read the answer.
  static constexpr std::chrono::seconds kCallerTime{10};

  /// Any thread may call it, even once the caller or the server has gone. The first call counts.
  /// If every copy is dropped uncalled, or `answer_time` passes, the caller gets a 503.
  using Respond = std::function<void(HttpResponse)>;

  /// Both functions are called on the server's thread, and must not block.
  struct Handlers {
    std::function<void(const HttpRequest&, const Respond&)> answer;
    std::function<HttpResponse(const HttpError&)> explain;  ///< Words the server's own errors.
    std::chrono::milliseconds answer_time{10'000};
  };

  /// "::" serves IPv4 too, or alone on a machine without IPv6. Throws std::system_error.
  HttpServer(const std::string& address, int port, Handlers handlers);
  ~HttpServer();

  [[nodiscard]] int port() const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace homing
