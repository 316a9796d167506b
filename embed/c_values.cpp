#include "embed/c_values.hpp"

#include <cstddef>
#include <type_traits>

#include "client/c-api/c_structs.hpp"
#include "motion/missile_rows.hpp"

namespace homing {
namespace {

glm::vec3 from_c(homing_vec3 vector) {
  return {vector.x, vector.y, vector.z};
}

glm::quat from_c(homing_quat rotation) {
  return {rotation.w, rotation.x, rotation.y, rotation.z};
}

homing_vec3 vector_to_c(glm::vec3 vector) {
  return {vector.x, vector.y, vector.z};
}

template <typename Item>
std::span<const Item> array_from_c(const Item* items, std::size_t count) {
  require_argument(items != nullptr || count == 0, "an array is null, but its count is not 0");
  return {items, count};
}

std::vector<glm::vec3> points_from_c(const homing_vec3* items, std::size_t count) {
  std::vector<glm::vec3> points;
  for (const homing_vec3& point : array_from_c(items, count)) {
    points.push_back(from_c(point));
  }
  return points;
}

/// An array whose items the caller knows as `size` bytes long.
template <typename Struct>
std::vector<Struct> structs_from_c(const Struct* items, std::size_t count, std::size_t size,
                                   const Struct& defaults = {}) {
  require_argument(array_from_c(items, count).empty() || size != 0,
                   "weapon_size, sphere_size and box_size must be given with their arrays");
  std::vector<Struct> structs;
  for (std::size_t index = 0; index < count; ++index) {
    const char* item = reinterpret_cast<const char*>(items) + index * size;
    structs.push_back(read_struct(reinterpret_cast<const Struct*>(item), size, defaults));
  }
  return structs;
}

template <typename Field, typename Given>
Field field_from_c(const Given& given) {
  if constexpr (std::is_same_v<Field, std::string>) {
    return given != nullptr ? given : "";
  } else if constexpr (std::is_same_v<Field, glm::vec3>) {
    return from_c(given);
  } else if constexpr (std::is_same_v<Field, std::vector<glm::vec3>>) {
    return points_from_c(given.items, given.count);
  } else if constexpr (std::is_same_v<Field, NextStage>) {
    return {field_from_c<std::string>(given.weapon), given.count, given.spread, given.after_seconds,
            given.within};
  } else if constexpr (std::is_enum_v<Field>) {
    return static_cast<Field>(std::min(given, 255U));  // It must not wrap round into range.
  } else {
    return static_cast<Field>(given);
  }
}

WeaponSpec from_c(const homing_weapon& given) {
  WeaponSpec weapon;
#define HOMING_WEAPON_FIELD(type, member, ...) weapon.member = field_from_c<type>(given.member);
#include "homing/weapon_fields.def"
#undef HOMING_WEAPON_FIELD
  return weapon;
}

SweepFunction sweep_from_c(homing_sweep_function* answer, void* context) {
  if (answer == nullptr) {
    return {};
  }
  return [answer, context](std::span<Sweep> sweeps) {
    std::array<homing_sweep, kTileRows> asked;
    std::ranges::transform(sweeps, asked.begin(), [](const Sweep& sweep) {
      return homing_sweep{vector_to_c(sweep.from), vector_to_c(sweep.to),
                          static_cast<std::uint64_t>(sweep.missile), sweep.share};
    });
    answer(context, asked.data(), sweeps.size());
    for (std::size_t index = 0; index < sweeps.size(); ++index) {
      sweeps[index].share = asked[index].share;
    }
  };
}

std::function<bool(const FireOrder&)> allow_shot_from_c(homing_allow_shot_function* allow,
                                                        void* context) {
  if (allow == nullptr) {
    return {};
  }
  return [allow, context](const FireOrder& order) {
    std::vector<std::uint32_t> others(order.other_targets.size());
    std::ranges::transform(order.other_targets, others.begin(),
                           [](ShipId ship) { return static_cast<std::uint32_t>(ship); });
    const homing_fire_order asked{
        .ship = static_cast<std::uint32_t>(order.ship),
        .weapon = order.weapon,
        .aim = vector_to_c(order.aim),
        .target = static_cast<std::uint32_t>(order.target),
        .target_missile = static_cast<std::uint64_t>(order.target_missile),
        .other_targets = others.data(),
        .other_target_count = others.size()};
    return allow(context, &asked) != 0;
  };
}

void read_scenery(const homing_embedded_room_options& given, EmbeddedRoomOptions& options) {
  for (const auto& sphere : structs_from_c(given.spheres, given.sphere_count, given.sphere_size)) {
    options.spheres.push_back({from_c(sphere.centre), sphere.radius});
  }
  for (const auto& box : structs_from_c(given.boxes, given.box_count, given.box_size)) {
    options.boxes.push_back({from_c(box.centre), from_c(box.size), from_c(box.rotation)});
  }
  options.vertices = points_from_c(given.vertices, given.vertex_count);
  const auto indices = array_from_c(given.indices, 3 * given.triangle_count);
  for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
    options.triangles.push_back({indices[first], indices[first + 1], indices[first + 2]});
  }
}

template <typename Number>
void set_unless_zero(Number& option, Number given) {
  option = given != Number{} ? given : option;
}

/// In C, 0 is the default, so -1 stands for it.
template <typename Number>
void set_unless_zero_or_off(Number& option, Number given) {
  set_unless_zero(option, given);
  option = given == -1 ? 0 : option;
}

std::optional<double> unless_zero(double tick) {
  return tick != 0 ? std::optional(tick) : std::nullopt;
}

}  // namespace

