#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <span>

#include "motion/stages.hpp"
#include "settings/draft.hpp"
#include "settings/free_space.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

/// One entry of a list, for naming it in an error.
struct ListEntry {
  const SettingsDraft& draft;
  std::string_view list;
  std::size_t index;

  [[noreturn]] void fail(std::string_view key, std::string_view problem) const {
    const std::string entry = fmt::format("{}[{}]", list, index);
    const std::string path = fmt::format("{}.{}", entry, key);
    draft.blame({path, entry}, fmt::format("{} {}", path, problem));
  }
};

std::vector<std::string> weapon_names_of(const RoomSpec& room) {
  std::vector<std::string> names(room.weapons.size());
  std::ranges::transform(room.weapons, names.begin(), &WeaponSpec::name);
  return names;
}

void check_server(const SettingsDraft& draft) {
  const Settings& settings = draft.settings;
  const RoomSpec& room = settings.game.room;

  if (room.tick_rate % room.snapshot_rate != 0) {
    std::vector<int> divisors;
    for (int rate = 1; rate <= room.tick_rate; ++rate) {
      if (room.tick_rate % rate == 0) {
        divisors.push_back(rate);
      }
    }
    draft.blame({"server.snapshot_rate"},
                fmt::format("server.snapshot_rate must divide server.tick_rate ({}), so be one of "
                            "{}, not {}",
                            room.tick_rate, fmt::join(divisors, ", "), room.snapshot_rate));
  }
  constexpr int kLeastBytesPerSnapshot = 200;
  if (const int budget = settings.limits.bytes_per_second;
      budget != 0 && budget < kLeastBytesPerSnapshot * room.snapshot_rate) {
    draft.blame(
        {"limits.bytes_per_second", "server.snapshot_rate"},
        fmt::format("limits.bytes_per_second must be at least {} to carry {} snapshots a second",
                    kLeastBytesPerSnapshot * room.snapshot_rate, room.snapshot_rate));
  }
  if (settings.session.timeout_seconds * static_cast<float>(room.snapshot_rate) < 2) {
    draft.blame({"session.timeout_seconds", "server.snapshot_rate"},
                "session.timeout_seconds must cover at least two snapshots");
  }
  if (settings.server.port != 0 && settings.server.port == settings.server.admin_port &&
      settings.server.bind == settings.server.admin_bind) {
    draft.blame({"server.admin_port", "server.port"},
                fmt::format("server.port and server.admin_port must differ, but both are {}",
                            settings.server.port));
  }
  if (settings.tls.certificate.empty() != settings.tls.key.empty()) {
    draft.blame({"tls.certificate", "tls.key"}, "tls.certificate and tls.key must be set together");
  }
  if (!settings.auth.audience.empty() && settings.auth.secret.empty() &&
      settings.auth.secret_file.empty()) {
    draft.blame(
        {"auth.secret", "auth.secret_file", "auth.audience"},
        "auth.audience is set, but without auth.secret or auth.secret_file no token is checked");
  }
}

void check_room(const SettingsDraft& draft) {
  const RoomSpec& room = draft.settings.game.room;

  if (2 * room.ship.radius >= room.level.size) {
    draft.blame({"ship.radius", "arena.size"}, "arena.size must be more than twice ship.radius");
  }
  for (const std::string& team : room.teams) {
    if (std::ranges::count(room.teams, team) > 1) {
      draft.blame({"rules.teams"}, fmt::format("rules.teams has {} twice", quote_text(team)));
    }
  }
  const std::size_t obstacles = room.level.spheres.size() + room.level.boxes.size();
  if (obstacles > kMaxObstacleSettings) {
    draft.blame({"boxes"}, fmt::format("spheres and boxes must be at most {} together, not {}",
                                       kMaxObstacleSettings, obstacles));
  }
}

void check_reference(const ListEntry& entry, std::string_view key, const std::string& name,
                     const std::vector<std::string>& names) {
  if (name.empty() || std::ranges::count(names, name) > 0) {
    return;
  }
  const std::string given = quote_text(name, field::kMaxNameBytes);
  if (names.empty()) {
    entry.fail(key, fmt::format("is {}, but rules.teams is empty", given));
  }
  entry.fail(key, fmt::format("must be one of \"{}\", not {}", fmt::join(names, "\", \""), given));
}

