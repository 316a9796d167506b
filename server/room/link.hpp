#pragma once

#include "wire/bytes.hpp"
#include "world/time.hpp"

namespace homing {

/// A room's way to one client. Messages cross it unsealed: sockets, framing and encryption are on
/// its other side. No call may block, or call back into the room.
class Link {
 public:
  virtual ~Link() = default;

  /// Returns the bytes to charge to the client's budget, with whatever the transport adds.
  virtual std::size_t send(Bytes message, Lane lane) = 0;

  /// Until this is true, only the stream is used.
  [[nodiscard]] virtual bool carries_datagrams() const = 0;

  /// The last call. What was sent on the stream should still arrive.
  virtual void close() = 0;

  /// A measured round trip, about once a second.
  virtual void on_round_trip(Duration /*round_trip*/) {}
};

}  // namespace homing
