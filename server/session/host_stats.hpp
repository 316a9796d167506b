#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "homing/world.hpp"
#include "wire/handshake.hpp"
#include "world/enums.hpp"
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
struct HostStats {
  std::uint64_t ticks = 0;
  std::uint64_t overruns = 0;  ///< Ticks that began a whole tick late or were skipped.
  std::uint64_t skipped_ticks = 0;
  ByTransport sent_bytes;
  ByTransport received_bytes;
  std::uint64_t resends = 0;
  std::uint64_t stream_restarts = 0;
  std::uint64_t back_offs = 0;
  std::uint64_t drops = 0;  ///< Clients that went silent or lost their stream, and may resume.
  std::uint64_t resumes = 0;
  DropCounts dropped;

  /// By Refusal; `none` counts the accepted ones.
  std::array<std::uint64_t, kEnumCount<Refusal>> shots{};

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
};

}  // namespace homing
