#include "host/host.hpp"

#include <algorithm>
#include <cmath>

#include "host/client_link.hpp"
#include "host/tick_schedule.hpp"
#include "room/prefetch.hpp"
#include "room/room.hpp"

namespace homing {
namespace {

constexpr std::string_view kAlwaysOpenRoom = "default";

std::string drain_notice(Duration remaining) {
  return "the server is shutting down in " +
         std::to_string(std::chrono::ceil<std::chrono::seconds>(remaining).count()) + " s";
}

SessionLimits session_limits(const Settings& settings) {
  return {.bytes_per_second = settings.limits.bytes_per_second,
          .view_radius = settings.view_radius,
          .timeout_seconds = settings.session.timeout_seconds,
          .resume_seconds = settings.session.resume_seconds,
          .idle_seconds = settings.limits.idle_seconds};
}

/// Stepping by the golden ratio spreads any number of rooms evenly over a snapshot interval.
Time first_tick_of(std::uint64_t room_number, int snapshot_rate, Time epoch, Time now) {
  constexpr double kGoldenRatio = 1.618033988749895;
  const double interval = 1.0 / snapshot_rate;
  const double phase = std::fmod(static_cast<double>(room_number) * kGoldenRatio, 1.0);
  const double intervals = std::ceil(to_seconds(now - epoch) / interval - phase) + phase;
  return epoch + from_seconds(intervals * interval);
}

}  // namespace

struct Host::ScheduledRoom : Room {
  ScheduledRoom(const std::shared_ptr<const GameSettings>& game, RoomOptions options,
                RoomCounters& counters, Time first_tick_at, Time now)
      : Room(game, std::move(options), counters),
        schedule(first_tick_at, game->room.tick_rate),
        last_tick_at(now) {}

  [[nodiscard]] Time due() const { return schedule.due(); }
  [[nodiscard]] RoomStatus status() const;

