#pragma once

#include <csignal>
#include <thread>

#include "ops/monitor.hpp"

namespace homing {

/// A Monitor of two workers, whose reports a test makes up.
class StagedMonitor : public Monitor {
 public:
  StagedMonitor() : Monitor(2, {.fingerprint = "ab12"}) {
    std::signal(SIGPIPE, SIG_IGN);  // As the server does.
    stage({room("default", 0)});
  }

  /// Reports are dated ahead, so that they stay fresh however slowly a test runs.
  static Time fresh() { return std::chrono::steady_clock::now() + std::chrono::hours(1); }

  static RoomStatus room(std::string name, int players, Time last_tick_at = fresh()) {
    return {.name = std::move(name), .last_tick_at = last_tick_at, .players = players};
  }

  void stage(const std::vector<RoomStatus>& rooms, LobbyStatus lobby = {}) {
    publish_lobby(lobby, fresh());
    report(0, {}, rooms);
    report(1, {}, {});
  }

  /// Repeats it, as a worker does, if a reader was in the way.
  void report(int index, const HostStats& stats, const std::vector<RoomStatus>& rooms) {
    const Time at = fresh();
    while (worker(index).latest().at != at) {
      worker(index).publish(stats, rooms, at);
    }
  }
};

template <typename Condition>
bool comes_true(const Condition& condition) {
  const Time deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

}  // namespace homing
