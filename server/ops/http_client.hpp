#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace homing {

struct HttpCall {
  std::string method = "GET";
  std::string url;
  std::string json;                  ///< The body. Empty sends none.
  std::vector<std::string> headers;  ///< As "Name: value".
  std::string ca_file;               ///< The only authorities to trust. Empty is the system's.
  std::chrono::milliseconds time_limit{};  ///< For all of it, from looking up the host.
};

struct HttpOutcome {
  std::string tag;
  int status = 0;  ///< 0 if none came.
  std::string body;
  std::string error;  ///< Why the answer is missing or not whole. It holds no path or credential.
};

/// Makes calls, several at once, on the thread that waits for them. Each goes to its URL's own host
/// and no other, since it may carry a credential: there are no proxies and no redirects.
class HttpClient {
 public:
  /// Head and body together. A longer answer is cut off.
  static constexpr std::size_t kMaxAnswerBytes = std::size_t{1} << 20U;

  HttpClient();

  /// Abandons the calls that are under way.
  ~HttpClient();

  /// The outcome carries `tag`.
  void start(const std::string& tag, const HttpCall& call);
  [[nodiscard]] std::size_t calls_under_way() const;

  /// Works on the calls until one ends, `patience` passes or wake() is called. It may return early.
  std::vector<HttpOutcome> wait(std::chrono::milliseconds patience);

  /// From any thread.
  void wake();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Makes one call and waits for it, or gives it up as soon as `stop` is requested.
HttpOutcome call_http(const HttpCall& call, const std::stop_token& stop = {});

/// Why it cannot be called, as in "is not a URL". The text leaves out the URL, which may hold a
/// key.
std::optional<std::string> url_problem(const std::string& url);

/// Whether it can serve as HttpCall::ca_file.
bool holds_authorities(const std::string& file);

}  // namespace homing
