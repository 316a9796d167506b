#include "session/room.hpp"

#include <algorithm>

#include "homing/rules.hpp"

namespace homing {
namespace {

/// Snapshot ticks are the multiples of the interval, and a room's first interval must be whole.
FirstCounts on_a_snapshot_tick(FirstCounts first, const RoomSpec& room) {
  first.tick = first.tick - count(first.tick) % (room.tick_rate / room.snapshot_rate);
  return first;
}

}  // namespace

Room::Room(std::string name, std::uint64_t number, const HostOptions& options, Wiring& wiring,
           Time first_tick_at, Time now)
    : name_(std::move(name)),
      wiring_(wiring),
      match_(wiring.settings.game, options.make_rules ? options.make_rules(name_) : nullptr,
             on_a_snapshot_tick(options.first, wiring.settings.game.room)),
      observer_(options.make_observer ? options.make_observer(name_) : nullptr),
      broadcast_(wiring.settings.game.room, match_.arena(), wiring.packer, number),
      schedule_(first_tick_at, wiring.settings.game.room.tick_rate),
      last_tick_at_(now) {}

void Room::tick(Time now) {
  const bool is_late = count_tick(now);
  for (const auto& session : sessions_) {
    session->prefetch();
  }
  for (const auto& session : sessions_) {
    session->steer_and_fire(match_);
  }

  const TickReport& report = match_.step();
  if (observer_) {
    observer_->after_step(match_, report);
  }
  settle_shots(report);

  const bool is_snapshot_tick = broadcast_.record(report);
  for (const auto& session : sessions_) {
    if (is_snapshot_tick) {
      session->post_snapshot(broadcast_);
    }
    session->send(is_late, now);
    session->check_timeouts(now);
  }
}

bool Room::count_tick(Time now) {
  const TickSchedule::Lateness lateness = schedule_.take(now);
  wiring_.stats.ticks++;
  wiring_.stats.overruns += lateness.skipped + (lateness.overran ? 1 : 0);
  wiring_.stats.skipped_ticks += lateness.skipped;
  last_tick_at_ = now;
  return lateness.overran;
}

void Room::settle_shots(const TickReport& report) {
  for (const Event& end : report.missile_ends) {
    if (Session* pilot = pilot_of(end.by)) {
      pilot->shots().on_missile_end(end);
    }
  }
  for (const Verdict& verdict : report.verdicts) {
    if (Session* pilot = pilot_of(verdict.ship)) {
      pilot->shots().on_verdict(verdict);
    }
  }
}

Session* Room::pilot_of(ShipId ship) const {
  const auto found = pilots_.find(ship);
  return found != pilots_.end() ? found->second : nullptr;
}

Session& Room::join(const Ticket& ticket, Time now) {
  const ShipId ship = ticket.spectator ? ShipId::none : match_.join(ticket.name, ticket.team);
  Session& session =
      *sessions_.emplace_back(std::make_unique<Session>(ticket, ship, arena(), wiring_, now));
  if (ship != ShipId::none) {
    pilots_[ship] = &session;
  }
  return session;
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

RoomStatus Room::status() const {
  RoomStatus status{.name = name_,
                    .tick = arena().tick(),
                    .last_tick_at = last_tick_at_,
                    .ships = arena().ships().size(),
                    .missiles = arena().missiles().size()};
  for (const auto& session : sessions_) {
    (session->ship() != ShipId::none ? status.players : status.spectators)++;
    status.longest_backlog_bytes = std::max(status.longest_backlog_bytes, session->backlog_bytes());
    if (!session->is_connected()) {
      status.dropped++;
    } else {
      (session->is_on_udp() ? status.clients.udp : status.clients.tcp)++;
    }
  }
  return status;
}

}  // namespace homing
