#include "viewer/pilot.hpp"

#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "motion/trig.hpp"
#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

/// Jitter can bring two commands closer together than they were sent.
constexpr float kCooldownMarginSeconds = 0.04F;

/// A refused shot starts no cooldown, but a held trigger must not flood the server.
constexpr float kRetrySeconds = 0.3F;
constexpr double kRefusalShownSeconds = 2;

/// A ship that is being locked counts as this much nearer the nose, so that one which only crosses
/// in front of it does not start the lock again.
constexpr float kLockLoyaltyDegrees = 10;

float degrees_off_nose(const Pose& pose, glm::vec3 point) {
  const glm::vec3 offset = point - pose.position;
  const glm::vec3 nose = nose_of(pose.rotation);
  return glm::degrees(std::atan2(glm::length(glm::cross(nose, offset)), glm::dot(nose, offset)));
}

/// Those that may be locked, outward from the nose.
std::vector<ShipId> enemies_by_angle(const Frame& frame, std::span<const ShipId> favoured = {}) {
  const ShipView* own = frame.ship(frame.own);
  std::vector<std::pair<float, ShipId>> angles;
  for (const ShipView& ship : frame.world.ships) {
    if (own != nullptr && frame.is_enemy(ship.id) && frame.traits(ship.id).lockable) {
      const float bonus = std::ranges::count(favoured, ship.id) > 0 ? kLockLoyaltyDegrees : 0;
      angles.emplace_back(degrees_off_nose(own->pose, ship.pose.position) - bonus, ship.id);
    }
  }
  std::ranges::sort(angles);
  std::vector<ShipId> enemies(angles.size());
  std::ranges::transform(angles, enemies.begin(), &std::pair<float, ShipId>::second);
  return enemies;
}

/// Why the server would refuse to lock what is at `point`, as far as the drawn world tells.
Refusal sight_fault(const Frame& frame, WeaponIndex weapon, glm::vec3 point) {
  const ShipView* own = frame.ship(frame.own);
  if (own == nullptr || weapon >= frame.room.weapons.size()) {
    return Refusal::none;
  }
  if (glm::distance(own->pose.position, point) > frame.room.weapons[weapon].lock_range) {
    return Refusal::out_of_range;
  }
  if (degrees_off_nose(own->pose, point) > frame.room.weapons[weapon].lock_angle) {
    return Refusal::out_of_angle;
  }
  return frame.clear_share(own->pose.position, point) < 1 ? Refusal::obstructed : Refusal::none;
}

/// The aim at which a straight shot meets a target that keeps its course.
glm::vec3 lead(const ShipView& own, const WeaponSpec& weapon, glm::vec3 target,
               glm::vec3 target_velocity) {
  const glm::vec3 offset = target - own.pose.position;
  const glm::vec3 velocity = target_velocity - own.velocity * weapon.inherit_velocity;
  const glm::vec3 line =
      glm::length(offset) > 0 ? glm::normalize(offset) : nose_of(own.pose.rotation);
  const glm::vec3 across = velocity - line * glm::dot(velocity, line);
  const float along_squared = weapon.speed * weapon.speed - glm::dot(across, across);
  return along_squared > 0 ? glm::normalize(across + line * std::sqrt(along_squared)) : line;
}

}  // namespace

