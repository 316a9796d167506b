#pragma once

#include "end-to-end/support/server_process.hpp"

namespace homing::test {

/// Runs echo-game/rules.lua. Its mode "wide" has a wall ahead and one weapon, and "brief" finishes
/// as soon as it has a player.
inline ServerSetup echo_game() {
  const std::string folder = HOMING_TESTS_DIR "/end-to-end/echo-game/";
  return {.toml = "rules.script = '" + folder + "rules.lua'\n" +  //
                  "modes.wide = '" + folder + "wide.toml'\n" +    //
                  "modes.brief = '" + folder + "brief.toml'\n" + R"(
drones = []
spheres = []
boxes = []
arena.size = 50
spawn_points = [{ position = [0, 0, 0], heading = [0, 0, 1] }]
weapons = [{ name = "dart" }, { name = "spare" }]
)"};
}

}  // namespace homing::test
