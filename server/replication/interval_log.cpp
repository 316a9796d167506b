#include "replication/interval_log.hpp"

#include <algorithm>
#include <tuple>

namespace homing {

/// A client that is not looking keeps this much more of the stream, and decodes none of it.
constexpr int kSecondsBetweenAnchors = 4;

IntervalLog::IntervalLog(const RoomSpec& room)
    : shape_{.steps = room.tick_rate / room.snapshot_rate, .weapons = room.weapons.size()},
      anchor_ticks_(kSecondsBetweenAnchors * room.tick_rate) {}

bool IntervalLog::record(const Arena& arena, const TickReport& report) {
  const auto step = static_cast<int>((count(report.tick) - 1) % shape_.steps);
  if (step == 0) {
    open();
  }

  for (const Ship& ship : arena.ships()) {
    if (ship.slot != Slot::none) {
      record_ship(ship, step);
    }
  }
  record_missiles(arena, report, step);
  record_splits_and_relocks(arena, report, step);
  ship_events_.insert(ship_events_.end(), report.ship_events.begin(), report.ship_events.end());
  roster_changes_.insert(roster_changes_.end(), report.roster_changes.begin(),
                         report.roster_changes.end());

  if (step + 1 < shape_.steps) {
    return false;
  }
  shape_.last_tick = report.tick;
  close();
  list_pursuits(arena.missiles());
  return true;
}

void IntervalLog::open() {
  block_.clear();
  all_tracks_.clear();
  started_tracks_.clear();
  lasting_tracks_.clear();
  missile_ends_.clear();
  ended_missiles_.clear();
  ship_events_.clear();
  derived_events_.clear();
  std::swap(pursuits_, next_pursuits_);
  roster_changes_.clear();

  for (OpenTrack& track : tracks_) {
    track.in_use = track.in_use && track.run.first_step + track.run.points == shape_.steps;
    track.run = {.slot = track.run.slot, .before = track.now};
    track.accelerations.clear();
  }
}

void IntervalLog::record_ship(const Ship& ship, int step) {
  tracks_.resize(std::max(tracks_.size(), index_of(ship.slot) + 1));
  OpenTrack& track = tracks_[index_of(ship.slot)];
  const Attitude attitude = to_attitude(ship.pose.rotation);

  if (!track.in_use) {
    track.in_use = true;
    started_tracks_.insert(ship.slot);
    track.now = {.ship = ship.entry.id,
                 .life = ship.life,
                 .point = ship.point - ship.step,
                 .step = ship.step,
                 .attitude = attitude};
    track.run = {.slot = ship.slot, .starts = true, .before = track.now, .first_step = step};
  }

  track.accelerations.push_back(ship.step - track.now.step);
  track.now.filter.update(track.accelerations.back());
  track.run.points++;
  track.now.point = ship.point;
  track.now.step = ship.step;
  track.now.attitude = attitude;
}

void IntervalLog::record_missiles(const Arena& arena, const TickReport& report, int step) {
  for (const Retarget& retarget : report.retargets) {
    block_.retargets.push_back({retarget.id, step, retarget.target});
  }

  missile_ends_.insert(missile_ends_.end(), report.missile_ends.begin(), report.missile_ends.end());
  for (const Event& end : report.missile_ends) {
    if (end.type == EventType::hit) {
      block_.ends.push_back({end.missile, step, end.type, arena.find(end.ship)->slot,
                             glm::ivec3(end.offset * kOffsetUnitsPerMetre)});
    } else if (end.type != EventType::expired && end.type != EventType::split) {
      block_.ends.push_back(
          {end.missile, step, end.type, Slot::none, to_track(end.position), end.ship});
    }
  }

  for (const Launch& launch : report.launches) {
    block_.launches.push_back({launch.id, step, launch.owner_slot, launch.owner, launch.origin,
                               launch.target, launch.weapon, launch.aim, launch.muzzle,
                               launch.launcher_step, launch.target_missile, launch.salvo,
                               aim_error_of(launch)});
    if (launch.target_missile != MissileId::none) {
      pursuits_.push_back({launch.id, launch.target_missile});
    }
  }
}

void IntervalLog::record_splits_and_relocks(const Arena& arena, const TickReport& report,
                                            int step) {
  for (const ReportedSplit& split : report.splits) {
    block_.splits.push_back({split.event.missile, step, split.first_child, split.children});
  }
  for (const Launch& child : report.children) {
    derived_events_.push_back(arena.event_of(child));
    if (child.target_missile != MissileId::none) {
      pursuits_.push_back({child.id, child.target_missile});
    }
  }

  for (const Retarget& relock : report.relocks) {
    block_.relocks.push_back({relock.id, step, relock.target, relock.target_missile});
  }
  for (const Encounter& decoying : report.decoyings) {
    derived_events_.push_back(decoying.event);
    pursuits_.push_back({decoying.event.missile, decoying.other});
  }
}

void IntervalLog::list_pursuits(const Swarm& missiles) {
  next_pursuits_.clear();
  for (std::size_t weapon = 0; weapon < missiles.weapon_count(); ++weapon) {
    const MissileRows rows = missiles.rows(static_cast<WeaponIndex>(weapon));
    if (rows.chases != nullptr) {
      for_each_chaser(rows.targets, rows.size, [&](std::size_t row) {
        next_pursuits_.push_back({rows.ids[row], rows.chases[row].missile});
      });
    }
  }
}

/// Only for a gentle ship, whose course a client guesses well while a block is lost.
std::optional<glm::ivec2> IntervalLog::aim_error_of(const Launch& launch) const {
  constexpr int kLargestWorthSending = 1 << 12;
  if (launch.owner_slot == Slot::none) {
    return std::nullopt;
  }
  const OpenTrack& track = tracks_[index_of(launch.owner_slot)];
  const glm::ivec2 error =
      aim_difference(launch.salvo.aim, track.now.filter.predict_aim(track.now.step));
  const bool is_small = std::max(std::abs(error.x), std::abs(error.y)) <= kLargestWorthSending;
  return is_small && PathFilter::is_gentle(track.accelerations.back()) ? std::optional(error)
                                                                       : std::nullopt;
}

void IntervalLog::place_anchors() {
  constexpr std::size_t kAnchorsInABlock = 64;
  const auto place = static_cast<int>(count(shape_.last_tick) % anchor_ticks_ / shape_.steps);
  block_.anchors = place == 0;
  if (block_.anchors) {
    const auto most =
        std::min<std::size_t>(anchor_ticks_ / shape_.steps / 2, AnchorSweep::kMostBlocks - 1);
    sweep_blocks_ = static_cast<int>(std::min(tracks_.size() / kAnchorsInABlock, most));
  }
  if (sweep_blocks_ > 1 && place < sweep_blocks_) {
    block_.sweep = {sweep_blocks_, place};
  }
}

void IntervalLog::close() {
  place_anchors();
  for (OpenTrack& track : tracks_) {
    if (track.in_use) {
      track.now.turn = track.now.attitude - track.run.before.attitude;
      track.run.turn_change = track.now.turn - track.run.before.turn;
      track.run.first_acceleration = block_.accelerations.size();
      block_.accelerations.insert(block_.accelerations.end(), track.accelerations.begin(),
                                  track.accelerations.end());
      block_.runs.push_back(track.run);
      all_tracks_.insert(track.run.slot);
      if (track.run.first_step + track.run.points == shape_.steps) {
        lasting_tracks_.insert(track.run.slot);
      }
    }
  }
  list_salvos(block_.launches, salvos_);

  const auto id_then_step = [](const BlockRetarget& retarget) {
    return std::tuple(retarget.id, retarget.step);
  };
  std::ranges::sort(block_.retargets, {}, id_then_step);
  std::ranges::sort(block_.relocks, {}, id_then_step);
  std::ranges::sort(block_.splits, {}, &BlockSplit::id);
  std::ranges::sort(derived_events_, {}, &Event::missile);
  std::ranges::sort(block_.ends, {}, &BlockEnd::id);
  std::ranges::sort(missile_ends_, {}, &Event::missile);
  for (const Event& end : missile_ends_) {
    ended_missiles_.insert(end.missile);
  }
  std::ranges::sort(roster_changes_);
  roster_changes_.erase(std::unique(roster_changes_.begin(), roster_changes_.end()),
                        roster_changes_.end());
}

Event IntervalLog::event_of(const BlockLaunch& launch) const {
  const TrackRun* target = run_in(launch.target);
  return homing::event_of({.id = launch.id,
                           .owner = launch.owner,
                           .origin = launch.origin,
                           .weapon = launch.weapon,
                           .muzzle = launch.muzzle},
                          shape_.last_tick - (shape_.steps - 1 - launch.step),
                          target != nullptr ? target->before.ship : ShipId::none);
}

}  // namespace homing