  TickSchedule schedule;
  Time last_tick_at;
};

RoomStatus Host::ScheduledRoom::status() const {
  RoomStatus status{.name = name(),
                    .tick = arena().tick(),
                    .last_tick_at = last_tick_at,
                    .ships = arena().ships().size(),
                    .missiles = arena().missiles().size()};
  for (const auto& session : sessions()) {
    (session->ship() != ShipId::none ? status.players : status.spectators)++;
    status.longest_backlog_bytes = std::max(status.longest_backlog_bytes, session->backlog_bytes());
    if (!session->is_connected()) {
      status.dropped++;
    } else {
      (session->lane() == Lane::datagram ? status.clients.udp : status.clients.tcp)++;
    }
  }
  return status;
}

Host::Host(const Settings& settings, HostOptions options, HostOutput& output, Time now)
    : settings_(settings),
      game_(std::make_shared<GameSettings>(settings.game)),
      options_(std::move(options)),
      output_(output),
      buffers_(std::make_unique<LinkBuffers>()),
      epoch_(now) {
  if (options_.keeps_default_room) {
    open_room(std::string(kAlwaysOpenRoom), now);
  }
}

Host::~Host() = default;

Host::ScheduledRoom& Host::open_room(const std::string& name, Time now) {
  const auto found = std::ranges::find(rooms_, name, &Room::name);
  if (found != rooms_.end()) {
    return **found;
  }
  const auto game = options_.make_settings ? options_.make_settings(name) : game_;
  const std::uint64_t number = rooms_opened_++;
  RoomOptions options{.name = name,
                      .rules = options_.make_rules ? options_.make_rules(name) : nullptr,
                      .observer = options_.make_observer ? options_.make_observer(name) : nullptr,
                      .obstacles = options_.obstacles->index_of(game->room.level),
                      .limits = session_limits(settings_),
                      .first = options_.first,
                      .number = number};
  return *rooms_.emplace_back(std::make_unique<ScheduledRoom>(
      game, std::move(options), stats_,
      first_tick_of(number, game->room.snapshot_rate, epoch_, now), now));
}

void Host::admit(const Ticket& ticket, Time now) {
  const SessionId id = ticket.credentials.session;
  const bool has_seat = seats_.contains(id);
  if (ticket.kind == Ticket::Kind::resume && !has_seat) {
    refuse_resume(ticket);
    return;
  }

  auto link = std::make_unique<ClientLink>(ticket, settings_, now, output_, stats_, *buffers_);
  Seat& seat = seats_[id];
  seat.link = link.get();
  seat.connection = ticket.connection;
  Arrival arrival{std::move(link), ticket.versions, ticket.known_room, ticket.credentials};
  if (ticket.kind == Ticket::Kind::resume) {
    seat.room->resume(*seat.session, std::move(arrival), now);
  } else if (has_seat) {
    ids_.erase(seat.session);
    seat.session = &seat.room->take_over(*seat.session, std::move(arrival), now);
  } else {
    const auto player =
        ticket.spectator ? std::nullopt : std::optional(Entrant{ticket.name, ticket.team});
    seat.room = &open_room(ticket.room, now);
    seat.session = &seat.room->join(std::move(arrival), player, now);
  }
  ids_[seat.session] = id;
  if (seat.session->ended()) {
    remove_ended_sessions(*seat.room);
  } else if (stops_at_ && ticket.kind != Ticket::Kind::resume) {
    seat.session->notify(drain_notice(*stops_at_ - now));
  }
}

void Host::refuse_resume(const Ticket& ticket) {
  output_.send_stream(ticket.connection,
                      to_frame(Goodbye{CloseReason::cannot_resume, "the session has ended"}));
  output_.close_stream(ticket.connection);
  output_.session_ended(ticket.credentials.session, ticket.connection, CloseReason::cannot_resume);
}

const Host::Seat* Host::connected_seat(SessionId session) const {
  const auto seat = seats_.find(session);
  return seat != seats_.end() && seat->second.session->is_connected() ? &seat->second : nullptr;
}

void Host::handle_stream(SessionId session, ConnectionId connection, Bytes message, Time arrived) {
  if (const Seat* seat = connected_seat(session);
      seat != nullptr && seat->connection == connection) {
    deliver(*seat, seat->link->receive_stream(message, arrived), Lane::stream, arrived);
  }
}

void Host::handle_stream_closed(SessionId session, ConnectionId connection, Time now) {
  if (const Seat* seat = connected_seat(session);
      seat != nullptr && seat->connection == connection) {
    seat->session->drop(CloseReason::timed_out, now);
  }
}

void Host::handle_datagram(const Route& route, Bytes datagram, Time arrived) {
  if (const Seat* seat = connected_seat(session_of(datagram))) {
    deliver(*seat, seat->link->receive_datagram(route, datagram, arrived), Lane::datagram, arrived);
  } else {
    (datagram.size() <= kSealBytes ? stats_.dropped.cut_off : stats_.dropped.unknown_session)++;
  }
}

void Host::deliver(Seat seat, const fb::ClientMessage* message, Lane lane, Time arrived) {
  if (message != nullptr) {
    seat.session->receive(*message, lane, arrived);
  } else if (const std::optional<Goodbye> offence = seat.link->offence()) {
    seat.session->end(*offence);
  }
  if (seat.session->ended()) {
    remove_ended_sessions(*seat.room);
  }
}

void Host::expect_datagram(Bytes datagram) const {
  if (const auto found = seats_.find(session_of(datagram)); found != seats_.end()) {
    found->second.session->prefetch();
    prefetch_bytes(found->second.link, sizeof(ClientLink));
  }
}

Time Host::next_tick() const {
  const auto first = std::ranges::min_element(rooms_, {}, &ScheduledRoom::due);
  return first != rooms_.end() ? (*first)->due() : Time::max();
}

bool Host::tick(Time now) {
  const auto first = std::ranges::min_element(rooms_, {}, &ScheduledRoom::due);
  if (first == rooms_.end() || (*first)->due() > now) {
    return false;
  }
  ScheduledRoom& room = **first;
  const TickSchedule::Lateness lateness = room.schedule.take(now);
  stats_.ticks++;
  stats_.overruns += lateness.skipped + (lateness.overran ? 1 : 0);
  stats_.skipped_ticks += lateness.skipped;

  room.last_tick_at = now;
  room.tick(now, lateness.overran);
  remove_ended_sessions(room);
  return true;
}

void Host::remove_ended_sessions(ScheduledRoom& room) {
  while (const std::unique_ptr<Session> session = room.take_ended()) {
    const CloseReason reason = *session->ended();
    const SessionId id = ids_.at(session.get());
    stats_.disconnects[static_cast<std::size_t>(reason)]++;
    output_.session_ended(id, seats_.at(id).connection, reason);
    ids_.erase(session.get());
    seats_.erase(id);
  }

  const bool stays_open = options_.keeps_default_room && room.name() == kAlwaysOpenRoom;
  if (room.sessions().empty() && !stays_open) {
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
