#include "scripting/game_calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "script/course.hpp"
#include "scripting/script_rules.hpp"
#include "scripting/ship_tables.hpp"
#include "scripting/tables.hpp"
#include "world/weapon_fields.hpp"

namespace homing::script {
namespace {

constexpr const char* kSettingsKey = "settings";  ///< In the registry.

/// As Game::add_ship says.
constexpr std::size_t kMaxAddedNameBytes = 255;

Game& to_read(lua_State* lua) {
  return ScriptRules::of(lua).check_game(lua);
}

Game& to_change(lua_State* lua) {
  return ScriptRules::of(lua).check_game_to_change(lua);
}

ShipId check_ship_id(lua_State* lua, int index) {
  luaL_argexpected(lua, !lua_isnoneornil(lua, index), index, "a ship or its id");
  return optional_ship_id(lua, index);
}

MissileId check_missile_id(lua_State* lua, int index) {
  if (lua_istable(lua, index)) {
    lua_getfield(lua, index, "id");
    lua_replace(lua, index);
  }
  luaL_argexpected(lua, lua_type(lua, index) == LUA_TNUMBER, index, "a missile or its id");
  return static_cast<MissileId>(luaL_checkinteger(lua, index));
}

float check_float(lua_State* lua, int index) {
  const double number = luaL_checknumber(lua, index);
  luaL_argcheck(lua, std::abs(number) <= std::numeric_limits<float>::max(), index,
                "the number must be finite");
  return static_cast<float>(number);
}

float optional_radius(lua_State* lua, int index) {
  return luaL_opt(lua, check_float, index, 0);
}

void check_name(lua_State* lua, std::string_view name) {
  if (name.size() > kMaxAddedNameBytes) {
    raise_error(lua, fmt::format("a ship's name may have at most {} bytes", kMaxAddedNameBytes));
  }
}

int raise_if_rejected(lua_State* lua, const char* call, Rejection rejection) {
  if (rejection != Rejection::none) {
    raise_error(lua, fmt::format("{}: {}", call, explain(rejection)));
  }
  return 0;
}

// ---- Reading

int game_settings(lua_State* lua) {
  const Game& game = to_read(lua);
  if (lua_getfield(lua, LUA_REGISTRYINDEX, kSettingsKey) == LUA_TNIL) {
    push(lua, game.settings());
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, kSettingsKey);
  }
  return 1;
}

int game_tick(lua_State* lua) {
  return give_result(lua, to_read(lua).tick());
}

int game_time(lua_State* lua) {
  to_read(lua);
  return give_result(lua, ScriptRules::of(lua).seconds());
}

int game_random(lua_State* lua) {
  return give_result(lua, to_read(lua).random());
}

/// Without those that were removed in this hook, whose tables have been released.
int game_ships(lua_State* lua) {
  const Game& game = to_read(lua);
  lua_createtable(lua, static_cast<int>(game.ships().size()), 0);
  lua_Integer count = 0;
  for (const ShipStatus& ship : game.ships()) {
    if (game.find(ship.id) != nullptr) {
      push(lua, ship);
      lua_rawseti(lua, -2, ++count);
    }
  }
  return 1;
}

int game_find(lua_State* lua) {
  const ShipStatus* ship = to_read(lua).find(optional_ship_id(lua, 2));
  return ship != nullptr ? give_result(lua, *ship) : give_result(lua, Value{});
}

int game_claims(lua_State* lua) {
  return give_result(lua, to_read(lua).claims(check_ship_id(lua, 2)));
}

int game_is_clear(lua_State* lua) {
  return give_result(lua, to_read(lua).is_clear(check_vector(lua, 2), check_vector(lua, 3),
                                                optional_radius(lua, 4)));
}

int game_is_vacant(lua_State* lua) {
  return give_result(lua, to_read(lua).is_vacant(check_vector(lua, 2), optional_radius(lua, 3),
                                                 optional_ship_id(lua, 4)));
}

int game_cast_ray(lua_State* lua) {
  return give_result(lua, to_read(lua).cast_ray(check_vector(lua, 2), check_vector(lua, 3),
                                                optional_radius(lua, 4), optional_ship_id(lua, 5)));
}

// ---- Ships

int game_add_ship(lua_State* lua) {
  Game& game = to_change(lua);
  const RoomSpec& room = game.settings().room;
  const std::string_view name = check_text(lua, 2);
  check_name(lua, name);
  return give_result(
      lua, game.add_ship(name, optional_ship_spec(lua, 3, room.ship), optional_team(lua, 4, room)));
}

int game_add_object(lua_State* lua) {
  Game& game = to_change(lua);
  const ObjectSpec object = check_object(lua, 2, game.settings().room);
  check_name(lua, object.name);
  return give_result(lua, game.add_object(object));
}

int game_remove_ship(lua_State* lua) {
  Game& game = to_change(lua);
  const ShipId id = check_ship_id(lua, 2);
  if (const ShipStatus* ship = game.find(id); ship != nullptr && !ship->is_player) {
    release_ship_table(lua, *ship);
    game.remove_ship(id);
  }
  return 0;
}

int game_spawn(lua_State* lua) {
  to_change(lua).spawn(check_ship_id(lua, 2), check_pose(lua, 3));
  return 0;
}

int game_destroy(lua_State* lua) {
  to_change(lua).destroy(check_ship_id(lua, 2), optional_ship_id(lua, 3));
  return 0;
}

int game_steer(lua_State* lua) {
  to_change(lua).steer(check_ship_id(lua, 2), check_controls(lua, 3));
  return 0;
}

int game_set_course(lua_State* lua) {
  to_change(lua).set_course(check_ship_id(lua, 2), check_course(lua, 3));
  return 0;
}

int game_move(lua_State* lua) {
  to_change(lua).move(check_ship_id(lua, 2), check_pose(lua, 3));
  return 0;
}

int game_set_health(lua_State* lua) {
  to_change(lua).set_health(check_ship_id(lua, 2), check_float(lua, 3));
  return 0;
}

int game_set_score(lua_State* lua) {
  Game& game = to_change(lua);
  const lua_Integer score = luaL_checkinteger(lua, 3);
  luaL_argcheck(lua, std::in_range<std::int32_t>(score), 3, "a score must fit in 32 bits");
  game.set_score(check_ship_id(lua, 2), static_cast<std::int32_t>(score));
  return 0;
}

int game_set_team(lua_State* lua) {
  Game& game = to_change(lua);
  game.set_team(check_ship_id(lua, 2), optional_team(lua, 3, game.settings().room));
  return 0;
}

int game_set_class(lua_State* lua) {
  Game& game = to_change(lua);
  const ShipId ship = check_ship_id(lua, 2);
  luaL_checkany(lua, 3);
  game.set_class(ship, check_class(lua, 3, game.settings().room));
  return 0;
}

int game_tune(lua_State* lua) {
  Game& game = to_change(lua);
  const ShipId id = check_ship_id(lua, 2);
  luaL_checktype(lua, 3, LUA_TTABLE);
  const ShipStatus* ship = game.find(id);
  game.tune(id, optional_ship_spec(lua, 3, ship != nullptr ? ship->spec : ShipSpec{}));
  return 0;
}

// ---- Missiles

int game_ammunition(lua_State* lua) {
  const Game& game = to_read(lua);
  const ShipId ship = check_ship_id(lua, 2);
  luaL_checkany(lua, 3);
  return give_result(lua, game.ammunition(ship, check_weapon(lua, 3, game.settings().room)));
}

int game_set_ammunition(lua_State* lua) {
  Game& game = to_change(lua);
  const lua_Integer shots =
      std::clamp<lua_Integer>(luaL_checkinteger(lua, 4), 0, std::numeric_limits<int>::max());
  game.set_ammunition(check_ship_id(lua, 2), check_weapon(lua, 3, game.settings().room),
                      static_cast<int>(shots));
  return 0;
}

int game_launch(lua_State* lua) {
  Game& game = to_change(lua);
  game.launch(check_fire_order(lua, 2, "launch", game));
  return 0;
}

int game_lock(lua_State* lua) {
  Game& game = to_change(lua);
  const ShipId ship = check_ship_id(lua, 2);
  luaL_checkany(lua, 3);
  game.lock(ship, check_weapon(lua, 3, game.settings().room), check_ship_ids(lua, 4, kMaxLocks));
  return 0;
}

int game_fire(lua_State* lua) {
  Game& game = to_change(lua);
  const Refusal refusal = game.fire(check_fire_order(lua, 2, "fire", game));
  push(lua, refusal == Refusal::none);
  return refusal == Refusal::none ? 1 : 1 + give_result(lua, name_of(refusal));
}

int game_forbid(lua_State* lua) {
  Game& game = to_read(lua);
  if (!ScriptRules::of(lua).is_in(Hook::on_fire)) {
    raise_error(lua, "forbid belongs in on_fire");
  }
  game.forbid(optional_text(lua, 2));
  return 0;
}

int game_visit_missiles(lua_State* lua) {
  const Game& game = to_read(lua);
  const glm::vec3 centre = check_vector(lua, 2);
  const float range = luaL_checknumber(lua, 3) == HUGE_VAL ? HUGE_VALF : check_float(lua, 3);
  luaL_checktype(lua, 4, LUA_TFUNCTION);
  game.visit_missiles(centre, range, [lua](const MissileStatus& missile) {
    lua_pushvalue(lua, 4);
    push(lua, missile);
    lua_call(lua, 1, 0);
  });
  return 0;
}

int game_find_missile(lua_State* lua) {
  const Game& game = to_read(lua);
  return give_result(lua, game.find_missile(luaL_opt(lua, check_missile_id, 2, MissileId::none)));
}

int game_retarget(lua_State* lua) {
  to_change(lua).retarget(check_missile_id(lua, 2), optional_ship_id(lua, 3));
  return 0;
}

int game_detonate(lua_State* lua) {
  to_change(lua).detonate(check_missile_id(lua, 2));
  return 0;
}

int game_reset_weapons(lua_State* lua) {
  to_change(lua).reset_weapons();
  return 0;
}

// ---- Messages and properties

int game_send(lua_State* lua) {
  return raise_if_rejected(
      lua, "send",
      to_change(lua).send(optional_ship_id(lua, 2), check_text(lua, 3), optional_text(lua, 4)));
}

int game_set_property(lua_State* lua) {
  return raise_if_rejected(lua, "set_property",
                           to_change(lua).set_property(check_text(lua, 2), check_value(lua, 3)));
}

int game_set_ship_property(lua_State* lua) {
  constexpr const char* kAudiences[] = {"all", "team", "owner", nullptr};
  Game& game = to_change(lua);
  std::optional<Audience> audience;
  if (!lua_isnoneornil(lua, 5)) {
    audience = static_cast<Audience>(luaL_checkoption(lua, 5, nullptr, kAudiences));
  }
  return raise_if_rejected(lua, "set_ship_property",
                           game.set_ship_property(check_ship_id(lua, 2), check_text(lua, 3),
                                                  check_value(lua, 4), audience));
}

int game_property(lua_State* lua) {
  return give_result(lua, to_read(lua).property(check_text(lua, 2)));
}

int game_ship_property(lua_State* lua) {
  return give_result(lua, to_read(lua).ship_property(check_ship_id(lua, 2), check_text(lua, 3)));
}

// ---- The match

int game_declare_win(lua_State* lua) {
  to_change(lua).declare_win(check_ship_id(lua, 2));
  return 0;
}

int game_declare_draw(lua_State* lua) {
  to_change(lua).declare_draw();
  return 0;
}

int game_kick(lua_State* lua) {
  to_change(lua).kick(check_ship_id(lua, 2), optional_text(lua, 3));
  return 0;
}

int game_change_mode(lua_State* lua) {
  return give_result(lua, to_change(lua).change_mode(check_text(lua, 2)));
}

int game_finish(lua_State* lua) {
  Game& game = to_change(lua);
  game.finish(luaL_opt(lua, check_value, 2, Value(ValueTable{})));
  return 0;
}

int game_close_room(lua_State* lua) {
  to_change(lua).close_room(optional_text(lua, 2));
  return 0;
}

constexpr luaL_Reg kGameCalls[] = {
    {"settings", game_settings},
    {"tick", game_tick},
    {"time", game_time},
    {"random", game_random},
    {"ships", game_ships},
    {"find", game_find},
    {"claims", game_claims},
    {"is_clear", game_is_clear},
    {"is_vacant", game_is_vacant},
    {"cast_ray", game_cast_ray},
    {"add_ship", game_add_ship},
    {"add_object", game_add_object},
    {"remove_ship", game_remove_ship},
    {"spawn", game_spawn},
    {"destroy", game_destroy},
    {"steer", game_steer},
    {"set_course", game_set_course},
    {"move", game_move},
    {"set_health", game_set_health},
    {"set_score", game_set_score},
    {"set_team", game_set_team},
    {"set_class", game_set_class},
    {"tune", game_tune},
    {"ammunition", game_ammunition},
    {"set_ammunition", game_set_ammunition},
    {"launch", game_launch},
    {"lock", game_lock},
    {"fire", game_fire},
    {"forbid", game_forbid},
    {"visit_missiles", game_visit_missiles},
    {"find_missile", game_find_missile},
    {"retarget", game_retarget},
    {"detonate", game_detonate},
    {"reset_weapons", game_reset_weapons},
    {"send", game_send},
    {"set_property", game_set_property},
    {"set_ship_property", game_set_ship_property},
    {"property", game_property},
    {"ship_property", game_ship_property},
    {"declare_win", game_declare_win},
    {"declare_draw", game_declare_draw},
    {"kick", game_kick},
    {"change_mode", game_change_mode},
    {"finish", game_finish},
    {"close_room", game_close_room},
    {},
};

// ---- The built-in game

/// For a hook that may change every ship.
template <Hook kHook>
int standard_for_all_ships(lua_State* lua) {
  ScriptRules& rules = ScriptRules::of(lua);
  rules.run_standard(lua, kHook, 1 + rules.game().ships().size(), [&](Game& game) {
    if constexpr (kHook == Hook::on_start) {
      rules.StandardRules::on_start(game);
    } else if constexpr (kHook == Hook::on_tick) {
      rules.StandardRules::on_tick(game);
    } else {
      rules.StandardRules::on_new_round(game);
    }
  });
  return 0;
}

int standard_on_join(lua_State* lua) {
  ScriptRules& rules = ScriptRules::of(lua);
  const Game& checked = to_read(lua);
  if (const ShipStatus* ship = checked.find(check_ship_id(lua, 2))) {
    rules.run_standard(lua, Hook::on_join, 1,
                       [&](Game& game) { rules.StandardRules::on_join(game, *ship); });
  }
  return 0;
}

int standard_on_hit(lua_State* lua) {
  ScriptRules& rules = ScriptRules::of(lua);
  const Impact impact = check_impact(lua, 2, to_read(lua).settings().room);
  rules.run_standard(lua, Hook::on_hit, 1,
                     [&](Game& game) { rules.StandardRules::on_hit(game, impact); });
  return 0;
}

int standard_on_crash(lua_State* lua) {
  ScriptRules& rules = ScriptRules::of(lua);
  const Game& checked = to_read(lua);
  const float speed = check_float(lua, 3);
  if (const ShipStatus* ship = checked.find(check_ship_id(lua, 2))) {
    rules.run_standard(lua, Hook::on_crash, 1,
                       [&](Game& game) { rules.StandardRules::on_crash(game, *ship, speed); });
  }
  return 0;
}

int standard_end_round(lua_State* lua) {
  Game& game = to_change(lua);
  ScriptRules::of(lua).end_round(game, optional_ship_id(lua, 2));
  return 0;
}

// The built-in game leaves the other hooks empty, and ScriptRules counts on that too.
static_assert(std::is_same_v<decltype(&StandardRules::on_leave), decltype(&Rules::on_leave)>);
static_assert(std::is_same_v<decltype(&StandardRules::on_fire), decltype(&Rules::on_fire)>);
static_assert(std::is_same_v<decltype(&StandardRules::on_launch), decltype(&Rules::on_launch)>);
static_assert(std::is_same_v<decltype(&StandardRules::on_message), decltype(&Rules::on_message)>);
static_assert(
    std::is_same_v<decltype(&StandardRules::on_missile_end), decltype(&Rules::on_missile_end)>);
static_assert(std::is_same_v<decltype(&StandardRules::on_split), decltype(&Rules::on_split)>);
static_assert(
    std::is_same_v<decltype(&StandardRules::on_intercepted), decltype(&Rules::on_intercepted)>);
static_assert(std::is_same_v<decltype(&StandardRules::on_decoyed), decltype(&Rules::on_decoyed)>);
static_assert(std::is_same_v<decltype(&StandardRules::on_class), decltype(&Rules::on_class)>);
static_assert(std::is_same_v<decltype(&StandardRules::on_press), decltype(&Rules::on_press)>);

int standard_nothing(lua_State* lua) {
  to_read(lua);
  return 0;
}

int standard_allow(lua_State* lua) {
  to_read(lua);
  return give_result(lua, true);
}

constexpr luaL_Reg kStandardCalls[] = {
    {"on_start", standard_for_all_ships<Hook::on_start>},
    {"on_join", standard_on_join},
    {"on_leave", standard_nothing},
    {"on_fire", standard_allow},
    {"on_hit", standard_on_hit},
    {"on_tick", standard_for_all_ships<Hook::on_tick>},
    {"on_launch", standard_nothing},
    {"on_missile_end", standard_nothing},
    {"on_split", standard_nothing},
    {"on_intercepted", standard_nothing},
    {"on_decoyed", standard_nothing},
    {"on_message", standard_nothing},
    {"on_class", standard_allow},
    {"on_press", standard_nothing},
    {"on_crash", standard_on_crash},
    {"on_new_round", standard_for_all_ships<Hook::on_new_round>},
    {"end_round", standard_end_round},
    {},
};

int call_choose_spawn(lua_State* lua) {
  Game& game = to_read(lua);
  const ShipStatus* ship = game.find(check_ship_id(lua, 2));
  luaL_argcheck(lua, ship != nullptr, 2, "there is no such ship");
  return give_result(lua, choose_spawn(game, *ship));
}

int call_pose_facing(lua_State* lua) {
  return give_result(lua, pose_facing(check_vector(lua, 1), check_vector(lua, 2)));
}

}  // namespace

void push_game_calls(lua_State* lua) {
  lua_newtable(lua);
  luaL_setfuncs(lua, kGameCalls, 0);
}

void open_standard(lua_State* lua) {
  lua_newtable(lua);
  luaL_setfuncs(lua, kStandardCalls, 0);
  lua_setglobal(lua, "standard");
  lua_register(lua, "choose_spawn", call_choose_spawn);
  lua_register(lua, "pose_facing", call_pose_facing);
}

}  // namespace homing::script
