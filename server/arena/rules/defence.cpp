#include "arena/rules/defence.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "arena/rules/places.hpp"
#include "motion/missile.hpp"
#include "motion/trig.hpp"
#include "world/whole_ticks.hpp"

namespace homing {
namespace {

/// A lookout reads every missile, so its findings serve for this long.
constexpr float kSecondsBetweenLookouts = 0.1F;

float range_of(const WeaponSpec& weapon) {
  return weapon.intercepts ? weapon.lock_range : weapon.decoy_range;
}

bool is_on_course_for(const ShipStatus& ship, const MissileStatus& missile,
                      const WeaponSpec& weapon) {
  const glm::vec3 line = ship.pose.position - missile.pose.position;
  const glm::vec3 closing = missile.velocity - ship.velocity;
  const glm::vec3 aside = glm::cross(line, closing);
  const float danger = 2 * ship.spec.radius + weapon.radius + weapon.blast_radius;
  return glm::dot(line, closing) > 0 &&
         glm::dot(aside, aside) <= danger * danger * glm::dot(closing, closing);
}

/// Along which a round that flies straight on, and falls, meets `threat`.
glm::vec3 aim_at(const MissileStatus& threat, const ShipStatus& self, const WeaponSpec& weapon,
                 int tick_rate) {
  // The round leaves at the end of the next tick.
  const glm::vec3 line = threat.pose.position - self.pose.position +
                         (threat.velocity - self.velocity) / static_cast<float>(tick_rate);
  const glm::vec3 velocity = threat.velocity - self.velocity * weapon.inherit_velocity;

  // The least positive root of |line + velocity * t| = speed * t, as in the `lead` law.
  const float a = glm::dot(velocity, velocity) - weapon.speed * weapon.speed;
  const float b = glm::dot(line, velocity);
  const float c = glm::dot(line, line);
  const float discriminant = b * b - a * c;
  const float divisor = discriminant >= 0 ? std::sqrt(discriminant) - b : 0;
  const float seconds = divisor > 0 ? std::min(c / divisor, weapon.lifetime) : 0;
  return line + velocity * seconds + glm::vec3(0, weapon.gravity * seconds * seconds / 2, 0);
}

}  // namespace

bool Defence::fire(Game& game, const ShipStatus& self, WeaponIndex weapon) {
  const RoomSpec& room = game.settings().room;
  const WeaponSpec& spec = room.weapons[weapon];
  if (game.tick() >= next_lookout_) {
    next_lookout_ = game.tick() + ticks_covering(kSecondsBetweenLookouts, room.tick_rate);
    look_out(game, self, spec);
  }

  for (std::size_t tried = 0; tried < threats_.size(); ++tried) {
    const std::optional<MissileStatus> threat =
        game.find_missile(threats_[turn_++ % threats_.size()].second);
    if (!threat || glm::distance(threat->pose.position, self.pose.position) > range_of(spec)) {
      continue;
    }
    if (spec.intercepts) {
      game.launch({.ship = self.id,
                   .weapon = weapon,
                   .aim = aim_at(*threat, self, spec, room.tick_rate),
                   .target_missile = threat->id});
      return true;
    }
    if (threat->target == self.id) {
      game.launch({self.id, weapon, -nose_of(self.pose.rotation)});
      return true;
    }
  }
  return false;
}

void Defence::look_out(const Game& game, const ShipStatus& self, const WeaponSpec& weapon) {
  const RoomSpec& room = game.settings().room;
  float fastest = 0;
  for (const WeaponSpec& other : room.weapons) {
    if (other.turn_rate > 0 || !other.intercepts) {
      fastest = std::max(fastest, max_step(other, room.tick_rate));
    }
  }
  const float closing = fastest * static_cast<float>(room.tick_rate) + self.spec.speed;

  threats_.clear();
  turn_ = 0;
  game.visit_missiles(self.pose.position, range_of(weapon) + closing * kSecondsBetweenLookouts,
                      [&](const MissileStatus& missile) {
                        const WeaponSpec& theirs = room.weapons[missile.weapon];
                        const bool is_enemy =
                            missile.owner != self.id && !is_same_team(missile.team, self.team);
                        const bool is_dumb_threat = weapon.intercepts && !is_defensive(theirs) &&
                                                    is_on_course_for(self, missile, theirs);
                        if (is_enemy && (missile.target == self.id || is_dumb_threat)) {
                          threats_.emplace_back(
                              glm::distance(missile.pose.position, self.pose.position), missile.id);
                        }
                      });
  std::ranges::sort(threats_);
}

}  // namespace homing
