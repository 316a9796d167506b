#pragma once

#include <memory>
#include <optional>
#include <string>

#include "ops/monitor.hpp"
#include "settings/settings.hpp"

namespace homing {

/// Serves /healthz, /readyz, /metrics and /rooms from threads of its own while it lives.
class AdminServer {
 public:
  /// Throws std::runtime_error if it cannot listen. `monitor` must outlive it.
  AdminServer(const ServerSettings& settings, const Monitor& monitor);
  ~AdminServer();

  [[nodiscard]] int port() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Asks the local server with these settings whether it ticks. Gives the reason if it does not.
std::optional<std::string> health_problem(const ServerSettings& settings);

}  // namespace homing
