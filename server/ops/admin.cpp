#include "ops/admin.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>
#include <system_error>

#include "ops/admin_input.hpp"
#include "ops/http_client.hpp"
#include "ops/log.hpp"
#include "ops/metrics.hpp"
#include "room/strain.hpp"
#include "world/value_json.hpp"

namespace homing {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr std::chrono::seconds kProbePatience{3};

// ---- Answers

HttpResponse json_response(int status, const OrderedJson& body) {
  return {status, body.dump(-1, ' ', false, OrderedJson::error_handler_t::replace) + "\n",
          "application/json"};
}

HttpResponse error_as_json(const HttpError& error) {
  return json_response(error.status,
                       {{"error", {{"code", error.code}, {"message", error.message}}}});
}

HttpResponse error_as_text(const HttpError& error) {
  return {error.status, error.message + "\n"};
}

HttpError http_error_of(const ControlError& error) {
  switch (error.code) {
    case ControlError::Code::bad_name:
      return {400, "bad_name", error.text};
    case ControlError::Code::unknown_mode:
      return {400, "unknown_mode", error.text};
    case ControlError::Code::bad_settings:
      return {400, "bad_settings", error.text};
    case ControlError::Code::no_such_room:
      return {404, "no_such_room", error.text};
    case ControlError::Code::no_such_player:
      return {404, "no_such_player", error.text};
    case ControlError::Code::room_exists:
      return {409, "room_exists", error.text};
    case ControlError::Code::too_many_rooms:
      return {503, "too_many_rooms", error.text};
    case ControlError::Code::shutting_down:
      break;
  }
  return {503, "shutting_down", error.text};
}

OrderedJson status_json(const RoomStatus& room) {
  return {{"name", room.name},         {"tick", count(room.tick)},
          {"players", room.players},   {"spectators", room.spectators},
          {"dropped", room.dropped},   {"ships", room.ships},
          {"missiles", room.missiles}, {"mode", room.mode}};
}

OrderedJson player_json(const PlayerDetail& player) {
  const auto or_null = [](const std::string& text) {
    return text.empty() ? OrderedJson() : OrderedJson(text);
  };
  return {{"ship", static_cast<std::uint32_t>(player.ship)},
          {"name", player.name},
          {"sub", or_null(player.subject)},
          {"team", or_null(player.team)},
          {"score", player.score},
          {"alive", player.alive},
          {"connected", player.connected}};
}

OrderedJson detail_json(const RoomDetail& room) {
  OrderedJson json = status_json(room.status);
  json["players"] = OrderedJson::array();
  for (const PlayerDetail& player : room.players) {
    json["players"].push_back(player_json(player));
  }
  json["finished"] = room.finished;
  json["properties"] = OrderedJson::object();
  for (const Property& property : room.properties) {
    json["properties"][property.key] = nlohmann::json(property.value);
  }
  return json;
}

// ---- Routes that only read

std::string_view why_unhealthy(const Monitor& monitor) {
  return monitor.ticking(std::chrono::steady_clock::now()) ? "" : "not ticking";
}

std::string_view why_unready(const Monitor& monitor) {
  if (monitor.draining()) {
    return "draining";
  }
  if (monitor.lobby().full) {
    return "full";
  }
  const std::string_view illness = why_unhealthy(monitor);
  const bool is_overloaded = Strain{.pressure = monitor.pressure()}.is_overloaded();
  return illness.empty() && is_overloaded ? "overloaded" : illness;
}

HttpResponse answer_probe(std::string_view problem) {
  return problem.empty() ? HttpResponse{200, "ok\n"}
                         : HttpResponse{503, fmt::format("{}\n", problem)};
}

HttpResponse get_health(const Monitor& monitor) {
  return answer_probe(why_unhealthy(monitor));
}

HttpResponse get_readiness(const Monitor& monitor) {
  return answer_probe(why_unready(monitor));
}

HttpResponse get_metrics(const Monitor& monitor) {
  return {200, metrics_text(monitor), "text/plain; version=0.0.4; charset=utf-8"};
}

HttpResponse get_rooms(const Monitor& monitor) {
  auto rooms = OrderedJson::array();
  for (const RoomStatus& room : monitor.rooms()) {
    rooms.push_back(status_json(room));
  }
  return json_response(200, rooms);
}

// ---- Routes that need the token

struct AdminCall {
  const HttpRequest& request;
  const HttpServer::Respond& respond;
  std::vector<std::string_view> parameters;  ///< What stood for each {…} of the route's path.

