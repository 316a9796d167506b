#pragma once

#include <array>
#include <optional>

#include "client/scene/tick_time.hpp"
#include "homing/specs.hpp"
#include "world/time.hpp"

namespace homing {

/// Learns from when things arrive where the server's clock stands, and how far behind it to draw.
class Arrivals {
 public:
  Arrivals(const RoomSpec& room, Time now);

  /// An Update has come that the server sent just after `tick`.
  void on_update(Tick tick, Time now);

  /// Takes the newest drawable snapshot's tick. True if that has moved on from an earlier one.
  bool on_snapshot(Tick newest, Time now);

  /// The tick that would arrive now on the path's best behaviour.
  [[nodiscard]] TickTime arriving(Time now) const { return local(now) + offset_; }

  [[nodiscard]] Tick newest_tick() const { return newest_tick_; }

  /// 0 before the first.
  [[nodiscard]] Tick newest_snapshot() const { return newest_snapshot_; }

  /// How far behind arriving() the render clock should be, in ticks.
  [[nodiscard]] double delay() const;

 private:
  [[nodiscard]] double local(Time now) const { return to_seconds(now - origin_) * tick_rate_; }

  int tick_rate_;
  double interval_;
  Time origin_;

  /// The best offset of each recent half second. Forgetting the older ones follows a drifting
  /// clock.
  std::array<double, 4> best_offsets_{};
  Time half_second_started_;
  double offset_ = 0;
  Tick newest_tick_{};
  Tick newest_snapshot_{};
  std::optional<Time> update_at_;

  /// For each recent snapshot, the delay that would have bridged the wait for it.
  std::array<float, 256> needs_{};
  std::size_t next_need_ = 0;
  Time snapshot_at_;
  mutable double delay_ = 0;  ///< 0 when it must be worked out again.
};

}  // namespace homing
