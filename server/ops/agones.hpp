#pragma once

#include <optional>
#include <thread>

#include "ops/monitor.hpp"
#include "settings/settings.hpp"

namespace homing {

/// From AGONES_SDK_HTTP_PORT; empty outside Agones. Throws SettingsError if that is not a port.
std::optional<int> agones_port_from_environment();

/// Keeps the Agones sidecar informed, from a thread of its own, while it lives. When the server has
/// been allocated and has stayed empty it asks Agones to shut it down, which sends SIGTERM.
class AgonesLink {
 public:
  /// `monitor` must outlive it.
  AgonesLink(int sidecar_port, const AgonesSettings& settings, const Monitor& monitor);

 private:
  std::jthread thread_;
};

}  // namespace homing
