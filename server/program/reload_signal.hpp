#pragma once

#include <csignal>

#include "world/time.hpp"

namespace homing {

/// While it lives, SIGHUP asks for a reload and does not end the process. Make one at a time.
class ReloadSignal {
 public:
  ReloadSignal();
  ~ReloadSignal();
  ReloadSignal(const ReloadSignal&) = delete;
  ReloadSignal& operator=(const ReloadSignal&) = delete;

  /// From any thread. It does what SIGHUP does.
  void raise() const;

  /// True once there has been a signal, even one that came before the call. Signals that come
  /// together count as one. False if `limit` passes first.
  [[nodiscard]] bool wait(Duration limit) const;

 private:
  struct sigaction previous_{};
};

}  // namespace homing
