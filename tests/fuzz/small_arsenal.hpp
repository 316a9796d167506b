#pragma once

#include "homing/game_settings.hpp"

namespace homing {

/// A tiny room in which missiles split, are decoyed and are intercepted within half a second.
inline GameSettings small_arsenal() {
  GameSettings game;
  game.room.level = {.size = 6};
  game.room.weapons = {
      {.name = "carrier",
       .damage = 0,
       .lock_angle = 180,
       .muzzles = {{0.5F, 0, 0}},
       .inherit_velocity = 1,
       .spiral_radius = 0.2F,
       .next = {.weapon = "child", .count = 2, .spread = 20, .after_seconds = 0.1F}},
      {.name = "guard",
       .law = Law::lead,
       .speed = 20,
       .lifetime = 0.4F,
       .radius = 0.5F,
       .damage = 0,
       .lock_angle = 180,
       .intercepts = true},
      {.name = "flare", .turn_rate = 0, .lifetime = 0.2F, .damage = 0, .decoy_range = 9},
      {.name = "child",
       .lifetime = 0.4F,
       .damage = 0,
       .on_target_lost = OnTargetLost::retarget,
       .gravity = 5,
       .aim_offset = {0, 0.2F, 0},
       .seeker_angle = 90}};
  game.room.weapons[0].lock_seconds = 0.1F;
  game.room.weapons[0].locks = 2;
  game.room.weapons[1].magazine = 2;
  game.room.weapons[1].reload_seconds = 0.3F;
  game.room.classes = {
      {"jet", {.acceleration = 9, .strafe_speed = 2, .gravity = 1, .boost_speed = 8}, {0, 1, 2}},
      {"pod", {}, {0}}};
  game.drones = {{.count = 2, .fire_rate = 10},
                 {.fire_rate = 10, .weapon = "guard"},
                 {.fire_rate = 10, .weapon = "flare"}};
  return game;
}

}  // namespace homing
