#pragma once

#include <tsl/robin_map.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arena/match.hpp"
#include "session/host_output.hpp"
#include "session/host_stats.hpp"
#include "session/ticket.hpp"
#include "settings/settings.hpp"
#include "world/time.hpp"

namespace homing {

class Room;
class Session;
struct Wiring;

struct HostOptions {
  /// Each is called once for a room, with its name. Either may be empty, or return null.
  std::function<std::unique_ptr<Rules>(const std::string&)> make_rules;
  std::function<std::unique_ptr<MatchObserver>(const std::string&)> make_observer;

  bool keeps_default_room = true;  ///< True for exactly one of a server's hosts.
  FirstCounts first;
};

/// The rooms and sessions of one worker thread. It takes bytes and the time, and yields bytes.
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

  [[nodiscard]] const HostStats& stats() const;
  [[nodiscard]] std::vector<RoomStatus> rooms() const;

  /// The room's true state, or null if there is no such room.
  [[nodiscard]] const Arena* arena_of(const std::string& room) const;

 private:
  struct Seat {
    Room* room = nullptr;
    Session* session = nullptr;
  };

  Room& open_room(const std::string& name, Time now);
  void resume(const Ticket& ticket, Time now);
  [[nodiscard]] Session* session_on(SessionId session, ConnectionId connection) const;
  void remove_ended_sessions(Room& room);

  HostOptions options_;
  std::unique_ptr<Wiring> wiring_;
  std::vector<std::unique_ptr<Room>> rooms_;
  tsl::robin_map<SessionId, Seat> seats_;
  Time epoch_;
  std::uint64_t rooms_opened_ = 0;
  std::optional<Time> stops_at_;
};

}  // namespace homing
