#include "arena/rules/drone.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <limits>

#include "arena/rules/places.hpp"
#include "motion/trig.hpp"
#include "world/whole_ticks.hpp"

namespace homing {
namespace {

constexpr float kLookoutSeconds = 0.1F;
constexpr Controls kStraightAhead{.throttle = 1};

Tick time_for_new_heading(Game& game) {
  return game.tick() + ticks_covering(1 + 2 * game.random(), game.settings().room.tick_rate);
}

/// The path of a ship that turns to a heading at its full rate.
struct TurnArc {
  TurnArc(const ShipStatus& ship, glm::vec3 heading, float radius) {
    const glm::vec3 nose = nose_of(ship.pose.rotation);
    const glm::vec3 across = heading - nose * glm::dot(nose, heading);
    const float sine_of_turn = glm::length(across);
    const glm::vec3 side = sine_of_turn > 1e-3F ? across / sine_of_turn : glm::vec3(0);
    const glm::vec3 centre = ship.pose.position + side * radius;
    end = centre + (nose * sine_of_turn - side * glm::dot(nose, heading)) * radius;

    const float cosine_of_half = std::sqrt(std::max(1 + glm::dot(nose, heading), 0.0F) / 2);
    const float sine_of_half = glm::distance(nose, heading) / 2;
    middle = centre + (nose * sine_of_half - side * cosine_of_half) * radius;

    // Along an axis on which the ship reverses, the arc reaches further out than its ends.
    furthest = end;
    for (int axis = 0; axis < 3; ++axis) {
      if (nose[axis] * heading[axis] < 0) {
        const float reach = radius * std::sqrt(nose[axis] * nose[axis] + side[axis] * side[axis]);
        furthest[axis] = centre[axis] + std::copysign(reach, nose[axis]);
      }
    }
  }

  glm::vec3 middle;
  glm::vec3 end;
  glm::vec3 furthest;
};

/// How far through the walls a ship at `point` would be, or 0.
float wall_trespass(const Game& game, const ShipSpec& ship, glm::vec3 point) {
  const float limit = game.settings().room.level.size / 2 - 1.25F * ship.radius;
  const glm::vec3 beyond = glm::max(glm::abs(point) - limit, 0.0F);
  return beyond.x + beyond.y + beyond.z;
}

/// 0 if the ship can turn to `heading` and still have space for another turn; more is worse. It
/// stops looking once the danger is above `bearable`.
float danger_of(const Game& game, const ShipStatus& self, glm::vec3 heading,
                float bearable = std::numeric_limits<float>::max()) {
  const ShipSpec& spec = self.spec;
  const float radius =
      std::min(spec.speed / to_radians(spec.turn_rate), game.settings().room.level.size / 4);
  const float sight = 1.1F * radius + spec.speed * kLookoutSeconds;
  const TurnArc arc(self, heading, radius);

  // Touching in the turn is certain, while what lies beyond it may yet be avoided.
  constexpr float kCertain = 4;
  float danger = kCertain * wall_trespass(game, spec, arc.furthest) +
                 wall_trespass(game, spec, arc.end + heading * sight);

  const auto add_if_blocked = [&](float more, glm::vec3 from, glm::vec3 to, float width) {
    const bool is_blocked = danger <= bearable && !game.is_clear(from, to, width);
    danger += is_blocked ? more : 0;
    return is_blocked;
  };

  // All is clear behind a triangle, so the way there must be looked at too.
  const float width = 1.5F * spec.radius;
  if (game.settings().room.level.mesh &&
      !add_if_blocked(kCertain * sight, self.pose.position, arc.middle, 0)) {
    add_if_blocked(kCertain * sight, arc.middle, arc.end + heading * width, 0);
  }

  // Starting ahead of the ship lets one that already touches an obstacle see a way off it.
  add_if_blocked(sight, arc.end + heading * width, arc.end + heading * (1.5F * sight), width);
  add_if_blocked(sight, arc.middle, arc.end, width);
  return danger;
}

/// Null if there is none.
const ShipStatus* random_enemy(Game& game, const ShipStatus& self) {
  const std::span<const ShipStatus> ships = game.ships();
  const auto is_enemy = [&self](const ShipStatus& other) {
    return other.alive && other.traits.lockable && other.id != self.id &&
           !is_same_team(self.team, other.team);
  };

  constexpr int kDraws = 8;
  std::size_t index = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    index = random_index(game, ships.size());
    if (is_enemy(ships[index])) {
      return &ships[index];
    }
  }

  for (std::size_t passed = 1; passed < ships.size(); ++passed) {
    if (const ShipStatus& other = ships[(index + passed) % ships.size()]; is_enemy(other)) {
      return &other;
    }
  }
  return nullptr;
}

}  // namespace

