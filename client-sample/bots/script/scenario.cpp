#include "bots/script/scenario.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "options/net_conditions.hpp"
#include "script/fields.hpp"

namespace homing::bots {
namespace {

using script::Fields;

constexpr std::size_t kMaxGroups = 256;

/// Lua owns it, since a script may keep `group` and call it after loading is over.
struct Declarations {
  Scenario* scenario = nullptr;
  bool has_header = false;
};

Declarations& declarations_of(lua_State* lua) {
  auto& declarations = *static_cast<Declarations*>(lua_touserdata(lua, lua_upvalueindex(1)));
  if (declarations.scenario == nullptr) {
    luaL_error(lua, "scenario and group belong at the top of the file, not in a behaviour");
  }
  return declarations;
}

/// Reports a parser's complaint at the script's line.
template <class Parse>
auto parsed(const Fields& fields, Parse parse, const std::string& text) {
  try {
    return parse(text);
  } catch (const std::invalid_argument& error) {
    fields.refuse(error.what());
  }
}

Stage read_stage(lua_State* lua) {
  const Fields fields(lua, -1, "stage", {"duration", "target"});
  const auto seconds = fields.number("duration", 0, kMaxSeconds);
  const auto target = fields.whole("target", 0, kMaxBots);
  if (!seconds || !target) {
    fields.refuse("it needs both a duration in seconds and a target number of bots");
  }
  return {*seconds, static_cast<int>(*target)};
}

int declare_scenario(lua_State* lua) {
  Declarations& declarations = declarations_of(lua);
  Scenario& scenario = *declarations.scenario;
  const Fields fields(lua, 1, "scenario", {"seed", "duration", "stages", "thresholds"});
  if (std::exchange(declarations.has_header, true)) {
    fields.refuse("a file may declare only one");
  }

  const auto seconds = fields.number("duration", 0.001, kMaxSeconds);
  scenario.seconds = seconds.value_or(scenario.seconds);
  scenario.seed = fields.whole("seed", 0, std::numeric_limits<std::int64_t>::max()).value_or(1);
  fields.each("stages", [&] { scenario.stages.push_back(read_stage(lua)); });
  fields.each("thresholds", [&] {
    if (lua_type(lua, -1) != LUA_TSTRING) {
      fields.refuse("a threshold is a string, such as \"fire_ack_ms.p99<100\"");
    }
    scenario.thresholds.push_back(parsed(fields, parse_threshold, lua_tostring(lua, -1)));
  });

  if (!scenario.stages.empty() && seconds) {
    fields.refuse("give either a duration or stages");
  }
  if (!scenario.stages.empty() &&
      std::ranges::max(scenario.stages, {}, &Stage::target).target == 0) {
    fields.refuse("no stage has any bots");
  }
  return 0;
}

ClientOptions read_client_options(const Fields& fields) {
  ClientOptions options;
  options.room = fields.text("room").value_or("");
  options.mode = fields.text("mode").value_or("");
  options.team = fields.text("team").value_or("");
  options.ship_class = fields.text("class").value_or("");
  options.token = fields.text("token").value_or("");
  options.spectate = fields.flag("spectate").value_or(false);
  const auto transport = fields.choice("transport", {"auto", "udp", "tcp", "websocket"});
  options.transport = std::min(Transport(transport.value_or(0)), Transport::tcp);
  options.encoding = Encoding(fields.choice("encoding", {"compact", "plain"}).value_or(0));
  options.net = parsed(fields, parse_net_conditions, fields.text("net").value_or(""));
  return options;
}

int declare_group(lua_State* lua) {
  Scenario& scenario = *declarations_of(lua).scenario;
  const Fields fields(lua, 1, "group",
                      {"name", "count", "room", "rooms", "mode", "team", "class", "token",
                       "spectate", "transport", "encoding", "net", "behaviour"});
  Group group{.name = fields.text("name").value_or("bot"),
              .count = static_cast<int>(fields.whole("count", 1, kMaxBots).value_or(1)),
              .rooms = static_cast<int>(fields.whole("rooms", 1, kMaxBots).value_or(1)),
              .options = read_client_options(fields),
              .behaviour = fields.function("behaviour"),
              .websocket = fields.text("transport") == "websocket"};
  if (!group.behaviour && !group.options.spectate) {
    fields.refuse("it needs a behaviour, which is a function(bot), unless it spectates");
  }

  int bots = group.count;
  for (const Group& earlier : scenario.groups) {
    bots += earlier.count;
  }
  if (scenario.groups.size() == kMaxGroups || bots > kMaxBots) {
    fields.refuse("a scenario may have at most " + std::to_string(kMaxGroups) + " groups and " +
                  std::to_string(kMaxBots) + " bots");
  }
  scenario.groups.push_back(std::move(group));
  return 0;
}

}  // namespace

Scenario load_scenario(Interpreter& interpreter) {
  const script::Source& source = interpreter.scenario();
  Scenario scenario{.name = source.path};
  lua_State* lua = interpreter.sandbox().state();
  auto* declarations =
      new (lua_newuserdatauv(lua, sizeof(Declarations), 0)) Declarations{&scenario};
  for (const luaL_Reg& function :
       {luaL_Reg{"scenario", declare_scenario}, luaL_Reg{"group", declare_group}}) {
    lua_pushvalue(lua, -1);
    lua_pushcclosure(lua, function.func, 1);
    lua_setglobal(lua, function.name);
  }

  Dice dice(0);
  interpreter.for_turn(dice).run(source);
  declarations->scenario = nullptr;
  lua_pop(lua, 1);

  if (scenario.groups.empty()) {
    throw ScriptError(source.path +
                      ":1: the file declares no group { behaviour = function(bot) ... end }");
  }
  return scenario;
}

}  // namespace homing::bots
