#include "viewer/pilot.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include "viewer/scene/camera.hpp"

namespace homing::viewer {
namespace {

/// Jitter can bring two commands closer together than they were sent.
constexpr float kCooldownMarginSeconds = 0.04F;

/// A refused shot starts no cooldown, but a held trigger must not flood the server.
constexpr float kRetrySeconds = 0.3F;
constexpr double kRefusalShownSeconds = 2;

float degrees_off_nose(const Pose& pose, glm::vec3 point) {
  const glm::vec3 offset = point - pose.position;
  const glm::vec3 nose = nose_of(pose.rotation);
  return glm::degrees(std::atan2(glm::length(glm::cross(nose, offset)), glm::dot(nose, offset)));
}

bool is_enemy(const Frame& frame, ShipId ship) {
  const RosterEntry* own = frame.entry(frame.own);
  const RosterEntry* other = frame.entry(ship);
  return own != nullptr && other != nullptr && own != other &&
         (own->team == 0 || own->team != other->team);
}

}  // namespace

void Pilot::choose_weapon(const RoomSpec& room, int weapon) {
  if (weapon >= 0 && std::cmp_less(weapon, room.weapons.size())) {
    weapon_ = static_cast<WeaponIndex>(weapon);
  }
}

void Pilot::lock_next(const Frame& frame) {
  const ShipView* own = frame.ship(frame.own);
  std::vector<std::pair<float, ShipId>> enemies;
  for (const ShipView& ship : frame.world.ships) {
    if (own != nullptr && is_enemy(frame, ship.id) && frame.traits(ship.id).lockable) {
      enemies.emplace_back(degrees_off_nose(own->pose, ship.pose.position), ship.id);
    }
  }
  if (enemies.empty()) {
    return;
  }
  std::ranges::sort(enemies);
  const auto locked = std::ranges::find(enemies, lock_, &std::pair<float, ShipId>::second);
  lock_ =
      (locked == enemies.end() || locked + 1 == enemies.end() ? enemies.front() : locked[1]).second;
}

std::optional<FireCommand> Pilot::update(const Frame& frame, bool trigger_held) {
  if (frame.ship(lock_) == nullptr || !frame.traits(lock_).lockable) {
    lock_ = ShipId::none;
  }
  const ShipView* own = frame.ship(frame.own);
  if (own == nullptr) {
    trigger_pulled_ = false;
    return std::nullopt;
  }

  // A held trigger waits for a good lock. A pull always asks the server, which gives its reason.
  const bool wanted = trigger_pulled_ || (trigger_held && lock_fault(frame) == Refusal::none);
  if (!wanted || readiness(frame, weapon_) < 1) {
    return std::nullopt;
  }
  trigger_pulled_ = false;
  fired_at_[weapon_] = frame.seconds;
  last_fired_ = weapon_;
  return FireCommand{weapon_, nose_of(own->pose.rotation), lock_};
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

Refusal Pilot::lock_fault(const Frame& frame) const {
  const ShipView* own = frame.ship(frame.own);
  const ShipView* target = frame.ship(lock_);
  if (own == nullptr || target == nullptr || weapon_ >= frame.room.weapons.size()) {
    return Refusal::none;
  }
  const WeaponSpec& weapon = frame.room.weapons[weapon_];
  if (glm::distance(own->pose.position, target->pose.position) > weapon.lock_range) {
    return Refusal::out_of_range;
  }
  return degrees_off_nose(own->pose, target->pose.position) > weapon.lock_angle
             ? Refusal::out_of_angle
             : Refusal::none;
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
    default:
      return std::string(name_of(refusal));
  }
}

}  // namespace homing::viewer
