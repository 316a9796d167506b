#include "arena/fire_control.hpp"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>

#include "motion/trig.hpp"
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

void FireControl::add_player(ShipId ship) {
  ready_[ship].assign(arena_.room().weapons.size(), arena_.tick());
}

void FireControl::remove_player(ShipId ship) {
  ready_.erase(ship);
}

Refusal FireControl::check(const FireRequest& request, const Game& game) const {
  if (!checked_aim(request.aim)) {
    return Refusal::bad_aim;
  }
  if (request.weapon >= arena_.room().weapons.size()) {
    return Refusal::unknown_weapon;
  }

  const ShipStatus* shooter = game.find(request.ship);
  const auto ready = ready_.find(request.ship);
  if (shooter == nullptr || !shooter->alive || ready == ready_.end()) {
    return Refusal::not_alive;
  }
  if (arena_.tick() + 1 < ready->second[request.weapon]) {
    return Refusal::cooldown;
  }
  if (request.target_missile != MissileId::none) {
    return check_missile_lock(request, *shooter, game);
  }
  return request.target == ShipId::none ? Refusal::none : check_lock(request, *shooter, game);
}

void FireControl::start_cooldown(ShipId ship, WeaponIndex weapon) {
  const RoomSpec& room = arena_.room();
  const std::int64_t ticks = ticks_covering(room.weapons[weapon].cooldown, room.tick_rate);
  set_ready(ship, weapon, arena_.tick() + 1 + ticks);
}

void FireControl::cancel_cooldown(ShipId ship, WeaponIndex weapon) {
  set_ready(ship, weapon, arena_.tick());
}

void FireControl::cancel_all_cooldowns() {
  for (auto& [ship, ready] : ready_) {
    std::ranges::fill(ready, arena_.tick());
  }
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

void FireControl::set_ready(ShipId ship, WeaponIndex weapon, Tick tick) {
  if (const auto ready = ready_.find(ship); ready != ready_.end()) {
    ready->second[weapon] = tick;
  }
}

}  // namespace homing
