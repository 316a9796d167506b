#include "room/pacer.hpp"

#include <algorithm>
#include <cassert>

namespace homing {

Pacer::Pacer(int budget, const RoomSpec& room, Tick tick, std::pmr::memory_resource& memory,
             Time now)
    : tick_rate_(room.tick_rate),
      congestion_(budget, room.snapshot_rate, now),
      bytes_(kMaxDatagramBytes, now),
      tick_(tick),
      tick_acknowledged_(tick),
      unacknowledged_(&memory),
      acknowledged_at_(now) {}

void Pacer::restart(Time now) {
  acknowledged_at_ = now;
  congestion_.restart(now);
}

RoundTrip::Reading Pacer::receive(const fb::Commands& commands, Lane lane, Time now) {
  RoundTrip::Reading reading = commands.stamp() != nullptr
                                   ? round_trip_.receive(*commands.stamp(), now)
                                   : RoundTrip::Reading{.is_newest = true};
  // Resends must allow for a slow reader, but its delay is no queue in the network.
  if (commands.slow_reader()) {
    reading.sample.reset();
  }
  if (reading.sample) {
    congestion_.on_round_trip(*reading.sample, lane);
  }
  if (reading.is_newest) {
    congestion_.on_report(commands.newest_datagram(), commands.datagrams_received(), now);
  }
  acknowledge(std::min(Tick{commands.tick_received()}, tick_), now);
  return reading;
}

void Pacer::acknowledge(Tick tick, Time now) {
  if (tick <= tick_acknowledged_) {
    return;
  }
  tick_acknowledged_ = tick;
  acknowledged_at_ = now;

  std::size_t bytes = 0;
  for (; !unacknowledged_.empty() && unacknowledged_.front().tick <= tick;
       unacknowledged_.pop_front()) {
    bytes += unacknowledged_.front().bytes;
  }
  assert(bytes <= unacknowledged_bytes_);
  unacknowledged_bytes_ -= bytes;
  congestion_.on_acknowledged(bytes, now);
}

bool Pacer::begin_tick(Tick tick, bool is_server_late, Time now) {
  tick_ = tick;
  // Backing off would give clients views of their own, and make an overloaded server busier still.
  if (is_server_late) {
    congestion_.on_server_late();
  }
  const bool was_cut = congestion_.update(now, round_trip_.smoothed());
  const double per_tick = bytes_per_second() / tick_rate_;
  bytes_.refill(now, bytes_per_second(), 1.5 * per_tick + kMaxDatagramBytes);
  return was_cut;
}

bool Pacer::is_window_open() const {
  constexpr double kMinWindowBytes = 64 << 10;
  constexpr double kSlackSeconds = 0.5;
  const double under_way =
      bytes_per_second() * (to_seconds(round_trip_.smoothed()) + kSlackSeconds);
  return static_cast<double>(unacknowledged_bytes_) <
         std::clamp(under_way, kMinWindowBytes, static_cast<double>(kMaxWindowBytes));
}

void Pacer::on_sent(std::size_t bytes) {
  bytes_.spend(static_cast<double>(bytes));
  congestion_.on_sent(bytes);
  if (unacknowledged_.empty() || unacknowledged_.back().tick != tick_) {
    unacknowledged_.push_back({tick_});
  }
  unacknowledged_.back().bytes += bytes;
  unacknowledged_bytes_ += bytes;
}

}  // namespace homing
