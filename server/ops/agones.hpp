#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "ops/monitor.hpp"
#include "settings/settings.hpp"

namespace homing {

/// From AGONES_SDK_HTTP_PORT; empty outside Agones. Throws SettingsError if that is not a port.
std::optional<int> agones_port_from_environment();

/// Keeps the Agones sidecar informed, from a thread of its own, while it lives. When the server has
/// been allocated and has stayed empty it asks Agones to shut it down, which sends SIGTERM.
///
/// Destroying it after a drain tells Agones that the server is done, which may also send SIGTERM.
/// So destroy it when nothing is left to finish.
class AgonesLink {
 public:
  /// `monitor` must outlive it.
  AgonesLink(int sidecar_port, const AgonesSettings& settings, const Monitor& monitor);

  /// From any thread: passes on what the monitor shows now, without waiting for the next round.
  void report_now();

 private:
  void report_until_stopped(const std::stop_token& stop, int sidecar_port,
                            const AgonesSettings& settings, const Monitor& monitor);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  bool report_is_due_ = false;
  std::jthread thread_;
};

}  // namespace homing
