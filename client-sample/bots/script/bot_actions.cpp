// A method that takes time yields, and Lua calls its continuation at the script's next turn with
// the same arguments. The continuation's context counts the looks that are left before it gives up.

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "bots/play/piloting.hpp"
#include "bots/script/behaviour.hpp"
#include "bots/script/bot_methods.hpp"
#include "bots/script/scenario.hpp"
#include "script/fields.hpp"

namespace homing::bots {
namespace {

using namespace std::chrono_literals;

constexpr Duration kShortestWait = 1ms;
constexpr Duration kLookInterval = 100ms;
constexpr Duration kListenInterval = 20ms;
constexpr Duration kLockPatience = 10s;
constexpr Duration kDodgeTime = 1s;

/// The most that the client library lets wait for an answer.
constexpr int kMaxUnansweredShots = 64;

/// Even a failure takes a moment, so that a script may retry in a plain loop.
int fail_after_a_look(lua_State* lua, Behaviour& behaviour) {
  behaviour.wait(kLookInterval);
  return lua_yieldk(lua, 0, 0,
                    [](lua_State* same, int, lua_KContext) { return give_result(same, false); });
}

Duration check_seconds(lua_State* lua, int index) {
  const double seconds = luaL_checknumber(lua, index);
  luaL_argcheck(lua, seconds >= 0 && seconds <= kMaxSeconds, index,
                "seconds must be from 0 to 100000000");
  return from_seconds(seconds);
}

/// A name that the room lacks is the script's fault, unless a restart may have taken it away.
std::optional<WeaponIndex> optional_weapon(lua_State* lua, int index, const Client& client) {
  const RoomSpec& room = client.room();
  if (lua_isnoneornil(lua, index)) {
    return 0;
  }
  const char* name = luaL_checkstring(lua, index);
  const auto weapon = std::ranges::find(room.weapons, name, &WeaponSpec::name);
  if (weapon == room.weapons.end() && client.status().restarts > 0) {
    return std::nullopt;
  }
  if (weapon == room.weapons.end()) {
    std::string names;
    for (const WeaponSpec& known : room.weapons) {
      names.append(names.empty() ? "" : ", ").append(known.name);
    }
    luaL_error(lua, "the server has no weapon \"%s\"; it has %s", name, names.c_str());
  }
  return static_cast<WeaponIndex>(weapon - room.weapons.begin());
}

glm::vec3 check_destination(lua_State* lua, const RoomSpec& room) {
  const float reach = std::max(room.level.size / 2 - room.ship.radius, 0.0F);
  return glm::clamp(glm::vec3(check_vector(lua, 2)), -reach, reach);
}

int bot_wait(lua_State* lua) {
  Behaviour& behaviour = Behaviour::of(lua);
  behaviour.wait(std::max(check_seconds(lua, 2), kShortestWait));
  return lua_yield(lua, 0);
}

int bot_steer(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const script::Fields fields(lua, 2, "steer", {"pitch", "yaw", "roll", "throttle"});
  const auto axis = [&](const char* key, double least) {
    return static_cast<float>(fields.number(key, least, 1).value_or(0));
  };
  bot.set_course(
      Controls{axis("pitch", -1), axis("yaw", -1), axis("roll", -1), axis("throttle", 0)});
  return 0;
}

int bot_wander(lua_State* lua) {
  Behaviour::of(lua).bot().set_course(Wandering{});
  return 0;
}

int keep_flying(lua_State* lua, int /*status*/, lua_KContext looks_left) {
  Behaviour& behaviour = Behaviour::of(lua);
  Bot& bot = behaviour.bot();
  const RoomSpec& room = bot.client().room();
  const glm::vec3 point = check_destination(lua, room);
  const auto own = bot.client().newest_own_ship();

  const float near = std::max(2 * room.ship.radius, room.ship.speed / 4);
  const bool arrived = own && glm::distance(own->pose.position, point) <= near;
  if (arrived || !own || looks_left == 0) {
    bot.set_course(Controls{});
    return arrived ? give_result(lua, true) : fail_after_a_look(lua, behaviour);
  }
  bot.set_course(ToPoint{point});
  behaviour.wait(kLookInterval);
  return lua_yieldk(lua, 0, looks_left - 1, keep_flying);
}

int bot_fly_to(lua_State* lua) {
  const RoomSpec& room = Behaviour::of(lua).bot().client().room();
  const double crossing_seconds = room.level.size / std::max(room.ship.speed, 0.1F);
  return keep_flying(lua, LUA_OK, from_seconds(2 * crossing_seconds + 10) / kLookInterval);
}

int keep_locking(lua_State* lua, int /*status*/, lua_KContext looks_left) {
  Behaviour& behaviour = Behaviour::of(lua);
  Client& client = behaviour.bot().client();
  const auto weapon = optional_weapon(lua, 3, client);
  const auto target = find_ship(client, optional_ship_id(lua, 2));
  const auto own = client.newest_own_ship();
  if (!weapon || !own || !target || looks_left == 0) {
    return fail_after_a_look(lua, behaviour);
  }

  behaviour.bot().set_course(Chasing{target->id});
  if (can_lock(own->pose, target->pose.position, client.room().weapons[*weapon])) {
    return give_result(lua, true);
  }
  behaviour.wait(kLookInterval);
  return lua_yieldk(lua, 0, looks_left - 1, keep_locking);
}

int bot_lock(lua_State* lua) {
  return keep_locking(lua, LUA_OK, kLockPatience / kLookInterval);
}

int fire_when_possible(lua_State* lua, int /*status*/, lua_KContext /*context*/) {
  Behaviour& behaviour = Behaviour::of(lua);
  Bot& bot = behaviour.bot();
  const ShipId target = optional_ship_id(lua, 2);
  const auto weapon = optional_weapon(lua, 3, bot.client());

  // Skipping the shot would hide a stalled server. It goes late instead, and is timed as late.
  if (bot.unanswered_shots() >= kMaxUnansweredShots) {
    behaviour.hold_until(Time::clock::now() + kLookInterval);
    return lua_yieldk(lua, 0, 0, fire_when_possible);
  }
  return give_result(lua, weapon && bot.fire(*weapon, target, behaviour.clock()));
}

int bot_fire(lua_State* lua) {
  return fire_when_possible(lua, LUA_OK, 0);
}

int bot_dodge(lua_State* lua) {
  Behaviour& behaviour = Behaviour::of(lua);
  luaL_argexpected(lua, lua_istable(lua, 2) && lua_getfield(lua, 2, "position") == LUA_TTABLE, 2,
                   "a missile from bot:incoming()");
  const glm::vec3 missile = check_vector(lua, lua_gettop(lua));
  if (const auto own = behaviour.bot().client().newest_own_ship()) {
    behaviour.bot().set_course(Along{dodge_direction(own->pose, missile)});
  }
  behaviour.wait(kDodgeTime);
  return lua_yield(lua, 0);
}

int send_when_possible(lua_State* lua, int /*status*/, lua_KContext /*context*/) {
  Behaviour& behaviour = Behaviour::of(lua);
  const std::string_view kind = check_text(lua, 2);
  const Rejection rejection = behaviour.bot().client().send(kind, script::optional_text(lua, 3));
  switch (rejection) {
    case Rejection::none:
      return give_result(lua, true);
    case Rejection::too_many_messages:
      behaviour.hold_until(Time::clock::now() + kLookInterval);
      return lua_yieldk(lua, 0, 0, send_when_possible);
    case Rejection::no_ship:
    case Rejection::unsupported:
      script::push(lua, false);
      return 1 + give_result(lua, explain(rejection));
    default:
      script::raise_error(lua, "send: " + std::string(explain(rejection)));
  }
}

int bot_send(lua_State* lua) {
  return send_when_possible(lua, LUA_OK, 0);
}

int keep_listening(lua_State* lua, int /*status*/, lua_KContext microseconds_left) {
  Behaviour& behaviour = Behaviour::of(lua);
  if (const std::optional<GameMessage> message = behaviour.bot().take_message()) {
    script::push(lua, message->kind);
    return 1 + give_result(lua, message->data);
  }
  if (microseconds_left <= 0) {
    return give_result(lua, Value{});
  }
  behaviour.wait(std::clamp<Duration>(microseconds_left * 1us, kShortestWait, kListenInterval));
  return lua_yieldk(lua, 0, microseconds_left - kListenInterval / 1us, keep_listening);
}

int bot_receive(lua_State* lua) {
  Behaviour::of(lua);
  return keep_listening(lua, LUA_OK, luaL_opt(lua, check_seconds, 2, Duration::zero()) / 1us);
}

/// The script gets no turn until its bot is back in the game.
template <void (Bot::*kGoAway)(Duration)>
int bot_absence(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const Duration pause = lua_isnoneornil(lua, 2) ? Duration::zero() : check_seconds(lua, 2);
  if (lua_isyieldable(lua) != 0) {
    (bot.*kGoAway)(pause);
  }
  return lua_yield(lua, 0);
}

constexpr std::array kActionMethods{
    luaL_Reg{"wait", bot_wait},
    luaL_Reg{"steer", bot_steer},
    luaL_Reg{"wander", bot_wander},
    luaL_Reg{"fly_to", bot_fly_to},
    luaL_Reg{"lock", bot_lock},
    luaL_Reg{"fire", bot_fire},
    luaL_Reg{"dodge", bot_dodge},
    luaL_Reg{"send", bot_send},
    luaL_Reg{"receive", bot_receive},
    luaL_Reg{"drop", bot_absence<&Bot::drop>},
    luaL_Reg{"rejoin", bot_absence<&Bot::rejoin>},
};

}  // namespace

std::span<const luaL_Reg> action_methods() {
  return kActionMethods;
}

}  // namespace homing::bots
