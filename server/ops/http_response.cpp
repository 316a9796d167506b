#include "ops/http_response.hpp"

#include <fmt/core.h>
#include <http_parser.h>

namespace homing {

std::string response_head(const HttpResponse& response, std::uint64_t body_bytes) {
  std::string text = fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n"
      "X-Content-Type-Options: nosniff\r\nConnection: close\r\n",
      response.status, http_status_str(static_cast<http_status>(response.status)),
      response.content_type, body_bytes);
  for (const auto& [name, value] : response.headers) {
    text += fmt::format("{}: {}\r\n", name, value);
  }
  return text + "\r\n";
}

std::string response_text(const HttpResponse& response, bool with_body) {
  return response_head(response, response.body.size()) + (with_body ? response.body : "");
}

}  // namespace homing
