#pragma once

#include <memory>

#include "arena/match.hpp"
#include "replication/feed.hpp"
#include "replication/message_news.hpp"
#include "replication/property_news.hpp"
#include "room/input_queue.hpp"
#include "room/link.hpp"
#include "room/mesh_sender.hpp"
#include "room/message_intake.hpp"
#include "room/pacer.hpp"
#include "room/shot_ledger.hpp"
#include "room/strain.hpp"
#include "room/update_writer.hpp"
#include "wire/handshake.hpp"

namespace homing {

/// What a room grants each of its clients.
struct SessionLimits {
  int bytes_per_second = 256000;  ///< 0 is unlimited.
  float view_radius = 0;          ///< Of players. 0 is the whole room.
  float timeout_seconds = 5;      ///< A client that is silent for this long has dropped.
  float resume_seconds = 30;      ///< How long a dropped client's ship waits for it.
  float idle_seconds = 0;         ///< How long a player may neither steer nor fire. 0 is for ever.
};

struct Entrant {
  std::string name;
  TeamIndex team = 0;  ///< 0 leaves the choice to the rules.
  Value claims = ValueTable{};
  std::string ship_class{};  ///< One that the room lacks is its first.
};

/// One client's stay in a room. It outlives a dropped connection by `resume_seconds`.
class Session {
 public:
  /// `ship` is none for a spectator. The references must outlive it.
  Session(ShipId ship, const Arena& arena, const SessionLimits& limits, ParcelPacker& packer,
          RoomCounters& counters);

  /// What the room must remember of a client to take it through a restart.
  struct Profile {
    std::optional<Entrant> player;
    VersionRange versions;

    /// The player's ship is only an id so far. It enters the match once the client has the mesh.
    bool waits_for_mesh = false;
  };

  /// Sends `welcome`, and plays on `link` from now on. It takes over from an earlier link.
  /// `notice` explains the Welcome's versions, and is told at most once.
  void connect(std::unique_ptr<Link> link, const Welcome& welcome, std::string_view notice,
               Time now);

  // The room has a new match. A client that can follow that is given its `welcome`. An older one
  // just sees the world begin again.
  void leave_arena_for(const Arena& arena);
  void restart(const Welcome& welcome, std::string_view notice, Time now);

  /// Takes any message that came on the present link. Those for the transport show only that the
  /// client is there.
  void receive(const fb::ClientMessage& message, Lane lane, Time now);

  /// The connection is gone, and the client may come back.
  void drop(CloseReason reason, Time now);

  /// Sends on the stream, at once, what the client may still lack. Only before end().
  void send_last_news(UpdateWriter& writer);

  /// Says goodbye, if there is a connection to say it on.
  void end(const Goodbye& goodbye);
  void notify(std::string_view text);

  // A tick, in order.
  /// Starts to load the session into the cache. In a full server it is cold whenever it is needed.
  void prefetch() const;
  void deliver_messages(Match& match) { messages_.deliver(match, ship_); }
  void steer_and_fire(Match& match, Time now);
  ShotLedger& shots() { return shots_; }
  void post_messages(Parcels parcels);

  /// Telling the client everything afresh takes one of `starts_left`, and waits if there is none.
  void post_snapshot(Broadcast& broadcast, PropertyNews& properties, const Strain& strain,
                     int& starts_left, ViewScratch& scratch);

  /// It begins to send only in its turn, and then goes on until nothing is waiting.
  void send(const Match& match, UpdateWriter& writer, const Strain& strain, bool is_its_turn,
            Time now);
  void check_timeouts(Time now);

  [[nodiscard]] ShipId ship() const { return ship_; }
  [[nodiscard]] Profile& profile() { return profile_; }
  [[nodiscard]] bool speaks_game_protocol() const { return protocol_ >= kGameProtocol; }
  [[nodiscard]] bool is_connected() const { return connection_.has_value(); }
  [[nodiscard]] bool has_level() const { return connection_ && !connection_->mesh; }

  /// The one that the client's newest Commands came on, if the link can answer on it.
  [[nodiscard]] Lane lane() const;
  [[nodiscard]] std::size_t backlog_bytes() const { return outbox_.waiting_bytes(); }
  [[nodiscard]] std::optional<CloseReason> ended() const { return ended_; }

 private:
  /// What lasts only as long as one link.
  struct Connection {
    std::unique_ptr<Link> link;
    Pacer pacer;
    Time heard_at;
    Lane lane = Lane::stream;
    Time round_trip_reported_at;

    /// Set while a Welcome may still be on its way, if it has a large level or tells of a restart:
    /// how long that may take.
    std::optional<Duration> download;

    /// Set until the client shows, by sending Commands, that it has the level's mesh. It is sent
    /// nothing else meanwhile.
    std::unique_ptr<MeshSender> mesh;
  };

  void greet(std::unique_ptr<Link> link, const Welcome& welcome, std::string_view notice, Time now);
  [[nodiscard]] Pacer new_pacer(Time now) const;
  void disconnect();
  void receive_commands(const fb::Commands& commands, Lane lane, Time now);
  void mend_stream(const fb::Commands& commands);
  void restart_feed();
  [[nodiscard]] UpdateWriter::Status status(Time now) const;

  ShipId ship_;
  const Arena* arena_;
  const SessionLimits& limits_;
  ParcelPacker& packer_;
  RoomCounters& counters_;

  std::optional<Connection> connection_;
  Time dropped_at_;
  CloseReason dropped_for_ = CloseReason::timed_out;
  std::optional<CloseReason> ended_;

  std::uint32_t protocol_ = 1;
  Tick restarted_{};
  Stick stick_;
  std::optional<Time> active_at_;  ///< When the player last moved the stick or fired.

  ShotLedger shots_;
  MessageIntake messages_;
  PropertyNews::Reader property_reader_;
  Outbox outbox_;
  std::size_t backlog_at_start_ = 0;
  bool was_told_versions_ = false;
  bool owes_status_ = false;
  bool is_drained_ = false;  ///< All that is waiting came after its last turn to send.
  UnsentParts parts_;

  // Large, and so after all that `prefetch` covers.
  InputQueue inputs_;
  Feed feed_;
  Profile profile_;
};

/// Sends a Welcome or a Goodbye on the stream, and returns its size.
template <typename Message>
std::size_t send_handshake(Link& link, const Message& message) {
  const std::vector<std::uint8_t> frame = to_frame(message);
  link.send(Bytes(frame).subspan(kFramePrefixBytes), Lane::stream);
  return frame.size();
}

}  // namespace homing
