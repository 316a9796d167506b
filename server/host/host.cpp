#include "host/host.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "host/client_link.hpp"
#include "host/tick_schedule.hpp"
#include "room/prefetch.hpp"
#include "room/room.hpp"

namespace homing {
namespace {

/// Rules that fail or finish at once would otherwise have the default room open in every tick. So
/// its openings are a pause apart, which doubles while nobody comes. A joiner never waits for it.
constexpr Duration kShortestReopenPause = std::chrono::seconds(1);
constexpr Duration kLongestReopenPause = std::chrono::minutes(5);

/// Likewise for rules that change the mode as soon as they start.
constexpr Duration kTimeBetweenModeChanges = std::chrono::seconds(1);

std::string drain_notice(Duration remaining) {
  return "the server is shutting down in " +
         std::to_string(std::chrono::ceil<std::chrono::seconds>(remaining).count()) + " s";
}

SessionLimits session_limits(const Settings& settings, const Mode& mode) {
  return {.bytes_per_second = settings.limits.bytes_per_second,
          .view_radius = mode.view_radius,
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
                RoomCounters& counters, TickSchedule its_schedule, Time now)
      : Room(game, std::move(options), counters),
        schedule(its_schedule),
        opened_at(now),
        last_tick_at(now) {}

  [[nodiscard]] std::pair<Time, std::uint64_t> turn() const { return {schedule.due(), number}; }
  [[nodiscard]] RoomStatus status() const;

  TickSchedule schedule;
  Time opened_at;
  Time last_tick_at;
  std::uint64_t number = 0;
  std::shared_ptr<const Mode> mode;
  std::shared_ptr<const Modes> modes;  ///< Those that its rules were told of.
  Time waits_until = Time::min();      ///< For its players, while it is empty.
  Time may_change_mode_at = Time::min();
  bool had_a_client = false;
  bool match_had_a_client = false;
};

RoomStatus Host::ScheduledRoom::status() const {
  RoomStatus status{.name = name(),
                    .tick = arena().tick(),
                    .last_tick_at = last_tick_at,
                    .ships = arena().ships().size(),
                    .missiles = arena().missiles().size(),
                    .mode = mode->name()};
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
      options_(std::move(options)),
      output_(output),
      buffers_(std::make_unique<LinkBuffers>()),
      epoch_(now),
      governor_(now) {
  if (!options_.modes) {
    options_.modes = only_mode(settings, *options_.obstacles);
  }
  if (options_.keeps_default_room) {
    open_room(std::string(kDefaultRoomName), {}, now);
  }
}

Host::~Host() = default;

Host::ScheduledRoom* Host::room_named(std::string_view name) const {
  const auto found = std::ranges::find(rooms_, name, &Room::name);
  return found != rooms_.end() ? found->get() : nullptr;
}

RoomOptions Host::options_for(const std::string& name, const Mode& mode,
                              std::uint64_t number) const {
  const RulesFactory& make_rules = mode.make_rules ? mode.make_rules : options_.make_rules;
  return {.name = name,
          .rules = make_rules ? make_rules(name) : nullptr,
          .observer = options_.make_observer ? options_.make_observer(name) : nullptr,
          .obstacles = mode.obstacles,
          .limits = session_limits(settings_, mode),
          .first = options_.first,
          .number = number,
          .linger_seconds = mode.linger_seconds,
          .playback = mode.make_playback ? std::optional(mode.make_playback()) : std::nullopt};
}

Host::ScheduledRoom& Host::open_room(const std::string& name, std::string_view mode_name,
                                     Time now) {
  if (ScheduledRoom* open = room_named(name)) {
    return *open;
  }
  // The lobby may have named the mode of a room that has just closed, and a reload removed it.
  std::shared_ptr<const Mode> mode = options_.modes->find(mode_name);
  mode = mode ? mode : options_.modes->find({});

  const std::uint64_t number = rooms_opened_++;
  RoomOptions options = options_for(name, *mode, number);
  const std::shared_ptr<const GameSettings>& game = mode->game;
  const TickSchedule schedule(first_tick_of(number, game->room.snapshot_rate, epoch_, now),
                              game->room.tick_rate, options.playback ? options.playback->speed : 1);

  ScheduledRoom& room = *rooms_.emplace_back(
      std::make_unique<ScheduledRoom>(game, std::move(options), stats_, schedule, now));
  room.number = number;
  by_due_[room.turn()] = &room;
  room.mode = mode;
  room.modes = options_.modes;
  if (name == kDefaultRoomName) {
    default_room_opens_at_ = Time::max();
  }
  output_.room_started(name, mode);
  return room;
}

void Host::open_room_for_players(const std::string& name, const std::string& mode, Time now) {
  open_room(name, mode, now).waits_until = now + from_seconds(settings_.admin.room_wait_seconds);
}

void Host::close_room(const std::string& name, const Goodbye& why, Time now) {
  ScheduledRoom* room = room_named(name);
  assert(room != nullptr);
  const bool comes_back = stays_open(*room);
  room->close(why);
  settle(*room, now);
  if (comes_back) {
    reopen_default_room(now);
  }
}

bool Host::kick(const std::string& room, ShipId ship, Time now) {
  ScheduledRoom* open = room_named(room);
  assert(open != nullptr);
  const bool was_there = open->kick(ship, {});
  settle(*open, now);
  return was_there;
}

void Host::restart(ScheduledRoom& room, std::shared_ptr<const Modes> modes,
                   std::string_view mode_name, Time now) {
  const std::shared_ptr<const Mode> mode = modes->find(mode_name);
  assert(mode != nullptr);
  const RoomSpec& spec = mode->game->room;
  if (spec.tick_rate != room.arena().room().tick_rate) {
    by_due_.erase(room.turn());
    room.schedule = {first_tick_of(room.number, spec.snapshot_rate, epoch_, now), spec.tick_rate};
    by_due_[room.turn()] = &room;
  }
  pass_on_result(room);
  room.restart(mode->game, options_for(room.name(), *mode, room.number), now);
  room.match_had_a_client = !room.sessions().empty();
  room.mode = mode;
  room.modes = std::move(modes);
  output_.room_started(room.name(), mode);
}

void Host::change_mode_if_asked(ScheduledRoom& room, Time now) {
  if (now < room.may_change_mode_at || room.is_closed()) {
    return;
  }
  if (const std::optional<std::string> next = room.take_next_mode()) {
    // The rules were promised this mode, even if a reload has since removed it.
    restart(room, options_.modes->find(*next) ? options_.modes : room.modes, *next, now);
    room.may_change_mode_at = now + kTimeBetweenModeChanges;
  }
}

bool Host::is_outdated(const ScheduledRoom& room) const {
  if (room.modes == options_.modes) {
    return false;
  }
  const std::shared_ptr<const Mode> newest = options_.modes->find(room.mode->name());
  return !newest || newest->revision != room.mode->revision;
}

void Host::use_modes(std::shared_ptr<const Modes> modes, bool restarts, Time now) {
  options_.modes = std::move(modes);

  // Backward, because settling may remove the room.
  for (std::size_t index = rooms_.size(); index-- > 0;) {
    ScheduledRoom& room = *rooms_[index];
    if (restarts && is_outdated(room) && options_.modes->find(room.mode->name())) {
      restart(room, options_.modes, room.mode->name(), now);
    }
    settle(room, now);
  }
  if (options_.keeps_default_room) {
    reopen_default_room(now);
  }
}

/// Without a pause, since the rules are not what asked for it.
void Host::reopen_default_room(Time now) {
  default_room_pause_ = {};
  open_room(std::string(kDefaultRoomName), {}, now);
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
    seat.session = &seat.room->take_over(*seat.session, std::move(arrival), ticket.claims, now);
  } else {
    seat.room = &open_room(ticket.room, ticket.mode, now);
    seat.room->had_a_client = true;
    if (stays_open(*seat.room) && seat.room->sessions().empty() &&
        seat.room->match().is_finished()) {
      restart(*seat.room, options_.modes, {}, now);  // It lingers for nobody.
    }
    seat.room->match_had_a_client = true;
    const Entrant player{ticket.name, seat.room->mode->team_named(ticket.team), ticket.claims,
                         ticket.ship_class};
    seat.session = &seat.room->join(std::move(arrival),
                                    ticket.spectator ? std::nullopt : std::optional(player), now);
  }
  ids_[seat.session] = id;
  if (seat.session->ended()) {
    settle(*seat.room, now);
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
    settle(*seat.room, arrived);
  }
}

void Host::expect_datagram(Bytes datagram) const {
  if (const auto found = seats_.find(session_of(datagram)); found != seats_.end()) {
    found->second.session->prefetch();
    prefetch_bytes(found->second.link, sizeof(ClientLink));
  }
}

Time Host::next_tick() const {
  return std::min(default_room_opens_at_,
                  by_due_.empty() ? Time::max() : by_due_.begin()->first.first);
}

bool Host::tick(Time now) {
  if (now >= default_room_opens_at_) {
    open_room(std::string(kDefaultRoomName), {}, now);
  }
  if (by_due_.empty() || by_due_.begin()->first.first > now) {
    return false;
  }
  auto turn = by_due_.extract(by_due_.begin());
  ScheduledRoom& room = *turn.mapped();
  const TickSchedule::Lateness lateness = room.schedule.take(now);
  turn.key() = room.turn();
  by_due_.insert(by_due_.end(), std::move(turn));  // Where it belongs, if rooms tick alike.
  stats_.ticks++;
  stats_.overruns += lateness.skipped + (lateness.overran ? 1 : 0);
  stats_.skipped_ticks += lateness.skipped;

  room.last_tick_at = now;
  room.tick(now, {.is_late = lateness.overran, .pressure = stats_.pressure});
  change_mode_if_asked(room, now);
  settle(room, now);
  return true;
}

void Host::on_work(Time start, Time now) {
  governor_.on_work(start, now);
  stats_.pressure = governor_.pressure();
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
}

void Host::pass_on_result(ScheduledRoom& room) const {
  // The default room plays on when it is empty, and nobody has asked for those matches.
  const bool is_wanted = room.match_had_a_client || room.name() != kDefaultRoomName;
  std::optional<MatchResult> result = room.take_result();
  if (result && is_wanted && options_.on_result) {
    options_.on_result(room.name(), *std::move(result));
  }
}

bool Host::stays_open(const ScheduledRoom& room) const {
  return options_.keeps_default_room && room.name() == kDefaultRoomName;
}

/// Acts on all that has ended in the room, which may be gone afterwards.
void Host::settle(ScheduledRoom& room, Time now) {
  remove_ended_sessions(room);
  pass_on_result(room);
  if (!room.sessions().empty()) {
    return;
  }
  if (room.is_closed() || (!stays_open(room) && now >= room.waits_until)) {
    forget(room);
  } else if (stays_open(room) && is_outdated(room)) {
    restart(room, options_.modes, {}, now);
  }
}

void Host::forget(ScheduledRoom& room) {
  if (stays_open(room)) {
    default_room_pause_ = room.had_a_client ? kShortestReopenPause
                                            : std::clamp(2 * default_room_pause_,
                                                         kShortestReopenPause, kLongestReopenPause);
    default_room_opens_at_ = room.opened_at + default_room_pause_;
  }
  output_.room_closed(room.name());
  by_due_.erase(room.turn());
  std::erase_if(rooms_, [&](const auto& open) { return open.get() == &room; });
}

void Host::begin_drain(Duration remaining, Time now) {
  stops_at_ = now + remaining;
  for (const auto& [id, seat] : seats_) {
    seat.session->notify(drain_notice(remaining));
  }
}

void Host::shut_down(Time now) {
  options_.keeps_default_room = false;
  default_room_opens_at_ = Time::max();
  while (!rooms_.empty()) {
    rooms_.back()->close({CloseReason::shutting_down, "the server is shutting down"});
    settle(*rooms_.back(), now);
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

RoomStatus Host::status_of(const std::string& open_room) const {
  const ScheduledRoom* room = room_named(open_room);
  assert(room != nullptr);
  return room->status();
}

const Room* Host::find_room(const std::string& name) const {
  return room_named(name);
}

const Arena* Host::arena_of(const std::string& room) const {
  const Room* open = room_named(room);
  return open != nullptr ? &open->arena() : nullptr;
}

}  // namespace homing
