#include "room/room.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

#include "motion/mesh_index.hpp"
#include "world/message_limits.hpp"
#include "world/ship_fields.hpp"
#include "world/whole_ticks.hpp"

namespace homing {
namespace {

/// Snapshot ticks are the multiples of the interval, and a match's first interval must be whole.
Tick snapshot_tick_before(Tick tick, const RoomSpec& room) {
  return tick - count(tick) % (room.tick_rate / room.snapshot_rate);
}

FirstCounts on_a_snapshot_tick(FirstCounts first, const RoomSpec& room) {
  first.tick = snapshot_tick_before(first.tick, room);
  return first;
}

/// The team of the same name, or 0.
TeamIndex same_team_in(const RoomSpec& room, TeamIndex team, const RoomSpec& old_room) {
  if (team == 0 || team > old_room.teams.size()) {
    return 0;
  }
  const auto found = std::ranges::find(room.teams, old_room.teams[team - 1]);
  return found != room.teams.end() ? static_cast<TeamIndex>(found - room.teams.begin() + 1) : 0;
}

bool has_basic_ships(const RoomSpec& room) {
  return is_basic(room.ship) && std::ranges::all_of(room.classes, [](const ShipClass& ship_class) {
           return is_basic(ship_class.ship);
         });
}

/// The range of sessions that may begin to send in this tick. Sending to a whole crowd would take
/// longer than a tick, so it is spread over the ticks between two updates.
std::pair<std::size_t, std::size_t> turns_to_send(const Arena& arena, std::size_t sessions,
                                                  const Strain& strain) {
  constexpr std::size_t kSessionsThatFitInATick = 256;
  const RoomSpec& room = arena.room();
  const int intervals =
      std::max(strain.milliseconds_between_updates() * room.snapshot_rate / 1000, 1);
  if (intervals == 1 && sessions <= kSessionsThatFitInATick) {
    return {0, sessions};
  }
  const std::size_t ticks = intervals * room.tick_rate / room.snapshot_rate;
  const std::size_t each = std::max((sessions + ticks - 1) / ticks, kSessionsThatFitInATick / 4);
  const std::size_t first = count(arena.tick()) % ticks * each;
  return {first, first + each};
}

void refuse(Session& session, Link& link, const Goodbye& why) {
  send_handshake(link, why);
  link.close();
  session.end(why);
}

}  // namespace

Room::LiveMatch::LiveMatch(const std::shared_ptr<const GameSettings>& game, RoomOptions options,
                           ParcelPacker& packer)
    : digest(digest_of(options.name, game->room)),
      versions(versions_offered(game->room)),
      linger_seconds(options.linger_seconds),
      speed(options.playback ? options.playback->speed : 1),
      match(game, std::move(options.rules), on_a_snapshot_tick(options.first, game->room),
            std::move(options.obstacles), std::move(options.playback)),
      observer(std::move(options.observer)),
      broadcast(match.arena(), packer, options.number),
      properties(match.arena(), packer) {}

Room::Room(std::shared_ptr<const GameSettings> game, RoomOptions options, RoomCounters& counters)
    : name_(options.name),
      limits_(options.limits),
      counters_(counters),
      live_(std::make_unique<LiveMatch>(std::move(game), std::move(options), packer_)) {}

void Room::tick(Time now, const Strain& strain) {
  LiveMatch& live = *live_;
  for (const auto& session : sessions_) {
    session->prefetch();
  }
  for (const auto& session : sessions_) {
    if (session->profile().waits_for_mesh && session->has_level() && !live.closes_at) {
      add_ship(*session);
    }
    if (!session->profile().waits_for_mesh) {
      session->deliver_messages(live.match);
      session->steer_and_fire(live.match, now);
    }
  }

  const TickReport& report = live.match.step();
  if (live.observer) {
    live.observer->after_step(live.match, report);
  }
  settle_shots(report);

  const bool is_snapshot_tick = live.broadcast.record(report);
  live.properties.record(report, is_snapshot_tick);
  messages_.record(report.tick, live.match.commands());
  if (is_snapshot_tick) {
    post_messages();
  }
  live.broadcast.choice_queue().set_share(strain.choice_share());
  const int starts_per_second =
      strain.starts_per_second().value_or(std::numeric_limits<int>::max());
  int starts_left = std::max(starts_per_second / arena().room().snapshot_rate, 1);
  const auto [first_to_send, last_to_send] = turns_to_send(arena(), sessions_.size(), strain);
  for (std::size_t index = 0; index < sessions_.size(); index++) {
    Session& session = *sessions_[index];
    if (is_snapshot_tick) {
      session.post_snapshot(live.broadcast, live.properties, strain, starts_left, view_scratch_);
    }
    session.send(live.match, writer_, strain, index >= first_to_send && index < last_to_send, now);
    session.check_timeouts(now);
  }
  obey_rules(is_snapshot_tick);
}

void Room::settle_shots(const TickReport& report) {
  for (const ReportedSplit& split : report.splits) {
    if (Session* pilot = pilot_of(split.event.by)) {
      pilot->shots().on_split(split);
    }
  }
  for (const Event& end : report.missile_ends) {
    if (Session* pilot = pilot_of(end.by)) {
      pilot->shots().on_missile_end(end);
    }
  }
  for (const ShotResult& result : report.shot_results) {
    if (Session* pilot = pilot_of(result.ship)) {
      pilot->shots().on_result(result);
    }
  }
}

void Room::post_messages() {
  messages_.flush(packer_, [this](ShipId to, Parcels parcels) {
    if (to == ShipId::none) {
      for (const auto& session : sessions_) {
        session->post_messages(parcels);
      }
    } else if (Session* pilot = pilot_of(to)) {
      pilot->post_messages(parcels);
    }
  });
}

void Room::obey_rules(bool is_snapshot_tick) {
  LiveMatch& live = *live_;
  const RoomOrders& orders = live.match.orders();
  for (const Kick& order : orders.kicks) {
    kick(order.ship, order.reason);
  }

  if (live.match.is_finished() && !live.closes_at) {
    live.closes_at =
        arena().tick() + 1 + ticks_covering(live.linger_seconds, arena().room().tick_rate);
  }
  if (orders.closing_reason) {
    close({CloseReason::room_closed, *orders.closing_reason});
  } else if (orders.next_mode) {
    next_mode_ = orders.next_mode;
  } else if (is_snapshot_tick && !next_mode_ && live.closes_at &&
             arena().tick() >= *live.closes_at) {
    close({CloseReason::finished,
           live.match.is_playback() ? "the recording has ended" : "the match has finished"});
  }
}

bool Room::kick(ShipId ship, std::string_view reason) {
  Session* pilot = pilot_of(ship);
  if (pilot != nullptr) {
    send_away(*pilot,
              {CloseReason::kicked, reason.empty() ? "you were kicked" : to_reason(reason)});
  }
  return pilot != nullptr;
}

void Room::close(const Goodbye& why) {
  if (!closed_) {
    closed_ = why;
    was_cut_short_ = !live_->match.is_finished();
  }
  for (const auto& session : sessions_) {
    send_away(*session, why);
  }
}

// Rules often send a message with the kick or the closing, and no later tick will carry it.
void Room::send_away(Session& session, const Goodbye& why) {
  post_messages();
  session.send_last_news(writer_);
  session.end(why);
}

std::optional<MatchResult> Room::take_result() {
  return was_cut_short_ ? std::nullopt : live_->match.take_result();
}

Session* Room::pilot_of(ShipId ship) const {
  const auto found = pilots_.find(ship);
  return found != pilots_.end() ? found->second : nullptr;
}

Session& Room::join(Arrival arrival, const std::optional<Entrant>& player, Time now) {
  std::optional<Goodbye> refusal = refusal_of(player);
  ShipId ship = ShipId::none;
  const bool waits_for_mesh = player && !refusal && arena().room().level.mesh;
  if (waits_for_mesh) {
    ship = live_->match.reserve_ship_id();
  } else if (player && !refusal) {
    ship = live_->match.join(player->name, player->team, player->claims, ShipId::none,
                             class_named(arena().room(), player->ship_class));
    if (ship == ShipId::none) {
      refusal = {CloseReason::room_full, "the room can hold no more ships"};
    }
  }

  Session& session = *sessions_.emplace_back(make_session(ship, player));
  session.profile().waits_for_mesh = waits_for_mesh;
  if (refusal) {
    refuse(session, *arrival.link, *refusal);
  } else {
    welcome(session, std::move(arrival), now);
  }
  return session;
}

Session& Room::attach(Arrival arrival, ShipId ship, Time now) {
  assert(!closed_ && pilot_of(ship) == nullptr);
  live_->match.reset_muzzles(ship);
  Session& session = *sessions_.emplace_back(make_session(ship, std::nullopt));
  welcome(session, std::move(arrival), now);
  return session;
}

void Room::detach(const Session& session) {
  pilots_.erase(session.ship());
  std::erase_if(sessions_, [&](const auto& each) { return each.get() == &session; });
}

std::optional<Goodbye> Room::refusal_of(const std::optional<Entrant>& player) const {
  if (closed_ || !player) {
    return closed_;
  }
  if (live_->match.is_playback()) {
    return Goodbye{CloseReason::room_full, "a replay takes only spectators"};
  }
  if (live_->closes_at) {
    return Goodbye{CloseReason::finished, "the match has finished"};
  }
  if (player->name.size() > kMaxShipNameBytes) {
    return Goodbye{CloseReason::bad_name, "the name is too long for a ship"};
  }
  return std::nullopt;
}

void Room::resume(Session& session, Arrival arrival, Time now) {
  counters_.resumes++;
  welcome(session, std::move(arrival), now);
}

Session& Room::take_over(Session& session, Arrival arrival, const Value& claims, Time now) {
  const auto place = std::ranges::find(sessions_, &session, &std::unique_ptr<Session>::get);
  assert(place != sessions_.end());
  session.deliver_messages(live_->match);
  session.end({CloseReason::replaced, "the same player has joined on another connection"});
  if (std::optional<Entrant>& player = session.profile().player) {
    player->claims = claims;
    if (!session.profile().waits_for_mesh) {
      live_->match.set_claims(session.ship(), claims);
    }
  }
  live_->match.reset_muzzles(session.ship());
  const bool waits_for_mesh = session.profile().waits_for_mesh;
  *place = make_session(session.ship(), session.profile().player);
  (*place)->profile().waits_for_mesh = waits_for_mesh;
  welcome(**place, std::move(arrival), now);
  return **place;
}

std::unique_ptr<Session> Room::make_session(ShipId ship, std::optional<Entrant> player) {
  auto session = std::make_unique<Session>(ship, arena(), limits_, packer_, counters_);
  session->profile().player = std::move(player);
  if (ship != ShipId::none) {
    pilots_[ship] = session.get();
  }
  return session;
}

void Room::welcome(Session& session, Arrival arrival, Time now) {
  const auto negotiated = negotiate(arrival.versions, live_->versions);
  const auto* agreement = std::get_if<Agreement>(&negotiated);
  if (agreement == nullptr) {
    Goodbye why = *std::get_if<Goodbye>(&negotiated);
    if (arena().room().level.mesh) {
      why.text = "this client is too old to download the room's level, a mesh: " + why.text;
    }
    refuse(session, *arrival.link, why);
    return;
  }
  Welcome welcome = welcome_for(session, agreement->versions, arrival.known_room);
  welcome.credentials = arrival.credentials;
  session.profile().versions = arrival.versions;
  session.connect(std::move(arrival.link), welcome, agreement->notice, now);
  if (live_->speed != 1 && !session.speaks_game_protocol()) {
    session.notify("this client is too old to draw a replay smoothly at another speed than 1");
  }
  if (session.ship() != ShipId::none && !session.speaks_game_protocol() &&
      !has_basic_ships(arena().room())) {
    session.notify("this client is too old to predict this room's ships, or to strafe and boost");
  }
}

Welcome Room::welcome_for(const Session& session, const Versions& versions,
                          std::uint64_t known_room) const {
  const bool is_known = known_room == live_->digest;
  return {.ship = session.ship(),
          .tick = arena().tick(),
          .versions = versions,
          .room_name = name_,
          .room = is_known ? RoomSpec{} : arena().room(),
          .timeout_seconds = limits_.timeout_seconds,
          .resume_seconds = limits_.resume_seconds,
          .room_digest = live_->digest,
          .omits_room = is_known,
          .mode = live_->match.settings().mode,
          .restarted = restarted_,
          .speed = live_->speed};
}

void Room::restart(std::shared_ptr<const GameSettings> game, RoomOptions options, Time now) {
  // The old match takes no more steps, so what its rules have said since the last goes now.
  messages_.record(arena().tick(), live_->match.staged_commands());
  post_messages();
  options.name = name_;
  options.first = live_->match.counts();
  options.first.tick = options.first.tick + game->room.tick_rate / game->room.snapshot_rate;
  limits_ = options.limits;

  // The old observer goes first, so that a recording is finished before the next one begins.
  live_->observer.reset();
  const std::unique_ptr<LiveMatch> old = std::exchange(
      live_, std::make_unique<LiveMatch>(std::move(game), std::move(options), packer_));
  restarted_ = arena().tick();
  next_mode_.reset();
  for (const auto& session : sessions_) {
    session->leave_arena_for(arena());
    if (!session->ended()) {
      carry_over(*session, *old, now);
    }
  }
}

void Room::carry_over(Session& session, const LiveMatch& old, Time now) {
  const auto negotiated = negotiate(session.profile().versions, live_->versions);
  const auto* agreement = std::get_if<Agreement>(&negotiated);
  if (agreement == nullptr || (!session.speaks_game_protocol() && old.digest != live_->digest)) {
    session.end(
        {CloseReason::room_closed,
         "the room has restarted with settings that this client cannot follow: join again"});
    return;
  }

  if (std::optional<Entrant>& player = session.profile().player) {
    player->team = same_team_in(arena().room(), player->team, old.match.arena().room());
    if (const Ship* ship = old.match.arena().find(session.ship())) {
      const ShipClass* flown = class_of(old.match.arena().room(), ship->entry.ship_class);
      player->ship_class = flown != nullptr ? flown->name : player->ship_class;
    }
    const LevelMesh* mesh = arena().room().level.mesh.get();
    bool& waits = session.profile().waits_for_mesh;
    waits = mesh != nullptr &&
            (waits || !is_same_mesh(mesh, old.match.arena().room().level.mesh.get()));
    if (!waits && !add_ship(session)) {
      return;
    }
  }
  session.restart(welcome_for(session, agreement->versions, old.digest), agreement->notice, now);
}

/// For a player that already has its ship's id. False if that ends the session.
bool Room::add_ship(Session& session) {
  const Entrant& player = *session.profile().player;
  session.profile().waits_for_mesh = false;
  const ShipId ship = live_->match.join(player.name, player.team, player.claims, session.ship(),
                                        class_named(arena().room(), player.ship_class));
  if (ship == ShipId::none) {
    session.end({CloseReason::room_full, "the room can hold no more ships"});
  }
  return ship != ShipId::none;
}

std::unique_ptr<Session> Room::take_ended() {
  const auto found = std::ranges::find_if(
      sessions_, [](const auto& session) { return session->ended().has_value(); });
  if (found == sessions_.end()) {
    return nullptr;
  }

  std::unique_ptr<Session> session = std::move(*found);
  sessions_.erase(found);
  if (pilots_.erase(session->ship()) > 0) {
    session->deliver_messages(live_->match);
    live_->match.leave(session->ship());
  }
  return session;
}

}  // namespace homing
