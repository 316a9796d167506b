#pragma once

#include <optional>

#include "host/host_output.hpp"
#include "host/host_stats.hpp"
#include "room/link.hpp"
#include "room/token_bucket.hpp"
#include "seal/seal.hpp"
#include "settings/settings.hpp"
#include "wire/message.hpp"

namespace homing {

/// Storage that the links of one thread take turns with, so that it stays in the cache.
struct LinkBuffers {
  MessageReader reader;
  flatbuffers::FlatBufferBuilder builder;
  std::vector<std::uint8_t> frame;
  DatagramBuffer opened{};
  DatagramBuffer sealed{};
};

/// One client's TLS stream and UDP path. It frames, seals and opens messages, limits their rate,
/// and answers those that only probe the path.
///
/// A sealed datagram proves who wrote it but not where they are: its source may be forged. So an
/// address gets nothing but a challenge, no longer than what it sent, until it answers one.
class ClientLink final : public Link {
 public:
  /// The last three must outlive it.
  ClientLink(const Ticket& ticket, const Settings& settings, Time now, HostOutput& output,
             HostStats& stats, LinkBuffers& buffers);

  /// Each gives a verified message for the room, or null if it was dropped. It is valid until the
  /// next message of any link.
  const fb::ClientMessage* receive_stream(Bytes message, Time now);
  const fb::ClientMessage* receive_datagram(const Route& route, Bytes datagram, Time now);

  /// Set when the stream carried something that cannot just be dropped.
  [[nodiscard]] const std::optional<Goodbye>& offence() const { return offence_; }

  std::size_t send(Bytes message, Lane lane) override;
  [[nodiscard]] bool carries_datagrams() const override { return proven_.has_value(); }
  void close() override { output_.close_stream(connection_); }
  void on_round_trip(Duration round_trip) override { output_.round_trip_measured(round_trip); }

 private:
  bool is_within_message_rate(Time now);
  std::optional<Opened> open(Bytes datagram);
  const fb::ClientMessage* verify(Bytes message);
  void challenge(const Route& route, std::size_t received_bytes, Time now);
  void answer_ping(const fb::Ping& ping, Lane lane);
  std::size_t send_datagram(const Route& route, Bytes message);

  HostOutput& output_;
  HostStats& stats_;
  LinkBuffers& buffers_;
  std::size_t uncharged_bytes_ = 0;  ///< Pongs and challenges. The room's next send pays for them.
  std::optional<Route> proven_;
  Sealer sealer_;
  ConnectionId connection_;

  int messages_per_second_;
  double message_burst_;
  TokenBucket messages_;
  std::optional<Goodbye> offence_;
  Opener opener_;

  std::optional<Route> candidate_;
  std::uint64_t token_ = 0;
  Time challenged_at_;
};

}  // namespace homing
