#include "client/replica/replica.hpp"

#include "world/planted_fault.hpp"

namespace homing {

Replica::Replica(const RoomSpec& room)
    : room_(&room),
      steps_(room.tick_rate / room.snapshot_rate),
      swarm_(room.weapons, room.tick_rate) {}

void Replica::reset(const TrackTable& tracks) {
  tracks_ = tracks;
  swarm_.clear();
}

// The same order as the arena's step.
void Replica::step() {
  const auto step = static_cast<int>(count(tick()) % steps_);
  events_.clear();
  ended_tracks_.clear();
  tracks_.step(block_, step, ended_tracks_);

  if (step == 0) {
    begin_block();
  }
  fly(step);
  end_missiles(step);
  launch_missiles(step);
  if (is_between_blocks()) {
    add_full_states();
  }
}

void Replica::begin_block() {
  if (block_.restarts) {
    swarm_.clear();
  }
  for (const MissileId id : block_.evictions) {
    if (const std::optional<Missile> missile = swarm_.remove(id)) {
      report(EventType::left_view, *missile, missile->pose.position);
    }
  }
}

void Replica::fly(int step) {
  if (!ended_tracks_.empty() && kPlantedFault != Fault::targets_never_lost) {
    orphans_.clear();
    swarm_.lose_targets(ended_tracks_, orphans_);
  }
  for (const BlockRetarget& retarget : block_.retargets) {
    if (retarget.step == step) {
      swarm_.retarget(retarget.id, if_tracked(retarget.target));
    }
  }
  tracks_.fill(targets_, room_->tick_rate);
  swarm_.fly(tick(), targets_);
}

void Replica::end_missiles(int step) {
  for (const BlockEnd& end : block_.ends) {
    const std::optional<Missile> missile = end.step == step ? swarm_.remove(end.id) : std::nullopt;
    if (!missile) {
      continue;
    }
    if (end.type != EventType::hit) {
      report(end.type, *missile, to_metres(end.place));
    } else if (const TrackState* ship = tracks_.find(end.ship)) {
      const glm::vec3 offset = glm::vec3(end.place) / kOffsetUnitsPerMetre;
      report(end.type, *missile, to_metres(ship->point) + offset, ship->ship, offset);
    }
  }

  missiles_.clear();
  swarm_.expire(tick(), missiles_);
  for (const Missile& missile : missiles_) {
    report(EventType::expired, missile, missile.pose.position);
  }
}

void Replica::launch_missiles(int step) {
  for (const BlockLaunch& launch : block_.launches) {
    const TrackState* owner = tracks_.find(launch.owner_slot);
    if (launch.step != step || (owner == nullptr && launch.owner_slot != Slot::none)) {
      continue;
    }

    const Missile missile{
        .id = launch.id,
        .launched = tick(),
        .owner = owner != nullptr ? owner->ship : launch.owner,
        .target = if_tracked(launch.target),
        .pose = launch_pose(owner != nullptr ? owner->point : launch.origin, launch.aim),
        .weapon = launch.weapon};
    swarm_.add(missile);
    report(EventType::launch, missile, missile.pose.position, tracks_.ship_in(missile.target));
  }
}

void Replica::add_full_states() {
  if (block_.full_states.empty()) {
    return;
  }
  for (Missile& missile : block_.full_states) {
    missile.target = if_tracked(missile.target);
  }
  swarm_.add(block_.full_states);
}

// Only past a lost block can a block name a track that is not here.
Slot Replica::if_tracked(Slot slot) const {
  return tracks_.find(slot) != nullptr ? slot : Slot::none;
}

void Replica::report(EventType type, const Missile& missile, glm::vec3 position, ShipId ship,
                     glm::vec3 offset) {
  events_.push_back(
      {type, missile.weapon, tick(), missile.id, ship, missile.owner, position, offset});
}

bool Replica::matches_checksum() const {
  return !is_between_blocks() || !block_.checksum || *block_.checksum == swarm_.checksum();
}

void Replica::capture(World& world) {
  world.tick = tick();
  tracks_.list(room_->tick_rate, world.ships);

  swarm_.list(missiles_);
  world.missiles.clear();
  for (const Missile& missile : missiles_) {
    world.missiles.push_back(view_of(missile, tracks_.ship_in(missile.target), *room_, tick()));
  }
  missiles_.clear();
}

}  // namespace homing
