#pragma once

#include "world/time.hpp"

namespace homing::script {

/// The processor time that a script may still use. Time in which its thread does not run is free,
/// so a starved or stopped process is not taken for a slow script.
class TimeBudget {
 public:
  void reset(Duration time) { left_ = time; }

  /// What would take it past `most` is lost.
  void earn(Duration time, Duration most);

  /// What the thread uses between these two is spent.
  void start();
  void stop();
  [[nodiscard]] bool is_running() const { return is_running_; }

  /// As of the last stop().
  [[nodiscard]] Duration left() const { return left_; }

  /// Cheap enough to ask every few microseconds.
  [[nodiscard]] bool is_spent();

 private:
  Duration left_{};
  Time started_{};
  Time checked_;
  Time next_pardon_ = Time::min();
  Duration processor_time_at_start_{};
  bool is_running_ = false;
};

}  // namespace homing::script
