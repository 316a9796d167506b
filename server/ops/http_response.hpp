#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace homing {

/// The last on its connection.
struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "text/plain";
  std::vector<std::pair<std::string, std::string>> headers;
};

/// All that comes before a body of `body_bytes`.
std::string response_head(const HttpResponse& response, std::uint64_t body_bytes);

std::string response_text(const HttpResponse& response, bool with_body);

}  // namespace homing
