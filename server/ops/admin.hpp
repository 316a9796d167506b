#pragma once

#include <optional>
#include <string>

#include "ops/control.hpp"
#include "ops/http_server.hpp"
#include "ops/monitor.hpp"
#include "settings/settings.hpp"

namespace homing {

/// Serves the routes of docs/openapi.yaml while the result lives, which `monitor` and `control`
/// must outlive. Without `admin.token` it serves only those that need none. Throws
/// std::runtime_error if it cannot listen.
HttpServer serve_admin_port(const Settings& settings, const Monitor& monitor, Control& control);

/// Asks the local server with these settings whether it ticks. Gives the reason if it does not.
std::optional<std::string> health_problem(const ServerSettings& settings);

}  // namespace homing