std::vector<WeaponIndex> carried_weapons(const Frame& frame) {
  if (const ShipClass* own = frame.class_of(frame.own)) {
    return own->weapons;
  }
  std::vector<WeaponIndex> all(frame.room.weapons.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::optional<WeaponIndex> defence_weapon(const Frame& frame) {
  for (const WeaponIndex weapon : carried_weapons(frame)) {
    if (frame.room.weapons[weapon].decoy_range > 0 || frame.room.weapons[weapon].intercepts) {
      return weapon;
    }
  }
  return std::nullopt;
}

const MissileView* missile_to_intercept(const Frame& frame, WeaponIndex weapon) {
  if (weapon < frame.room.weapons.size() && frame.room.weapons[weapon].intercepts) {
    for (const auto& [metres, missile] : frame.threats()) {
      if (frame.is_enemy(missile->owner) &&
          sight_fault(frame, weapon, missile->pose.position) == Refusal::none) {
        return missile;
      }
    }
  }
  return nullptr;
}

void Pilot::choose_weapon(const Frame& frame, std::size_t slot) {
  if (const std::vector<WeaponIndex> carried = carried_weapons(frame); slot < carried.size()) {
    weapon_ = carried[slot];
  }
}

void Pilot::lock_next(const Frame& frame) {
  if (const std::vector<ShipId> enemies = enemies_by_angle(frame); !enemies.empty()) {
    const auto locked = std::ranges::find(enemies, lock_);
    const bool front_is_better = lock_fault(frame, lock_) != Refusal::none &&
                                 lock_fault(frame, enemies.front()) == Refusal::none;
    lock_ = front_is_better || enemies.end() - locked <= 1 ? enemies.front() : locked[1];
  }
}

std::optional<FireCommand> Pilot::update(const Frame& frame, bool trigger_held) {
  if (frame.ship(lock_) == nullptr || !frame.traits(lock_).lockable) {
    lock_ = ShipId::none;
  }
  const std::vector<WeaponIndex> carried = carried_weapons(frame);
  if (std::ranges::count(carried, weapon_) == 0) {
    choose_weapon(frame, 0);
  }
  if (frame.ship(frame.own) == nullptr || carried.empty()) {
    trigger_pulled_ = false;
    locking_.clear();
    return std::nullopt;
  }
  choose_targets(frame);

  // A held trigger waits for a good shot. A pull always asks the server, which gives its reason.
  const FireCommand shot = aim(frame, weapon_);
  const bool is_locked = frame.room.weapons[weapon_].lock_seconds == 0 ||
                         shot.target_missile != MissileId::none ||
                         frame.lock_progress(shot.target) >= 1;
  const bool is_good = is_locked && lock_fault(frame, shot.target) == Refusal::none &&
                       frame.ammunition(weapon_).shots != 0;
  if (!(trigger_pulled_ || (trigger_held && is_good)) || readiness(frame, weapon_) < 1) {
    return std::nullopt;
  }
  trigger_pulled_ = false;
  return note_shot(shot, frame.seconds);
}

std::optional<FireCommand> Pilot::defend(const Frame& frame) {
  const std::optional<WeaponIndex> weapon = defence_weapon(frame);
  if (!weapon || frame.ship(frame.own) == nullptr || readiness(frame, *weapon) < 1 ||
      frame.ammunition(*weapon).shots == 0) {
    return std::nullopt;
  }
  const bool is_useful = shape_of(frame.room.weapons[*weapon]) == Shape::flare ||
                         missile_to_intercept(frame, *weapon) != nullptr;
  return is_useful ? std::optional(note_shot(aim(frame, *weapon), frame.seconds)) : std::nullopt;
}

FireCommand Pilot::note_shot(const FireCommand& shot, double seconds) {
  fired_at_[shot.weapon] = seconds;
  last_fired_ = shot.weapon;
  return shot;
}

void Pilot::choose_targets(const Frame& frame) {
  const WeaponSpec& weapon = frame.room.weapons[weapon_];
  const bool picked_by_hand =
      weapon.lock_seconds == 0 && weapon.locks == 1 && shape_of(weapon) == Shape::missile;
  if (picked_by_hand || shape_of(weapon) == Shape::flare) {
    locking_.clear();
    return;
  }
  std::vector<ShipId> wanted = enemies_by_angle(frame, locking_);
  if (lock_ != ShipId::none) {
    std::erase(wanted, lock_);
    wanted.insert(wanted.begin(), lock_);
  }
  locking_.clear();
  for (const ShipId ship : wanted) {
    if (std::cmp_less(locking_.size(), weapon.locks) && lock_fault(frame, ship) == Refusal::none) {
      locking_.push_back(ship);
    }
  }
}

FireCommand Pilot::aim(const Frame& frame, WeaponIndex weapon) const {
  const ShipView& own = *frame.ship(frame.own);
  const WeaponSpec& spec = frame.room.weapons[weapon];
  const glm::vec3 nose = nose_of(own.pose.rotation);
  if (shape_of(spec) == Shape::flare) {
    return {weapon, -nose};
  }
  if (const MissileView* missile = missile_to_intercept(frame, weapon)) {
    const glm::vec3 velocity = nose_of(missile->pose.rotation) * missile->speed;
    return {weapon, lead(own, spec, missile->pose.position, velocity), ShipId::none, missile->id};
  }
  const auto best = std::ranges::max_element(
      locking_, {}, [&](ShipId ship) { return frame.lock_progress(ship); });
  const ShipId target = best != locking_.end() ? *best : lock_;
  if (shape_of(spec) != Shape::round) {
    return {weapon, nose, target};
  }
  if (locking_.empty()) {
    return {weapon, nose};
  }
  // Keys are too coarse to aim a gun with. Naming the target could only get the shot refused.
  const ShipView& ship = *frame.ship(target);
  const glm::vec3 now = ship.pose.position + ship.velocity * frame.lag_seconds;
  return {weapon, lead(own, spec, now, ship.velocity),
          spec.lock_seconds > 0 ? target : ShipId::none};
}

void Pilot::hear(const ShotNews& news, double seconds) {
  if (news.kind == ShotNews::Kind::accepted) {
    refusal_.clear();
  } else if (news.kind == ShotNews::Kind::refused) {
    refusal_ = news.reason.empty() ? explain(news.refusal) : news.reason;
    refused_at_ = seconds;
  }
}

float Pilot::readiness(const Frame& frame, WeaponIndex weapon) const {
  if (!fired_at_[weapon] || weapon >= frame.room.weapons.size()) {
    return 1;
  }
  const float cooldown = frame.room.weapons[weapon].cooldown + kCooldownMarginSeconds;
  const bool refunded = weapon == last_fired_ && refused_at_ > *fired_at_[weapon];
  const float wait = refunded ? std::min(cooldown, kRetrySeconds) : cooldown;
  return std::min(1.0F, static_cast<float>(frame.seconds - *fired_at_[weapon]) / wait);
}

Refusal Pilot::lock_fault(const Frame& frame, ShipId ship) const {
  const ShipView* target = frame.ship(ship);
  return target != nullptr ? sight_fault(frame, weapon_, target->pose.position) : Refusal::none;
}

std::string Pilot::recent_refusal(double seconds) const {
  return seconds - refused_at_ < kRefusalShownSeconds ? refusal_ : "";
}

std::string explain(Refusal refusal) {
  switch (refusal) {
    case Refusal::unknown_target:
      return "the target is gone";
    case Refusal::not_alive:
      return "you have no ship";
    case Refusal::cooldown:
      return "still reloading";
    case Refusal::out_of_range:
      return "out of range";
    case Refusal::out_of_angle:
      return "turn toward the target";
    case Refusal::obstructed:
      return "an obstacle is in the way";
    case Refusal::too_many_missiles:
      return "the room is full of missiles";
    case Refusal::forbidden:
      return "the rules forbid it";
    case Refusal::stale:
      return "it reached the server too late";
    case Refusal::no_lock:
      return "hold the target until it is locked";
    case Refusal::empty:
      return "out of ammunition";
    case Refusal::not_carried:
      return "your class does not carry that weapon";
    default:
      return std::string(name_of(refusal));
  }
}

}  // namespace homing::viewer
