#include "session/host.hpp"

#include <algorithm>
#include <cmath>

#include "session/room.hpp"

namespace homing {
namespace {

constexpr std::string_view kAlwaysOpenRoom = "default";

std::string drain_notice(Duration remaining) {
  return "the server is shutting down in " +
         std::to_string(std::chrono::ceil<std::chrono::seconds>(remaining).count()) + " s";
}

}  // namespace

Host::Host(const Settings& settings, HostOptions options, HostOutput& output, Time now)
    : options_(std::move(options)),
      wiring_(std::make_unique<Wiring>(settings, output)),
      epoch_(now) {
  if (options_.keeps_default_room) {
    open_room(std::string(kAlwaysOpenRoom), now);
  }
}

Host::~Host() = default;

// Stepping by the golden ratio spreads any number of rooms evenly over a snapshot interval.
Room& Host::open_room(const std::string& name, Time now) {
  const auto found = std::ranges::find(rooms_, name, &Room::name);
  if (found != rooms_.end()) {
    return **found;
  }

  constexpr double kGoldenRatio = 1.618033988749895;
  const double interval = 1.0 / wiring_->settings.game.room.snapshot_rate;
  const std::uint64_t number = rooms_opened_++;
  const double phase = std::fmod(static_cast<double>(number) * kGoldenRatio, 1.0);
  const double intervals = std::ceil(to_seconds(now - epoch_) / interval - phase) + phase;
  return *rooms_.emplace_back(std::make_unique<Room>(
      name, number, options_, *wiring_, epoch_ + from_seconds(intervals * interval), now));
}

void Host::admit(const Ticket& ticket, Time now) {
  if (ticket.kind == Ticket::Kind::resume) {
    resume(ticket, now);
    return;
  }

  Room& room = open_room(ticket.room, now);
  Session& session = room.join(ticket, now);
  seats_[session.id()] = {&room, &session};
  if (stops_at_) {
    session.notify(drain_notice(*stops_at_ - now));
  }
}

void Host::resume(const Ticket& ticket, Time now) {
  const SessionId id = ticket.credentials.session;
  if (const auto seat = seats_.find(id); seat != seats_.end()) {
    seat->second.session->resume(ticket, now);
    return;
  }

  HostOutput& output = wiring_->output;
  output.send_stream(ticket.connection,
                     to_frame(Goodbye{CloseReason::cannot_resume, "the session has ended"}));
  output.close_stream(ticket.connection);
  output.session_ended(id, ticket.connection, CloseReason::cannot_resume);
}

Session* Host::session_on(SessionId session, ConnectionId connection) const {
  const auto seat = seats_.find(session);
  const bool is_current = seat != seats_.end() && seat->second.session->is_connected() &&
                          seat->second.session->connection() == connection;
  return is_current ? seat->second.session : nullptr;
}

void Host::handle_stream(SessionId session, ConnectionId connection, Bytes message, Time arrived) {
  if (Session* current = session_on(session, connection)) {
    current->receive_stream(message, arrived);
    if (current->ended()) {
      remove_ended_sessions(*seats_.at(session).room);
    }
  }
}

void Host::handle_stream_closed(SessionId session, ConnectionId connection, Time now) {
  if (Session* current = session_on(session, connection)) {
    current->drop(CloseReason::timed_out, now);
  }
}

void Host::handle_datagram(const Route& route, Bytes datagram, Time arrived) {
  const auto found = seats_.find(session_of(datagram));
  if (found == seats_.end() || !found->second.session->is_connected()) {
    DropCounts& dropped = wiring_->stats.dropped;
    (datagram.size() <= kSealBytes ? dropped.cut_off : dropped.unknown_session)++;
    return;
  }

  const Seat seat = found->second;
  seat.session->receive_datagram(route, datagram, arrived);
  if (seat.session->ended()) {
    remove_ended_sessions(*seat.room);
  }
}

void Host::expect_datagram(Bytes datagram) const {
  if (const auto found = seats_.find(session_of(datagram)); found != seats_.end()) {
    found->second.session->prefetch();
  }
}

Time Host::next_tick() const {
  return rooms_.empty() ? Time::max() : (*std::ranges::min_element(rooms_, {}, &Room::due))->due();
}

bool Host::tick(Time now) {
  const auto first = std::ranges::min_element(rooms_, {}, &Room::due);
  if (first == rooms_.end() || (*first)->due() > now) {
    return false;
  }
  (*first)->tick(now);
  remove_ended_sessions(**first);
  return true;
}

void Host::remove_ended_sessions(Room& room) {
  while (const std::unique_ptr<Session> session = room.take_ended()) {
    const CloseReason reason = *session->ended();
    seats_.erase(session->id());
    wiring_->stats.disconnects[static_cast<std::size_t>(reason)]++;
    wiring_->output.session_ended(session->id(), session->connection(), reason);
  }

  const bool stays_open = options_.keeps_default_room && room.name() == kAlwaysOpenRoom;
  if (room.is_empty() && !stays_open) {
    std::erase_if(rooms_, [&](const auto& open) { return open.get() == &room; });
  }
}

void Host::begin_drain(Duration remaining, Time now) {
  stops_at_ = now + remaining;
  for (const auto& [id, seat] : seats_) {
    seat.session->notify(drain_notice(remaining));
  }
}

void Host::shut_down() {
  for (const auto& [id, seat] : seats_) {
    seat.session->end({CloseReason::shutting_down, "the server is shutting down"});
  }
  options_.keeps_default_room = false;
  while (!rooms_.empty()) {
    remove_ended_sessions(*rooms_.back());
  }
}

const HostStats& Host::stats() const {
  return wiring_->stats;
}

std::vector<RoomStatus> Host::rooms() const {
  std::vector<RoomStatus> statuses;
  statuses.reserve(rooms_.size());
  for (const auto& room : rooms_) {
    statuses.push_back(room->status());
  }
  return statuses;
}

const Arena* Host::arena_of(const std::string& room) const {
  const auto found = std::ranges::find(rooms_, room, &Room::name);
  return found != rooms_.end() ? &(*found)->arena() : nullptr;
}

}  // namespace homing
