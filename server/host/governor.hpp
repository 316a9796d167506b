#pragma once

#include "world/time.hpp"

namespace homing {

/// Finds the least pressure (see Strain) at which a thread still has time to spare. It acts on the
/// share of time that the thread is busy, which rises before any tick is late.
class Governor {
 public:
  explicit Governor(Time now) : period_start_(now) {}

  /// The thread has worked from `start` until `now`.
  void on_work(Time start, Time now);

  [[nodiscard]] double pressure() const { return pressure_; }

 private:
  Time period_start_;
  Duration busy_{};
  double pressure_ = 0;
};

}  // namespace homing
