#include "ops/admin.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <nlohmann/json.hpp>
#include <system_error>

#include "ops/metrics.hpp"

namespace homing {
namespace {

constexpr std::chrono::seconds kProbePatience{3};

std::string rooms_json(const Monitor& monitor) {
  auto rooms = nlohmann::ordered_json::array();
  for (const RoomStatus& room : monitor.rooms()) {
    rooms.push_back({{"name", room.name},
                     {"tick", count(room.tick)},
                     {"players", room.players},
                     {"spectators", room.spectators},
                     {"dropped", room.dropped},
                     {"ships", room.ships},
                     {"missiles", room.missiles}});
  }
  return rooms.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

std::string_view why_unhealthy(const Monitor& monitor) {
  return monitor.ticking(std::chrono::steady_clock::now()) ? "" : "not ticking";
}

std::string_view why_unready(const Monitor& monitor) {
  if (monitor.draining()) {
    return "draining";
  }
  return monitor.lobby().full ? "full" : why_unhealthy(monitor);
}

HttpResponse answer_probe(std::string_view problem) {
  return problem.empty() ? HttpResponse{200, "ok\n"}
                         : HttpResponse{503, fmt::format("{}\n", problem)};
}

HttpResponse answer_admin(const Monitor& monitor, const HttpRequest& request) {
  if (request.method != "GET" && request.method != "HEAD") {
    return {.status = 405,
            .body = "the admin port is read-only\n",
            .headers = {{"Allow", "GET, HEAD"}}};
  }
  if (request.path == "/healthz") {
    return answer_probe(why_unhealthy(monitor));
  }
  if (request.path == "/readyz") {
    return answer_probe(why_unready(monitor));
  }
  if (request.path == "/metrics") {
    return {200, metrics_text(monitor), "text/plain; version=0.0.4; charset=utf-8"};
  }
  if (request.path == "/rooms") {
    return {200, rooms_json(monitor) + "\n", "application/json"};
  }
  return {404, "try /healthz, /readyz, /metrics or /rooms\n"};
}

}  // namespace

HttpServer serve_admin_port(const ServerSettings& settings, const Monitor& monitor) {
  try {
    return {settings.admin_bind, settings.admin_port,
            [&monitor](const HttpRequest& request) { return answer_admin(monitor, request); }};
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(),
                            fmt::format("cannot listen on admin port {} of {} (--admin-port)",
                                        settings.admin_port, settings.admin_bind));
  }
}

std::optional<std::string> health_problem(const ServerSettings& settings) {
  const bool listens_everywhere = settings.admin_bind == "::" || settings.admin_bind == "0.0.0.0";
  const std::string host = listens_everywhere ? "127.0.0.1" : settings.admin_bind;

  httplib::Client client(host, settings.admin_port);
  client.set_connection_timeout(kProbePatience);
  client.set_read_timeout(kProbePatience);

  const httplib::Result reply = client.Get("/healthz");
  if (!reply) {
    return fmt::format("no server answers on admin port {} of {}", settings.admin_port, host);
  }
  if (reply->status != 200) {
    return fmt::format("the server is not ticking (HTTP {})", reply->status);
  }
  return std::nullopt;
}

}  // namespace homing
