#pragma once

#include <tsl/robin_map.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arena/match.hpp"
#include "arena/obstacle_cache.hpp"
#include "host/host_output.hpp"
#include "host/host_stats.hpp"
#include "host/ticket.hpp"
#include "settings/settings.hpp"
#include "world/time.hpp"

namespace homing {

namespace fb {
struct ClientMessage;
}
class ClientLink;
class Session;
struct LinkBuffers;

struct HostOptions {
  /// Each is called once for a room, with its name. Either may be empty, or return null.
  std::function<std::unique_ptr<Rules>(const std::string&)> make_rules;
  std::function<std::unique_ptr<MatchObserver>(const std::string&)> make_observer;

  /// A room's own settings. Without it, every room gets the server's `game`.
  std::function<std::shared_ptr<const GameSettings>(const std::string&)> make_settings;

  /// Hosts whose options are copies of each other share the indexes of equal levels.
  std::shared_ptr<ObstacleCache> obstacles = std::make_shared<ObstacleCache>();

  bool keeps_default_room = true;  ///< True for exactly one of a server's hosts.
  FirstCounts first;
};

/// The rooms of one worker thread, with their schedules and their clients' links. It takes sealed
/// bytes and the time, and yields sealed bytes.
class Host {
 public:
  /// `settings` and `output` must outlive it.
  Host(const Settings& settings, HostOptions options, HostOutput& output, Time now);
  ~Host();

  void admit(const Ticket& ticket, Time now);

  /// `message` is one frame without its size, at any alignment. `arrived` is when it was read from
  /// the socket: a worker may hold input back until its next tick.
  void handle_stream(SessionId session, ConnectionId connection, Bytes message, Time arrived);
  void handle_stream_closed(SessionId session, ConnectionId connection, Time now);
  void handle_datagram(const Route& route, Bytes datagram, Time arrived);

  /// Optional. Called for a whole batch before any is handled, it lets their cache misses overlap.
  void expect_datagram(Bytes datagram) const;

  /// When the next room is due; Time::max() without rooms.
  [[nodiscard]] Time next_tick() const;

  /// Runs one tick of the room that is most overdue, if any is due, and says whether one was.
  bool tick(Time now);

  /// Tells every client, present and dropped, that the server stops in `remaining`. Play goes on.
  void begin_drain(Duration remaining, Time now);

  /// Says goodbye to every client and closes every room.
  void shut_down();

  [[nodiscard]] const HostStats& stats() const { return stats_; }
  [[nodiscard]] std::vector<RoomStatus> rooms() const;

  /// The room's true state, or null if there is no such room.
  [[nodiscard]] const Arena* arena_of(const std::string& room) const;

 private:
  struct ScheduledRoom;

  struct Seat {
    ScheduledRoom* room = nullptr;
    Session* session = nullptr;
    ClientLink* link = nullptr;  ///< The session owns it, for as long as that is connected.
    ConnectionId connection = ConnectionId::none;  ///< The newest, even if it has closed.
  };

  ScheduledRoom& open_room(const std::string& name, Time now);
  void refuse_resume(const Ticket& ticket);
  [[nodiscard]] const Seat* connected_seat(SessionId session) const;
  void deliver(Seat seat, const fb::ClientMessage* message, Lane lane, Time arrived);
  void remove_ended_sessions(ScheduledRoom& room);

  const Settings& settings_;
  std::shared_ptr<const GameSettings> game_;
  HostOptions options_;
  HostOutput& output_;
  HostStats stats_;
  std::unique_ptr<LinkBuffers> buffers_;

  std::vector<std::unique_ptr<ScheduledRoom>> rooms_;
  tsl::robin_map<SessionId, Seat> seats_;
  tsl::robin_map<const Session*, SessionId> ids_;
  Time epoch_;
  std::uint64_t rooms_opened_ = 0;
  std::optional<Time> stops_at_;
};

}  // namespace homing
