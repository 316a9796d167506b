#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "homing/world.hpp"
#include "room/room_counters.hpp"
#include "wire/handshake.hpp"
#include "world/time.hpp"

namespace homing {

struct ByTransport {
  std::uint64_t udp = 0;
  std::uint64_t tcp = 0;
};

/// Input that was thrown away.
struct DropCounts {
  std::uint64_t unknown_session = 0;
  std::uint64_t cut_off = 0;
  std::uint64_t forged = 0;
  std::uint64_t replayed = 0;
  std::uint64_t malformed = 0;
  std::uint64_t unknown_message = 0;
  std::uint64_t over_rate = 0;
};

/// Totals since the Host was made.
struct HostStats : RoomCounters {
  std::uint64_t ticks = 0;
  std::uint64_t overruns = 0;  ///< Ticks that began a whole tick late or were skipped.
  std::uint64_t skipped_ticks = 0;
  double pressure = 0;  ///< Now, and no total. See Strain.
  ByTransport sent_bytes;
  ByTransport received_bytes;
  DropCounts dropped;

  /// Sessions that ended, by CloseReason.
  std::array<std::uint64_t, kCloseReasons> disconnects{};
};

struct RoomStatus {
  std::string name;
  Tick tick{};
  Time last_tick_at;
  int players = 0;  ///< Dropped ones included.
  int spectators = 0;
  int dropped = 0;
  ByTransport clients;  ///< Dropped ones excluded.
  std::size_t ships = 0;
  std::size_t missiles = 0;
  std::size_t longest_backlog_bytes = 0;  ///< Waiting to be sent to one client.
  std::string mode;
};

}  // namespace homing
