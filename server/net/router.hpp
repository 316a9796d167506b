#pragma once

#include <tsl/robin_map.h>

#include <variant>
#include <vector>

#include "lobby/lobby.hpp"
#include "net/datagram_receiver.hpp"
#include "net/worker_inbox.hpp"
#include "ops/monitor.hpp"

namespace homing {

/// The network thread's way to the workers: admits clients, and passes on what they send.
class Router {
 public:
  /// Input acts at a tick, so a worker that will wake for one within this time is left asleep.
  static constexpr Duration kInputPatience = std::chrono::milliseconds(20);

  /// There is an inbox for each worker. Everything given must outlive it.
  Router(const Settings& settings, std::shared_ptr<const Modes> modes,
         std::vector<WorkerInbox*> inboxes, ServerCounters& counters);

  /// `message` is the stream's first frame. `peer` is for the log.
  std::variant<SessionId, Goodbye> admit(ConnectionId connection, Bytes message,
                                         const std::string& peer);

  /// False if the stream has outrun its worker, which it cannot survive: frames are never lost.
  bool route_frame(SessionId session, ConnectionId connection, Bytes message, Time arrived);

  /// At most DatagramReceiver::kBatch of them.
  void route_datagrams(std::span<const ReceivedDatagram> datagrams, Time arrived);
  void route_stream_closed(SessionId session, ConnectionId connection);

  /// Sees that the workers take what was routed to them by `deadline`.
  void deliver_by(Time deadline);

  void session_ended(const mail::SessionEnded& letter);
  void room_started(const mail::RoomStarted& letter);
  void room_closed(const mail::RoomClosed& letter);
  void begin_drain(Time deadline);

  /// As Host::use_modes, for the lobby and every worker.
  void use_modes(const std::shared_ptr<const Modes>& modes, bool restarts);

  /// As Control::open_room.
  void open_room(const std::string& name, const std::string& mode, ControlReply reply);

  /// Passes the request to the room's worker, or replies that there is no such room.
  void ask_room(const std::string& name, mail::Request request);

  [[nodiscard]] const Lobby& lobby() const { return lobby_; }

 private:
  struct Destination {
    WorkerInbox* inbox = nullptr;
    WorkerInbox::Share datagrams;
    WorkerInbox::Share frames;
    std::string who;  ///< For the log.
    std::string room;
  };

  /// Null, and counted, if the datagram has none.
  Destination* destination_of(Bytes datagram);

  Lobby lobby_;
  std::vector<WorkerInbox*> inboxes_;
  ServerCounters& counters_;
  tsl::robin_map<SessionId, Destination> destinations_;
};

}  // namespace homing
