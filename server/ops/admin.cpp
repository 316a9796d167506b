#include "ops/admin.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <atomic>
#include <cerrno>
#include <nlohmann/json.hpp>
#include <system_error>
#include <thread>

#include "ops/metrics.hpp"

namespace homing {
namespace {

constexpr std::size_t kAdminThreads = 4;
constexpr std::chrono::seconds kAdminPatience{1};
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

void answer_admin(const Monitor& monitor, const httplib::Request& request,
                  httplib::Response& response) {
  const auto reply = [&response](int status, std::string_view body, const char* type) {
    response.status = status;
    response.set_content(std::string(body) + (body.ends_with('\n') ? "" : "\n"), type);
  };
  const auto reply_to_probe = [&reply](std::string_view problem) {
    reply(problem.empty() ? 200 : 503, problem.empty() ? "ok" : problem, "text/plain");
  };

  response.set_header("X-Content-Type-Options", "nosniff");
  if (request.method != "GET" && request.method != "HEAD") {
    response.set_header("Allow", "GET, HEAD");
    reply(405, "the admin port is read-only", "text/plain");
  } else if (request.path == "/healthz") {
    reply_to_probe(why_unhealthy(monitor));
  } else if (request.path == "/readyz") {
    reply_to_probe(why_unready(monitor));
  } else if (request.path == "/metrics") {
    reply(200, metrics_text(monitor), "text/plain; version=0.0.4; charset=utf-8");
  } else if (request.path == "/rooms") {
    reply(200, rooms_json(monitor), "application/json");
  } else {
    reply(404, "try /healthz, /readyz, /metrics or /rooms", "text/plain");
  }
}

/// The port, or -1 with errno set.
int bind_admin(httplib::Server& server, const std::string& address, int port) {
  if (port == 0) {
    return server.bind_to_any_port(address);
  }
  return server.bind_to_port(address, port) ? port : -1;
}

}  // namespace

struct AdminServer::State {
  httplib::Server server;
  int port = 0;
  std::atomic<bool> finished = false;
  std::jthread listener;
};

AdminServer::AdminServer(const ServerSettings& settings, const Monitor& monitor)
    : state_(std::make_unique<State>()) {
  httplib::Server& server = state_->server;
  server.new_task_queue = [] { return new httplib::ThreadPool(kAdminThreads); };
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(kAdminPatience.count());
  server.set_read_timeout(kAdminPatience);
  server.set_write_timeout(kAdminPatience);

  // The default, SO_REUSEPORT, would let a second server share the port without an error.
  server.set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });

  // Answering before routing means that no request's body is ever read.
  server.set_pre_routing_handler(
      [&monitor](const httplib::Request& request, httplib::Response& response) {
        answer_admin(monitor, request, response);
        return httplib::Server::HandlerResponse::Handled;
      });

  state_->port = bind_admin(server, settings.admin_bind, settings.admin_port);
  if (state_->port < 0 && settings.admin_bind == "::" && errno != EADDRINUSE) {
    state_->port = bind_admin(server, "0.0.0.0", settings.admin_port);
  }
  if (state_->port < 0) {
    const int error = errno;
    throw std::system_error(error, std::generic_category(),
                            fmt::format("cannot listen on admin port {} of {} (--admin-port)",
                                        settings.admin_port, settings.admin_bind));
  }

  state_->listener = std::jthread([state = state_.get()] {
    state->server.listen_after_bind();
    state->finished = true;
  });

  // Until it runs, httplib ignores stop().
  while (!server.is_running() && !state_->finished) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

AdminServer::~AdminServer() {
  state_->server.stop();
}

int AdminServer::port() const {
  return state_->port;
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
