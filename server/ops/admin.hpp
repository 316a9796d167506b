#pragma once

#include <optional>
#include <string>

#include "ops/http_server.hpp"
#include "ops/monitor.hpp"
#include "settings/settings.hpp"

namespace homing {

/// Serves /healthz, /readyz, /metrics and /rooms while the result lives, which `monitor` must
/// outlive. Throws std::runtime_error if it cannot listen.
HttpServer serve_admin_port(const ServerSettings& settings, const Monitor& monitor);

/// Asks the local server with these settings whether it ticks. Gives the reason if it does not.
std::optional<std::string> health_problem(const ServerSettings& settings);

}  // namespace homing