  /// Answers a ControlError as such, and anything else with what `on_success` makes of it. That
  /// runs later, on another thread, so it must own all that it uses.
  [[nodiscard]] ControlReply reply(
      std::function<HttpResponse(const ControlResult&)> on_success) const {
    return [send = respond, on_success = std::move(on_success)](const ControlResult& result) {
      const auto* error = std::get_if<ControlError>(&result);
      send(error != nullptr ? error_as_json(http_error_of(*error)) : on_success(result));
    };
  }

  /// The same, for a change whose log line and answer are known beforehand.
  [[nodiscard]] ControlReply confirm(const std::string& change, const OrderedJson& body) const {
    return reply([caller = request.caller, change,
                  response = json_response(200, body)](const ControlResult&) {
      spdlog::info("admin API: {} {}", caller, change);
      return response;
    });
  }
};

void post_room(Control& control, const AdminCall& call) {
  const RoomRequest wanted = parse_room_request(call.request.body);
  const auto announce = [caller = call.request.caller](const ControlResult& result) {
    const auto& room = std::get<RoomDetail>(result);
    spdlog::info("admin API: {} opened room {} in mode {}", caller, quote_for_log(room.status.name),
                 quote_for_log(room.status.mode));
    HttpResponse response = json_response(201, detail_json(room));
    response.headers = {{"Location", "/rooms/" + percent_encode(room.status.name)}};
    return response;
  };
  control.open_room(wanted.name, wanted.mode, call.reply(announce));
}

void get_room(Control& control, const AdminCall& call) {
  control.describe_room(percent_decode(call.parameters[0]),
                        call.reply([](const ControlResult& result) {
                          return json_response(200, detail_json(std::get<RoomDetail>(result)));
                        }));
}

void delete_room(Control& control, const AdminCall& call) {
  const std::string room = percent_decode(call.parameters[0]);
  control.close_room(room, call.confirm("closed room " + quote_for_log(room), {{"closed", room}}));
}

void delete_player(Control& control, const AdminCall& call) {
  const std::string room = percent_decode(call.parameters[0]);
  const ShipId ship = parse_ship_id(call.parameters[1]);
  const auto id = static_cast<std::uint32_t>(ship);
  control.kick(room, ship,
               call.confirm(fmt::format("kicked ship {} from room {}", id, quote_for_log(room)),
                            {{"kicked", id}}));
}

void post_reload(Control& control, const AdminCall& call) {
  control.reload(call.confirm("reloaded the settings", {{"reloaded", true}}));
}

// ---- Routing

/// It has one of the two functions.
struct AdminRoute {
  std::string_view method;
  std::string_view path;
  HttpResponse (*read)(const Monitor&) = nullptr;
  void (*act)(Control&, const AdminCall&) = nullptr;
};

constexpr auto kAdminRoutes = std::to_array<AdminRoute>({
    {.method = "GET", .path = "/healthz", .read = get_health},
    {.method = "GET", .path = "/readyz", .read = get_readiness},
    {.method = "GET", .path = "/metrics", .read = get_metrics},
    {.method = "GET", .path = "/rooms", .read = get_rooms},
    {.method = "POST", .path = "/rooms", .act = post_room},
    {.method = "GET", .path = "/rooms/{name}", .act = get_room},
    {.method = "DELETE", .path = "/rooms/{name}", .act = delete_room},
    {.method = "DELETE", .path = "/rooms/{name}/players/{ship}", .act = delete_player},
    {.method = "POST", .path = "/reload", .act = post_reload},
});

/// The segments of `path` that stand for each {…} of `pattern`, or nothing if it does not fit.
std::optional<std::vector<std::string_view>> match_path(std::string_view pattern,
                                                        std::string_view path) {
  std::vector<std::string_view> parameters;
  for (std::size_t open = pattern.find('{'); open != std::string_view::npos;
       open = pattern.find('{')) {
    const std::size_t end = std::min(path.find('/', open), path.size());
    if (!path.starts_with(pattern.substr(0, open)) || end == open) {
      return std::nullopt;
    }
    parameters.push_back(path.substr(open, end - open));
    pattern.remove_prefix(pattern.find('}') + 1);
    path.remove_prefix(end);
  }
  return pattern == path ? std::optional(parameters) : std::nullopt;
}

bool takes_method(const AdminRoute& route, std::string_view method) {
  return route.method == (method == "HEAD" ? "GET" : method);
}

HttpResponse answer_read_only(const Monitor& monitor, const HttpRequest& request) {
  if (request.method != "GET" && request.method != "HEAD") {
    return {.status = 405,
            .body = "the admin port is read-only\n",
            .headers = {{"Allow", "GET, HEAD"}}};
  }
  for (const AdminRoute& route : kAdminRoutes) {
    if (route.read != nullptr && route.path == request.path) {
      return route.read(monitor);
    }
  }
  return {404, "try /healthz, /readyz, /metrics or /rooms\n"};
}

HttpResponse refuse_unrouted(const HttpRequest& request) {
  std::vector<std::string> routes;
  std::vector<std::string_view> methods;
  for (const AdminRoute& route : kAdminRoutes) {
    routes.push_back(fmt::format("{} {}", route.method, route.path));
    if (match_path(route.path, request.path)) {
      methods.push_back(route.method == "GET" ? "GET, HEAD" : route.method);
    }
  }
  if (methods.empty()) {
    return error_as_json(
        {404, "no_such_route", fmt::format("the routes are: {}", fmt::join(routes, ", "))});
  }
  const std::string allowed = fmt::format("{}", fmt::join(methods, ", "));
  HttpResponse response = error_as_json({405, "bad_method", "this path takes only " + allowed});
  response.headers = {{"Allow", allowed}};
  return response;
}

HttpResponse refuse_unauthorized() {
  HttpResponse response = error_as_json(
      {401, "unauthorized", "this needs the header \"Authorization: Bearer\" with admin.token"});
  response.headers = {{"WWW-Authenticate", "Bearer realm=\"homing\""}};
  return response;
}

void answer_with_token(std::string_view token, const Monitor& monitor, Control& control,
                       const HttpRequest& request, const HttpServer::Respond& respond) {
  const auto route = std::ranges::find_if(kAdminRoutes, [&request](const AdminRoute& each) {
    return takes_method(each, request.method) && match_path(each.path, request.path);
  });
  if (route == kAdminRoutes.end()) {
    return respond(refuse_unrouted(request));
  }
  if (route->read != nullptr) {
    return respond(route->read(monitor));
  }
  if (!bears_token(request.header("authorization"), token)) {
    return respond(refuse_unauthorized());
  }
  try {
    route->act(control, {request, respond, *match_path(route->path, request.path)});
  } catch (const BadAdminInput& error) {
    respond(error_as_json({400, error.code, error.what()}));
  }
}

HttpServer listen_on_admin_port(const ServerSettings& settings, HttpServer::Handlers handlers) {
  try {
    return {settings.admin_bind, settings.admin_port, std::move(handlers)};
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(),
                            fmt::format("cannot listen on admin port {} of {} (--admin-port)",
                                        settings.admin_port, settings.admin_bind));
  }
}

}  // namespace

