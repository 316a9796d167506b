#include "client/replica/replica.hpp"

#include "world/planted_fault.hpp"

namespace homing {
namespace {

Aim aim_of(const BlockLaunch& launch, const TrackState* owner, const WeaponSpec& weapon) {
  if (!launch.salvo) {
    return launch.aim;
  }
  const Aim shot = launch.aim_error && owner != nullptr
                       ? aim_sum(owner->filter.predict_aim(owner->step), *launch.aim_error)
                       : launch.salvo->aim;
  return salvo_aim(weapon, shot, launch.salvo->index);
}

}  // namespace

Replica::Replica(const RoomSpec& room)
    : room_(&room), steps_(room.tick_rate / room.snapshot_rate), stepper_(room) {}

void Replica::reset(const TrackTable& tracks) {
  tracks_ = tracks;
  stepper_.clear();
}

void Replica::step() {
  const auto step = static_cast<int>(count(tick()) % steps_);
  events_.clear();
  ended_tracks_.clear();
  tracks_.step(block_, step, ended_tracks_);
  if (kPlantedFault == Fault::targets_never_lost) {
    ended_tracks_.clear();
  }

  if (step == 0) {
    begin_block();
  }
  stepper_.step(tick(), ended_tracks_,
                {.retarget = [&](auto /*orphans*/) { retarget_missiles(step); },
                 .move_targets = [&](Targets& targets) { tracks_.fill(targets, room_->tick_rate); },
                 .end = [&] { end_missiles(step); },
                 .launch = [&] { launch_missiles(step); },
                 .relock = [&](auto /*blinded*/) { relock_missiles(step); }});
  report_missile_ends();
  if (is_between_blocks()) {
    add_full_states();
  }
}

void Replica::begin_block() {
  if (block_.restarts) {
    stepper_.clear();
  }
  for (const MissileId id : block_.evictions) {
    if (const std::optional<Missile> missile = stepper_.forget(id)) {
      events_.push_back({.type = EventType::left_view,
                         .weapon = missile->weapon,
                         .tick = tick(),
                         .missile = id,
                         .by = missile->owner,
                         .position = missile->pose.position});
    }
  }
}

void Replica::retarget_missiles(int step) {
  for (const BlockRetarget& retarget : block_.retargets) {
    if (retarget.step == step) {
      stepper_.retarget({retarget.id, if_tracked(retarget.target)});
    }
  }
}

void Replica::end_missiles(int step) {
  for (const BlockEnd& end : block_.ends) {
    if (end.step != step) {
      continue;
    }
    if (end.type != EventType::hit) {
      stepper_.end({end.id, end.type, end.place, end.interceptor});
    } else if (const TrackState* ship = tracks_.find(end.ship)) {
      const glm::vec3 offset = glm::vec3(end.place) / kOffsetUnitsPerMetre;
      stepper_.end({end.id, end.type, ship->point, ship->ship, offset});
    } else {
      stepper_.forget(end.id);
    }
  }

  for (const BlockSplit& split : block_.splits) {
    if (split.step == step) {
      stepper_.split({split.id, split.first_child, split.children});
    }
  }
  for (const Launch& child : stepper_.children()) {
    events_.push_back(event_of(child, tick(), tracks_.ship_in(child.target)));
  }
}

void Replica::launch_missiles(int step) {
  for (const BlockLaunch& sent : block_.launches) {
    const TrackState* owner = tracks_.find(sent.owner_slot);
    if (sent.step != step || (owner == nullptr && sent.owner_slot != Slot::none)) {
      continue;
    }

    const Launch launch{.id = sent.id,
                        .owner = owner != nullptr ? owner->ship : sent.owner,
                        .target = if_tracked(sent.target),
                        .origin = owner != nullptr ? owner->point : sent.origin,
                        .aim = aim_of(sent, owner, room_->weapons[sent.weapon]),
                        .weapon = sent.weapon,
                        .muzzle = sent.muzzle,
                        .launcher_step = owner != nullptr ? owner->step : sent.owner_step,
                        .target_missile = sent.target_missile};
    stepper_.launch(launch);
    events_.push_back(event_of(launch, tick(), tracks_.ship_in(launch.target)));
  }
}

void Replica::relock_missiles(int step) {
  for (const BlockRetarget& relock : block_.relocks) {
    const std::optional<Missile> missile =
        relock.step == step ? stepper_.missiles().find(relock.id) : std::nullopt;
    if (!missile) {
      continue;
    }
    if (relock.flare != MissileId::none) {
      events_.push_back(decoy_event(*missile, tick(), tracks_.ship_in(missile->target)));
    }
    stepper_.retarget({relock.id, if_tracked(relock.target), relock.flare});
  }
}

void Replica::report_missile_ends() {
  for (const EndedMissile& ended : stepper_.ended()) {
    events_.push_back(ended.event);
  }
}

void Replica::add_full_states() {
  if (block_.full_states.empty()) {
    return;
  }
  for (Missile& missile : block_.full_states) {
    missile.target = if_tracked(missile.target);
  }
  stepper_.add(block_.full_states);
}

// Only past a lost block can a block name a track that is not here.
Slot Replica::if_tracked(Slot slot) const {
  return tracks_.find(slot) != nullptr ? slot : Slot::none;
}

bool Replica::matches_checksum() const {
  return !has_checksum() || *block_.checksum == stepper_.missiles().checksum();
}

}  // namespace homing
