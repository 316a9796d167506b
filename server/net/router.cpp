#include "net/router.hpp"

#include <spdlog/spdlog.h>

#include "net/room_requests.hpp"
#include "ops/log.hpp"
#include "seal/seal.hpp"

namespace homing {

Router::Router(const Settings& settings, std::shared_ptr<const Modes> modes,
               std::vector<WorkerInbox*> inboxes, ServerCounters& counters)
    : lobby_(settings, std::move(modes), static_cast<int>(inboxes.size())),
      inboxes_(std::move(inboxes)),
      counters_(counters) {}

std::variant<SessionId, Goodbye> Router::admit(ConnectionId connection, Bytes message,
                                               const std::string& peer) {
  const Admission admission = lobby_.admit(connection, message, WallTime::clock::now());
  if (const auto* goodbye = std::get_if<Goodbye>(&admission)) {
    return *goodbye;
  }
  const Ticket& ticket = std::get<Admitted>(admission).ticket;
  const bool resumes = ticket.kind == Ticket::Kind::resume;

  Destination& destination = destinations_[ticket.credentials.session];
  destination = {.inbox = inboxes_[std::get<Admitted>(admission).worker],
                 .who = (ticket.spectator ? "spectator " : "player ") + quote_for_log(ticket.name),
                 .room = quote_for_log(ticket.room)};
  destination.inbox->post(mail::Admit{std::make_unique<Ticket>(ticket)});

  counters_.joins += resumes ? 0 : 1;
  spdlog::info("{} {} room {} from {}", destination.who, resumes ? "resumed in" : "joined",
               destination.room, peer);
  return ticket.credentials.session;
}

bool Router::route_frame(SessionId session, ConnectionId connection, Bytes message, Time arrived) {
  const auto found = destinations_.find(session);
  if (found == destinations_.end()) {
    return true;
  }
  Destination& destination = found.value();
  return destination.inbox->add_frame(destination.frames, session, connection, message, arrived);
}

void Router::route_datagrams(std::span<const ReceivedDatagram> datagrams, Time arrived) {
  // In a loop without locks, the cache misses of these lookups overlap.
  std::array<Destination*, DatagramReceiver::kBatch> destinations{};
  for (std::size_t i = 0; i < datagrams.size(); ++i) {
    destinations.at(i) = destination_of(datagrams[i].bytes);
  }

  for (std::size_t i = 0; i < datagrams.size(); ++i) {
    const auto& [route, bytes] = datagrams[i];
    Destination* to = destinations[i];
    if (to != nullptr && !to->inbox->add_datagram(to->datagrams, route, bytes, arrived)) {
      ++counters_.worker_queue_drops;
    }
  }
}

Router::Destination* Router::destination_of(Bytes datagram) {
  const SessionId session = session_of(datagram);
  if (session == SessionId::none || datagram.size() > kMaxDatagramBytes) {
    ++counters_.cut_off_datagrams;
    return nullptr;
  }
  const auto found = destinations_.find(session);
  if (found == destinations_.end()) {
    ++counters_.unroutable_datagrams;
    return nullptr;
  }
  return &found.value();
}

void Router::route_stream_closed(SessionId session, ConnectionId connection) {
  lobby_.stream_closed(session, connection);
  if (const auto found = destinations_.find(session); found != destinations_.end()) {
    found->second.inbox->post(mail::StreamClosed{session, connection});
  }
}

void Router::deliver_by(Time deadline) {
  for (WorkerInbox* inbox : inboxes_) {
    inbox->deliver_by(deadline);
  }
}

void Router::session_ended(const mail::SessionEnded& letter) {
  if (lobby_.session_ended(letter.session, letter.connection)) {
    const Destination& destination = destinations_.at(letter.session);
    spdlog::info("{} left room {} ({})", destination.who, destination.room, name_of(letter.reason));
    destinations_.erase(letter.session);
  }
}

void Router::room_started(const mail::RoomStarted& letter) {
  const bool restarted = lobby_.room_started(letter.room, letter.mode);
  spdlog::log(restarted ? spdlog::level::info : spdlog::level::debug, "room {} {} in mode {}",
              quote_for_log(letter.room), restarted ? "restarted" : "opened",
              quote_for_log(letter.mode->name()));
}

void Router::room_closed(const mail::RoomClosed& letter) {
  lobby_.room_closed(letter.room);
  spdlog::debug("room {} closed", quote_for_log(letter.room));
}

void Router::use_modes(const std::shared_ptr<const Modes>& modes, bool restarts) {
  lobby_.use_modes(modes);
  for (WorkerInbox* inbox : inboxes_) {
    inbox->post(mail::NewModes{modes, restarts});
  }
}

void Router::open_room(const std::string& name, const std::string& mode, ControlReply reply) {
  const std::variant<int, ControlError> worker = lobby_.reserve_room(name, mode);
  if (const auto* error = std::get_if<ControlError>(&worker)) {
    reply(*error);
    return;
  }
  const auto open = [name, mode](Host& host, Time now) {
    host.open_room_for_players(name, mode, now);
    return detail_of_room(host, name);
  };
  inboxes_[std::get<int>(worker)]->post(mail::Request{open, std::move(reply)});
}

void Router::ask_room(const std::string& name, mail::Request request) {
  if (const std::optional<int> worker = lobby_.worker_of(name)) {
    inboxes_[*worker]->post(std::move(request));
  } else {
    request.reply(no_such_room(name));
  }
}

void Router::begin_drain(Time deadline) {
  lobby_.begin_drain();
  for (WorkerInbox* inbox : inboxes_) {
    inbox->post(mail::Drain{deadline});
  }
}

}  // namespace homing
