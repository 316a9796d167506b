#include "lobby/connection_limiter.hpp"

#include <algorithm>

namespace homing {
namespace {

bool is_mapped_ipv4(const IpAddress& address) {
  constexpr std::array<std::uint8_t, 12> kPrefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
  return std::equal(kPrefix.begin(), kPrefix.end(), address.begin());
}

/// One IPv6 subscriber has a whole /64 to choose addresses from.
IpAddress subscriber_of(IpAddress address) {
  if (!is_mapped_ipv4(address)) {
    std::fill(address.begin() + 8, address.end(), 0);
  }
  return address;
}

}  // namespace

bool is_private_address(const IpAddress& address) {
  if (is_mapped_ipv4(address)) {
    const int a = address[12];
    const int b = address[13];
    return a == 127 || a == 10 || (a == 172 && b >= 16 && b <= 31) || (a == 192 && b == 168) ||
           (a == 169 && b == 254) || (a == 100 && b >= 64 && b <= 127);
  }
  constexpr IpAddress kLoopback{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
  const bool unique_local = (address[0] & 0xFE) == 0xFC;
  const bool link_local = address[0] == 0xFE && (address[1] & 0xC0) == 0x80;
  return address == kLoopback || unique_local || link_local;
}

std::optional<IpAddress> limited_subscriber(const Limits& limits, const IpAddress& address) {
  const bool exempt = limits.connections_per_address == 0 ||
                      (limits.exempt_private_addresses && is_private_address(address));
  return exempt ? std::nullopt : std::optional(subscriber_of(address));
}

std::optional<ConnectionId> ConnectionLimiter::arrive(ConnectionId connection, Time now) {
  silent_[connection] = now + from_seconds(limits_.handshake_seconds);
  if (std::ssize(silent_) > limits_.pending_handshakes) {
    return silent_.begin()->first;
  }
  return std::nullopt;
}

std::optional<Goodbye> ConnectionLimiter::begin_handshake(ConnectionId connection) {
  if (pending_handshakes() >= limits_.pending_handshakes) {
    return Goodbye{CloseReason::too_many_connections,
                   "too many clients are connecting at once; try again"};
  }
  handshaking_.insert(silent_.extract(connection));
  return std::nullopt;
}

std::optional<Goodbye> ConnectionLimiter::count_address(ConnectionId connection,
                                                        const IpAddress& address) {
  if (const std::optional<IpAddress> subscriber = limited_subscriber(limits_, address)) {
    int& connections = per_subscriber_[*subscriber];
    if (connections >= limits_.connections_per_address) {
      return Goodbye{CloseReason::too_many_connections,
                     "too many connections from this address: the limit is " +
                         std::to_string(limits_.connections_per_address)};
    }
    connections += 1;
    counted_[connection] = *subscriber;
  }
  return std::nullopt;
}

void ConnectionLimiter::admit(ConnectionId connection) {
  handshaking_.erase(connection);
}

std::optional<ConnectionId> ConnectionLimiter::begin_leaving(ConnectionId connection, Time now) {
  forget(connection);
  std::optional<ConnectionId> oldest;
  if (leaving_.size() >= kMaxLeaving) {
    oldest = leaving_.begin()->first;
  }
  leaving_[connection] = now + kLeavingTime;
  return oldest;
}

void ConnectionLimiter::forget(ConnectionId connection) {
  silent_.erase(connection);
  handshaking_.erase(connection);
  leaving_.erase(connection);
  if (const auto counted = counted_.extract(connection)) {
    if (--per_subscriber_.at(counted.mapped()) == 0) {
      per_subscriber_.erase(counted.mapped());
    }
  }
}

std::vector<ConnectionId> ConnectionLimiter::overdue(Time now) const {
  std::vector<ConnectionId> late;
  for (const Deadlines* stage : {&silent_, &handshaking_, &leaving_}) {
    for (const auto& [connection, deadline] : *stage) {
      if (deadline <= now) {
        late.push_back(connection);
      }
    }
  }
  return late;
}

}  // namespace homing
