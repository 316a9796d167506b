#include "motion/missile_stepper.hpp"

#include <cassert>

#include "world/enums.hpp"

namespace homing {

Event event_of(const Launch& launch, Tick tick, ShipId target) {
  return {.type = EventType::launch,
          .weapon = launch.weapon,
          .tick = tick,
          .missile = launch.id,
          .ship = target,
          .by = launch.owner,
          .position = to_metres(launch.origin)};
}

void find_blocked(const Obstacles& obstacles, const FlownRows& rows,
                  std::vector<RowContact>& blocked) {
  // To an obstacle a missile is a point. A weapon's radius is the reach of its fuse, against ships.
  obstacles.sweep(rows, 0, blocked);
}

MissileStepper::MissileStepper(const RoomSpec& room, std::size_t usual_ends)
    : swarm_(room.weapons, room.tick_rate) {
  ended_.reserve(usual_ends);
  orphans_.reserve(usual_ends);
  expired_.reserve(usual_ends);
}

void MissileStepper::step(Tick tick, std::span<const Slot> ended_tracks, const Hooks& hooks) {
  assert(phase_ == Phase::idle);
  tick_ = tick;
  ended_.clear();

  lose_targets(ended_tracks, hooks);
  fly(hooks);
  run(Phase::end, hooks.end);
  expire();
  run(Phase::launch, hooks.launch);
  phase_ = Phase::idle;
}

void MissileStepper::lose_targets(std::span<const Slot> ended_tracks, const Hooks& hooks) {
  phase_ = Phase::retarget;
  orphans_.clear();
  swarm_.lose_targets(ended_tracks, orphans_);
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
  assert(phase_ == Phase::retarget);
  swarm_.retarget(retarget.id, retarget.target);
}

void MissileStepper::end(const MissileEnd& end) {
  assert(phase_ == Phase::retarget || phase_ == Phase::end);
  assert(ends_missile(end.type) && end.type != EventType::expired);
  if (const std::optional<Missile> missile = swarm_.remove(end.id)) {
    Event& event = note_end(*missile, end.type, to_metres(end.point) + end.offset);
    event.ship = end.ship;
    event.offset = end.offset;
  }
}

void MissileStepper::launch(const Launch& launch) {
  assert(phase_ == Phase::launch);
  assert(launch.weapon < swarm_.weapon_count());
  swarm_.add({.id = launch.id,
              .launched = tick_,
              .owner = launch.owner,
              .target = launch.target,
              .pose = launch_pose(launch.origin, launch.aim),
              .weapon = launch.weapon,
              .team = launch.team});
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
