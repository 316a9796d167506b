#include "embed/room_options.hpp"

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "compact/mesh_codec.hpp"
#include "embed/boundary.hpp"
#include "motion/stages.hpp"
#include "wire/convert.hpp"
#include "world/enums.hpp"
#include "world/weapon_fields.hpp"

namespace homing {
namespace {

template <typename Number>
void require_range(const std::string& name, Number given, double min, double max) {
  // A float is compared as one, since 0.01F is less than 0.01.
  const auto bound = [](double limit) {
    return std::is_same_v<Number, float> ? static_cast<float>(limit) : limit;
  };
  const auto value = static_cast<double>(given);
  if (std::isnan(value) || value < bound(min) || value > bound(max)) {
    std::array<char, 128> range{};
    std::snprintf(range.data(), range.size(), " must be from %.15g to %.15g, not %.9g", min, max,
                  value);
    throw std::invalid_argument(name + range.data());
  }
}

void require_range(const std::string& name, glm::vec3 given, double min, double max) {
  for (int axis = 0; axis < 3; ++axis) {
    require_range(name, given[axis], min, max);
  }
}

std::string item_name(const char* list, std::size_t index) {
  return list + ("[" + std::to_string(index) + "]");
}

template <typename Field>
void check_field(const std::string& name, const WeaponField& field, const Field& value) {
  if constexpr (std::is_same_v<Field, std::string>) {
    require_range(name + "'s length", value.size(), 0, 64);
  } else if constexpr (std::is_enum_v<Field>) {
    require_range(name, static_cast<int>(value), 0, kEnumCount<Field> - 1);
  } else if constexpr (std::is_same_v<Field, std::vector<glm::vec3>>) {
    require_range("the number of " + name, value.size(), 0, kMaxMuzzles);
    for (const glm::vec3& point : value) {
      require_range(name, point, field.min, field.max);
    }
  } else if constexpr (std::is_same_v<Field, NextStage>) {
    require_range(name + ".count", value.count, 1, kMaxChildren);
    require_range(name + ".spread", value.spread, 0, 180);
    require_range(name + ".after_seconds", value.after_seconds, 0, 120);
    require_range(name + ".within", value.within, 0, 100000);
  } else if constexpr (!std::is_same_v<Field, bool>) {
    require_range(name, value, field.min, field.max);
  }
}

void check_weapons(const RoomSpec& room) {
  constexpr double kTopSpeed = 10000;
  require_range("the number of weapons", room.weapons.size(), 1, 64);
  for (std::size_t index = 0; index < room.weapons.size(); ++index) {
    const WeaponSpec& weapon = room.weapons[index];
    const std::string name = item_name("weapons", index) + ".";
    for_each_weapon_field([&](const WeaponField& field, auto member) {
      check_field(name + std::string(field.name), field, weapon.*member);
    });
    if (weapon.top_speed == 0) {
      require_range(name + "speed at the end of its lifetime, without a top_speed,",
                    weapon.speed + weapon.acceleration * weapon.lifetime, 0, kTopSpeed);
    } else if (weapon.acceleration == 0) {
      require_range(name + "top_speed, without an acceleration,", weapon.top_speed, weapon.speed,
                    kTopSpeed);
    }
  }

  for (std::size_t index = 0; index < room.weapons.size(); ++index) {
    const WeaponSpec& weapon = room.weapons[index];
    const bool is_named_once =
        weapon.next.weapon.empty() ||
        std::ranges::count(room.weapons, weapon.next.weapon, &WeaponSpec::name) == 1;
    const std::string fault =
        is_named_once ? fault_in_stages(room, weapon) : "must name exactly one of the weapons";
    if (!fault.empty()) {
      throw std::invalid_argument(item_name("weapons", index) + ".next " + fault);
    }
  }
}

std::shared_ptr<const LevelMesh> mesh_of(const EmbeddedRoomOptions& options) {
  if (options.triangles.empty()) {
    return nullptr;
  }
  require_range("the number of triangles", options.triangles.size(), 0, kMaxMeshTriangles);
  for (const glm::vec3& vertex : options.vertices) {
    require_range("each of vertices", vertex, -kMaxArenaSize, kMaxArenaSize);
  }
  for (const auto& triangle : options.triangles) {
    require_argument(std::ranges::max(triangle) < options.vertices.size(),
                     "a triangle has an index past the last of vertices");
  }
  auto mesh = pack_mesh(options.vertices, options.triangles);
  require_argument(mesh != nullptr, "the triangles have no area, or take over 64 MiB when packed");
  return mesh;
}

Level level_of(const EmbeddedRoomOptions& options) {
  require_range("size", options.size, 1, kMaxArenaSize);
  require_range("the number of spheres and boxes", options.spheres.size() + options.boxes.size(), 0,
                10000);
  Level level{options.size, options.spheres, options.boxes, mesh_of(options)};
  for (std::size_t index = 0; index < level.spheres.size(); ++index) {
    const std::string name = item_name("spheres", index);
    require_range(name + ".centre", level.spheres[index].centre, -kMaxArenaSize, kMaxArenaSize);
    require_range(name + ".radius", level.spheres[index].radius, 0.01, kMaxArenaSize);
  }
  for (std::size_t index = 0; index < level.boxes.size(); ++index) {
    Box& box = level.boxes[index];
    const std::string name = item_name("boxes", index);
    require_range(name + ".centre", box.centre, -kMaxArenaSize, kMaxArenaSize);
    require_range(name + ".size", box.size, 0.01, 2 * kMaxArenaSize);
    require_range(name + ".rotation's length", glm::length(box.rotation), 0, 2);
    box.rotation = glm::normalize(box.rotation);
  }
  return level;
}

int snapshot_rate_of(const EmbeddedRoomOptions& options) {
  constexpr int kUsualRate = 20;
  require_range("snapshot_rate", options.snapshot_rate, 0, options.tick_rate);
  if (options.snapshot_rate != 0) {
    require_argument(options.tick_rate % options.snapshot_rate == 0,
                     "snapshot_rate must divide tick_rate");
    return options.snapshot_rate;
  }
  int nearest = 1;
  for (int rate = 1; rate <= options.tick_rate; ++rate) {
    if (options.tick_rate % rate == 0 &&
        std::abs(rate - kUsualRate) <= std::abs(nearest - kUsualRate)) {
      nearest = rate;
    }
  }
  return nearest;
}

}  // namespace

GameSettings settings_of(const EmbeddedRoomOptions& options) {
  require_range("tick_rate", options.tick_rate, 1, 240);
  require_range("first_tick", count(options.first_tick), 1, 0x1p40);
  require_range("teams", options.teams, 0, 255);
  require_range("most_missiles", options.most_missiles, 1, 2e6);
  require_range("view_radius", options.view_radius, 0, 1e5);
  require_range("max_rewind_seconds", options.max_rewind_seconds, 0, 1);

  GameSettings settings{.room = {.tick_rate = options.tick_rate,
                                 .snapshot_rate = snapshot_rate_of(options),
                                 .level = level_of(options),
                                 .weapons = options.weapons},
                        .missiles_per_room = options.most_missiles,
                        .max_rewind_seconds = options.max_rewind_seconds};
  settings.room.teams.resize(options.teams);
  check_weapons(settings.room);

  constexpr double kLeastSnapshotBytes = 200;
  if (options.bytes_per_second != 0) {
    require_range("bytes_per_second", options.bytes_per_second,
                  kLeastSnapshotBytes * settings.room.snapshot_rate, 1e9);
  }
  return settings;
}

}  // namespace homing
