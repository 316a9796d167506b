#include "lobby/lobby.hpp"

#include <openssl/crypto.h>

#include <algorithm>
#include <cassert>
#include <vector>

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
  // The room chooses the versions. A client that no room could serve need not wait for one.
  const auto negotiated = negotiate(hello->versions, kThisBuild);
  if (const auto* goodbye = std::get_if<Goodbye>(&negotiated)) {
    return *goodbye;
  }
  Admission admission = hello->resume_session == SessionId::none ? join(connection, *hello, now)
                                                                 : resume(connection, *hello);
  if (auto* admitted = std::get_if<Admitted>(&admission)) {
    admitted->ticket.versions = hello->versions;
    admitted->ticket.known_room = hello->known_room;
  }
  return admission;
}

Admission Lobby::join(ConnectionId connection, const Hello& hello, WallTime now) {
  const std::variant<Applicant, Goodbye> identified = identify(hello, settings_, now);
  const auto* applicant = std::get_if<Applicant>(&identified);
  if (Admitted* seat = applicant != nullptr ? seat_to_take_over(*applicant) : nullptr) {
    return hand_over(*seat, connection, Ticket::Kind::take_over);
  }
  if (draining_) {
    return Goodbye{CloseReason::shutting_down, "the server is shutting down"};
  }
  if (applicant == nullptr) {
    return std::get<Goodbye>(identified);
  }
  if (std::optional<Goodbye> goodbye = lack_of_space(*applicant)) {
    return *std::move(goodbye);
  }
  return give_new_seat(*applicant, connection);
}

Admitted Lobby::give_new_seat(const Applicant& applicant, ConnectionId connection) {
  if (!rooms_.contains(applicant.room)) {
    rooms_.emplace(applicant.room, RoomSeats{.worker = least_busy_worker()});
  }
  const Ticket ticket{.connection = connection,
                      .credentials = unused_credentials(),
                      .room = applicant.room,
                      .name = applicant.name,
                      .team = applicant.team,
                      .spectator = applicant.spectator};

  RoomSeats& room = rooms_.at(applicant.room);
  room.sessions.emplace(applicant.subject, ticket.credentials.session);
  (applicant.spectator ? spectators_ : room.players) += 1;
  return seats_[ticket.credentials.session] = {
             .ticket = ticket, .worker = room.worker, .subject = applicant.subject};
}

/// A game that crashed has lost its resume key, but its token still says whose ship it was. Bots
/// often share one token, so a session that is connected is left alone unless the settings say.
Admitted* Lobby::seat_to_take_over(const Applicant& applicant) {
  const auto room = rooms_.find(applicant.room);
  if (applicant.subject.empty() || room == rooms_.end()) {
    return nullptr;
  }

  Admitted* connected = nullptr;
  const auto& sessions = room->second.sessions;
  for (auto own = sessions.lower_bound({applicant.subject, SessionId::none});
       own != sessions.end() && own->first == applicant.subject; ++own) {
    Admitted& seat = seats_.at(own->second);
    if (seat.ticket.spectator != applicant.spectator ||
        (applicant.team_is_fixed && seat.ticket.team != applicant.team)) {
      continue;
    }
    if (!seat.is_connected) {
      return &seat;
    }
    connected = &seat;
  }
  return settings_.auth.replace_sessions ? connected : nullptr;
}

/// A take-over also changes the resume key, so that the client that had the seat cannot come back.
Admitted Lobby::hand_over(Admitted& seat, ConnectionId connection, Ticket::Kind kind) {
  Credentials& credentials = seat.ticket.credentials;
  const Credentials fresh = make_credentials_();
  credentials.client_key = fresh.client_key;
  credentials.server_key = fresh.server_key;
  if (kind == Ticket::Kind::take_over) {
    credentials.resume_key = fresh.resume_key;
  }
  seat.ticket.connection = connection;
  seat.ticket.kind = kind;
  seat.is_connected = true;
  return seat;
}

/// The resume key stands in for the token, which may have expired during the match.
Admission Lobby::resume(ConnectionId connection, const Hello& hello) {
  const auto seat = seats_.find(hello.resume_session);
  if (seat == seats_.end() ||
      !same_key(hello.resume_key, seat->second.ticket.credentials.resume_key)) {
    return Goodbye{CloseReason::cannot_resume, "the session has ended"};
  }
  return hand_over(seat->second, connection, Ticket::Kind::resume);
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
  room.sessions.erase({seat->second.subject, session});
  (ticket.spectator ? spectators_ : room.players) -= 1;
  assert(spectators_ >= 0 && room.players >= 0);
  if (room.sessions.empty() && ticket.room != kDefaultRoomName) {
    rooms_.erase(ticket.room);
  }
  seats_.erase(seat);
  return true;
}

std::optional<Goodbye> Lobby::lack_of_space(const Applicant& applicant) const {
  const Limits& limits = settings_.limits;
  if (full()) {
    return Goodbye{CloseReason::server_full,
                   "the server is full: its limit is " + std::to_string(limits.clients)};
  }
  if (applicant.spectator && spectators_ >= limits.spectators) {
    return Goodbye{CloseReason::server_full, "the server takes no more spectators: its limit is " +
                                                 std::to_string(limits.spectators)};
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
    loads[room.worker].first += room.sessions.empty() ? 0 : 1;
    loads[room.worker].second += static_cast<int>(room.sessions.size());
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
