#include "client/scene/smoother.hpp"

#include <glm/geometric.hpp>

#include "client/replica/by_id.hpp"
#include "client/replica/dead_reckoning.hpp"

namespace homing {
namespace {

// How fast a thing may be moved off its own course, as a share of its speed.
constexpr float kShipGlide = 0.5F;
constexpr float kMissileGlide = 0.8F;

/// An error that would take longer than this to glide away is jumped.
constexpr float kLongestGlideSeconds = 2;

constexpr double kHitMarginSeconds = 0.05;
constexpr float kFadeInSeconds = 0.25F;

glm::vec3 glide(glm::vec3 expected, glm::vec3 wanted, float speed, float seconds) {
  const float error = glm::distance(expected, wanted);
  if (error <= speed * seconds || error > speed * kLongestGlideSeconds) {
    return wanted;
  }
  return expected + (wanted - expected) * (speed * seconds / error);
}

/// How near the origin a straight path comes.
float nearest_approach(glm::vec3 from, glm::vec3 to) {
  const glm::vec3 path = to - from;
  const float along = -glm::dot(from, path) / std::max(glm::dot(path, path), 1e-12F);
  return glm::length(from + path * std::clamp(along, 0.0F, 1.0F));
}

}  // namespace

void Smoother::forget() {
  ships_.clear();
  missiles_.clear();
}

void Smoother::rename(MissileId from, MissileId to) {
  if (DrawnMissile* drawn = find_by_id(missiles_, from)) {
    const DrawnMissile moved{to, drawn->position, drawn->opacity, drawn->hidden_until};
    missiles_.erase(missiles_.begin() + (drawn - missiles_.data()));
    missiles_.insert(std::ranges::lower_bound(missiles_, to, {}, &DrawnMissile::id), moved);
  }
}

void Smoother::smooth_ships(const Frame& frame, World& world) {
  merge_by_id(ships_, world.ships, [&](const ShipView* last, ShipView* ship) {
    if (last != nullptr && ship != nullptr && last->life == ship->life) {
      const glm::vec3 expected =
          last->pose.position + ship->velocity * static_cast<float>(frame.render_seconds);
      const float speed = kShipGlide * std::max(glm::length(ship->velocity), room_.ship.speed) +
                          glm::distance(ship->velocity, last->velocity);
      ship->pose.position =
          glide(expected, ship->pose.position, speed, static_cast<float>(frame.seconds));
    }
  });
  ships_ = world.ships;
}

void Smoother::smooth_missiles(const Frame& frame, std::span<const MissileClocks::Ahead> ahead,
                               const RosterBook& roster, World& world) {
  const auto seconds = static_cast<float>(frame.seconds);
  const TickTime settled = time_of(frame.settled);
  next_missiles_.clear();

  merge_by_id(missiles_, world.missiles, [&](const DrawnMissile* last, MissileView* missile) {
    if (missile == nullptr) {
      return;
    }
    DrawnMissile drawn = last != nullptr ? *last : DrawnMissile{.id = missile->id};
    if (last != nullptr && last->opacity > 0) {
      const glm::vec3 expected =
          last->position + velocity_of(*missile) * static_cast<float>(frame.render_seconds);
      const float speed = std::max(missile->speed, room_.weapons[missile->weapon].speed);
      missile->pose.position =
          glide(expected, missile->pose.position, kMissileGlide * speed, seconds);
    }

    const MissileClocks::Ahead* early = ahead.empty() ? nullptr : find_by_id(ahead, missile->id);
    const TickTime time = early != nullptr ? early->time : frame.render;
    const bool awaits_server = time > std::min(frame.render, settled);
    if (awaits_server && last != nullptr && last->opacity > 0 &&
        touches_target(*missile, time, last->position, frame, roster, world)) {
      drawn.opacity = 0;
      drawn.hidden_until = time + kHitMarginSeconds * room_.tick_rate;
    } else if (std::min(frame.render, settled) >= drawn.hidden_until) {
      drawn.opacity = std::min(drawn.opacity + seconds / kFadeInSeconds, 1.0F);
    }

    drawn.position = missile->pose.position;
    missile->opacity = std::min(missile->opacity, drawn.opacity);
    next_missiles_.push_back(drawn);
  });
  std::swap(missiles_, next_missiles_);
}

bool Smoother::passes_through(const MissileView& missile, const RosterEntry& ship, TickTime time,
                              const RosterBook& roster) const {
  const WeaponSpec& weapon = room_.weapons[missile.weapon];
  const int unarmed = arming_ticks(weapon, room_.tick_rate);
  if (unarmed > 0 && time <= time_of(missile.launched + unarmed)) {
    return true;
  }
  const RosterEntry* owner = weapon.passes_teammates ? roster.find(missile.owner) : nullptr;
  return owner != nullptr && owner->team != 0 && owner->team == ship.team;
}

bool Smoother::touches_target(const MissileView& missile, TickTime time, glm::vec3 was,
                              const Frame& frame, const RosterBook& roster,
                              const World& world) const {
  const ShipView* target = find_by_id(world.ships, missile.target);
  const RosterEntry* entry = target != nullptr ? roster.find(target->id) : nullptr;
  return entry != nullptr && entry->traits.solid &&
         !passes_through(missile, *entry, time, roster) &&
         nearest_approach(was - reckoned(*target, -frame.seconds).pose.position,
                          missile.pose.position - target->pose.position) <=
             entry->radius + room_.weapons[missile.weapon].radius;
}

}  // namespace homing
