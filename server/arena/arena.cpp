#include "arena/arena.hpp"

#include <algorithm>
#include <cassert>
#include <glm/geometric.hpp>
#include <utility>

namespace homing {
namespace {

/// Lists start with space for an ordinary room's bursts, so as not to allocate long after it
/// opened.
constexpr std::size_t kUsualBurst = 256;

}  // namespace

Arena::Arena(RoomSpec room, int missiles_per_room, FirstCounts first)
    : Arena(std::make_shared<const RoomSpec>(std::move(room)), missiles_per_room, first, {}) {}

Arena::Arena(std::shared_ptr<const RoomSpec> room, int missiles_per_room, FirstCounts first,
             std::optional<Obstacles> obstacles)
    : shared_room_(std::move(room)),
      room_(*shared_room_),
      missile_limit_(std::max(missiles_per_room, 0)),
      obstacles_(obstacles ? *std::move(obstacles) : Obstacles(room_.level)),
      fleet_(room_),
      stepper_(room_, kUsualBurst),
      next_missile_(first.missile),
      report_{.tick = first.tick},
      collisions_(room_, obstacles_) {
  assert(obstacles_.level().size == room_.level.size &&
         obstacles_.level().spheres.size() == room_.level.spheres.size() &&
         obstacles_.level().boxes.size() == room_.level.boxes.size());

  const auto reserve = [](auto&... lists) { (lists.reserve(kUsualBurst), ...); };
  reserve(report_.ended_tracks, report_.retargets, report_.missile_ends, report_.launches,
          report_.verdicts, report_.ship_events, report_.roster_changes);
}

const TickReport& Arena::step(std::span<const Command> commands) {
  begin_report();
  apply_ship_commands(commands);
  stepper_.step(tick(), report_.ended_tracks,
                {.retarget = [&](auto orphans) { handle_lost_targets(orphans); },
                 .move_targets = [&](Targets& targets) { fly_ships(targets); },
                 .find_contacts = [&](const FlownRows& rows) { collisions_.test(rows); },
                 .end = [&] { end_collided_missiles(); },
                 .launch = [&] { launch_missiles(commands); }});
  report_missile_ends();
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

void Arena::handle_lost_targets(std::span<const MissileId> orphans) {
  for (const MissileId id : orphans) {
    const Missile missile = *missiles().find(id);
    const OnTargetLost choice = room_.weapons[missile.weapon].on_target_lost;
    if (choice == OnTargetLost::detonate) {
      stepper_.end({id, EventType::detonated, to_track(missile.pose.position)});
    } else if (choice == OnTargetLost::retarget) {
      if (const Slot target = nearest_enemy(missile); target != Slot::none) {
        stepper_.retarget(report_.retargets.emplace_back(Retarget{id, target}));
      }
    }
  }
}

void Arena::fly_ships(Targets& targets) {
  fleet_.fly(tick(), obstacles_);
  collisions_.begin(ships());
  for (const Ship& ship : ships()) {
    if (ship.entry.alive) {
      targets.set(ship.slot, to_metres(ship.point), to_velocity(ship.step, room_.tick_rate));
    }
  }
}

void Arena::end_collided_missiles() {
  for (const Collisions::Contact& contact : collisions_.finish()) {
    const Ship* ship = contact.ship;
    if (ship == nullptr) {
      stepper_.end({contact.missile, EventType::blocked, to_track(contact.position)});
      continue;
    }

    const glm::vec3 at_contact =
        to_metres(ship->point) - to_metres(ship->step) * (1 - contact.share);
    stepper_.end({contact.missile, EventType::hit, ship->point, ship->entry.id,
                  round_offset(contact.position - at_contact)});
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

void Arena::report_missile_ends() {
  for (const EndedMissile& ended : stepper_.ended()) {
    report_.missile_ends.push_back(ended.event);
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
  if (missiles().size() + weapon.salvo > missile_limit_) {
    return {.refusal = Refusal::too_many_missiles};
  }

  const Ship* target = find(fire.target);
  const Slot target_slot = target != nullptr && target != owner ? target->slot : Slot::none;
  const Verdict verdict{.first_missile = next_missile_, .missiles = weapon.salvo};

  for (int index = 0; index < weapon.salvo; ++index) {
    const MissileId id = next_missile_;
    next_missile_ = MissileId{static_cast<std::uint64_t>(id) + 1};

    const Aim aim = salvo_aim(weapon, fire.aim, index);
    stepper_.launch(report_.launches.emplace_back(
        Launch{id, fire.ship, owner->slot, target_slot, owner->point, aim, fire.weapon}));
  }
  return verdict;
}

}  // namespace homing
