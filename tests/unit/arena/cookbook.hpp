#pragma once

// Plays the recipes of docs/guidance.md, for their tests and for their pictures. The weapons are
// read from the page itself. Only the ships and the shots are here.

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>

#include "settings/load.hpp"
#include "unit/arena/stage.hpp"

namespace homing::cookbook {

struct Pilot {
  glm::vec3 position{0};
  glm::vec3 heading{1, 0, 0};
  Stick stick{};
};

/// Ships are numbered from 0, with any drones of the recipe before the pilots.
struct Shot {
  float seconds = 0;
  std::size_t ship = 0;
  std::optional<std::size_t> target;
  bool is_recipe = true;  ///< Otherwise it is a missile with the default settings.
};

struct Demo {
  std::string name;  ///< Of its picture, and of the first weapon in its recipe.
  bool is_side_view = false;
  std::vector<Box> boxes;
  std::vector<Pilot> pilots;
  std::vector<Shot> shots;
  float seconds = 8;  ///< It ends sooner if no missile is left.
};

inline std::vector<Demo> demos() {
  constexpr Stick kHardLeft{.yaw = -45, .throttle = 255};
  constexpr glm::vec3 kAhead{1, 0, 0};
  return {{.name = "dogfight",
           .pilots = {{{-14, 0, -3}, kAhead, kFullThrottle}, {{2, 0, 4}, {0, 0, -1}, kHardLeft}},
           .shots = {{0, 0, 1}, {0.5F, 0, 1}}},
          {.name = "top-attack",
           .is_side_view = true,
           .boxes = {{{0, -1.1F, 0}, {40, 1, 40}}},
           .pilots = {{{-16, 0, 0}}, {{14, 0, 0}}},
           .shots = {{0, 0, 1}}},
          {.name = "cluster",
           .is_side_view = true,
           .boxes = {{{0, -1.1F, 0}, {40, 1, 40}}},
           .pilots = {{{-16, 7, 0}}, {{8, 0, 0}}, {{4, 0, 1}}, {{12, 0, -1}}},
           .shots = {{0, 0, 1}}},
          {.name = "swarm",
           .pilots = {{{-14, 0, 0}}, {{4, 0, -4}, {0, 0, 1}, {.throttle = 100}}, {{14, 0, -2}}},
           .shots = {{0, 0, 1}}},
          {.name = "mine",
           .pilots = {{{0, 0, 0}, kAhead, kFullThrottle},
                      {{-14, 0, 1.5F}, kAhead, kFullThrottle},
                      {{-15, 0, -2.5F}, kAhead, kFullThrottle}},
           .shots = {{0, 0}}},
          {.name = "flare",
           .pilots = {{{-2, 0, 2}, kAhead, {.throttle = 180}}, {{-14, 0, -2}}},
           .shots = {{0, 1, 0, false}, {1.5F, 0}},
           .seconds = 6},
          {.name = "gun",
           .pilots = {{{-18, 0, 5}}, {{-20, 0, -4}}, {{14, 0, 4}, -kAhead}},
           .shots = {{0, 1, 0, false}, {0, 2, 0, false}, {0, 3, 0, false}}}};
}

inline Demo demo_named(std::string_view name) {
  for (Demo& demo : demos()) {
    if (demo.name == name) {
      return demo;
    }
  }
  throw std::invalid_argument("no demo is called " + std::string(name));
}

inline std::string read_text(const std::filesystem::path& file) {
  const std::ifstream stream(file);
  if (!stream) {
    throw std::runtime_error("cannot read " + file.string());
  }
  return (std::ostringstream() << stream.rdbuf()).str();
}

inline std::filesystem::path docs_folder() {
  return std::filesystem::path(HOMING_TESTS_DIR).parent_path() / "docs";
}

inline std::filesystem::path picture_of(const Demo& demo) {
  return docs_folder() / "images" / ("recipe-" + demo.name + ".svg");
}

/// The text of each TOML block on the page.
inline std::vector<std::string> recipes() {
  std::vector<std::string> blocks;
  std::istringstream page(read_text(docs_folder() / "guidance.md"));
  bool is_inside = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      is_inside = line.starts_with("```toml");
      blocks.resize(blocks.size() + (is_inside ? 1 : 0));
    } else if (is_inside) {
      blocks.back() += line + '\n';
    }
  }
  return blocks;
}