void check_weapons(const SettingsDraft& draft) {
  const RoomSpec& room = draft.settings.game.room;
  const std::vector<std::string> names = weapon_names_of(room);

  for (std::size_t index = 0; index < room.weapons.size(); ++index) {
    const WeaponSpec& weapon = room.weapons[index];
    const ListEntry entry{draft, "weapons", index};
    if (std::ranges::count(std::span(names).first(index), weapon.name) > 0) {
      entry.fail("name", fmt::format("must be unique, but {} is taken", quote_text(weapon.name)));
    }
    if (weapon.top_speed != 0 && weapon.top_speed < weapon.speed && weapon.acceleration == 0) {
      entry.fail(
          "top_speed",
          fmt::format("must be 0, or at least its speed ({}), unless an acceleration slows it",
                      weapon.speed));
    }
    check_reference(entry, "next.weapon", weapon.next.weapon, names);
    if (const std::string fault = fault_in_stages(room, weapon); !fault.empty()) {
      entry.fail("next", fault);
    }
    if (weapon.top_speed == 0 &&
        weapon.speed + weapon.acceleration * weapon.lifetime > kMaxSpeedSetting) {
      entry.fail("acceleration",
                 fmt::format("takes it past {} m/s. Set its top_speed", kMaxSpeedSetting));
    }
  }
}

void check_classes(const SettingsDraft& draft) {
  const std::vector<ClassSettings>& classes = draft.settings.classes;
  const RoomSpec& room = draft.settings.game.room;
  const std::vector<std::string> weapons = weapon_names_of(room);

  for (std::size_t index = 0; index < classes.size(); ++index) {
    const ClassSettings& given = classes[index];
    const ListEntry entry{draft, "classes", index};
    if (given.name.empty()) {
      entry.fail("name", "must be given");
    }
    if (class_named(room, given.name) != index + 1) {
      entry.fail("name", fmt::format("must be unique, but {} is taken", quote_text(given.name)));
    }
    if (2 * room.classes[index].ship.radius >= room.level.size) {
      entry.fail("radius", "must be less than half of arena.size");
    }
    const std::vector<std::string> carried = given.weapons.value_or(weapons);
    for (const std::string& weapon : carried) {
      check_reference(entry, "weapons", weapon, weapons);
      if (std::ranges::count(carried, weapon) > 1) {
        entry.fail("weapons", fmt::format("has {} twice", quote_text(weapon)));
      }
    }
  }
}

void check_meshes(const SettingsDraft& draft) {
  for (std::size_t index = 0; index < draft.settings.meshes.size(); ++index) {
    if (draft.settings.meshes[index].file.empty()) {
      ListEntry{draft, "meshes", index}.fail("file", "must name a .glb, .gltf or .obj file");
    }
  }
}

void check_start(const ListEntry& entry, const std::optional<glm::vec3>& position,
                 const std::optional<glm::vec3>& heading) {
  const float half = entry.draft.settings.game.room.level.size / 2;
  if (position && glm::any(glm::greaterThan(glm::abs(*position), glm::vec3(half)))) {
    entry.fail("position", fmt::format("must be inside the arena, from -{0} to {0}", half));
  }
  if (heading && glm::length(*heading) < 1e-6F) {
    entry.fail("heading", "must not be [0, 0, 0]");
  }
}

void check_drones(const SettingsDraft& draft) {
  const GameSettings& game = draft.settings.game;
  const std::vector<std::string> weapons = weapon_names_of(game.room);

  int total = 0;
  for (std::size_t index = 0; index < game.drones.size(); ++index) {
    const DroneGroup& group = game.drones[index];
    const ListEntry entry{draft, "drones", index};
    check_reference(entry, "weapon", group.weapon, weapons);
    check_reference(entry, "team", group.team, game.room.teams);
    check_start(entry, group.position, group.heading);

    total += group.count;
    if (total > kMaxDroneSettings) {
      entry.fail("count", fmt::format("makes {} drones, but all groups together may have {}", total,
                                      kMaxDroneSettings));
    }
  }
}

void check_in_the_open(const ListEntry& entry, glm::vec3 position) {
  const Level& level = entry.draft.settings.game.room.level;
  for (std::size_t index = 0; index < level.spheres.size(); ++index) {
    if (glm::distance(position, level.spheres[index].centre) < level.spheres[index].radius) {
      entry.fail("position", fmt::format("is inside spheres[{}]", index));
    }
  }
  for (std::size_t index = 0; index < level.boxes.size(); ++index) {
    const Box& box = level.boxes[index];
    const glm::vec3 local = glm::conjugate(box.rotation) * (position - box.centre);
    if (glm::all(glm::lessThan(glm::abs(local), box.size / 2.0F))) {
      entry.fail("position", fmt::format("is inside boxes[{}]", index));
    }
  }
}

