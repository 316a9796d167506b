#pragma once

#include <tsl/robin_map.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arena/match.hpp"
#include "host/governor.hpp"
#include "host/host_output.hpp"
#include "host/host_stats.hpp"
#include "host/ticket.hpp"
#include "motion/obstacle_cache.hpp"
#include "settings/settings.hpp"
#include "world/time.hpp"

namespace homing {

namespace fb {
struct ClientMessage;
}
class ClientLink;
class Room;
class Session;
struct LinkBuffers;
struct RoomOptions;

struct HostOptions {
  /// Each is called when a room opens or restarts, with its name. Either may be empty, or return
  /// null. A mode may bring rules of its own.
  RulesFactory make_rules;
  std::function<std::unique_ptr<MatchObserver>(const std::string&)> make_observer;

  /// Hosts whose options are copies of each other share the indexes of equal levels.
  std::shared_ptr<ObstacleCache> obstacles = std::make_shared<ObstacleCache>();

  bool keeps_default_room = true;  ///< True for exactly one of a server's hosts.
  FirstCounts first;

  std::shared_ptr<const Modes> modes;  ///< Null makes the server's settings the only mode.

  /// Told of each finished match, on the Host's thread. It may be empty.
  std::function<void(std::string room, MatchResult result)> on_result;
};

/// The rooms of one worker thread, with their schedules and their clients' links. It takes sealed
/// bytes and the time, and yields sealed bytes.
class Host {
 public:
  /// `settings` and `output` must outlive it.
  Host(const Settings& settings, HostOptions options, HostOutput& output, Time now);
  ~Host();

  /// Opens the ticket's room if need be.
  void admit(const Ticket& ticket, Time now);

  /// Opens a room that stays for `admin.room_wait_seconds` even if nobody is in it.
  void open_room_for_players(const std::string& name, const std::string& mode, Time now);

  // For these two the room must be open.
  void close_room(const std::string& name, const Goodbye& why, Time now);
  bool kick(const std::string& room, ShipId ship, Time now);

  /// For rooms that open or change their mode from now on, and for the default room once it is
  /// empty. With `restarts`, also at once for each room whose mode has another revision.
  void use_modes(std::shared_ptr<const Modes> modes, bool restarts, Time now);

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

  /// Its thread has worked from `start` until `now`. When it hardly rests, clients get less detail.
  void on_work(Time start, Time now);

  /// Tells every client, present and dropped, that the server stops in `remaining`. Play goes on.
  void begin_drain(Duration remaining, Time now);

  /// Says goodbye to every client and closes every room.
  void shut_down(Time now);

  [[nodiscard]] const HostStats& stats() const { return stats_; }
  [[nodiscard]] std::vector<RoomStatus> rooms() const;
  [[nodiscard]] RoomStatus status_of(const std::string& open_room) const;

  /// Null if it is not open.
  [[nodiscard]] const Room* find_room(const std::string& name) const;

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

  [[nodiscard]] ScheduledRoom* room_named(std::string_view name) const;
  ScheduledRoom& open_room(const std::string& name, std::string_view mode_name, Time now);
  void reopen_default_room(Time now);
  void restart(ScheduledRoom& room, std::shared_ptr<const Modes> modes, std::string_view mode_name,
               Time now);
  void change_mode_if_asked(ScheduledRoom& room, Time now);
  [[nodiscard]] RoomOptions options_for(const std::string& name, const Mode& mode,
                                        std::uint64_t number) const;
  [[nodiscard]] bool is_outdated(const ScheduledRoom& room) const;
  [[nodiscard]] bool stays_open(const ScheduledRoom& room) const;
  void refuse_resume(const Ticket& ticket);
  [[nodiscard]] const Seat* connected_seat(SessionId session) const;
  void deliver(Seat seat, const fb::ClientMessage* message, Lane lane, Time arrived);
  void remove_ended_sessions(ScheduledRoom& room);
  void pass_on_result(ScheduledRoom& room) const;
  void settle(ScheduledRoom& room, Time now);
  void forget(ScheduledRoom& room);

  const Settings& settings_;
  HostOptions options_;
  HostOutput& output_;
  HostStats stats_;
  std::unique_ptr<LinkBuffers> buffers_;

  std::vector<std::unique_ptr<ScheduledRoom>> rooms_;
  std::map<std::pair<Time, std::uint64_t>, ScheduledRoom*> by_due_;  ///< And then by number.
  tsl::robin_map<SessionId, Seat> seats_;
  tsl::robin_map<const Session*, SessionId> ids_;
  Time epoch_;
  Governor governor_;
  std::uint64_t rooms_opened_ = 0;
  std::optional<Time> stops_at_;

  Time default_room_opens_at_ = Time::max();  ///< While it is closed.
  Duration default_room_pause_{};
};

}  // namespace homing
