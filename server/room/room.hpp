#pragma once

// The server's side of the seam. A room takes and gives unsealed messages, and is told the time.
// Acknowledging, resending, pacing and interest are inside it. Sockets, sealing, admission and the
// loop that ticks it are its owner's. So are reading the Hello, answering each Ping with a Pong,
// and calling take_ended() after anything that may end a session.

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
};

/// A client's new connection, once it has been admitted.
struct Arrival {
  std::unique_ptr<Link> link;
  VersionRange versions;  ///< From its Hello, as is `known_room`.
  std::uint64_t known_room = 0;
  Credentials credentials;  ///< The transport's. The room only puts them in the Welcome.
};

struct Entrant {
  std::string name;
  TeamIndex team = 0;  ///< 0 leaves the choice to the rules.
};

/// A match and the sessions in it.
class Room {
 public:
  /// `counters` must outlive it.
  Room(std::shared_ptr<const GameSettings> game, RoomOptions options, RoomCounters& counters);

  // After each of these three the session may have ended at once, with a refusal.

  /// Without a player it is a spectator.
  Session& join(Arrival arrival, const std::optional<Entrant>& player, Time now);

  /// The same client is back, and gets all that it has not acknowledged.
  void resume(Session& session, Arrival arrival, Time now);

  /// A client that knows nothing of `session` gets its ship, in a new session that replaces it.
  Session& take_over(Session& session, Arrival arrival, Time now);

  /// Call it `tick_rate` times a second. While the server is late, no client is blamed for delays.
  void tick(Time now, bool is_server_late = false);

  /// Forgets one session that has ended, and returns it. Null if there is none.
  std::unique_ptr<Session> take_ended();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Arena& arena() const { return match_.arena(); }
  [[nodiscard]] std::span<const std::unique_ptr<Session>> sessions() const { return sessions_; }

 private:
  std::unique_ptr<Session> make_session(ShipId ship);
  void welcome(Session& session, Arrival arrival, Time now);
  void settle_shots(const TickReport& report);
  [[nodiscard]] Session* pilot_of(ShipId ship) const;

  std::string name_;
  SessionLimits limits_;
  RoomCounters& counters_;
  Match match_;
  std::unique_ptr<MatchObserver> observer_;
  std::uint64_t digest_;
  VersionRange versions_;

  ParcelPacker packer_;
  Broadcast broadcast_;
  std::vector<std::unique_ptr<Session>> sessions_;
  tsl::robin_map<ShipId, Session*> pilots_;

  // The sessions take turns with these.
  ViewNews view_news_;
  UpdateWriter writer_;
};

}  // namespace homing