void check_spawn_points(const SettingsDraft& draft) {
  const GameSettings& game = draft.settings.game;
  for (std::size_t index = 0; index < game.spawn_points.size(); ++index) {
    const SpawnPoint& point = game.spawn_points[index];
    const ListEntry entry{draft, "spawn_points", index};
    check_reference(entry, "team", point.team, game.room.teams);
    check_start(entry, point.position, point.heading);
    check_in_the_open(entry, point.position);
  }
}

/// Such as "spheres[2]". Empty if no obstacle fills the arena by itself.
std::string obstacle_that_fills(const Level& level, float ship_radius) {
  for (std::size_t index = 0; index < level.spheres.size(); ++index) {
    if (has_no_free_space({.size = level.size, .spheres = {level.spheres[index]}}, ship_radius)) {
      return fmt::format("spheres[{}]", index);
    }
  }
  for (std::size_t index = 0; index < level.boxes.size(); ++index) {
    if (has_no_free_space({.size = level.size, .boxes = {level.boxes[index]}}, ship_radius)) {
      return fmt::format("boxes[{}]", index);
    }
  }
  return {};
}

/// Otherwise every spawn, and every drone's turn, would search for space in vain.
void check_free_space(const SettingsDraft& draft) {
  const RoomSpec& room = draft.settings.game.room;
  float radius = room.ship.radius;
  for (const ShipClass& ship_class : room.classes) {
    radius = std::min(radius, ship_class.ship.radius);
  }
  if (!has_no_free_space(room.level, radius)) {
    return;
  }

  const std::string one = obstacle_that_fills(room.level, radius);
  draft.blame({one, "arena.size", "spheres", "boxes"},
              fmt::format("the level has no free space: {} the arena, so a ship of radius {} fits "
                          "nowhere. Obstacles are solid all through. Shrink them, or raise "
                          "arena.size from {}",
                          one.empty() ? "its spheres and boxes together fill" : one + " fills",
                          radius, room.level.size));
}

}  // namespace

void cross_check(const SettingsDraft& draft) {
  check_server(draft);
  check_room(draft);
  check_weapons(draft);
  check_classes(draft);
  check_meshes(draft);
  check_drones(draft);
  check_spawn_points(draft);
  check_free_space(draft);
}

std::vector<std::string> keys_without_effect(const SettingsDraft& draft) {
  const RoomSpec& room = draft.settings.game.room;
  std::vector<std::string> warnings;
  const auto warn_if = [&](bool holds, const std::string& path, std::string_view problem) {
    if (const auto origin = draft.origins.find(path); holds && origin != draft.origins.end()) {
      warnings.push_back(fmt::format("{}: {} {}", origin->second, path, problem));
    }
  };
  const auto check_boost = [&](const std::string& table, const ShipSpec& ship) {
    constexpr std::string_view kNoBoost = "does nothing without a boost_speed";
    warn_if(ship.boost_speed == 0 && ship.boost_seconds > 0, table + ".boost_seconds", kNoBoost);
    warn_if(ship.boost_speed == 0 && ship.boost_cooldown > 0, table + ".boost_cooldown", kNoBoost);
    warn_if(ship.boost_speed > 0 && ship.boost_seconds == 0, table + ".boost_speed",
            "lasts for one tick without boost_seconds");
  };

  for (std::size_t index = 0; index < room.weapons.size(); ++index) {
    const WeaponSpec& weapon = room.weapons[index];
    const std::string table = fmt::format("weapons[{}]", index);
    warn_if(weapon.locks > weapon.salvo, table + ".locks",
            fmt::format("is above its salvo ({}), so some targets get no missile", weapon.salvo));
    warn_if(weapon.reload_seconds > 0 && weapon.magazine == 0, table + ".reload_seconds",
            "does nothing without a magazine");
  }
  // With classes, [ship] may hold half of a boost for them to complete.
  if (room.classes.empty()) {
    check_boost("ship", room.ship);
  }
  for (std::size_t index = 0; index < room.classes.size(); ++index) {
    check_boost(fmt::format("classes[{}]", index), room.classes[index].ship);
  }
  return warnings;
}

}  // namespace homing