HttpServer serve_admin_port(const Settings& settings, const Monitor& monitor, Control& control) {
  const auto answer = [token = settings.admin.token, &monitor, &control](
                          const HttpRequest& request, const HttpServer::Respond& respond) {
    if (token.empty()) {
      respond(answer_read_only(monitor, request));
    } else {
      answer_with_token(token, monitor, control, request, respond);
    }
  };
  return listen_on_admin_port(
      settings.server, {answer, settings.admin.token.empty() ? error_as_text : error_as_json});
}

std::optional<std::string> health_problem(const ServerSettings& settings) {
  const bool listens_everywhere = settings.admin_bind == "::" || settings.admin_bind == "0.0.0.0";
  const std::string host = listens_everywhere ? "127.0.0.1" : settings.admin_bind;

  const std::string in_url = host.find(':') != std::string::npos ? "[" + host + "]" : host;
  const HttpOutcome reply =
      call_http({.url = fmt::format("http://{}:{}/healthz", in_url, settings.admin_port),
                 .time_limit = kProbePatience});
  if (!reply.error.empty()) {
    return fmt::format("no server answers on admin port {} of {}", settings.admin_port, host);
  }
  if (reply.status != 200) {
    return fmt::format("the server is not ticking (HTTP {})", reply.status);
  }
  return std::nullopt;
}

}  // namespace homing