inline std::string recipe_for(const Demo& demo) {
  for (const std::string& recipe : recipes()) {
    if (parse_settings(recipe).game.room.weapons.front().name == demo.name) {
      return recipe;
    }
  }
  throw std::runtime_error("docs/guidance.md has no recipe that starts with " + demo.name);
}

/// The recipe, with the default weapon after its own.
inline GameSettings settings_for(const Demo& demo) {
  const std::string recipe = recipe_for(demo);
  GameSettings settings = parse_settings(recipe).game;
  if (recipe.find("[[drones]]") == std::string::npos) {
    settings.drones.clear();
  }
  settings.room.weapons.emplace_back();
  settings.room.level.boxes = demo.boxes;
  return settings;
}

/// A demo, played in a real match. Its shots are players', so they must pass every check.
class Flight {
 public:
  struct Path {
    WeaponIndex weapon = 0;
    std::vector<glm::vec3> points;  ///< One for each tick.
  };

  explicit Flight(const Demo& demo) : Flight(demo, settings_for(demo)) {}

  Flight(const Demo& demo, const GameSettings& settings) : stage(settings) {
    for (const Pilot& pilot : demo.pilots) {
      stage.place(pilot.position, pilot.heading);
    }
    for (const Ship& ship : stage.arena().ships()) {
      ships.push_back(ship.entry.id);
    }
    const auto pilots = std::span(ships).last(demo.pilots.size());
    for (std::size_t index = 0; index < pilots.size(); ++index) {
      stage.match.steer(pilots[index], demo.pilots[index].stick);
    }

    const int rate = settings.room.tick_rate;
    std::span<const Shot> due = demo.shots;
    for (int tick = 0; tick < nearest_ticks(demo.seconds, rate); ++tick) {
      for (; !due.empty() && nearest_ticks(due[0].seconds, rate) <= tick; due = due.subspan(1)) {
        fire(due[0]);
      }
      record(stage.step());
      if (due.empty() && stage.arena().missiles().size() == 0) {
        break;
      }
    }
  }

  /// The hits and blasts that reached a ship.
  [[nodiscard]] std::vector<Impact> impacts_on(std::size_t ship) const {
    std::vector<Impact> impacts = stage.rules->impacts;
    std::erase_if(impacts, [&](const Impact& impact) { return impact.ship != ships.at(ship); });
    return impacts;
  }

  Stage stage;
  std::vector<ShipId> ships;
  std::map<ShipId, std::vector<glm::vec3>> ship_paths;
  std::map<MissileId, Path> paths;

 private:
  void fire(const Shot& shot) {
    const Arena& arena = stage.arena();
    const ShipId ship = ships.at(shot.ship);
    stage.match.fire(
        {.ship = ship,
         .shot = ShotId{1},
         .weapon = static_cast<WeaponIndex>(shot.is_recipe ? 0 : arena.room().weapons.size() - 1),
         .aim = stage.ship(ship).pose.rotation * kForward,
         .target = shot.target ? ships.at(*shot.target) : ShipId::none,
         .seen = arena.tick()});
  }

  void record(const TickReport& report) {
    for (const ShotResult& result : report.shot_results) {
      if (result.refusal != Refusal::none) {
        throw std::runtime_error("a shot of the demo got Refusal number " +
                                 std::to_string(static_cast<int>(result.refusal)));
      }
    }
    for (const Encounter& decoying : report.decoyings) {
      stage.events.push_back(decoying.event);
    }
    for (const Ship& ship : stage.arena().ships()) {
      if (ship.entry.alive && !has_died(ship.entry.id)) {
        ship_paths[ship.entry.id].push_back(ship.pose.position);
      }
    }
    for (const Missile& missile : stage.missiles()) {
      paths[missile.id].weapon = missile.weapon;
      paths[missile.id].points.push_back(missile.pose.position);
    }
    for (const Event& end : report.missile_ends) {
      paths[end.missile].points.push_back(end.position);
    }
  }

  [[nodiscard]] bool has_died(ShipId ship) const {
    return std::ranges::count(stage.all(EventType::destroyed), ship, &Event::ship) > 0;
  }
};

}  // namespace homing::cookbook
