#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "host/host_output.hpp"
#include "settings/settings.hpp"

namespace homing {

/// Loopback, private and link-local ranges, of both IP versions.
bool is_private_address(const IpAddress& address);

/// What `limits.connections_per_address` counts the address as. Nothing if it is exempt.
std::optional<IpAddress> limited_subscriber(const Limits& limits, const IpAddress& address);

/// Limits the connections that have no session: how many, from where and for how long. One goes
/// through these stages, and may skip to the last from any of them:
///
///   silent -> handshaking -> admitted -> leaving
///
/// A silent connection, such as a port probe, takes nothing from those that speak.
class ConnectionLimiter {
 public:
  static constexpr std::size_t kMaxLeaving = 1024;
  static constexpr Duration kLeavingTime = std::chrono::seconds(2);

  /// `limits` must outlive it.
  explicit ConnectionLimiter(const Limits& limits) : limits_(limits) {}

  /// Ids must rise. If too many are silent, gives the oldest, for the caller to close.
  std::optional<ConnectionId> arrive(ConnectionId connection, Time now);

  /// Its first byte has come. Gives the reason if it may not go on.
  std::optional<Goodbye> begin_handshake(ConnectionId connection);

  /// Once, when it is known where it comes from. Gives the reason if it may not go on.
  std::optional<Goodbye> count_address(ConnectionId connection, const IpAddress& address);

  void admit(ConnectionId connection);

  /// It has been told goodbye. If too many are leaving, gives the oldest, for the caller to close.
  std::optional<ConnectionId> begin_leaving(ConnectionId connection, Time now);

  /// Its socket is closed.
  void forget(ConnectionId connection);

  /// Those that have been silent, handshaking or leaving for too long.
  [[nodiscard]] std::vector<ConnectionId> overdue(Time now) const;

  [[nodiscard]] int pending_handshakes() const { return static_cast<int>(handshaking_.size()); }

 private:
  using Deadlines = std::map<ConnectionId, Time>;

  const Limits& limits_;
  Deadlines silent_;
  Deadlines handshaking_;
  Deadlines leaving_;
  std::unordered_map<ConnectionId, IpAddress> counted_;
  std::map<IpAddress, int> per_subscriber_;
};

}  // namespace homing
