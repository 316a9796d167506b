#pragma once

#include <optional>

#include "session/wiring.hpp"

namespace homing {

/// A session's keys, and the address that its datagrams go to.
///
/// A sealed datagram proves who wrote it but not where they are: its source may be forged. So an
/// address gets nothing but a challenge, no longer than what it sent, until it answers one.
class UdpPath {
 public:
  UdpPath(const Credentials& credentials, Wiring& wiring);

  /// Counts what it rejects. The message is valid until the next datagram of any session.
  std::optional<Opened> open(Bytes datagram);

  [[nodiscard]] bool is_proven() const { return proven_.has_value(); }
  [[nodiscard]] bool is_proven(const Route& route) const { return proven_ == route; }

  /// Asks `route`, which has just sent `received_bytes`, to prove itself. Returns the bytes sent.
  std::size_t challenge(const Route& route, std::size_t received_bytes, Time now);
  void take_response(const Route& route, std::uint64_t token);

  /// To the proven address. Returns the bytes sent.
  std::size_t send(Bytes message) { return send_to(*proven_, message); }

 private:
  std::size_t send_to(const Route& route, Bytes message);

  Wiring& wiring_;
  Opener opener_;
  Sealer sealer_;
  std::optional<Route> proven_;
  std::optional<Route> candidate_;
  std::uint64_t token_ = 0;
  Time challenged_at_;
};

}  // namespace homing
