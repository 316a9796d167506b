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
#include "script/course.hpp"
#include "script/fields.hpp"

namespace homing::bots {
namespace {

using namespace std::chrono_literals;

constexpr Duration kShortestWait = 1ms;
constexpr Duration kListenInterval = 20ms;
constexpr Duration kDodgeTime = 1s;

Duration check_seconds(lua_State* lua, int index) {
  const double seconds = luaL_checknumber(lua, index);
  luaL_argcheck(lua, seconds >= 0 && seconds <= kMaxSeconds, index,
                "seconds must be from 0 to 100000000");
  return from_seconds(seconds);
}

glm::vec3 within_arena(glm::vec3 point, Client& client) {
  const float reach = std::max(client.room().level.size / 2 - client.cockpit().ship.radius, 0.0F);
  return glm::clamp(point, -reach, reach);
}

int bot_wait(lua_State* lua) {
  Behaviour& behaviour = Behaviour::of(lua);
  behaviour.wait(std::max(check_seconds(lua, 2), kShortestWait));
  return lua_yield(lua, 0);
}

int bot_steer(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const script::Fields fields(
      lua, 2, "steer",
      {"pitch", "yaw", "roll", "throttle", "strafe_right", "strafe_up", "buttons"});
  const auto axis = [&](const char* key, double least) {
    return static_cast<float>(fields.number(key, least, 1).value_or(0));
  };
  bot.set_task(
      Controls{axis("pitch", -1), axis("yaw", -1), axis("roll", -1), axis("throttle", 0),
               axis("strafe_right", -1), axis("strafe_up", -1),
               static_cast<std::uint16_t>(fields.whole("buttons", 0, 0xFFFF).value_or(0))});
  return 0;
}

int bot_set_course(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  Course course = script::check_course(lua, 2);
  if (course.to) {
    course.to = within_arena(*course.to, bot.client());
  }
  bot.set_task(course);
  return 0;
}

int bot_press(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const lua_Integer button = luaL_checkinteger(lua, 2);
  luaL_argcheck(lua, button >= 0 && button < 16, 2, "buttons are numbered from 0 to 15");
  bot.press(static_cast<std::uint16_t>(1 << button));
  return 0;
}

int bot_choose_class(lua_State* lua) {
  Client& client = Behaviour::of(lua).bot().client();
  if (const auto place = check_name(lua, 2, "class", client.room().classes, client)) {
    client.choose_class(static_cast<ClassIndex>(*place + 1));
  }
  return 0;
}

int bot_wander(lua_State* lua) {
  Behaviour::of(lua).bot().set_task(Wandering{});
  return 0;
}

int keep_flying(lua_State* lua, int /*status*/, lua_KContext looks_left) {
  Behaviour& behaviour = Behaviour::of(lua);
  Bot& bot = behaviour.bot();
  const glm::vec3 point = within_arena(check_vector(lua, 2), bot.client());
  const auto own = bot.client().newest_own_ship();
  const ShipSpec ship = bot.client().cockpit().ship;

  const float near = std::max(2 * ship.radius, ship.speed / 4);
  const bool arrived = own && glm::distance(own->pose.position, point) <= near;
  if (arrived || !own || looks_left == 0) {
    // Letting go of the stick would drop a ship that has gravity.
    bot.set_task(own && ship.gravity > 0 ? Course{.to = own->pose.position} : Task(Controls{}));
    return arrived ? give_result(lua, true) : fail_after_a_look(lua);
  }
  bot.set_task(Course{.to = point});
  behaviour.wait(kLookInterval);
  return lua_yieldk(lua, 0, looks_left - 1, keep_flying);
}

int bot_fly_to(lua_State* lua) {
  Client& client = Behaviour::of(lua).bot().client();
  const double crossing_seconds =
      client.room().level.size / std::max(client.cockpit().ship.speed, 0.1F);
  return keep_flying(lua, LUA_OK, from_seconds(2 * crossing_seconds + 10) / kLookInterval);
}

int bot_dodge(lua_State* lua) {
  Behaviour& behaviour = Behaviour::of(lua);
  luaL_argexpected(lua, lua_istable(lua, 2) && lua_getfield(lua, 2, "position") == LUA_TTABLE, 2,
                   "a missile from bot:incoming()");
  const glm::vec3 missile = check_vector(lua, lua_gettop(lua));
  if (const auto own = behaviour.bot().client().newest_own_ship()) {
    behaviour.bot().set_task(Course{.along = dodge_direction(own->pose, missile)});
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
    luaL_Reg{"set_course", bot_set_course},
    luaL_Reg{"press", bot_press},
    luaL_Reg{"choose_class", bot_choose_class},
    luaL_Reg{"dodge", bot_dodge},
    luaL_Reg{"send", bot_send},
    luaL_Reg{"receive", bot_receive},
    luaL_Reg{"drop", bot_absence<&Bot::drop>},
    luaL_Reg{"rejoin", bot_absence<&Bot::rejoin>},
};

}  // namespace

int fail_after_a_look(lua_State* lua) {
  Behaviour::of(lua).wait(kLookInterval);
  return lua_yieldk(lua, 0, 0,
                    [](lua_State* same, int, lua_KContext) { return give_result(same, false); });
}

std::span<const luaL_Reg> action_methods() {
  return kActionMethods;
}

}  // namespace homing::bots