EmbeddedRoomOptions from_c(const homing_embedded_room_options& given) {
  EmbeddedRoomOptions options{.snapshot_rate = given.snapshot_rate,
                              .teams = given.teams,
                              .sweep = sweep_from_c(given.sweep, given.context),
                              .allow_shot = allow_shot_from_c(given.allow_shot, given.context),
                              .view_radius = given.view_radius};
  set_unless_zero(options.tick_rate, given.tick_rate);
  set_unless_zero(options.first_tick, Tick{given.first_tick});
  set_unless_zero(options.most_missiles, given.most_missiles);
  set_unless_zero(options.size, given.size);
  set_unless_zero_or_off(options.bytes_per_second, given.bytes_per_second);
  set_unless_zero_or_off(options.max_rewind_seconds, given.max_rewind_seconds);
  read_scenery(given, options);

  if (given.weapon_count != 0) {
    const WeaponSpec defaults;
    options.weapons.clear();
    for (const homing_weapon& weapon :
         structs_from_c(given.weapons, given.weapon_count, given.weapon_size, to_c(defaults))) {
      options.weapons.push_back(from_c(weapon));
    }
  }
  return options;
}

EmbeddedClientOptions from_c(const homing_embedded_client_options& options) {
  return {sweep_from_c(options.sweep, options.context)};
}

Target from_c(const homing_target& target) {
  require_argument(target.team <= 255, "a target's team must not be above the room's teams");
  return {.id = ShipId{target.id},
          .pose = {from_c(target.position), from_c(target.rotation)},
          .radius = target.radius,
          .team = static_cast<TeamIndex>(target.team),
          .life = target.life};
}

FireOrder from_c(const homing_fire_order& order) {
  return {.ship = ShipId{order.ship},
          .weapon = weapon_from_c(order.weapon),
          .aim = from_c(order.aim),
          .target = ShipId{order.target},
          .target_missile = MissileId{order.target_missile},
          .other_targets = ships_from_c(order.other_targets, order.other_target_count)};
}

FrameMoment from_c(const homing_frame_moment& moment) {
  const OwnTarget own{.pose = {from_c(moment.own_position), from_c(moment.own_rotation)},
                      .velocity = from_c(moment.own_velocity),
                      .tick = unless_zero(moment.own_tick)};
  return {unless_zero(moment.tick), moment.has_own != 0 ? std::optional(own) : std::nullopt};
}

WeaponIndex weapon_from_c(std::uint32_t weapon) {
  require_argument(weapon <= 255, "the room has no such weapon");
  return static_cast<WeaponIndex>(weapon);
}

std::vector<ShipId> ships_from_c(const std::uint32_t* ships, std::size_t count) {
  std::vector<ShipId> ids;
  for (const std::uint32_t ship : array_from_c(ships, count)) {
    ids.push_back(ShipId{ship});
  }
  return ids;
}

homing_hit to_c(const Impact& hit) {
  return {.missile = static_cast<std::uint64_t>(hit.missile),
          .weapon = hit.weapon,
          .by = static_cast<std::uint32_t>(hit.by),
          .ship = static_cast<std::uint32_t>(hit.ship),
          .team = hit.team.value_or(0),
          .position = vector_to_c(hit.position),
          .direct = hit.direct ? 1U : 0U,
          .strength = hit.strength};
}

homing_packet to_c(const Packet& packet) {
  return {static_cast<std::uint64_t>(packet.peer), packet.bytes.data(), packet.bytes.size()};
}

}  // namespace homing
