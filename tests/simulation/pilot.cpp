#include "simulation/pilot.hpp"

#include "client/replica/by_id.hpp"
#include "client/replica/dead_reckoning.hpp"
#include "world/ship_fields.hpp"

namespace homing::sim {

Pilot::Pilot(Player& player, std::uint64_t seed, double shots_per_second)
    : player_(player), dice_(seed), shots_per_second_(shots_per_second) {
  player.on_frame.emplace_back([this](const World& world) { play(world); });
}

void Pilot::play(const World& world) {
  if (player_.now() >= next_turn_) {
    const auto key = [&] { return static_cast<float>(dice_.below(3)) - 1; };
    Controls controls{key(), key(), key(), dice_.chance(0.85) ? 1.0F : 0.0F};
    const RoomSpec& room = player_.core.room();
    if (!is_basic(room.ship) || !room.classes.empty()) {
      controls.strafe_right = key();
      controls.strafe_up = key();
      controls.buttons = static_cast<std::uint16_t>(dice_.below(1 << 16));
      player_.core.choose_class(static_cast<ClassIndex>(dice_.below(room.classes.size() + 2)));
    }
    if (std::ranges::any_of(room.weapons, &WeaponSpec::lock_seconds)) {
      std::vector<ShipId> targets;
      for (std::size_t count = dice_.below(5); count > 0 && !world.ships.empty(); count--) {
        targets.push_back(world.ships[dice_.below(world.ships.size())].id);
      }
      player_.core.lock(static_cast<WeaponIndex>(dice_.below(room.weapons.size())), targets);
    }
    player_.core.steer(controls);
    next_turn_ = player_.now() + 100ms + dice_.up_to(900ms);
  }

  if (!fires || !dice_.chance(shots_per_second_ * to_seconds(player_.frame))) {
    return;
  }
  const ShipView* own = find_by_id(world.ships, player_.ship());
  const ShipId target =
      world.ships.empty() ? ShipId::none : world.ships[dice_.below(world.ships.size())].id;
  const auto weapon = static_cast<WeaponIndex>(dice_.below(player_.core.room().weapons.size()));
  const glm::vec3 aim = own != nullptr ? nose_of(own->pose.rotation) : glm::vec3(0, 0, 1);
  const bool locks_missile =
      player_.core.room().weapons[weapon].intercepts && !world.missiles.empty();
  const ShotId shot =
      locks_missile
          ? player_.core.fire(weapon, aim, world.missiles[dice_.below(world.missiles.size())].id,
                              player_.now())
          : player_.fire(aim, target != player_.ship() ? target : ShipId::none, weapon);
  if (shot != ShotId::none) {
    shots.push_back(shot);
  }
}

void JinkingRules::on_tick(Game& game) {
  StandardRules::on_tick(game);
  for (const ShipStatus& ship : game.ships()) {
    const auto turn = [&] { return game.random() < 0.5F ? -1.0F : 1.0F; };
    game.steer(ship.id, {turn(), turn(), turn(), 1});
  }
}

HostOptions with_jinking_drones() {
  return {.make_rules = [](const std::string&) { return std::make_unique<JinkingRules>(); }};
}

}  // namespace homing::sim
