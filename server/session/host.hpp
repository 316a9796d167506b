#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "arena/match.hpp"
#include "session/host_output.hpp"
#include "session/host_stats.hpp"
#include "session/ticket.hpp"
#include "settings/settings.hpp"
#include "world/time.hpp"

namespace homing {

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
};

}  // namespace homing
