#pragma once

#include <optional>

#include "replication/feed.hpp"
#include "session/channel.hpp"
#include "session/input_queue.hpp"
#include "session/shot_ledger.hpp"

namespace homing {

/// One client's stay in a room. It outlives a dropped connection by the grace period.
class Session {
 public:
  /// `ship` is none for a spectator.
  Session(const Ticket& ticket, ShipId ship, const Arena& arena, Wiring& wiring, Time now);

  /// Takes over from the old connection, if that still looks alive.
  void resume(const Ticket& ticket, Time now);

  /// Starts to load the session into the cache. In a full server it is cold whenever it is needed.
  void prefetch() const;

  void receive_stream(Bytes message, Time now);
  void receive_datagram(const Route& route, Bytes datagram, Time now);

  /// The connection is gone, and the client may come back.
  void drop(CloseReason reason, Time now);

  /// Says goodbye, if there is a connection to say it on.
  void end(const Goodbye& goodbye);
  void notify(std::string_view text);

  // A tick, in order.
  void steer_and_fire(Match& match);
  ShotLedger& shots() { return shots_; }
  void post_snapshot(Broadcast& broadcast);
  void send(bool is_late, Time now);
  void check_timeouts(Time now);

  [[nodiscard]] SessionId id() const { return id_; }
  [[nodiscard]] ShipId ship() const { return ship_; }

  /// The newest one, even if it has closed.
  [[nodiscard]] ConnectionId connection() const { return connection_; }
  [[nodiscard]] bool is_connected() const { return channel_.has_value(); }
  [[nodiscard]] bool is_on_udp() const { return channel_ && channel_->is_on_udp(); }
  [[nodiscard]] std::size_t backlog_bytes() const { return outbox_.waiting_bytes(); }
  [[nodiscard]] std::optional<CloseReason> ended() const { return ended_; }

 private:
  void connect(const Ticket& ticket, Time now);
  void close_connection();
  void handle(const fb::ClientMessage* message, bool by_udp, Time now);
  void handle_commands(const fb::Commands& commands, bool by_udp, Time now);
  void restart_feed();

  [[nodiscard]] bool has_news() const;
  void send_update(bool with_news, Time now);
  flatbuffers::Offset<flatbuffers::Vector<flatbuffers::Offset<fb::Parcel>>> write_parcels(
      std::size_t& room, Time now);
  flatbuffers::Offset<fb::Snapshot> write_snapshot_part(std::size_t room);
  [[nodiscard]] fb::OwnShip own_ship() const;

  SessionId id_;
  ShipId ship_;
  bool compact_;
  const Arena& arena_;
  Wiring& wiring_;

  ConnectionId connection_ = ConnectionId::none;
  std::optional<Channel> channel_;
  Time dropped_at_;
  CloseReason dropped_for_ = CloseReason::timed_out;
  std::optional<CloseReason> ended_;

  ShotLedger shots_;
  Outbox outbox_;
  std::size_t backlog_at_start_ = 0;

  bool owes_status_ = false;  ///< The stamp, the own ship, and what was received.
  const PlainSnapshot* snapshot_ = nullptr;
  std::size_t parts_left_ = 0;
  std::size_t next_part_ = 0;

  // Large, and so after all that `prefetch` covers.
  InputQueue inputs_;
  Feed feed_;
};

}  // namespace homing
