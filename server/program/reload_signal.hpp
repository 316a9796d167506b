#pragma once

#include <csignal>
#include <functional>
#include <thread>

namespace homing {

/// While it lives, SIGHUP asks for a reload and does not end the process. Make one at a time.
class ReloadSignal {
 public:
  ReloadSignal();
  ~ReloadSignal();
  ReloadSignal(const ReloadSignal&) = delete;
  ReloadSignal& operator=(const ReloadSignal&) = delete;

  /// Until it is destroyed, the thread calls `reload` after each signal, even one that came before.
  /// Signals that come together count as one. `reload` may wait for a disk without delaying play.
  [[nodiscard]] std::jthread watch(std::function<void()> reload) const;

 private:
  struct sigaction previous_{};
};

}  // namespace homing
