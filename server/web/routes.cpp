#include "web/routes.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "settings/addresses.hpp"
#include "settings/text.hpp"
#include "websocket/websocket.hpp"

namespace homing {
namespace {

constexpr std::size_t kMaxQuotedHeaderBytes = 100;

/// An origin or a Host header in one spelling: lower case, without a slash or a default port.
std::string plain_site(std::string_view site) {
  std::string plain = ascii_lower(site);
  for (const std::string_view ending : {"/", ":80", ":443"}) {
    if (plain.ends_with(ending)) {
      plain.resize(plain.size() - ending.size());
    }
  }
  return plain;
}

bool is_origin_of(std::string_view origin, std::string_view host) {
  const std::string site = plain_site(origin);
  return site == "http://" + plain_site(host) || site == "https://" + plain_site(host);
}

bool is_listed_origin(std::string_view origin, const WebSettings& web) {
  return !origin.empty() && std::ranges::any_of(web.origins, [origin](const std::string& listed) {
    return listed == "*" || plain_site(listed) == plain_site(origin);
  });
}

/// Whether no stranger's DNS server has a say in where this Host leads.
bool is_fixed_host(std::string_view host) {
  const std::string name = ascii_lower(host.substr(0, host.find(':')));
  return name.empty() || name.starts_with('[') || parse_ip_address(name) || name == "localhost" ||
         name.ends_with(".localhost");
}

bool is_unencrypted(const HttpRequest& request, const WebCaller& caller) {
  return caller.is_forwarded ? header_lists(request.header("x-forwarded-proto"), "http")
                             : !caller.has_tls;
}

/// A site can point its own name at 127.0.0.1, and its page is then of the "same origin" as a
/// server that only this machine was meant to reach. Under TLS the certificate gives that away.
bool may_be_dns_rebinding(std::string_view host, const WebCaller& caller, const WebSettings& web) {
  return !web.plaintext && !caller.has_tls && !caller.is_forwarded && !is_fixed_host(host);
}

/// Only browsers send an origin, and any other program could send whichever it liked.
bool admits_origin(const HttpRequest& request, const WebCaller& caller, const WebSettings& web) {
  const std::string_view origin = request.header("origin");
  const std::string_view host = request.header("host");
  return !request.headers.contains("origin") || is_listed_origin(origin, web) ||
         (is_origin_of(origin, host) && !may_be_dns_rebinding(host, caller, web));
}

HttpResponse with_header(HttpResponse response, std::string name, std::string value) {
  response.headers.emplace_back(std::move(name), std::move(value));
  return response;
}

WebRoute open_websocket(const HttpRequest& request, const WebCaller& caller,
                        const WebSettings& web) {
  constexpr std::size_t kKeyLength = 24;
  if (request.method != "GET" || !header_lists(request.header("upgrade"), "websocket") ||
      !header_lists(request.header("connection"), "upgrade")) {
    return with_header(
        text_response(426, "this is a WebSocket; a proxy must pass on Upgrade and Connection"),
        "Upgrade", "websocket");
  }
  if (request.header("sec-websocket-version") != "13") {
    return with_header(text_response(426, "only version 13 of WebSocket is spoken here"),
                       "Sec-WebSocket-Version", "13");
  }
  const std::string_view key = request.header("sec-websocket-key");
  if (key.size() != kKeyLength || !key.ends_with("==")) {
    return text_response(400, "Sec-WebSocket-Key must be 16 bytes in base64");
  }
  if (!admits_origin(request, caller, web)) {
    return text_response(403, "a page from " +
                                  quote_text(request.header("origin"), kMaxQuotedHeaderBytes) +
                                  " may not connect unless web.origins lists it");
  }
  return OpenWebSocket{
      "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Accept: " +
      websocket_accept_for(key) + "\r\n\r\n"};
}

HttpResponse describe_server(std::string_view origin, const Settings& settings,
                             const Modes& modes) {
  nlohmann::json info{{"modes", nlohmann::json::array()},
                      {"token_required", !settings.auth.secret.empty()}};
  for (const auto& mode : modes.all()) {
    info["modes"].push_back(mode->name());
  }
  HttpResponse response{200, info.dump(), "application/json", {{"Cache-Control", "no-store"}}};
  if (is_listed_origin(origin, settings.web) && is_printable_text(origin)) {
    response.headers.emplace_back("Access-Control-Allow-Origin", origin);
  }
  return response;
}

}  // namespace

WebRoute route_request(const HttpRequest& request, const WebCaller& caller,
                       const Settings& settings, const Modes& modes) {
  const WebSettings& web = settings.web;
  if (!web.plaintext && !caller.is_loopback && is_unencrypted(request, caller)) {
    return text_response(403,
                         "use https:// or wss://. Other machines may do without TLS only if the "
                         "server sets web.plaintext");
  }
  if (request.method != "GET" && request.method != "HEAD") {
    return with_header(text_response(405, "only GET and HEAD are answered"), "Allow", "GET, HEAD");
  }
  if (request.path == kWebSocketPath) {
    return open_websocket(request, caller, web);
  }
  if (request.path == "/info") {
    return describe_server(request.header("origin"), settings, modes);
  }
  return SendFile{};
}

HttpResponse text_response(int status, const std::string& line) {
  return {status, line + "\n", "text/plain; charset=utf-8"};
}

bool header_lists(std::string_view header, std::string_view word) {
  while (!header.empty()) {
    const std::string_view value = header.substr(0, header.find(','));
    header.remove_prefix(std::min(header.size(), value.size() + 1));

    // A value may have a weight, as in "gzip;q=0.5", and a weight of 0 means "not this".
    const std::size_t weight = value.find("q=");
    const bool is_declined = weight != std::string_view::npos &&
                             value.find_first_of("123456789", weight) == std::string_view::npos;
    if (!is_declined && ascii_lower(trim_blanks(value.substr(0, value.find(';')))) == word) {
      return true;
    }
  }
  return false;
}

}  // namespace homing
