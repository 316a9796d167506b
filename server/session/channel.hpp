#pragma once

#include <deque>

#include "session/congestion.hpp"
#include "session/token_bucket.hpp"
#include "session/udp_path.hpp"
#include "wire/round_trip.hpp"

namespace homing {

/// One connection of a client: its stream, its UDP path, and how fast they may be written.
/// A session that resumes gets a new one.
class Channel {
 public:
  /// However fast a client is, no more than this awaits its acknowledgement.
  static constexpr std::size_t kMaxWindowBytes = 1536 << 10;

  Channel(const Ticket& ticket, Tick tick, Wiring& wiring, Time now);

  /// Each gives a verified message for the session, or null if it was dropped or dealt with here.
  /// It is valid until the next message of any session.
  const fb::ClientMessage* receive_stream(Bytes message, Time now);
  const fb::ClientMessage* receive_datagram(const Route& route, Bytes datagram, Time now);

  /// Set when the stream carried something that cannot just be dropped.
  [[nodiscard]] const std::optional<Goodbye>& offence() const { return offence_; }

  /// Reads the fields that concern the connection. False if newer Commands have overtaken these.
  bool take_commands(const fb::Commands& commands, bool by_udp, Time now);

  /// Call every tick, before sending.
  void begin_tick(Tick tick, bool is_late, Time now);

  [[nodiscard]] bool is_paced_to_send() const { return bytes_.tokens() > 0; }
  [[nodiscard]] bool is_window_open() const;

  /// By the transport that the client's newest Commands came on.
  void send(Bytes message);
  void send_frame(Bytes frame);

  [[nodiscard]] bool is_on_udp() const { return wants_udp_ && udp_.is_proven(); }
  [[nodiscard]] double bytes_per_second() const { return congestion_.bytes_per_second(); }
  [[nodiscard]] const RoundTrip& round_trip() const { return round_trip_; }

  /// When the client last sent anything, and when it last showed that it hears us.
  [[nodiscard]] Time heard_at() const { return heard_at_; }
  [[nodiscard]] Time acknowledged_at() const { return acknowledged_at_; }

 private:
  struct TickBytes {
    Tick tick{};
    std::size_t bytes = 0;
  };

  bool is_within_message_rate(Time now);
  const fb::ClientMessage* verify(Bytes message, Time now);
  void answer_ping(const fb::Ping& ping, bool by_udp);
  std::size_t send_by(bool udp, Bytes message);
  void spend(std::size_t bytes);

  Wiring& wiring_;
  ConnectionId connection_;
  UdpPath udp_;
  bool wants_udp_ = false;
  std::optional<Goodbye> offence_;

  RoundTrip round_trip_;
  Time round_trip_reported_at_;
  Congestion congestion_;
  TokenBucket bytes_;
  TokenBucket messages_;

  Tick tick_;
  Tick tick_acknowledged_;
  std::pmr::deque<TickBytes> unacknowledged_;
  std::size_t unacknowledged_bytes_ = 0;
  Time heard_at_;
  Time acknowledged_at_;
};

}  // namespace homing