Drone::Drone(Game& game, ShipId ship, const DroneGroup& group)
    : ship_(ship), group_(&group), shots_due_(game.random()) {
  const std::vector<WeaponSpec>& weapons = game.settings().room.weapons;
  const auto weapon = std::ranges::find(weapons, group.weapon, &WeaponSpec::name);
  if (weapon != weapons.end()) {
    weapon_ = static_cast<WeaponIndex>(weapon - weapons.begin());
  }
}

void Drone::spawn(Game& game, const ShipStatus& self) {
  const glm::vec3 position = group_->position ? *group_->position : random_free_place(game, self);
  Pose pose = pose_facing(position, group_->heading ? *group_->heading : random_direction(game));
  if (group_->position) {
    pose.position = free_place_near(game, self, pose);
  }
  game.spawn(ship_, pose);
  game.steer(ship_, group_->speed > 0 ? kStraightAhead : Controls{});

  heading_ = nose_of(pose.rotation);
  turn_ends_ = game.tick();
  next_lookout_ = game.tick();
  next_heading_ = time_for_new_heading(game);
}

void Drone::act(Game& game, const ShipStatus& self) {
  if (group_->speed > 0 && group_->turn_rate > 0) {
    fly(game, self);
  }
  fire(game, self);
}

void Drone::fly(Game& game, const ShipStatus& self) {
  const Tick now = game.tick();
  if (now == turn_ends_) {
    game.steer(ship_, kStraightAhead);
    heading_ = nose_of(self.pose.rotation);
  }

  bool in_danger = false;
  if (now >= next_lookout_) {
    next_lookout_ = now + ticks_within(kLookoutSeconds, game.settings().room.tick_rate);
    in_danger = danger_of(game, self, heading_, 0) > 0;
  }
  if (in_danger || now >= next_heading_) {
    choose_heading(game, self);
  }
}

/// The first safe heading of a few random ones, or else the least dangerous.
void Drone::choose_heading(Game& game, const ShipStatus& self) {
  constexpr int kTries = 24;

  // A turn under way is worth keeping. Flying on is not: at a wall it would always look cheapest.
  glm::vec3 best = heading_;
  float least_danger = game.tick() < turn_ends_ ? danger_of(game, self, heading_)
                                                : std::numeric_limits<float>::max();

  for (int tries = 0; tries < kTries; ++tries) {
    const glm::vec3 heading = random_direction(game);
    const float danger = danger_of(game, self, heading, least_danger);
    if (danger == 0 || danger < least_danger) {
      best = heading;
      least_danger = danger;
    }
    if (danger == 0) {
      break;
    }
  }

  next_heading_ = time_for_new_heading(game);
  if (best != heading_) {
    turn_to(game, self, best);
  }
}

/// A held stick turns the ship about one axis, so a whole turn takes just two commands.
void Drone::turn_to(Game& game, const ShipStatus& self, glm::vec3 heading) {
  const glm::vec3 local = glm::conjugate(self.pose.rotation) * heading;
  const float sideways = std::sqrt(local.x * local.x + local.y * local.y);
  const float seconds =
      arc_cosine(std::clamp(local.z, -1.0F, 1.0F)) / to_radians(self.spec.turn_rate);

  // Eased off a little, so that the turn ends on a whole tick.
  const int tick_rate = game.settings().room.tick_rate;
  const std::int64_t ticks = std::max<std::int64_t>(ticks_covering(seconds, tick_rate), 1);
  const float pull = seconds * static_cast<float>(tick_rate) / static_cast<float>(ticks);
  game.steer(ship_, {.pitch = sideways > 0 ? pull * local.y / sideways : 0,
                     .yaw = sideways > 0 ? pull * local.x / sideways : pull,
                     .throttle = 1});

  heading_ = heading;
  turn_ends_ = game.tick() + ticks;
}

void Drone::fire(Game& game, const ShipStatus& self) {
  shots_due_ += double{group_->fire_rate} / game.settings().room.tick_rate;
  const auto shots = static_cast<int>(shots_due_);
  shots_due_ -= shots;

  for (int shot = 0; shot < shots; ++shot) {
    if (is_defensive(game.settings().room.weapons[weapon_])) {
      if (defence_.fire(game, self, weapon_)) {
        continue;
      }
      shots_due_ = 1;  // It stays ready for the next threat.
      return;
    }
    const ShipStatus* target = random_enemy(game, self);
    if (target == nullptr) {
      return;
    }
    game.launch({ship_, weapon_, nose_of(self.pose.rotation), target->id});
  }
}

}  // namespace homing
