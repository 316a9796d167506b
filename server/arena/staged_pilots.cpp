// The calls with which a ship of the rules flies, locks and fires as a player's does.

#include <algorithm>

#include "arena/staged_game.hpp"
#include "piloting/navigation.hpp"
#include "world/whole_ticks.hpp"

namespace homing {

void StagedGame::set_course(ShipId ship, const Course& course) {
  if (is_flown_by_rules(ship) && is_valid(course)) {
    courses_[ship] = course;
  }
}

void StagedGame::lock(ShipId ship, WeaponIndex weapon, std::span<const ShipId> targets) {
  if (is_flown_by_rules(ship)) {
    fire_control_.add_gunner(ship);
    fire_control_.lock(ship, {weapon, {targets.begin(), targets.end()}});
  }
}

Refusal StagedGame::fire(const FireOrder& order) {
  if (!is_flown_by_rules(order.ship)) {
    return find(order.ship) != nullptr ? Refusal::forbidden : Refusal::not_alive;
  }
  fire_control_.add_gunner(order.ship);
  const FireRequest request{.ship = order.ship,
                            .weapon = order.weapon,
                            .aim = order.aim,
                            .target = order.target,
                            .seen = tick(),
                            .target_missile = order.target_missile};
  const Refusal refusal = fire_control_.check(request, *this);
  if (refusal == Refusal::none) {
    FireOrder locked = order;
    locked.other_targets = fire_control_.other_targets(request);
    launch(locked);
    fire_control_.spend(order.ship, order.weapon);
    shots_.back().is_spent = true;
  }
  return refusal;
}

void StagedGame::follow_courses() {
  const int tick_rate = settings_.room.tick_rate;
  const std::int64_t period =
      std::max<std::int64_t>(ticks_within(kSecondsBetweenSteerings, tick_rate), 1);
  for (const auto& [id, course] : courses_) {
    // The ships take turns, so that no tick bears them all.
    const Ship* flown = arena_.find(id);
    if ((count(tick()) + static_cast<std::uint32_t>(id)) % period != 0 || flown == nullptr ||
        !flown->entry.alive) {
      continue;
    }
    const ShipStatus& ship = *find(id);
    const float cooldown =
        static_cast<float>(flown->momentum.boost) / static_cast<float>(tick_rate);
    const Craft craft{ship.pose, ship.velocity, ship.spec, cooldown};
    set_stick(id, to_stick(steer_safely_for(craft, course, arena_.obstacles())));
  }
}

}  // namespace homing
