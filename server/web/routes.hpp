#pragma once

// What the game port does with an HTTP request. Nothing here touches a socket or the disk.

#include <string>
#include <variant>

#include "host/modes.hpp"
#include "ops/http_request.hpp"
#include "ops/http_response.hpp"
#include "settings/settings.hpp"

namespace homing {

/// Browsers send each site's cookies to all of its ports, so a request can be long.
constexpr std::size_t kMaxWebRequestBytes = 16384;

struct WebCaller {
  bool has_tls = false;       ///< On its connection to us.
  bool is_loopback = false;   ///< The client, which a proxy may have named.
  bool is_forwarded = false;  ///< A trusted proxy has sent X-Forwarded-For.
};

struct OpenWebSocket {
  std::string response;
};

struct SendFile {};

using WebRoute = std::variant<HttpResponse, OpenWebSocket, SendFile>;

WebRoute route_request(const HttpRequest& request, const WebCaller& caller,
                       const Settings& settings, const Modes& modes);

/// One line for a person to read.
HttpResponse text_response(int status, const std::string& line);

/// Whether a header with commas between its values holds `word`, which is in lower case.
bool header_lists(std::string_view header, std::string_view word);

}  // namespace homing
