#include "arena/arena.hpp"

#include <algorithm>
#include <cassert>
#include <glm/geometric.hpp>
#include <utility>

#include "arena/split_triggers.hpp"
#include "motion/muzzle.hpp"
#include "motion/stages.hpp"
#include "motion/trig.hpp"

namespace homing {
namespace {

/// Lists start with space for an ordinary room's bursts, so as not to allocate long after it
/// opened.
constexpr std::size_t kUsualBurst = 256;

/// How many commands lead up to and include the last ClearMissiles. 0 if there is none.
std::size_t count_through_clearing(std::span<const Command> commands) {
  const auto last = std::find_if(commands.rbegin(), commands.rend(), [](const Command& command) {
    return std::holds_alternative<command::ClearMissiles>(command);
  });
  return static_cast<std::size_t>(commands.rend() - last);
}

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
      collisions_(room_, obstacles_),
      interceptions_(room_, fleet_),
      decoys_(room_, fleet_) {
  assert(obstacles_.level().size == room_.level.size &&
         obstacles_.level().spheres.size() == room_.level.spheres.size() &&
         obstacles_.level().boxes.size() == room_.level.boxes.size());

  const auto reserve = [](auto&... lists) { (lists.reserve(kUsualBurst), ...); };
  reserve(report_.ended_tracks, report_.retargets, report_.missile_ends, report_.launches,
          report_.harmful_ends, report_.shot_results, report_.rules_shots, report_.ship_events,
          report_.roster_changes, cleared_);
}

const TickReport& Arena::step(std::span<const Command> commands) {
  begin_report();
  apply_ship_commands(commands);
  stepper_.step(tick(), report_.ended_tracks,
                {.retarget =
                     [&](auto orphans) {
                       clear_missiles(commands);
                       direct_missiles(commands);
                       handle_lost_targets(orphans, commands);
                     },
                 .move_targets = [&](Targets& targets) { fly_ships(targets); },
                 .find_contacts = [&](const FlownRows& rows) { find_contacts(rows); },
                 .end = [&] { end_missiles(); },
                 .launch = [&] { launch_missiles(commands); },
                 .relock = [&](auto blinded) { relock_missiles(blinded); }});
  report_missile_ends();
  return report_;
}

MissileView Arena::view_of(const Missile& missile) const {
  const Ship* target = in_slot(missile.target);
  return homing::view_of(missile, target != nullptr ? target->entry.id : ShipId::none, room_,
                         tick());
}

Event Arena::event_of(const Launch& launch) const {
  const Ship* target = in_slot(launch.target);
  return homing::event_of(launch, tick(), target != nullptr ? target->entry.id : ShipId::none);
}

void Arena::begin_report() {
  report_.tick = report_.tick + 1;
  report_.ended_tracks.clear();
  report_.retargets.clear();
  report_.missile_ends.clear();
  report_.harmful_ends.clear();
  report_.interceptions.clear();
  report_.splits.clear();
  report_.launches.clear();
  report_.shot_results.clear();
  report_.rules_shots.clear();
  report_.ship_events.clear();
  report_.crashes.clear();
  report_.relocks.clear();
  report_.decoyings.clear();
  report_.roster_changes.clear();
  report_.property_changes.clear();
}

void Arena::apply_ship_commands(std::span<const Command> commands) {
  for (const Command& command : commands) {
    fleet_.apply(command, report_);
    apply_to_properties(command);
  }
  is_lockable_stale_ = true;

  std::vector<ShipId>& changes = report_.roster_changes;
  std::ranges::sort(changes);
  changes.erase(std::unique(changes.begin(), changes.end()), changes.end());
}

void Arena::apply_to_properties(const Command& command) {
  if (const auto* set = std::get_if<command::SetProperty>(&command)) {
    if ((set->owner == ShipId::none || find(set->owner) != nullptr) && properties_.set(*set)) {
      report_.property_changes.push_back(set->owner);
    }
  } else if (const auto* remove = std::get_if<command::RemoveShip>(&command);
             remove != nullptr && remove->ship != ShipId::none) {
    properties_.remove_all_of(remove->ship);
  }
}

/// They end as `detonated`, the one early end that layout 1 can send for a missile in open space.
void Arena::clear_missiles(std::span<const Command> commands) {
  cleared_.clear();
  if (count_through_clearing(commands) > 0) {
    missiles().list(cleared_);
  }
  for (const Missile& missile : cleared_) {
    stepper_.end({missile.id, EventType::detonated, to_track(missile.pose.position)});
  }
}

/// A block cannot order two retargets of one missile in one tick, so only the last is applied.
void Arena::direct_missiles(std::span<const Command> commands) {
  std::vector<Retarget>& retargets = report_.retargets;
  for (const Command& command : commands) {
    if (const auto* detonate = std::get_if<command::Detonate>(&command)) {
      if (const std::optional<Missile> missile = missiles().find(detonate->missile)) {
        stepper_.end({missile->id, EventType::detonated, to_track(missile->pose.position)});
      }
    } else if (const auto* retarget = std::get_if<command::RetargetMissile>(&command)) {
      const std::optional<Missile> missile = missiles().find(retarget->missile);
      const Ship* target = find(retarget->target);
      if (missile && missile->owner != retarget->target) {
        retargets.push_back({missile->id, target != nullptr ? target->slot : Slot::none});
      }
    }
  }

  std::ranges::reverse(retargets);
  std::ranges::stable_sort(retargets, {}, &Retarget::id);
  retargets.erase(std::ranges::unique(retargets, {}, &Retarget::id).begin(), retargets.end());
  for (const Retarget& retarget : retargets) {
    stepper_.retarget(retarget);
  }
  directed_ = retargets.size();
}

void Arena::handle_lost_targets(std::span<const MissileId> orphans,
                                std::span<const Command> commands) {
  for (const MissileId id : orphans) {
    if (const std::optional<Missile> missile = missiles().find(id)) {
      handle_lost_target(*missile, tick());
    }
  }

  for (const Command& command : commands) {
    const auto* lose = std::get_if<command::LoseTarget>(&command);
    const auto missile = lose != nullptr ? missiles().find(lose->missile) : std::nullopt;
    if (missile && !missile->has_target()) {
      handle_lost_target(*missile, missile->launched);
    }
  }
}

void Arena::handle_lost_target(const Missile& missile, Tick lost_at) {
  const auto directed = std::span(report_.retargets).first(directed_);
  if (!std::ranges::binary_search(directed, missile.id, {}, &Retarget::id)) {
    replace_target(missile, lost_at, report_.retargets);
  }
}

void Arena::replace_target(const Missile& missile, Tick lost_at, std::vector<Retarget>& retargets) {
  const OnTargetLost choice = room_.weapons[missile.weapon].on_target_lost;
  if (choice == OnTargetLost::detonate) {
    stepper_.end({missile.id, EventType::detonated, to_track(missile.pose.position)});
  } else if (choice == OnTargetLost::retarget) {
    if (const Slot target = nearest_enemy(missile, lost_at); target != Slot::none) {
      stepper_.retarget(retargets.emplace_back(Retarget{missile.id, target}));
    }
  }
}

void Arena::fly_ships(Targets& targets) {
  fleet_.fly(obstacles_, report_);
  is_lockable_stale_ = true;
  collisions_.begin(ships(), tick());
  interceptions_.begin(missiles());
  splitting_.clear();
  for (const Ship& ship : ships()) {
    if (ship.entry.alive) {
      targets.set(ship.slot, to_metres(ship.point), to_velocity(ship.step, room_.tick_rate));
    }
  }
}

void Arena::find_contacts(const FlownRows& rows) {
  collisions_.test(rows);
  interceptions_.add(rows);
  if (const WeaponSpec& weapon = room_.weapons[rows.weapon]; !weapon.next.weapon.empty()) {
    find_splitting(weapon, room_.tick_rate, tick(), stepper_.targets(), rows, splitting_);
  }
}

/// A missile ends in the first of these that names it.
void Arena::end_missiles() {
  const std::span<const Collisions::Contact> collisions = collisions_.finish();
  end_intercepted(interceptions_.finish(collisions));
  end_collided(collisions);
  split_missiles();
}

/// Victims go first, so that two missiles which shoot each other down are both `intercepted`.
void Arena::end_intercepted(std::span<const Interceptions::Contact> contacts) {
  for (const Interceptions::Contact& contact : contacts) {
    stepper_.end({contact.victim, EventType::intercepted, to_track(contact.victim_position),
                  contact.interceptor_owner});
    report_.interceptions.push_back({stepper_.ended().back().event, contact.interceptor});
  }
  for (const Interceptions::Contact& contact : contacts) {
    stepper_.end(
        {contact.interceptor, EventType::detonated, to_track(contact.interceptor_position)});
  }
}

void Arena::end_collided(std::span<const Collisions::Contact> contacts) {
  for (const Collisions::Contact& contact : contacts) {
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

/// A parent makes space for one child, so even in a full room a stage follows the one before it.
void Arena::split_missiles() {
  std::ranges::sort(splitting_);
  for (const MissileId id : splitting_) {
    const std::optional<Missile> parent = missiles().find(id);
    if (!parent || !next_weapon(room_.weapons, room_.weapons[parent->weapon])) {
      continue;
    }
    const auto wanted = static_cast<std::size_t>(room_.weapons[parent->weapon].next.count);
    const auto children =
        static_cast<int>(std::min(wanted, missile_limit_ - missiles().size() + 1));
    stepper_.split({id, next_missile_, children});
    report_.splits.push_back({stepper_.ended().back().event, next_missile_, children});
    next_missile_ = next_missile_ + children;
  }
  report_.children.assign(stepper_.children().begin(), stepper_.children().end());
}

/// Players go first, so that drones cannot keep a full room to themselves.
void Arena::launch_missiles(std::span<const Command> commands) {
  const std::size_t cleared = count_through_clearing(commands);
  const auto fire_at = [&](std::size_t index, const command::Fire& fire) {
    ShotResult result = index < cleared ? ShotResult{.refusal = Refusal::forbidden} : launch(fire);
    result.ship = fire.ship;
    return result;
  };

  for (std::size_t index = 0; index < commands.size(); ++index) {
    if (const auto* answer = std::get_if<command::AnswerShot>(&commands[index])) {
      ShotResult result = answer->refusal == Refusal::none
                              ? fire_at(index, answer->fire)
                              : ShotResult{.ship = answer->fire.ship, .refusal = answer->refusal};
      result.shot = answer->shot;
      result.reason = answer->reason;
      report_.shot_results.push_back(result);
    }
  }

  for (std::size_t index = 0; index < commands.size(); ++index) {
    if (const auto* fire = std::get_if<command::Fire>(&commands[index])) {
      report_.rules_shots.push_back(fire_at(index, *fire));
    }
  }
}

void Arena::relock_missiles(std::span<const MissileId> blinded) {
  report_.blinded.assign(blinded.begin(), blinded.end());
  decoy_missiles();
  for (const MissileId id : blinded) {
    if (const std::optional<Missile> missile = missiles().find(id)) {
      replace_target(*missile, tick(), report_.relocks);
    }
  }

  // A child with no target to keep looks for one, as a mine that wakes does.
  for (const Launch& child : report_.children) {
    if (child.target == Slot::none && child.target_missile == MissileId::none &&
        room_.weapons[child.weapon].on_target_lost == OnTargetLost::retarget) {
      replace_target(*missiles().find(child.id), tick(), report_.relocks);
    }
  }
}

void Arena::decoy_missiles() {
  decoys_.add(report_.children);
  decoys_.add(report_.launches);
  decoys_.draw_off(missiles(), report_.relocks);
  for (const Retarget& relock : report_.relocks) {
    const Missile missile = *missiles().find(relock.id);
    report_.decoyings.push_back(
        {decoy_event(missile, tick(), in_slot(missile.target)->entry.id), relock.target_missile});
    stepper_.retarget(relock);
  }
}

void Arena::report_missile_ends() {
  for (const auto& [missile, event] : stepper_.ended()) {
    const bool was_cleared = report_.missile_ends.size() < cleared_.size();
    const bool explodes = event.type == EventType::blocked || event.type == EventType::detonated;
    const bool has_blast = explodes && room_.weapons[event.weapon].blast_radius > 0;
    if (!was_cleared && (event.type == EventType::hit || has_blast)) {
      report_.harmful_ends.push_back({event, team_of(missile), nose_of(missile.pose.rotation)});
    }
    report_.missile_ends.push_back(event);
  }
}

/// A ship whose life began as the target was lost is passed over: it may be that one, respawned.
Slot Arena::nearest_enemy(const Missile& missile, Tick lost_at) {
  const TeamIndex team = team_of(missile);
  const WeaponSpec& weapon = room_.weapons[missile.weapon];
  const float least_cosine =
      weapon.seeker_angle < 180 ? cosine(to_radians(weapon.seeker_angle)) : -2;
  const glm::vec3 nose = nose_of(missile.pose.rotation);

  const glm::vec3 from = missile.pose.position;
  const auto nearest = lockable_ships().nearest(from, weapon.lock_range, [&](std::size_t index) {
    const Ship& ship = ships()[index];
    const bool is_friend = ship.entry.id == missile.owner || (team != 0 && ship.entry.team == team);
    const glm::vec3 centre = to_metres(ship.point);
    return !is_friend && ship.born < lost_at &&
           glm::dot(nose, centre - from) >= least_cosine * glm::length(centre - from) &&
           !obstacles_.sweep(from, centre, 0);
  });
  return nearest ? ships()[*nearest].slot : Slot::none;
}

ShipSearch& Arena::lockable_ships() {
  if (std::exchange(is_lockable_stale_, false)) {
    lockable_.reset(ships().size());
    for (ShipSearch::Key index = 0; index < ships().size(); ++index) {
      if (const Ship& ship = ships()[index]; ship.entry.alive && ship.entry.traits.lockable) {
        lockable_.add(index, to_metres(ship.point));
      }
    }
  }
  return lockable_;
}

ShotResult Arena::launch(const command::Fire& fire) {
  if (fire.weapon >= room_.weapons.size()) {
    return {.refusal = Refusal::unknown_weapon};
  }
  const Ship* owner = find(fire.ship);
  if (fire.origin ? fire.ship == ShipId::none : owner == nullptr || !owner->entry.alive) {
    return {.refusal = Refusal::not_alive};
  }
  const WeaponSpec& weapon = room_.weapons[fire.weapon];
  if (missiles().size() + weapon.salvo > missile_limit_) {
    return {.refusal = Refusal::too_many_missiles};
  }

  // A missile that has just ended is locked all the same, and is lost in the next tick.
  const bool locks_missile = weapon.intercepts && fire.target_missile != MissileId::none &&
                             fire.target_missile < next_missile_;
  const auto slot_of = [&](ShipId id) {
    const Ship* target = locks_missile ? nullptr : find(id);
    return target != nullptr && target != owner ? target->slot : Slot::none;
  };
  const Slot first_target = slot_of(fire.target);
  Launch launch{.owner = fire.ship,
                .owner_slot = fire.origin ? Slot::none : owner->slot,
                .origin = fire.origin ? *fire.origin : owner->point,
                .weapon = fire.weapon,
                .team = fire.team <= room_.teams.size() ? fire.team : std::nullopt,
                .target_missile = locks_missile ? fire.target_missile : MissileId::none};
  if (owner != nullptr && weapon.inherit_velocity != 0) {
    launch.launcher_step = owner->step;
  }
  const ShotResult result{.first_missile = next_missile_, .missiles = weapon.salvo};

  for (int index = 0; index < weapon.salvo; ++index) {
    const std::size_t turn = index % (fire.other_targets.size() + 1);
    const Slot other_target = turn > 0 ? slot_of(fire.other_targets[turn - 1]) : Slot::none;
    launch.id = next_missile_;
    launch.target = other_target != Slot::none ? other_target : first_target;
    launch.salvo = {fire.aim, index};
    launch.aim = salvo_aim(weapon, fire.aim, index);
    if (owner != nullptr && !weapon.muzzles.empty()) {
      launch.muzzle = unblocked_muzzle(
          launch.origin, muzzle_offset(weapon, fire.muzzle + index, owner->pose.rotation),
          obstacles_);
    }
    next_missile_ = launch.id + 1;
    stepper_.launch(launch);
    report_.launches.push_back(launch);
  }
  return result;
}

}  // namespace homing
