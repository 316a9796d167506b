#include "lobby/lobby.hpp"

#include <openssl/crypto.h>

#include <algorithm>
#include <vector>

#include "motion/swarm.hpp"

namespace homing {
namespace {

bool same_key(const Key& a, const Key& b) {
  return CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

Lobby::Lobby(const Settings& settings, int workers, std::function<Credentials()> make_credentials)
    : settings_(settings), workers_(workers), make_credentials_(std::move(make_credentials)) {
  rooms_.emplace(kDefaultRoomName, RoomSeats{});
}

Admission Lobby::admit(ConnectionId connection, Bytes message, WallTime now) {
  const std::optional<Hello> hello = read_hello(message);
  if (!hello) {
    return Goodbye{CloseReason::bad_message, "the first message must be a well-formed Hello"};
  }
  const auto negotiated =
      negotiate(hello->versions, {versions_needed(settings_.game.room), kNewestVersions});
  if (const auto* goodbye = std::get_if<Goodbye>(&negotiated)) {
    return *goodbye;
  }
  Admission admission = hello->resume_session == SessionId::none ? join(connection, *hello, now)
                                                                 : resume(connection, *hello);
  if (auto* admitted = std::get_if<Admitted>(&admission)) {
    admitted->ticket.agreement = std::get<Agreement>(negotiated);
    admitted->ticket.known_room = hello->known_room;
  }
  return admission;
}

Admission Lobby::join(ConnectionId connection, const Hello& hello, WallTime now) {
  if (draining_) {
    return Goodbye{CloseReason::shutting_down, "the server is shutting down"};
  }
  const std::variant<Applicant, Goodbye> identified = identify(hello, settings_, now);
  if (const auto* goodbye = std::get_if<Goodbye>(&identified)) {
    return *goodbye;
  }
  const auto& applicant = std::get<Applicant>(identified);
  if (std::optional<Goodbye> goodbye = lack_of_space(applicant)) {
    return *std::move(goodbye);
  }

  if (!rooms_.contains(applicant.room)) {
    rooms_.emplace(applicant.room, RoomSeats{.worker = least_busy_worker()});
  }
  RoomSeats& room = rooms_.at(applicant.room);
  room.sessions += 1;
  room.players += applicant.spectator ? 0 : 1;

  const Ticket ticket{.connection = connection,
                      .credentials = unused_credentials(),
                      .room = applicant.room,
                      .name = applicant.name,
                      .team = applicant.team,
                      .spectator = applicant.spectator};
  return seats_[ticket.credentials.session] = Admitted{ticket, room.worker};
}

/// The resume key stands in for the token, which may have expired during the match.
Admission Lobby::resume(ConnectionId connection, const Hello& hello) {
  const auto seat = seats_.find(hello.resume_session);
  if (seat == seats_.end() ||
      !same_key(hello.resume_key, seat->second.ticket.credentials.resume_key)) {
    return Goodbye{CloseReason::cannot_resume, "the session has ended"};
  }

  Ticket& ticket = seat->second.ticket;
  const Credentials fresh = make_credentials_();
  ticket.connection = connection;
  ticket.credentials.client_key = fresh.client_key;
  ticket.credentials.server_key = fresh.server_key;
  ticket.kind = Ticket::Kind::resume;
  seat->second.is_connected = true;
  return seat->second;
}

void Lobby::stream_closed(SessionId session, ConnectionId connection) {
  const auto seat = seats_.find(session);
  if (seat != seats_.end() && seat->second.ticket.connection == connection) {
    seat->second.is_connected = false;
  }
}

bool Lobby::session_ended(SessionId session, ConnectionId connection) {
  const auto seat = seats_.find(session);
  if (seat == seats_.end() || seat->second.ticket.connection != connection) {
    return false;
  }

  const Ticket& ticket = seat->second.ticket;
  RoomSeats& room = rooms_.at(ticket.room);
  room.sessions -= 1;
  room.players -= ticket.spectator ? 0 : 1;
  if (room.sessions == 0 && ticket.room != kDefaultRoomName) {
    rooms_.erase(ticket.room);
  }
  seats_.erase(seat);
  return true;
}

bool Lobby::has_players() const {
  return std::ranges::any_of(rooms_, [](const auto& room) { return room.second.players > 0; });
}

std::optional<int> Lobby::worker_of(SessionId session) const {
  const auto seat = seats_.find(session);
  return seat == seats_.end() ? std::nullopt : std::optional(seat->second.worker);
}

std::optional<Goodbye> Lobby::lack_of_space(const Applicant& applicant) const {
  const Limits& limits = settings_.limits;
  if (full()) {
    return Goodbye{CloseReason::server_full,
                   "the server is full: its limit is " + std::to_string(limits.clients)};
  }

  const auto room = rooms_.find(applicant.room);
  if (room == rooms_.end() && std::ssize(rooms_) >= limits.rooms) {
    return Goodbye{
        CloseReason::too_many_rooms,
        "the server cannot open another room: its limit is " + std::to_string(limits.rooms)};
  }
  const int players = room == rooms_.end() ? 0 : room->second.players;
  if (!applicant.spectator && players >= limits.players_per_room) {
    return Goodbye{CloseReason::room_full,
                   "the room is full: its limit is " + std::to_string(limits.players_per_room)};
  }
  return std::nullopt;
}

/// By rooms in use and then by sessions, since a new room will soon be as busy as the others.
int Lobby::least_busy_worker() const {
  std::vector<std::pair<int, int>> loads(workers_);
  for (const auto& [name, room] : rooms_) {
    loads[room.worker].first += room.sessions > 0 ? 1 : 0;
    loads[room.worker].second += room.sessions;
  }
  return static_cast<int>(std::ranges::min_element(loads) - loads.begin());
}

Credentials Lobby::unused_credentials() {
  Credentials credentials = make_credentials_();
  while (seats_.contains(credentials.session)) {
    credentials = make_credentials_();
  }
  return credentials;
}

}  // namespace homing
