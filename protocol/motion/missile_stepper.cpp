#include "motion/missile_stepper.hpp"

#include <cassert>
#include <glm/geometric.hpp>

#include "motion/stages.hpp"
#include "motion/trig.hpp"
#include "world/enums.hpp"

namespace homing {

Missile missile_of(const Launch& launch, const WeaponSpec& weapon, int tick_rate, Tick tick) {
  Missile missile{.id = launch.id,
                  .launched = tick,
                  .owner = launch.owner,
                  .target = launch.target,
                  .pose = launch_pose(launch.origin, launch.aim),
                  .weapon = launch.weapon,
                  .team = launch.team,
                  .speed = stores_speed(weapon) ? weapon.speed : 0,
                  .target_missile = launch.target_missile,
                  .ancestor = launch.ancestor};
  missile.pose.position += to_metres(launch.muzzle);
  if (weapon.inherit_velocity != 0) {
    const glm::vec3 velocity =
        to_direction(launch.aim) * weapon.speed +
        to_velocity(launch.launcher_step, tick_rate) * weapon.inherit_velocity;
    missile.pose.rotation = look_rotation(velocity);
    missile.speed = std::min(glm::length(velocity), kFastestMissile);
  }
  return missile;
}

Event event_of(const Launch& launch, Tick tick, ShipId target) {
  return {.type = EventType::launch,
          .weapon = launch.weapon,
          .tick = tick,
          .missile = launch.id,
          .ship = target,
          .by = launch.owner,
          .position = to_metres(launch.origin) + to_metres(launch.muzzle)};
}

Event decoy_event(const Missile& missile, Tick tick, ShipId ship) {
  return {.type = EventType::decoyed,
          .weapon = missile.weapon,
          .tick = tick,
          .missile = missile.id,
          .ship = ship,
          .by = missile.owner,
          .position = missile.pose.position};
}

void find_blocked(const Obstacles& obstacles, const FlownRows& rows,
                  std::vector<RowContact>& blocked) {
  // To an obstacle a missile is a point. A weapon's radius is the reach of its fuse, against ships.
  obstacles.sweep(rows, 0, blocked);
}

MissileStepper::MissileStepper(const RoomSpec& room, std::size_t usual_ends)
    : weapons_(std::make_shared<const std::vector<WeaponSpec>>(room.weapons)),
      tick_rate_(room.tick_rate),
      swarm_(room.weapons, room.tick_rate) {
  ended_.reserve(usual_ends);
  orphans_.reserve(usual_ends);
  expired_.reserve(usual_ends);
}

void MissileStepper::step(Tick tick, std::span<const Slot> ended_tracks, const Hooks& hooks) {
  assert(phase_ == Phase::idle);
  tick_ = tick;
  ended_.clear();
  children_.clear();

  lose_targets(ended_tracks, hooks);
  fly(hooks);
  run(Phase::end, hooks.end);
  expire();
  run(Phase::launch, hooks.launch);
  relock(hooks);
  phase_ = Phase::idle;
}

void MissileStepper::lose_targets(std::span<const Slot> ended_tracks, const Hooks& hooks) {
  phase_ = Phase::retarget;
  orphans_.clear();
  swarm_.lose_targets(ended_tracks, orphans_);
  // Before the hook, since a client learns only after the flight of what the server ends in it.
  swarm_.sight_missiles(tick_, orphans_);
  if (hooks.retarget) {
    hooks.retarget(orphans_);
  }
}

void MissileStepper::fly(const Hooks& hooks) {
  phase_ = Phase::fly;
  if (hooks.move_targets) {
    hooks.move_targets(targets_);
  }
  if (hooks.find_contacts) {
    swarm_.fly(tick_, targets_, hooks.find_contacts);
  } else {
    swarm_.fly(tick_, targets_);
  }
}

void MissileStepper::relock(const Hooks& hooks) {
  phase_ = Phase::relock;
  if (hooks.relock) {
    hooks.relock(swarm_.blinded());
  }
}

void MissileStepper::run(Phase phase, const std::function<void()>& hook) {
  phase_ = phase;
  if (hook) {
    hook();
  }
}

void MissileStepper::expire() {
  expired_.clear();
  swarm_.expire(tick_, expired_);
  for (const Missile& missile : expired_) {
    note_end(missile, EventType::expired, missile.pose.position);
  }
}

void MissileStepper::retarget(const Retarget& retarget) {
  assert(phase_ == Phase::relock ||
         (phase_ == Phase::retarget && retarget.target_missile == MissileId::none));
  swarm_.retarget(retarget.id, retarget.target, retarget.target_missile);
}

void MissileStepper::end(const MissileEnd& end) {
  assert(phase_ == Phase::retarget || phase_ == Phase::end || phase_ == Phase::relock);
  assert(ends_missile(end.type) && end.type != EventType::expired && end.type != EventType::split);
  if (const std::optional<Missile> missile = swarm_.remove(end.id)) {
    Event& event = note_end(*missile, end.type, to_metres(end.point) + end.offset);
    event.ship = end.ship;
    event.offset = end.offset;
  }
}

void MissileStepper::split(const Split& split) {
  assert(phase_ == Phase::end);
  const std::optional<Missile> parent = swarm_.remove(split.id);
  if (!parent) {
    return;
  }
  note_end(*parent, EventType::split, parent->pose.position);

  const WeaponSpec& weapon = (*weapons_)[parent->weapon];
  const std::optional<WeaponIndex> next = next_weapon(*weapons_, weapon);
  if (!next) {
    return;
  }
  const glm::vec3 nose = nose_of(parent->pose.rotation);
  const float step = speed_of(*parent, weapon, tick_rate_, tick_) / static_cast<float>(tick_rate_);
  Launch child{.owner = parent->owner,
               .target = parent->target,
               .origin = to_track(parent->pose.position),
               .weapon = *next,
               .team = parent->team,
               .launcher_step = to_track(nose * step),
               .target_missile = parent->target_missile,
               .ancestor = parent->ancestor != MissileId::none ? parent->ancestor : parent->id};
  for (int index = 0; index < std::min(split.children, weapon.next.count); ++index) {
    child.id = split.first_child + index;
    child.aim = cone_aim(to_aim(nose), weapon.next.spread, index, weapon.next.count);
    swarm_.add(missile_of(child, (*weapons_)[*next], tick_rate_, tick_));
    children_.push_back(child);
  }
}

void MissileStepper::launch(const Launch& launch) {
  assert(phase_ == Phase::launch);
  assert(launch.weapon < swarm_.weapon_count());
  swarm_.add(missile_of(launch, (*weapons_)[launch.weapon], tick_rate_, tick_));
}

void MissileStepper::add(std::span<const Missile> missiles) {
  assert(phase_ == Phase::idle);
  swarm_.add(missiles);
}

std::optional<Missile> MissileStepper::forget(MissileId id) {
  assert(phase_ != Phase::fly);
  return swarm_.remove(id);
}

void MissileStepper::clear() {
  assert(phase_ == Phase::idle);
  swarm_.clear();
}

Event& MissileStepper::note_end(const Missile& missile, EventType type, glm::vec3 position) {
  ended_.push_back({missile,
                    {.type = type,
                     .weapon = missile.weapon,
                     .tick = tick_,
                     .missile = missile.id,
                     .by = missile.owner,
                     .position = position}});
  return ended_.back().event;
}

}  // namespace homing
