#include "scripting/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "arena/commands.hpp"
#include "motion/trig.hpp"
#include "script/fields.hpp"
#include "world/enums.hpp"
#include "world/message_limits.hpp"
#include "world/ship_fields.hpp"
#include "world/weapon_fields.hpp"

namespace homing::script {
namespace {

constexpr auto kShipSpecKeys = [] {
  std::array<std::string_view, kShipFields.size()> keys;
  std::ranges::transform(kShipFields, keys.begin(), &ShipField::name);
  return keys;
}();

/// The place among `names`, from 1, that a number or a name stands for.
template <typename Item, typename Name>
int check_place(lua_State* lua, int index, const char* what, const std::vector<Item>& items,
                Name name_of_item, lua_Integer least) {
  int is_whole = 0;
  const lua_Integer number = lua_tointegerx(lua, index, &is_whole);
  if (lua_type(lua, index) == LUA_TSTRING) {
    const auto found = std::ranges::find(items, check_text(lua, index), name_of_item);
    if (found != items.end()) {
      return static_cast<int>(found - items.begin()) + 1;
    }
  } else if (is_whole != 0 && number >= least && number <= std::ssize(items)) {
    return static_cast<int>(number);
  }

  std::string known;
  for (std::size_t place = 0; place < items.size(); ++place) {
    known += fmt::format("{}{} \"{}\"", place > 0 ? ", " : "", place + 1,
                         std::invoke(name_of_item, items[place]));
  }
  raise_error(lua,
              fmt::format("the room has no {} {}; it has {}", what,
                          luaL_tolstring(lua, index, nullptr), known.empty() ? "none" : known));
}

WeaponIndex weapon_in(lua_State* lua, const Fields& fields, const RoomSpec& room) {
  return fields.any("weapon", [&](int index) { return check_weapon(lua, index, room); })
      .value_or(0);
}

std::optional<TeamIndex> team_in(lua_State* lua, const Fields& fields, const RoomSpec& room) {
  return fields.any("team", [&](int index) { return optional_team(lua, index, room); });
}

float number_in(const Fields& fields, const char* key, double least, double most, float fallback) {
  return static_cast<float>(fields.number(key, least, most).value_or(fallback));
}

glm::quat check_rotation(lua_State* lua, int index) {
  const Fields fields(lua, index, "rotation", {"x", "y", "z", "w"});
  const auto part = [&](const char* key) { return number_in(fields, key, -1e9, 1e9, 0); };
  return {part("w"), part("x"), part("y"), part("z")};
}

MissileId missile_in(const Fields& fields, const char* key) {
  return static_cast<MissileId>(
      fields.whole(key, 0, std::numeric_limits<std::int64_t>::max()).value_or(0));
}

std::vector<ShipId> other_targets_in(lua_State* lua, const Fields& fields) {
  std::vector<ShipId> targets;
  fields.each("other_targets", [&] {
    const std::optional<ShipId> ship = to_ship_id(lua, lua_gettop(lua));
    if (!ship) {
      fields.refuse("other_targets must be a list of ships or their ids");
    }
    if (targets.size() < kMaxLocks) {
      targets.push_back(*ship);
    }
  });
  return targets;
}

void set_weapon(lua_State* lua, WeaponIndex weapon) {
  set_field(lua, "weapon", weapon + 1);
}

}  // namespace

// ---- To Lua

void set_fields(lua_State* lua, const Pose& pose) {
  set_field(lua, "position", pose.position);
  lua_createtable(lua, 0, 4);
  set_field(lua, "x", pose.rotation.x);
  set_field(lua, "y", pose.rotation.y);
  set_field(lua, "z", pose.rotation.z);
  set_field(lua, "w", pose.rotation.w);
  lua_setfield(lua, -2, "rotation");
}

void set_fields(lua_State* lua, const ShipSpec& spec) {
  for (const ShipField& field : kShipFields) {
    push(lua, field.name);
    push(lua, spec.*field.member);
    lua_rawset(lua, -3);
  }
}

void set_fields(lua_State* lua, const ShipClass& ship_class) {
  std::vector<int> weapons;
  weapons.reserve(ship_class.weapons.size());
  for (const WeaponIndex weapon : ship_class.weapons) {
    weapons.push_back(weapon + 1);
  }
  set_field(lua, "name", ship_class.name);
  set_field(lua, "ship", ship_class.ship);
  set_field(lua, "weapons", weapons);
}

void set_fields(lua_State* lua, const Controls& controls) {
  set_field(lua, "pitch", controls.pitch);
  set_field(lua, "yaw", controls.yaw);
  set_field(lua, "roll", controls.roll);
  set_field(lua, "throttle", controls.throttle);
  set_field(lua, "strafe_right", controls.strafe_right);
  set_field(lua, "strafe_up", controls.strafe_up);
  set_field(lua, "buttons", controls.buttons);
}

void set_fields(lua_State* lua, const ShipTraits& traits) {
  set_field(lua, "kind", traits.kind);
  set_field(lua, "lockable", traits.lockable);
  set_field(lua, "solid", traits.solid);
  set_field(lua, "listed", traits.listed);
}

void set_fields(lua_State* lua, const NextStage& next) {
  set_field(lua, "weapon", next.weapon);
  set_field(lua, "count", next.count);
  set_field(lua, "spread", next.spread);
  set_field(lua, "after_seconds", next.after_seconds);
  set_field(lua, "within", next.within);
}

void set_fields(lua_State* lua, const WeaponSpec& weapon) {
  for_each_weapon_field([&]<typename T>(const WeaponField& field, T WeaponSpec::* member) {
    push(lua, field.name);
    if constexpr (std::is_enum_v<T>) {
      push(lua, spelling(weapon.*member));
    } else {
      push(lua, weapon.*member);
    }
    lua_rawset(lua, -3);
  });
}

void set_fields(lua_State* lua, const SpawnPoint& point) {
  set_field(lua, "position", point.position);
  set_field(lua, "heading", point.heading);
  set_field(lua, "team", point.team);
}

void set_fields(lua_State* lua, const DroneGroup& group) {
  set_field(lua, "count", group.count);
  set_field(lua, "speed", group.speed);
  set_field(lua, "turn_rate", group.turn_rate);
  set_field(lua, "fire_rate", group.fire_rate);
  set_field(lua, "weapon", group.weapon);
  set_field(lua, "team", group.team);
  set_field(lua, "position", group.position);
  set_field(lua, "heading", group.heading);
}

void set_fields(lua_State* lua, const RoomSpec& room) {
  set_field(lua, "tick_rate", room.tick_rate);
  set_field(lua, "snapshot_rate", room.snapshot_rate);
  set_field(lua, "ship", room.ship);
  set_field(lua, "weapons", room.weapons);
  set_field(lua, "teams", room.teams);
  set_field(lua, "score_limit", room.score_limit);
  set_field(lua, "classes", room.classes);

  // Without its obstacles, which could take all of a script's memory.
  lua_newtable(lua);
  set_field(lua, "size", room.level.size);
  lua_setfield(lua, -2, "level");
}

void set_fields(lua_State* lua, const GameSettings& settings) {
  set_field(lua, "room", settings.room);
  set_field(lua, "seed", settings.seed);
  set_field(lua, "missiles_per_room", settings.missiles_per_room);
  set_field(lua, "max_rewind_seconds", settings.max_rewind_seconds);
  set_field(lua, "spawn_points", settings.spawn_points);
  set_field(lua, "drones", settings.drones);
  set_field(lua, "respawn_seconds", settings.respawn_seconds);
  set_field(lua, "friendly_fire", settings.friendly_fire);
  set_field(lua, "spawn_protection_seconds", settings.spawn_protection_seconds);
  set_field(lua, "config", settings.config);
  set_field(lua, "mode", settings.mode);
  set_field(lua, "modes", settings.modes);
}

void set_fields(lua_State* lua, const FireOrder& order) {
  set_field(lua, "ship", order.ship);
  set_weapon(lua, order.weapon);
  set_field(lua, "aim", order.aim);
  set_field(lua, "target", order.target);
  set_field(lua, "target_missile", order.target_missile);
  set_field(lua, "other_targets", order.other_targets);
}

void set_fields(lua_State* lua, const LaunchResult& result) {
  set_field(lua, "order", result.order);
  set_field(lua, "first_missile", result.first_missile);
  set_field(lua, "missiles", result.missiles);
}

void set_fields(lua_State* lua, const MissileStatus& missile) {
  set_field(lua, "id", missile.id);
  set_weapon(lua, missile.weapon);
  set_field(lua, "owner", missile.owner);
  set_field(lua, "team", missile.team);
  set_field(lua, "target", missile.target);
  set_field(lua, "target_missile", missile.target_missile);
  set_field(lua, "ancestor", missile.ancestor);
  set_field(lua, "pose", missile.pose);
  set_field(lua, "position", missile.pose.position);
  set_field(lua, "velocity", missile.velocity);
}

void set_fields(lua_State* lua, const Impact& impact) {
  set_field(lua, "missile", impact.missile);
  set_weapon(lua, impact.weapon);
  set_field(lua, "by", impact.by);
  set_field(lua, "ship", impact.ship);
  set_field(lua, "position", impact.position);
  set_field(lua, "direct", impact.direct);
  set_field(lua, "team", impact.team);
  set_field(lua, "strength", impact.strength);
}

void set_fields(lua_State* lua, const Event& event) {
  set_field(lua, "type", name_of(event.type));
  set_weapon(lua, event.weapon);
  set_field(lua, "tick", event.tick);
  set_field(lua, "missile", event.missile);
  set_field(lua, "ship", event.ship);
  set_field(lua, "by", event.by);
  set_field(lua, "position", event.position);
  set_field(lua, "offset", event.offset);
}

void set_fields(lua_State* lua, const RayHit& hit) {
  set_field(lua, "position", hit.position);
  set_field(lua, "distance", hit.distance);
  set_field(lua, "ship", hit.ship);
}

// ---- From Lua

Pose check_pose(lua_State* lua, int index) {
  if (const auto position = to_vector(lua, index)) {
    return {.position = *position};
  }
  if (!lua_istable(lua, index) || lua_getfield(lua, index, "position") == LUA_TNIL) {
    raise_error(lua, "expected a pose, or a position with finite numbers x, y and z");
  }
  lua_pop(lua, 1);

  const Fields fields(lua, index, "pose", {"position", "rotation"});
  const auto rotation = fields.any("rotation", [&](int at) { return check_rotation(lua, at); });
  return {fields.vector("position").value_or(glm::vec3(0)), rotation.value_or(Pose{}.rotation)};
}

WeaponIndex check_weapon(lua_State* lua, int index, const RoomSpec& room) {
  return static_cast<WeaponIndex>(
      check_place(lua, index, "weapon", room.weapons, &WeaponSpec::name, 1) - 1);
}

ClassIndex check_class(lua_State* lua, int index, const RoomSpec& room) {
  return static_cast<ClassIndex>(
      check_place(lua, index, "class", room.classes, &ShipClass::name, 1));
}

TeamIndex optional_team(lua_State* lua, int index, const RoomSpec& room) {
  return lua_isnoneornil(lua, index) ? 0
                                     : static_cast<TeamIndex>(check_place(
                                           lua, index, "team", room.teams, std::identity{}, 0));
}

ShipSpec optional_ship_spec(lua_State* lua, int index, ShipSpec spec) {
  if (lua_isnoneornil(lua, index)) {
    return spec;
  }
  const Fields fields(lua, index, "spec", kShipSpecKeys);
  for (const ShipField& field : kShipFields) {
    // An object that marks a zone may be larger than any ship.
    const double most = field.member == &ShipSpec::radius ? kMaxArenaSize : field.max;
    spec.*field.member =
        number_in(fields, std::string(field.name).c_str(), 0, most, spec.*field.member);
  }
  return spec;
}

/// Past its range the stick is at its stop, so a script need not clamp what it computes.
Controls check_controls(lua_State* lua, int index) {
  const Fields fields(lua, index, "steer",
                      {"pitch", "yaw", "roll", "throttle", "strafe_right", "strafe_up", "buttons"});
  const auto axis = [&](const char* key) { return number_in(fields, key, -1e9, 1e9, 0); };
  return {.pitch = axis("pitch"),
          .yaw = axis("yaw"),
          .roll = axis("roll"),
          .throttle = axis("throttle"),
          .strafe_right = axis("strafe_right"),
          .strafe_up = axis("strafe_up"),
          .buttons = static_cast<std::uint16_t>(fields.whole("buttons", 0, 0xFFFF).value_or(0))};
}

ObjectSpec check_object(lua_State* lua, int index, const RoomSpec& room) {
  const Fields fields(
      lua, index, "add_object",
      {"kind", "name", "pose", "position", "spec", "team", "lockable", "solid", "listed"});
  ObjectSpec object;
  object.kind = fields.text("kind").value_or("");
  if (!is_label(object.kind)) {
    fields.refuse(std::string(explain(Rejection::bad_label)));
  }
  object.name = fields.text("name").value_or("");
  object.pose = fields.any("pose", [&](int at) { return check_pose(lua, at); }).value_or(Pose{});
  object.pose.position = fields.vector("position").value_or(object.pose.position);
  const auto read_spec = [&](int at) { return optional_ship_spec(lua, at, object.spec); };
  object.spec = fields.any("spec", read_spec).value_or(object.spec);
  object.team = team_in(lua, fields, room).value_or(0);
  object.lockable = fields.flag("lockable").value_or(object.lockable);
  object.solid = fields.flag("solid").value_or(object.solid);
  object.listed = fields.flag("listed").value_or(object.listed);
  return object;
}

FireOrder check_fire_order(lua_State* lua, int index, const char* call, const Game& game) {
  const Fields fields(lua, index, call,
                      {"ship", "weapon", "aim", "target", "target_missile", "other_targets"});
  FireOrder order{.ship = fields.ship("ship"),
                  .weapon = weapon_in(lua, fields, game.settings().room),
                  .target = fields.ship("target"),
                  .target_missile = missile_in(fields, "target_missile"),
                  .other_targets = other_targets_in(lua, fields)};
  if (order.ship == ShipId::none) {
    fields.refuse("it needs the ship that fires");
  }
  if (order.target_missile != MissileId::none &&
      !game.settings().room.weapons[order.weapon].intercepts) {
    fields.refuse("target_missile needs a weapon that intercepts");
  }
  if (order.target == ShipId::none && !order.other_targets.empty()) {
    fields.refuse("other_targets needs a target");
  }
  if (const ShipStatus* shooter = game.find(order.ship)) {
    order.aim = nose_of(shooter->pose.rotation);
  }
  order.aim = fields.vector("aim").value_or(order.aim);
  if (!checked_aim(order.aim)) {
    fields.refuse("aim must not be zero");
  }
  return order;
}

Impact check_impact(lua_State* lua, int index, const RoomSpec& room) {
  const Fields fields(
      lua, index, "impact",
      {"missile", "weapon", "by", "ship", "position", "direct", "team", "strength"});
  return {.missile = missile_in(fields, "missile"),
          .weapon = weapon_in(lua, fields, room),
          .by = fields.ship("by"),
          .ship = fields.ship("ship"),
          .position = fields.vector("position").value_or(glm::vec3(0)),
          .direct = fields.flag("direct").value_or(true),
          .team = team_in(lua, fields, room),
          .strength = number_in(fields, "strength", 0, 1e9, 1)};
}

}  // namespace homing::script
