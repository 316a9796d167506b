#include "arena/arena.hpp"

#include <algorithm>
#include <cassert>
#include <glm/geometric.hpp>
#include <utility>

namespace homing {

Arena::Arena(RoomSpec room, int missiles_per_room, FirstCounts first)
    : Arena(std::make_shared<const RoomSpec>(std::move(room)), missiles_per_room, first, {}) {}

Arena::Arena(std::shared_ptr<const RoomSpec> room, int missiles_per_room, FirstCounts first,
             std::optional<Obstacles> obstacles)
    : shared_room_(std::move(room)),
      room_(*shared_room_),
      missile_limit_(std::max(missiles_per_room, 0)),
      obstacles_(obstacles ? *std::move(obstacles) : Obstacles(room_.level)),
      fleet_(room_),
      swarm_(room_.weapons, room_.tick_rate),
      next_missile_(first.missile),
      report_{.tick = first.tick},
      collisions_(room_, obstacles_) {
  assert(obstacles_.level().size == room_.level.size &&
         obstacles_.level().spheres.size() == room_.level.spheres.size() &&
         obstacles_.level().boxes.size() == room_.level.boxes.size());

  // Enough for the bursts of an ordinary room, which would otherwise allocate long after it opened.
  constexpr std::size_t kBurst = 256;
  const auto reserve = [](auto&... lists) { (lists.reserve(kBurst), ...); };
  reserve(report_.ended_tracks, report_.retargets, report_.missile_ends, report_.launches,
          report_.verdicts, report_.ship_events, report_.roster_changes, orphans_, expired_);
}

// Clients that fly the missiles themselves follow this same order.
const TickReport& Arena::step(std::span<const Command> commands) {
  begin_report();
  apply_ship_commands(commands);
  handle_lost_targets();
  fly_ships();
  fly_missiles();
  end_collided_missiles();
  expire_missiles();
  launch_missiles(commands);
  return report_;
}

MissileView Arena::view_of(const Missile& missile) const {
  const Ship* target = in_slot(missile.target);
  return homing::view_of(missile, target != nullptr ? target->entry.id : ShipId::none, room_,
                         tick());
}

void Arena::begin_report() {
  report_.tick = report_.tick + 1;
  report_.ended_tracks.clear();
  report_.retargets.clear();
  report_.missile_ends.clear();
  report_.launches.clear();
  report_.verdicts.clear();
  report_.ship_events.clear();
  report_.roster_changes.clear();
}

void Arena::apply_ship_commands(std::span<const Command> commands) {
  for (const Command& command : commands) {
    fleet_.apply(command, report_);
  }

  std::vector<ShipId>& changes = report_.roster_changes;
  std::ranges::sort(changes);
  changes.erase(std::unique(changes.begin(), changes.end()), changes.end());
}

void Arena::handle_lost_targets() {
  if (report_.ended_tracks.empty()) {
    return;
  }

  orphans_.clear();
  swarm_.lose_targets(report_.ended_tracks, orphans_);

  for (const MissileId id : orphans_) {
    const Missile missile = *swarm_.find(id);
    const OnTargetLost choice = room_.weapons[missile.weapon].on_target_lost;
    if (choice == OnTargetLost::detonate) {
      swarm_.remove(id);
      report_end(EventType::detonated, missile, to_metres(to_track(missile.pose.position)));
    } else if (choice == OnTargetLost::retarget) {
      if (const Slot target = nearest_enemy(missile); target != Slot::none) {
        swarm_.retarget(id, target);
        report_.retargets.push_back({id, target});
      }
    }
  }
}

void Arena::fly_ships() {
  fleet_.fly(tick(), obstacles_);
  for (const Ship& ship : ships()) {
    if (ship.entry.alive) {
      targets_.set(ship.slot, to_metres(ship.point), to_velocity(ship.step, room_.tick_rate));
    }
  }
}

/// Each tile of missiles is tested for contacts as soon as it has flown, while it is in cache.
void Arena::fly_missiles() {
  collisions_.begin(ships());
  swarm_.fly(tick(), targets_, [this](const FlownRows& rows) { collisions_.test(rows); });
}

void Arena::end_collided_missiles() {
  for (const Collisions::Contact& contact : collisions_.finish()) {
    const Missile missile = *swarm_.remove(contact.missile);
    if (contact.ship == nullptr) {
      report_end(EventType::blocked, missile, to_metres(to_track(contact.position)));
      continue;
    }

    const glm::vec3 centre = to_metres(contact.ship->point);
    const glm::vec3 at_contact = centre - to_metres(contact.ship->step) * (1 - contact.share);
    const glm::vec3 offset = round_offset(contact.position - at_contact);

    Event& hit = report_end(EventType::hit, missile, centre + offset);
    hit.ship = contact.ship->entry.id;
    hit.offset = offset;
  }
}

void Arena::expire_missiles() {
  expired_.clear();
  swarm_.expire(tick(), expired_);
  for (const Missile& missile : expired_) {
    report_end(EventType::expired, missile, missile.pose.position);
  }
}

/// Players go first, so that drones cannot keep a full room to themselves.
void Arena::launch_missiles(std::span<const Command> commands) {
  for (const Command& command : commands) {
    if (const auto* answer = std::get_if<command::AnswerShot>(&command)) {
      Verdict verdict = answer->refusal == Refusal::none ? launch(answer->fire)
                                                         : Verdict{.refusal = answer->refusal};
      verdict.ship = answer->fire.ship;
      verdict.shot = answer->shot;
      report_.verdicts.push_back(verdict);
    }
  }

  for (const Command& command : commands) {
    if (const auto* fire = std::get_if<command::Fire>(&command)) {
      launch(*fire);
    }
  }
}

/// A ship whose life begins in this tick is passed over: it may be the lost target, respawned.
Slot Arena::nearest_enemy(const Missile& missile) const {
  const Ship* owner = find(missile.owner);
  const TeamIndex own_team = owner != nullptr ? owner->entry.team : 0;
  const float range = room_.weapons[missile.weapon].lock_range;

  Slot nearest = Slot::none;
  float nearest_squared = range * range;
  for (const Ship& ship : ships()) {
    const bool is_friend = &ship == owner || (own_team != 0 && ship.entry.team == own_team);
    if (!ship.entry.alive || ship.born == tick() || is_friend) {
      continue;
    }

    const glm::vec3 centre = to_metres(ship.point);
    const glm::vec3 apart = centre - missile.pose.position;
    const float squared = glm::dot(apart, apart);
    if (squared < nearest_squared && !obstacles_.sweep(missile.pose.position, centre, 0)) {
      nearest = ship.slot;
      nearest_squared = squared;
    }
  }
  return nearest;
}

Verdict Arena::launch(const command::Fire& fire) {
  if (fire.weapon >= room_.weapons.size()) {
    return {.refusal = Refusal::unknown_weapon};
  }
  const Ship* owner = find(fire.ship);
  if (owner == nullptr || !owner->entry.alive) {
    return {.refusal = Refusal::not_alive};
  }
  const WeaponSpec& weapon = room_.weapons[fire.weapon];
  if (swarm_.size() + weapon.salvo > missile_limit_) {
    return {.refusal = Refusal::too_many_missiles};
  }

  const Ship* target = find(fire.target);
  const Slot target_slot = target != nullptr && target != owner ? target->slot : Slot::none;
  const Verdict verdict{.first_missile = next_missile_, .missiles = weapon.salvo};

  for (int index = 0; index < weapon.salvo; ++index) {
    const MissileId id = next_missile_;
    next_missile_ = MissileId{static_cast<std::uint64_t>(id) + 1};

    const Aim aim = salvo_aim(weapon, fire.aim, index);
    swarm_.add({id, tick(), fire.ship, target_slot, launch_pose(owner->point, aim), fire.weapon});
    report_.launches.push_back(
        {id, fire.ship, owner->slot, target_slot, owner->point, aim, fire.weapon});
  }
  return verdict;
}

Event& Arena::report_end(EventType type, const Missile& missile, glm::vec3 position) {
  return report_.missile_ends.emplace_back(Event{.type = type,
                                                 .weapon = missile.weapon,
                                                 .tick = tick(),
                                                 .missile = missile.id,
                                                 .by = missile.owner,
                                                 .position = position});
}

}  // namespace homing
