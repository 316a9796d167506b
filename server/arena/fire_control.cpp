#include "arena/fire_control.hpp"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>
#include <tuple>

#include "motion/trig.hpp"
#include "world/ship_fields.hpp"
#include "world/whole_ticks.hpp"

namespace homing {
namespace {

Refusal check_sight(const WeaponSpec& weapon, const ShipStatus& shooter, glm::vec3 position,
                    const Game& game) {
  const glm::vec3 line = position - shooter.pose.position;
  const float distance = glm::length(line);
  if (distance > weapon.lock_range) {
    return Refusal::out_of_range;
  }

  const float ahead = glm::dot(nose_of(shooter.pose.rotation), line);
  if (weapon.lock_angle < 180 && ahead < distance * cosine(to_radians(weapon.lock_angle))) {
    return Refusal::out_of_angle;
  }
  return game.is_clear(shooter.pose.position, position, 0) ? Refusal::none : Refusal::obstructed;
}

}  // namespace

FireControl::FireControl(const Arena& arena, float max_rewind_seconds)
    : arena_(arena),
      max_rewind_ticks_(ticks_within(max_rewind_seconds, arena.room().tick_rate)),
      ring_size_(std::bit_ceil(static_cast<std::size_t>(max_rewind_ticks_) + 1)) {}

void FireControl::add_gunner(ShipId ship) {
  if (!gunners_.contains(ship)) {
    const std::size_t weapons = arena_.room().weapons.size();
    gunners_[ship] = {std::vector(weapons, arena_.tick()), std::vector<Magazine>(weapons)};
  }
}

void FireControl::remove_gunner(ShipId ship) {
  gunners_.erase(ship);
  locking_.erase(ship);
}

Refusal FireControl::check(const FireRequest& request, const Game& game) const {
  const RoomSpec& room = arena_.room();
  if (!checked_aim(request.aim)) {
    return Refusal::bad_aim;
  }
  if (request.weapon >= room.weapons.size()) {
    return Refusal::unknown_weapon;
  }

  const ShipStatus* shooter = game.find(request.ship);
  const auto gunner = gunners_.find(request.ship);
  if (shooter == nullptr || !shooter->alive || gunner == gunners_.end()) {
    return Refusal::not_alive;
  }
  if (!carries(room, shooter->ship_class, request.weapon)) {
    return Refusal::not_carried;
  }
  const auto& [ready, magazines] = gunner->second;
  const Tick next = arena_.tick() + 1;
  if (magazines[request.weapon].is_empty(room.weapons[request.weapon], room.tick_rate, next)) {
    return Refusal::empty;
  }
  if (next < ready[request.weapon]) {
    return Refusal::cooldown;
  }

  if (request.target_missile != MissileId::none) {
    return check_missile_lock(request, *shooter, game);
  }
  if (request.target == ShipId::none) {
    return Refusal::none;
  }
  if (const Refusal refusal = check_lock(request, *shooter, game); refusal != Refusal::none) {
    return refusal;
  }
  return ticks_held(request.ship, request.weapon, request.target) >= ticks_to_lock(request.weapon)
             ? Refusal::none
             : Refusal::no_lock;
}

std::vector<ShipId> FireControl::other_targets(const FireRequest& request) const {
  std::vector<ShipId> targets;
  for (const HeldLock& lock : locks_of(request.ship)) {
    if (lock.weapon == request.weapon && lock.ticks >= ticks_to_lock(lock.weapon) &&
        request.target != ShipId::none && lock.target != request.target &&
        std::ssize(targets) + 1 < arena_.room().weapons[lock.weapon].locks) {
      targets.push_back(lock.target);
    }
  }
  return targets;
}

void FireControl::spend(ShipId ship, WeaponIndex weapon) {
  const RoomSpec& room = arena_.room();
  const Tick next = arena_.tick() + 1;
  if (Gunner* gunner = gunner_of(ship)) {
    gunner->ready[weapon] = next + ticks_covering(room.weapons[weapon].cooldown, room.tick_rate);
    gunner->magazines[weapon].spend(room.weapons[weapon], room.tick_rate, next);
  }
}

void FireControl::refund(ShipId ship, WeaponIndex weapon) {
  if (Gunner* gunner = gunner_of(ship)) {
    gunner->ready[weapon] = arena_.tick();
    gunner->magazines[weapon].spent = std::max(gunner->magazines[weapon].spent - 1, 0);
  }
}

void FireControl::refill(ShipId ship) {
  if (Gunner* gunner = gunner_of(ship)) {
    std::ranges::fill(gunner->magazines, Magazine{});
  }
}

void FireControl::reset() {
  for (auto& [ship, gunner] : gunners_) {
    std::ranges::fill(gunner.ready, arena_.tick());
    std::ranges::fill(gunner.magazines, Magazine{});
  }
}

std::span<const Magazine> FireControl::magazines(ShipId ship) const {
  const auto gunner = gunners_.find(ship);
  return gunner != gunners_.end() ? gunner->second.magazines : std::span<const Magazine>();
}

void FireControl::set_shots_left(ShipId ship, WeaponIndex weapon, int shots) {
  if (Gunner* gunner = gunner_of(ship); gunner != nullptr && weapon < gunner->magazines.size()) {
    const int full = arena_.room().weapons[weapon].magazine;
    gunner->magazines[weapon] = {full - std::clamp(shots, 0, full), arena_.tick()};
  }
}

void FireControl::lock(ShipId ship, const LockRequest& request) {
  const std::vector<WeaponSpec>& weapons = arena_.room().weapons;
  if (request.targets.empty() || request.weapon >= weapons.size() || !gunners_.contains(ship)) {
    locking_.erase(ship);
    return;
  }
  LockRequest& kept = locking_[ship] = {request.weapon, {}, request.ticks_behind};
  for (const ShipId target : request.targets) {
    if (std::ssize(kept.targets) < weapons[request.weapon].locks &&
        std::ranges::count(kept.targets, target) == 0) {
      kept.targets.push_back(target);
    }
  }
}

std::span<const HeldLock> FireControl::locks_of(ShipId shooter) const {
  return std::ranges::equal_range(by_shooter_, shooter, {}, &HeldLock::shooter);
}

std::span<const HeldLock> FireControl::locks_on(ShipId target) const {
  return std::ranges::equal_range(by_target_, target, {}, &HeldLock::target);
}

void FireControl::after_step(const Game& game) {
  remember_tracks();
  time_locks(game);
}

std::int64_t FireControl::ticks_held(ShipId shooter, WeaponIndex weapon, ShipId target) const {
  for (const HeldLock& lock : locks_of(shooter)) {
    if (lock.weapon == weapon && lock.target == target) {
      return lock.ticks;
    }
  }
  return 0;
}

std::int64_t FireControl::ticks_to_lock(WeaponIndex weapon) const {
  return ticks_covering(arena_.room().weapons[weapon].lock_seconds, arena_.room().tick_rate);
}

/// A lock grows by a tick whenever a shot at its target, as the player sees it, would be in range,
/// in the cone and unobstructed. Otherwise it starts again, as it does when either ship respawns.
void FireControl::time_locks(const Game& game) {
  const Tick now = arena_.tick();
  by_target_.clear();
  for (const auto& [ship, request] : locking_) {
    const ShipStatus* shooter = game.find(ship);
    if (shooter == nullptr || !shooter->alive || shooter->since >= now ||
        !carries(arena_.room(), shooter->ship_class, request.weapon)) {
      continue;
    }
    for (const ShipId target : request.targets) {
      const FireRequest shot{
          .weapon = request.weapon, .target = target, .seen = now - request.ticks_behind};
      if (check_lock(shot, *shooter, game) == Refusal::none && arena_.find(target)->born < now) {
        by_target_.push_back(
            {ship, target, request.weapon, ticks_held(ship, request.weapon, target) + 1});
      }
    }
  }
  by_shooter_ = by_target_;
  std::ranges::sort(by_target_, {}, [](const HeldLock& lock) {
    return std::tuple(lock.target, -lock.ticks, lock.shooter);
  });
}

void FireControl::remember_tracks() {
  for (const Ship& ship : arena_.ships()) {
    if (ship.entry.alive) {
      history_.resize(std::max(history_.size(), (index_of(ship.slot) + 1) * ring_size_));
      history_[history_index(ship.slot, arena_.tick())] = ship.point;
    }
  }
}

Refusal FireControl::check_lock(const FireRequest& request, const ShipStatus& shooter,
                                const Game& game) const {
  // A target that is about to begin a new life is not the one that the shooter saw.
  const ShipStatus* staged = game.find(request.target);
  const Ship* target = arena_.find(request.target);
  if (staged == nullptr || staged == &shooter || !staged->alive || staged->since > arena_.tick() ||
      target == nullptr || !target->entry.alive || !staged->traits.lockable) {
    return Refusal::unknown_target;
  }

  return check_sight(arena_.room().weapons[request.weapon], shooter,
                     position_seen(*target, request.seen), game);
}

/// A client draws a missile that chases it in the present, and any other in the past. So the lock
/// holds if it is good at either time.
Refusal FireControl::check_missile_lock(const FireRequest& request, const ShipStatus& shooter,
                                        const Game& game) const {
  const WeaponSpec& weapon = arena_.room().weapons[request.weapon];
  const std::optional<MissileStatus> target = game.find_missile(request.target_missile);
  if (!weapon.intercepts || !target || target->owner == shooter.id ||
      (shooter.team != 0 && target->team == shooter.team)) {
    return Refusal::unknown_target;
  }
  if (check_sight(weapon, shooter, target->pose.position, game) == Refusal::none) {
    return Refusal::none;
  }

  const Tick seen = std::clamp(request.seen, arena_.tick() - max_rewind_ticks_, arena_.tick());
  const float seconds =
      static_cast<float>(arena_.tick() - seen) / static_cast<float>(arena_.room().tick_rate);
  return check_sight(weapon, shooter, target->pose.position - target->velocity * seconds, game);
}

glm::vec3 FireControl::position_seen(const Ship& target, Tick seen) const {
  const Tick earliest = std::max(target.born, arena_.tick() - max_rewind_ticks_);
  return to_metres(history_[history_index(target.slot, std::clamp(seen, earliest, arena_.tick()))]);
}

std::size_t FireControl::history_index(Slot slot, Tick tick) const {
  return index_of(slot) * ring_size_ + (static_cast<std::size_t>(count(tick)) & (ring_size_ - 1));
}

FireControl::Gunner* FireControl::gunner_of(ShipId ship) {
  const auto gunner = gunners_.find(ship);
  return gunner != gunners_.end() ? &gunner->second : nullptr;
}

}  // namespace homing
