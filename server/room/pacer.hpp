#pragma once

#include <deque>
#include <memory_resource>

#include "homing/ids.hpp"
#include "homing/specs.hpp"
#include "room/congestion.hpp"
#include "room/token_bucket.hpp"
#include "wire/round_trip.hpp"

namespace homing {

/// Says when one connection may be written to. Two things hold it back: a rate, which spreads the
/// bytes over ticks, and a window, which bounds what the client has yet to acknowledge.
class Pacer {
 public:
  /// However fast a client is, no more than this awaits its acknowledgement.
  static constexpr std::size_t kMaxWindowBytes = 1536 << 10;

  /// A `budget` of 0 bytes a second is none. `memory` must outlive it.
  Pacer(int budget, const RoomSpec& room, Tick tick, std::pmr::memory_resource& memory, Time now);

  /// The wait until now was not the client's fault, and says nothing of the path.
  void restart(Time now);

  /// Reads the fields that concern the connection.
  RoundTrip::Reading receive(const fb::Commands& commands, Lane lane, Time now);

  /// Call every tick, before sending. True if the rate has just been cut.
  bool begin_tick(Tick tick, bool is_server_late, Time now);

  /// Whether it may send now, and would after `bytes` more.
  [[nodiscard]] bool is_due(double bytes = 0) const { return bytes_.tokens() > bytes; }
  [[nodiscard]] bool is_window_open() const;
  void on_sent(std::size_t bytes);

  [[nodiscard]] double bytes_per_second() const { return congestion_.bytes_per_second(); }
  [[nodiscard]] const RoundTrip& round_trip() const { return round_trip_; }

  /// When the client last showed that it hears us.
  [[nodiscard]] Time acknowledged_at() const { return acknowledged_at_; }

 private:
  struct TickBytes {
    Tick tick{};
    std::size_t bytes = 0;
  };

  void acknowledge(Tick tick, Time now);

  int tick_rate_;
  RoundTrip round_trip_;
  Congestion congestion_;
  TokenBucket bytes_;

  Tick tick_;
  Tick tick_acknowledged_;
  std::pmr::deque<TickBytes> unacknowledged_;
  std::size_t unacknowledged_bytes_ = 0;
  Time acknowledged_at_;
};

}  // namespace homing
