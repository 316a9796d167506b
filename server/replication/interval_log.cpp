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
  ship_events_.insert(ship_events_.end(), report.ship_events.begin(), report.ship_events.end());
  roster_changes_.insert(roster_changes_.end(), report.roster_changes.begin(),
                         report.roster_changes.end());

  if (step + 1 < shape_.steps) {
    return false;
  }
  shape_.last_tick = report.tick;
  close();
  return true;
}

void IntervalLog::open() {
  block_.clear();
  missile_ends_.clear();
  ship_events_.clear();
  roster_changes_.clear();

  for (OpenTrack& track : tracks_) {
    track.in_use = track.in_use && track.run.first_step + track.run.points == shape_.steps;
    track.run = {.slot = track.run.slot, .before = track.now};
    track.accelerations.clear();
    track.launches_from.clear();
    track.launches_at.clear();
  }
}

void IntervalLog::record_ship(const Ship& ship, int step) {
  tracks_.resize(std::max(tracks_.size(), index_of(ship.slot) + 1));
  OpenTrack& track = tracks_[index_of(ship.slot)];
  const Attitude attitude = to_attitude(ship.pose.rotation);

  if (!track.in_use) {
    track.in_use = true;
    track.now = {.ship = ship.entry.id,
                 .life = ship.life,
                 .point = ship.point - ship.step,
                 .step = ship.step,
                 .attitude = attitude};
    track.run = {.slot = ship.slot, .starts = true, .before = track.now, .first_step = step};
  }

  track.accelerations.push_back(ship.step - track.now.step);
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
    } else if (end.type != EventType::expired) {
      block_.ends.push_back({end.missile, step, end.type, Slot::none, to_track(end.position)});
    }
  }

  for (const Launch& launch : report.launches) {
    const auto position = static_cast<std::uint32_t>(block_.launches.size());
    if (const Slot owner = track_of_owner(arena, launch, step); owner != Slot::none) {
      tracks_[index_of(owner)].launches_from.push_back(position);
    }
    if (launch.target != Slot::none) {
      tracks_[index_of(launch.target)].launches_at.push_back(position);
    }
    block_.launches.push_back({launch.id, step, launch.owner_slot, launch.owner, launch.origin,
                               launch.target, launch.weapon, launch.aim});
  }
}

/// Views take the launches of the tracks that they follow. A ship that fired and was then destroyed
/// or teleported was last seen on the track that ended in this step.
Slot IntervalLog::track_of_owner(const Arena& arena, const Launch& launch, int step) const {
  if (launch.owner_slot != Slot::none) {
    return launch.owner_slot;
  }
  const Ship* owner = arena.find(launch.owner);
  const Slot present = owner != nullptr ? owner->slot : Slot::none;
  if (present != Slot::none && owner->born != arena.tick()) {
    return present;
  }

  const auto ended = std::ranges::find_if(tracks_, [&](const OpenTrack& track) {
    return track.in_use && track.now.ship == launch.owner &&
           track.run.first_step + track.run.points == step;
  });
  return ended != tracks_.end() ? ended->run.slot : present;
}

void IntervalLog::close() {
  block_.anchors = count(shape_.last_tick) % anchor_ticks_ == 0;
  for (OpenTrack& track : tracks_) {
    if (track.in_use) {
      track.now.turn = track.now.attitude - track.run.before.attitude;
      track.run.turn_change = track.now.turn - track.run.before.turn;
      track.run.first_acceleration = block_.accelerations.size();
      block_.accelerations.insert(block_.accelerations.end(), track.accelerations.begin(),
                                  track.accelerations.end());
      block_.runs.push_back(track.run);
    }
  }

  std::ranges::sort(block_.retargets, {}, [](const BlockRetarget& retarget) {
    return std::tuple(retarget.id, retarget.step);
  });
  std::ranges::sort(block_.ends, {}, &BlockEnd::id);
  std::ranges::sort(missile_ends_, {}, &Event::missile);
  std::ranges::sort(roster_changes_);
  roster_changes_.erase(std::unique(roster_changes_.begin(), roster_changes_.end()),
                        roster_changes_.end());
}

const IntervalLog::OpenTrack* IntervalLog::track_in(Slot slot) const {
  const bool exists = index_of(slot) < tracks_.size() && tracks_[index_of(slot)].in_use;
  return exists ? &tracks_[index_of(slot)] : nullptr;
}

const TrackRun* IntervalLog::run_in(Slot slot) const {
  const OpenTrack* track = track_in(slot);
  return track != nullptr ? &track->run : nullptr;
}

std::span<const std::uint32_t> IntervalLog::launches_from(Slot owner) const {
  const OpenTrack* track = track_in(owner);
  return track != nullptr ? track->launches_from : std::span<const std::uint32_t>();
}

std::span<const std::uint32_t> IntervalLog::launches_at(Slot target) const {
  const OpenTrack* track = track_in(target);
  return track != nullptr ? track->launches_at : std::span<const std::uint32_t>();
}

Event IntervalLog::event_of(const BlockLaunch& launch) const {
  const TrackRun* target = run_in(launch.target);
  return homing::event_of(
      {.id = launch.id, .owner = launch.owner, .origin = launch.origin, .weapon = launch.weapon},
      shape_.last_tick - (shape_.steps - 1 - launch.step),
      target != nullptr ? target->before.ship : ShipId::none);
}

}  // namespace homing
