#include "lobby/lobby.hpp"

#include <openssl/crypto.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "lobby/name_rules.hpp"
#include "world/ship_fields.hpp"

namespace homing {
namespace {

bool same_key(const Key& a, const Key& b) {
  return CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

constexpr const char* kShuttingDown = "the server is shutting down";

std::string no_more_rooms(const Limits& limits) {
  return "the server cannot open another room: its limit is " + std::to_string(limits.rooms);
}

Goodbye no_such_team(const std::vector<std::string>& teams) {
  std::string known;
  for (const std::string& team : teams) {
    known += (known.empty() ? "" : ", ") + team;
  }
  return {CloseReason::bad_name,
          teams.empty() ? "this room has no teams" : "no such team; the teams are " + known};
}

Goodbye no_such_class(const std::vector<ShipClass>& classes) {
  std::string known;
  for (const ShipClass& ship_class : classes) {
    known += (known.empty() ? "" : ", ") + ship_class.name;
  }
  return {CloseReason::bad_name,
          classes.empty() ? "this room has no classes" : "no such class; the classes are " + known};
}

}  // namespace

void Lobby::RoomSeats::begin_in(const std::shared_ptr<const Mode>& mode) {
  first_mode = mode->name();
  played = {mode};
}

Lobby::Lobby(const Settings& settings, std::shared_ptr<const Modes> modes, int workers,
             std::function<Credentials()> make_credentials)
    : settings_(settings), workers_(workers), make_credentials_(std::move(make_credentials)) {
  use_modes(std::move(modes));
}

void Lobby::use_modes(std::shared_ptr<const Modes> modes) {
  modes_ = std::move(modes);
  if (RoomSeats& room = rooms_[std::string(kDefaultRoomName)]; !room.is_open) {
    room.begin_in(modes_->find({}));
  }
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
  if (Admitted* seat = seat_to_take_over(hello.take_over)) {
    seat->taken_over_with = hello.take_over.resume_key;
    return hand_over(*seat, connection, Ticket::Kind::take_over);
  }
  std::variant<Applicant, Goodbye> identified = identify(hello, settings_, *modes_, now);
  if (const auto* known = std::get_if<Applicant>(&identified)) {
    if (std::optional<Goodbye> goodbye = wrong_choice(*known)) {
      identified = *std::move(goodbye);
    }
  }
  const auto* applicant = std::get_if<Applicant>(&identified);
  if (Admitted* seat = applicant != nullptr ? seat_to_take_over(*applicant) : nullptr) {
    seat->ticket.claims = applicant->claims;
    seat->taken_over_with.reset();
    return hand_over(*seat, connection, Ticket::Kind::take_over);
  }
  if (draining_) {
    return Goodbye{CloseReason::shutting_down, kShuttingDown};
  }
  if (applicant == nullptr) {
    return std::get<Goodbye>(identified);
  }
  if (std::optional<Goodbye> goodbye = lack_of_space(*applicant)) {
    return *std::move(goodbye);
  }
  return give_new_seat(*applicant, connection);
}

std::optional<ControlError> Lobby::problem_opening(const std::string& room,
                                                   const std::string& mode) const {
  const std::shared_ptr<const Mode> chosen = modes_->find(mode);
  if (!chosen) {
    return ControlError{ControlError::Code::unknown_mode,
                        "no such mode; the modes are " + modes_->names()};
  }
  for (const auto& other : modes_->all()) {
    if (other != chosen && room == default_room_of(other->name())) {
      return ControlError{ControlError::Code::bad_name,
                          "the room's name is kept for the mode " + other->name()};
    }
  }
  return std::nullopt;
}

std::optional<Goodbye> Lobby::wrong_choice(const Applicant& applicant) const {
  std::vector<std::shared_ptr<const Mode>> played;
  // Where tokens choose, naming a mode's own room must not be a way round them.
  const bool is_unchosen = !settings_.auth.secret.empty() && applicant.mode.empty() &&
                           applicant.claims["room"].text_or({}).empty();
  if (const auto problem = is_unchosen ? problem_opening(applicant.room, {}) : std::nullopt) {
    return Goodbye{CloseReason::bad_name, problem->text + ", which the token does not name"};
  }
  if (const auto room = rooms_.find(applicant.room); room != rooms_.end()) {
    played = room->second.played;
  } else if (const auto problem = problem_opening(applicant.room, applicant.mode)) {
    return Goodbye{CloseReason::bad_name, problem->text};
  } else {
    played = {modes_->find(applicant.mode)};
  }

  if (!applicant.mode.empty() && std::ranges::count(played, applicant.mode, &Mode::name) == 0) {
    return Goodbye{CloseReason::bad_name,
                   modes_->find(applicant.mode)
                       ? "the room is open in another mode, which is " + played.back()->name()
                       : problem_opening(applicant.room, applicant.mode)->text};
  }
  const auto has_the_team = [&](const auto& mode) { return mode->team_named(applicant.team) != 0; };
  if (!applicant.team.empty() && std::ranges::none_of(played, has_the_team)) {
    return no_such_team(played.back()->game->room.teams);
  }
  const auto has_the_class = [&](const auto& mode) {
    return class_named(mode->game->room, applicant.ship_class) != 0;
  };
  if (!applicant.ship_class.empty() && std::ranges::none_of(played, has_the_class)) {
    return no_such_class(played.back()->game->room.classes);
  }
  return std::nullopt;
}

Lobby::RoomSeats& Lobby::add_room(const std::string& name, const std::string& mode) {
  RoomSeats room{.worker = least_busy_worker()};
  room.begin_in(modes_->find(mode));
  return rooms_[name] = std::move(room);
}

std::variant<int, ControlError> Lobby::reserve_room(const std::string& name,
                                                    const std::string& mode) {
  using enum ControlError::Code;
  if (draining_) {
    return ControlError{shutting_down, kShuttingDown};
  }
  if (const std::optional<std::string> problem = name_problem(name)) {
    return ControlError{bad_name, "the room's name " + *problem};
  }
  if (const auto room = rooms_.find(name); room != rooms_.end()) {
    return ControlError{room_exists, "a room of that name is open, in the mode " +
                                         room->second.played.back()->name()};
  }
  if (std::optional<ControlError> problem = problem_opening(name, mode)) {
    return *std::move(problem);
  }
  if (std::ssize(rooms_) >= settings_.limits.rooms) {
    return ControlError{too_many_rooms, no_more_rooms(settings_.limits)};
  }
  return add_room(name, mode).worker;
}

bool Lobby::room_started(const std::string& name, std::shared_ptr<const Mode> mode) {
  RoomSeats& room = rooms_.at(name);
  std::erase_if(room.played, [&](const auto& old) { return old->name() == mode->name(); });
  room.played.push_back(std::move(mode));
  return std::exchange(room.is_open, true);
}

void Lobby::room_closed(const std::string& name) {
  RoomSeats& room = rooms_.at(name);
  room.is_open = false;
  if (name == kDefaultRoomName) {
    room.begin_in(modes_->find({}));
  }
  forget_if_unused(name);
}

void Lobby::forget_if_unused(const std::string& name) {
  const RoomSeats& room = rooms_.at(name);
  if (!room.is_open && room.sessions.empty() && name != kDefaultRoomName) {
    rooms_.erase(name);
  }
}

std::optional<int> Lobby::worker_of(const std::string& room) const {
  const auto found = rooms_.find(room);
  return found != rooms_.end() ? std::optional(found->second.worker) : std::nullopt;
}

Admitted Lobby::give_new_seat(const Applicant& applicant, ConnectionId connection) {
  RoomSeats& room = rooms_.contains(applicant.room) ? rooms_.at(applicant.room)
                                                    : add_room(applicant.room, applicant.mode);
  const Ticket ticket{.connection = connection,
                      .credentials = unused_credentials(),
                      .room = applicant.room,
                      .name = applicant.name,
                      .team = applicant.team,
                      .spectator = applicant.spectator,
                      .mode = room.first_mode,
                      .claims = applicant.claims,
                      .ship_class = applicant.ship_class};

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

Admitted* Lobby::seat_to_take_over(const SessionKey& key) {
  const auto found = seats_.find(key.session);
  if (found == seats_.end()) {
    return nullptr;
  }
  Admitted& seat = found->second;
  const bool fits = same_key(key.resume_key, seat.ticket.credentials.resume_key) ||
                    (seat.taken_over_with && same_key(key.resume_key, *seat.taken_over_with));
  return fits ? &seat : nullptr;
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
  forget_if_unused(ticket.room);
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
    return Goodbye{CloseReason::too_many_rooms, no_more_rooms(limits)};
  }
  if (room == rooms_.end() || applicant.spectator) {
    return std::nullopt;
  }
  if (const int most = room->second.played.back()->players_per_room; room->second.players >= most) {
    return Goodbye{CloseReason::room_full,
                   "the room is full: its limit is " + std::to_string(most)};
  }
  return std::nullopt;
}

/// By rooms in use and then by sessions, since a new room will soon be as busy as the others.
int Lobby::least_busy_worker() const {
  std::vector<std::pair<int, int>> loads(workers_);
  for (const auto& [name, room] : rooms_) {
    loads[room.worker].first += name == kDefaultRoomName && room.sessions.empty() ? 0 : 1;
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
