#pragma once

#include <array>
#include <cstdint>

#include "host/modes.hpp"
#include "host/ticket.hpp"
#include "wire/bytes.hpp"
#include "world/time.hpp"

namespace homing {

/// IPv6, or IPv4 mapped into it.
using IpAddress = std::array<std::uint8_t, 16>;

/// Both ends of a datagram. A reply must leave from the address that the client dialled.
struct Route {
  IpAddress remote{};
  std::uint16_t remote_port = 0;
  IpAddress local{};
  std::uint32_t scope = 0;  ///< The interface, for a link-local `remote`.

  bool operator==(const Route&) const = default;
};

/// Where a Host's bytes go: to sockets, or to a simulated network. Bytes are valid only during
/// the call, and no call may block or call back into the Host.
class HostOutput {
 public:
  virtual ~HostOutput() = default;

  virtual void send_datagram(const Route& route, Bytes datagram) = 0;

  /// `frame` starts with its size. The Host stops writing to a client that does not answer, and
  /// holds back only its newest snapshot, so a stream's queue needs no more than a cap.
  virtual void send_stream(ConnectionId connection, Bytes frame) = 0;

  /// Closes once what was sent has been written.
  virtual void close_stream(ConnectionId connection) = 0;

  /// The session is over and cannot be resumed, so its seat is free. `connection` is that of the
  /// last Ticket that the Host saw for it.
  virtual void session_ended(SessionId session, ConnectionId connection, CloseReason reason) = 0;

  /// A measured round trip, about once a second for each client.
  virtual void round_trip_measured(Duration round_trip) = 0;

  // The lobby needs these two.

  /// A room has opened, or restarted.
  virtual void room_started(const std::string& /*room*/, std::shared_ptr<const Mode> /*mode*/) {}

  /// After the last of its sessions has ended.
  virtual void room_closed(const std::string& /*room*/) {}
};

}  // namespace homing
