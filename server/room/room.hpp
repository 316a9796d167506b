#pragma once

// The server's side of the seam. A room takes and gives unsealed messages, and is told the time.
// Acknowledging, resending, pacing and interest are inside it. Sockets, sealing, admission and the
// loop that ticks it are its owner's. So are reading the Hello, answering each Ping with a Pong,
// and asking after each call what has ended: take_ended(), take_result() and take_next_mode().

#include <tsl/robin_map.h>

#include "room/session.hpp"

namespace homing {

struct RoomOptions {
  std::string name;
  std::unique_ptr<Rules> rules;             ///< Null is the built-in game.
  std::unique_ptr<MatchObserver> observer;  ///< May be null.
  std::optional<Obstacles> obstacles;       ///< The level's index, if it is shared.
  SessionLimits limits;
  FirstCounts first;

  /// Rooms of one thread that have different numbers do their periodic work in different ticks.
  std::uint64_t number = 0;

  /// How long the room stays open after its match has finished.
  float linger_seconds = 5;

  /// In place of rules and players. Only spectators may join.
  std::optional<Playback> playback;
};

/// A client's new connection, once it has been admitted.
struct Arrival {
  std::unique_ptr<Link> link;
  VersionRange versions;  ///< From its Hello, as is `known_room`.
  std::uint64_t known_room = 0;
  Credentials credentials;  ///< The transport's. The room only puts them in the Welcome.
};

/// A match and the sessions in it.
class Room {
 public:
  /// `counters` must outlive it.
  Room(std::shared_ptr<const GameSettings> game, RoomOptions options, RoomCounters& counters);

  // After each of these four the session may have ended at once, with a refusal.

  /// Without a player it is a spectator.
  Session& join(Arrival arrival, const std::optional<Entrant>& player, Time now);

  /// For a ship that the room's owner has added to the match and will remove, and that no other
  /// session has. With ShipId::none it is a spectator. Call detach() in place of take_ended().
  Session& attach(Arrival arrival, ShipId ship, Time now);

  /// The same client is back, and gets all that it has not acknowledged.
  void resume(Session& session, Arrival arrival, Time now);

  /// A client that knows nothing of `session` gets its ship, in a new session that replaces it.
  /// `claims` are from its own token.
  Session& take_over(Session& session, Arrival arrival, const Value& claims, Time now);

  /// Forgets a session from attach(), whether or not it has ended, and tells its client nothing.
  void detach(const Session& session);

  /// Call it `tick_rate` times a second.
  void tick(Time now, const Strain& strain = {});

  /// Begins a new match. The clients stay connected, players keep their ships' ids, and ticks and
  /// ids count on. So `options.name` and `options.first` are not used.
  void restart(std::shared_ptr<const GameSettings> game, RoomOptions options, Time now);

  /// False if no player has that ship.
  bool kick(ShipId ship, std::string_view reason);

  /// Ends every session, and refuses any that would begin. A match that is cut short in this way
  /// has no result, whatever its rules make of the players' leaving.
  void close(const Goodbye& why);

  /// By close(), by its rules, or because its match has finished. Its owner should then forget it.
  [[nodiscard]] bool is_closed() const { return closed_.has_value(); }

  /// Forgets one session that has ended, and returns it. Null if there is none.
  std::unique_ptr<Session> take_ended();

  /// Given once for a match that has finished. A player's leaving may finish one, so ask after
  /// take_ended().
  std::optional<MatchResult> take_result();

  /// The mode that the rules want the room restarted in.
  std::optional<std::string> take_next_mode() { return std::exchange(next_mode_, std::nullopt); }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Match& match() { return live_->match; }
  [[nodiscard]] const Match& match() const { return live_->match; }
  [[nodiscard]] const Arena& arena() const { return live_->match.arena(); }
  [[nodiscard]] std::span<const std::unique_ptr<Session>> sessions() const { return sessions_; }

 private:
  /// What a restart replaces.
  struct LiveMatch {
    LiveMatch(const std::shared_ptr<const GameSettings>& game, RoomOptions options,
              ParcelPacker& packer);

    std::uint64_t digest;
    VersionRange versions;
    float linger_seconds;
    float speed;
    Match match;
    std::unique_ptr<MatchObserver> observer;
    Broadcast broadcast;
    PropertyNews properties;
    std::optional<Tick> closes_at;
  };

  std::unique_ptr<Session> make_session(ShipId ship, std::optional<Entrant> player);
  [[nodiscard]] std::optional<Goodbye> refusal_of(const std::optional<Entrant>& player) const;
  void welcome(Session& session, Arrival arrival, Time now);
  bool add_ship(Session& session);
  void carry_over(Session& session, const LiveMatch& old, Time now);
  [[nodiscard]] Welcome welcome_for(const Session& session, const Versions& versions,
                                    std::uint64_t known_room) const;
  void settle_shots(const TickReport& report);
  void post_messages();
  void obey_rules(bool is_snapshot_tick);
  void send_away(Session& session, const Goodbye& why);
  [[nodiscard]] Session* pilot_of(ShipId ship) const;

  std::string name_;
  SessionLimits limits_;
  RoomCounters& counters_;
  ParcelPacker packer_;
  std::unique_ptr<LiveMatch> live_;
  Tick restarted_{};
  std::optional<std::string> next_mode_;
  std::optional<Goodbye> closed_;
  bool was_cut_short_ = false;

  std::vector<std::unique_ptr<Session>> sessions_;
  tsl::robin_map<ShipId, Session*> pilots_;
  MessageNews messages_;

  // The sessions take turns with these.
  ViewScratch view_scratch_;
  UpdateWriter writer_;
};

}  // namespace homing
