#include "arena/commands.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/ext/quaternion_geometric.hpp>
#include <limits>

#include "world/message_limits.hpp"
#include "world/ship_fields.hpp"

namespace homing {

ShipId ship_changed_by(const Command& command) {
  const auto ship_of = []<typename Kind>(const Kind& kind) {
    if constexpr (ChangesAShip<Kind>) {
      return kind.ship;
    } else {
      return ShipId::none;
    }
  };
  return std::visit(ship_of, command);
}

bool is_valid(const command::AddShip& ship) {
  return ship.name.size() <= kMaxShipNameBytes &&
         (ship.traits.kind.empty() || is_label(ship.traits.kind)) && is_valid(ship.spec);
}

bool is_valid(const ShipSpec& spec) {
  constexpr float kMaxRate = 1e6F;
  return spec.radius <= kMaxArenaSize &&
         std::ranges::all_of(kShipFields, [&](const ShipField& field) {
           const bool is_health =
               field.member == &ShipSpec::health || field.member == &ShipSpec::crash_damage;
           const float value = spec.*field.member;
           return value >= 0 && value <= (is_health ? std::numeric_limits<float>::max() : kMaxRate);
         });
}

bool is_finite(glm::vec3 vector) {
  return std::isfinite(vector.x) && std::isfinite(vector.y) && std::isfinite(vector.z);
}

std::optional<Pose> confined(const Pose& pose, const Level& level) {
  const float length = glm::length(pose.rotation);
  if (!is_finite(pose.position) || !std::isfinite(length)) {
    return std::nullopt;
  }

  const float half = level.size / 2;
  return Pose{glm::clamp(pose.position, -half, half),
              length > 1e-6F ? pose.rotation / length : Pose{}.rotation};
}

std::optional<Aim> checked_aim(glm::vec3 direction) {
  const float squared = glm::dot(direction, direction);
  return std::isnormal(squared) ? std::optional(to_aim(direction)) : std::nullopt;
}

}  // namespace homing
