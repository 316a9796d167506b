#include "room/room.hpp"

#include <algorithm>
#include <cassert>

namespace homing {
namespace {

/// Snapshot ticks are the multiples of the interval, and a room's first interval must be whole.
FirstCounts on_a_snapshot_tick(FirstCounts first, const RoomSpec& room) {
  first.tick = first.tick - count(first.tick) % (room.tick_rate / room.snapshot_rate);
  return first;
}

void refuse(Session& session, Link& link, const Goodbye& why) {
  send_handshake(link, why);
  link.close();
  session.end(why);
}

}  // namespace

Room::Room(std::shared_ptr<const GameSettings> game, RoomOptions options, RoomCounters& counters)
    : name_(std::move(options.name)),
      limits_(options.limits),
      counters_(counters),
      match_(game, std::move(options.rules), on_a_snapshot_tick(options.first, game->room),
             std::move(options.obstacles)),
      observer_(std::move(options.observer)),
      digest_(digest_of(name_, game->room)),
      versions_{versions_needed(game->room), kNewestVersions},
      broadcast_(match_.arena(), packer_, options.number) {}

void Room::tick(Time now, bool is_server_late) {
  for (const auto& session : sessions_) {
    session->prefetch();
  }
  for (const auto& session : sessions_) {
    session->steer_and_fire(match_, now);
  }

  const TickReport& report = match_.step();
  if (observer_) {
    observer_->after_step(match_, report);
  }
  settle_shots(report);

  const bool is_snapshot_tick = broadcast_.record(report);
  for (const auto& session : sessions_) {
    if (is_snapshot_tick) {
      session->post_snapshot(broadcast_, view_news_);
    }
    session->send(writer_, is_server_late, now);
    session->check_timeouts(now);
  }
}

void Room::settle_shots(const TickReport& report) {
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

Session* Room::pilot_of(ShipId ship) const {
  const auto found = pilots_.find(ship);
  return found != pilots_.end() ? found->second : nullptr;
}

Session& Room::join(Arrival arrival, const std::optional<Entrant>& player, Time now) {
  const ShipId ship = player ? match_.join(player->name, player->team) : ShipId::none;
  Session& session = *sessions_.emplace_back(make_session(ship));
  if (!player || ship != ShipId::none) {
    welcome(session, std::move(arrival), now);
    return session;
  }

  const Goodbye refusal = player->name.size() > kMaxShipNameBytes
                              ? Goodbye{CloseReason::bad_name, "the name is too long for a ship"}
                              : Goodbye{CloseReason::room_full, "the room can hold no more ships"};
  refuse(session, *arrival.link, refusal);
  return session;
}

void Room::resume(Session& session, Arrival arrival, Time now) {
  counters_.resumes++;
  welcome(session, std::move(arrival), now);
}

Session& Room::take_over(Session& session, Arrival arrival, Time now) {
  const auto place = std::ranges::find(sessions_, &session, &std::unique_ptr<Session>::get);
  assert(place != sessions_.end());
  session.end({CloseReason::replaced, "the same player has joined on another connection"});
  *place = make_session(session.ship());
  welcome(**place, std::move(arrival), now);
  return **place;
}

std::unique_ptr<Session> Room::make_session(ShipId ship) {
  auto session = std::make_unique<Session>(ship, arena(), limits_, packer_, counters_);
  if (ship != ShipId::none) {
    pilots_[ship] = session.get();
  }
  return session;
}

void Room::welcome(Session& session, Arrival arrival, Time now) {
  const auto negotiated = negotiate(arrival.versions, versions_);
  const auto* agreement = std::get_if<Agreement>(&negotiated);
  if (agreement == nullptr) {
    refuse(session, *arrival.link, *std::get_if<Goodbye>(&negotiated));
    return;
  }
  const bool is_known = arrival.known_room == digest_;
  session.connect(std::move(arrival.link),
                  {.credentials = arrival.credentials,
                   .ship = session.ship(),
                   .tick = arena().tick(),
                   .versions = agreement->versions,
                   .room_name = name_,
                   .room = is_known ? RoomSpec{} : arena().room(),
                   .timeout_seconds = limits_.timeout_seconds,
                   .resume_seconds = limits_.resume_seconds,
                   .room_digest = digest_,
                   .omits_room = is_known},
                  agreement->notice, now);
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
    match_.leave(session->ship());
  }
  return session;
}

}  // namespace homing
