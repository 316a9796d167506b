#include "arena/split_triggers.hpp"

#include <cmath>

#include "arena/collisions.hpp"
#include "motion/stages.hpp"

namespace homing {
namespace {

/// Swept, so that a fast missile cannot skip past.
bool came_within(float range, const Targets::Entry& target, const FlownRows& rows, std::size_t row,
                 float dt) {
  const glm::vec3 end = rows.position(row) - target.position;

  // Most are ruled out by a bound on how far the two can have closed in a tick.
  const glm::vec3 velocity = target.velocity;
  const float speed = std::abs(velocity.x) + std::abs(velocity.y) + std::abs(velocity.z);
  const float reach = (range + rows.longest_step + speed * dt) * 1.001F + 0.01F;
  if (end.x * end.x + end.y * end.y + end.z * end.z > reach * reach) {
    return false;
  }

  const glm::vec3 path = rows.position(row) - rows.from(row) - velocity * dt;
  return first_touch(end - path, path, range).has_value();
}

}  // namespace

void find_splitting(const WeaponSpec& weapon, int tick_rate, Tick tick, const Targets& targets,
                    const FlownRows& rows, std::vector<MissileId>& splitting) {
  const std::optional<int> age = split_age(weapon, tick_rate);
  const float range = weapon.next.within;
  const float dt = 1 / static_cast<float>(tick_rate);

  for (std::size_t row = 0; row < rows.size; ++row) {
    if (rows.removed(row)) {
      continue;
    }
    bool splits = age && tick - rows.launched[row] >= *age;
    if (const std::int32_t slot = rows.targets[row]; !splits && range > 0 && slot >= 0) {
      const Targets::Entry& target =
          slot == kChasesMissile ? rows.chases[row].seen : targets.entries()[slot];
      splits = came_within(range, target, rows, row, dt);
    }
    if (splits) {
      splitting.push_back(rows.ids[row]);
    }
  }
}

}  // namespace homing
