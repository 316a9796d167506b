#include "scripting/script_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cctype>
#include <utility>

#include "scripting/game_calls.hpp"
#include "scripting/ship_tables.hpp"
#include "scripting/tables.hpp"
#include "world/ship_fields.hpp"

namespace homing::script {
namespace {

/// In the order of Hook.
constexpr std::array kHookNames{"on_start",   "on_join",      "on_leave",  "on_fire",
                                "on_hit",     "on_tick",      "on_launch", "on_missile_end",
                                "on_message", "on_new_round", "on_split",  "on_intercepted",
                                "on_decoyed", "on_class",     "on_press",  "on_crash"};

/// A script earns this share of each tick, and may save up to kMostSavedTime. A worker catches up
/// five times that, so its other rooms lose no tick.
constexpr double kShareOfTick = 0.1;
constexpr std::chrono::milliseconds kMostSavedTime{50};

/// For the top level and on_start together, which a trial match has already seen to end.
constexpr std::chrono::milliseconds kTimeToStart{200};

/// A player chooses what on_message works on, so each may use only half of the script's time.
constexpr double kSendersShareOfTick = kShareOfTick / 2;
constexpr Duration kMostSendersDebt = kMostSavedTime / 2;

/// No sound script is slow on a message this short, so its sender is not to blame.
constexpr std::size_t kBlamelessMessageBytes = 64;

/// The script gets back the time that a kicked sender took, but no more often than this.
constexpr double kSecondsBetweenRefunds = 0.25;

/// A player can press hundreds of buttons a second. While the script has saved kAmpleTime, all of
/// them are heard. Below that, only players who keep to their share are, and below kScarceTime
/// none.
constexpr Duration kAmpleTime = kMostSavedTime * 4 / 5;
constexpr Duration kScarceTime = kMostSavedTime / 5;
constexpr std::chrono::milliseconds kMostInputDebt{1};

constexpr std::size_t kMaxChangesPerTick = 32768;

Limits rules_limits() {
  return {
      .memory_bytes = 32 << 20,
      .string_bytes = 1 << 20,
      .out_of_time = fmt::format("the script is out of time: it has {} ms to start, and then "
                                 "{:g}% of each tick, of which it may save up {} ms",
                                 kTimeToStart.count(), 100 * kShareOfTick, kMostSavedTime.count())};
}

/// Game::random gives 24 bits, which are too few to choose among many.
double draw_48_bits(Game& game) {
  const double high = game.random();
  return high + double{game.random()} * 0x1p-24;
}

/// Such as on_death or onTick.
bool looks_like_a_hook(std::string_view name) {
  const auto letters_of = [](std::string_view text) {
    std::string letters;
    for (const unsigned char byte : text.substr(0, 32)) {
      letters.append(byte == '_' ? 0 : 1, static_cast<char>(std::tolower(byte)));
    }
    return letters;
  };
  return name.starts_with("on_") || std::ranges::any_of(kHookNames, [&](const char* hook) {
           return letters_of(hook) == letters_of(name);
         });
}

class PausedTime {
 public:
  explicit PausedTime(TimeBudget& time) : time_(time) { time_.stop(); }
  ~PausedTime() { time_.start(); }
  PausedTime(const PausedTime&) = delete;
  PausedTime& operator=(const PausedTime&) = delete;

 private:
  TimeBudget& time_;
};

void ignore_results(lua_State* /*lua*/) {}

/// Only `false` refuses, so a hook that forgets to return allows.
bool result_allows(lua_State* lua) {
  return !lua_isboolean(lua, 1) || lua_toboolean(lua, 1) != 0;
}

}  // namespace

ScriptRules::ScriptRules(const Source& main, decltype(Outside::module) module,
                         std::string room_name, ScriptLog log)
    : main_(main),
      room_name_(std::move(room_name)),
      log_(std::move(log)),
      sandbox_(main.path, rules_limits(),
               {.print = [this](std::string_view line) { log_.print(line, seconds()); },
                .random = [this] { return draw_48_bits(*game_); },
                .module = std::move(module)}) {
  // Each of Lua's threads starts with a copy.
  *static_cast<void**>(lua_getextraspace(sandbox_.state())) = this;
}

// ---- The hooks

template <typename TakeResults, typename... Arguments>
bool ScriptRules::call_hook(Game& game, Hook hook, TakeResults take_results,
                            const Arguments&... arguments) {
  assert(game_ != nullptr && "on_start comes first");
  keep_up_with(game);
  if (is_closed_) {
    return true;
  }
  if (!defines(hook)) {
    return false;
  }

  // on_new_round may be called within another hook.
  const auto outer = std::pair(std::exchange(hook_, hook), std::exchange(has_run_standard_, false));
  const auto body = [&](lua_State* lua) {
    push_hook(lua, hook);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, game_table_);
    (push(lua, arguments), ...);
    lua_call(lua, 1 + sizeof...(arguments), 2);
    take_results(lua);
  };
  attempt(std::cref(body));
  std::tie(hook_, has_run_standard_) = outer;
  return true;
}

template <typename TakeResults, typename Argument>
bool ScriptRules::call_input_hook(Game& game, Hook hook, TakeResults take_results,
                                  const ShipStatus& ship, const Argument& argument) {
  keep_up_with(game);
  if (is_closed_ || !defines(hook)) {
    return true;
  }
  Debt& debt = senders_[ship.id].inputs;
  repay(debt, kSendersShareOfTick / static_cast<double>(senders_.size()));
  if (!can_afford_input(debt)) {
    log_.error(fmt::format("{}:1: the script is short of time, so {} was skipped for {}",
                           main_.path, kHookNames[static_cast<std::size_t>(hook)], ship.name),
               seconds());
    return false;
  }

  const Duration time_before = sandbox_.time().left();
  call_hook(game, hook, take_results, ship, argument);
  // Capped, so that a player who stops is soon heard again.
  debt.time = std::min(debt.time + time_before - sandbox_.time().left(), kScarceTime);
  return true;
}

void ScriptRules::on_start(Game& game) {
  sandbox_.time().reset(kTimeToStart);
  open(game);
  if (!call_hook(game, Hook::on_start, ignore_results)) {
    StandardRules::on_start(game);
  }
  sandbox_.time().reset(kMostSavedTime);
}

void ScriptRules::on_join(Game& game, const ShipStatus& ship) {
  if (!call_hook(game, Hook::on_join, ignore_results, ship)) {
    StandardRules::on_join(game, ship);
  }
}

void ScriptRules::on_leave(Game& game, const ShipStatus& ship) {
  call_hook(game, Hook::on_leave, ignore_results, ship);
  senders_.erase(ship.id);
  attempt([&](lua_State* lua) { release_ship_table(lua, ship); });
}

bool ScriptRules::on_fire(Game& game, const FireOrder& order) {
  bool is_allowed = true;
  const auto take_verdict = [&](lua_State* lua) {
    is_allowed = result_allows(lua);
    if (!is_allowed && lua_isstring(lua, 2) != 0) {
      game.forbid(check_text(lua, 2));
    }
  };
  call_hook(game, Hook::on_fire, take_verdict, order);
  return is_allowed;
}

void ScriptRules::on_hit(Game& game, const Impact& impact) {
  if (!call_hook(game, Hook::on_hit, ignore_results, impact)) {
    StandardRules::on_hit(game, impact);
  }
}

void ScriptRules::on_tick(Game& game) {
  if (!call_hook(game, Hook::on_tick, ignore_results)) {
    StandardRules::on_tick(game);
  }
}

void ScriptRules::on_launch(Game& game, const LaunchResult& result) {
  call_hook(game, Hook::on_launch, ignore_results, result);
}

void ScriptRules::on_missile_end(Game& game, const Event& end) {
  call_hook(game, Hook::on_missile_end, ignore_results, end);
}

void ScriptRules::on_split(Game& game, const Event& split, MissileId first_child, int children) {
  call_hook(game, Hook::on_split, ignore_results, split, first_child, children);
}

void ScriptRules::on_intercepted(Game& game, const Event& end, MissileId interceptor) {
  call_hook(game, Hook::on_intercepted, ignore_results, end, interceptor);
}

void ScriptRules::on_decoyed(Game& game, const Event& event, MissileId flare) {
  call_hook(game, Hook::on_decoyed, ignore_results, event, flare);
}

bool ScriptRules::on_class(Game& game, const ShipStatus& ship, ClassIndex wanted) {
  bool is_allowed = true;
  const auto take_verdict = [&](lua_State* lua) { is_allowed = result_allows(lua); };
  const ShipClass* ship_class = class_of(game.settings().room, wanted);
  return ship_class != nullptr &&
         call_input_hook(game, Hook::on_class, take_verdict, ship, ship_class->name) && is_allowed;
}

void ScriptRules::on_press(Game& game, const ShipStatus& ship, int button) {
  call_input_hook(game, Hook::on_press, ignore_results, ship, button);
}

void ScriptRules::on_crash(Game& game, const ShipStatus& ship, float speed) {
  if (!call_hook(game, Hook::on_crash, ignore_results, ship, speed)) {
    StandardRules::on_crash(game, ship, speed);
  }
}

void ScriptRules::on_message(Game& game, const ShipStatus& ship, std::string_view kind,
                             std::string_view data) {
  Sender& sender = senders_[ship.id];
  if (sender.is_kicked) {
    return;
  }
  keep_up_with(game);
  const Duration time_before = sandbox_.time().left();
  may_blame_sender_ = data.size() > kBlamelessMessageBytes;
  call_hook(game, Hook::on_message, ignore_results, ship, kind, data);
  if (std::exchange(may_blame_sender_, false) && !is_closed_) {
    charge(sender, ship, time_before - sandbox_.time().left());
  }
}

void ScriptRules::repay(Debt& debt, double share_of_tick) const {
  const auto ticks = static_cast<double>(tick_ - std::exchange(debt.reckoned_at, tick_));
  const double repaid = ticks / game_->settings().room.tick_rate * share_of_tick;
  debt.time = from_seconds(std::max(to_seconds(debt.time) - repaid, 0.0));
}

bool ScriptRules::can_afford_input(const Debt& debt) {
  const Duration needed = debt.time <= kMostInputDebt ? kScarceTime : kAmpleTime;
  return sandbox_.time().left() >= needed && changes_ <= kMaxChangesPerTick / 2;
}

void ScriptRules::charge(Sender& sender, const ShipStatus& ship, Duration cost) {
  repay(sender.messages, kSendersShareOfTick);
  sender.messages.time += cost;
  if (sender.messages.time <= kMostSendersDebt && sandbox_.time().left() >= Duration::zero()) {
    return;
  }

  sender.is_kicked = true;
  game_->kick(ship.id, "your messages took too much of the rules' time");
  log_.error(fmt::format("{}:1: on_message is too slow for the messages of {}, who was kicked",
                         main_.path, ship.name),
             seconds());
  // Or one who kept coming back could take the whole worker.
  if (seconds() >= next_refund_) {
    next_refund_ = seconds() + kSecondsBetweenRefunds;
    sandbox_.time().reset(kMostSavedTime);
  }
}

void ScriptRules::on_new_round(Game& game) {
  if (!call_hook(game, Hook::on_new_round, ignore_results)) {
    StandardRules::on_new_round(game);
  }
}

// ---- Running the script

void ScriptRules::open(Game& game) {
  game_ = &game;
  opened_ = tick_ = game.tick();
  try {
    sandbox_.call([&](lua_State* lua) {
      open_vectors(lua);
      open_ship_tables(lua);
      open_standard(lua);

      push_game_calls(lua);
      set_field(lua, "config", game.settings().config);
      set_field(lua, "mode", game.settings().mode);
      set_field(lua, "room", room_name_);
      game_table_address_ = lua_topointer(lua, -1);
      lua_pushvalue(lua, -1);
      lua_setglobal(lua, "game");
      game_table_ = luaL_ref(lua, LUA_REGISTRYINDEX);
    });
    sandbox_.run(main_);
    check_hook_names();
  } catch (const std::exception& error) {
    close(error.what());
  }
}

void ScriptRules::check_hook_names() {
  lua_State* lua = sandbox_.state();
  lua_pushglobaltable(lua);
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    const std::string_view name = lua_type(lua, -2) == LUA_TSTRING ? check_text(lua, -2) : "";
    const bool is_hook = std::ranges::count(kHookNames, name) > 0;
    if (is_hook && !lua_isfunction(lua, -1)) {
      throw ScriptError(fmt::format("{}:1: {} must be a function, not a {}", main_.path, name,
                                    luaL_typename(lua, -1)));
    }
    if (!is_hook && lua_isfunction(lua, -1) && looks_like_a_hook(name)) {
      throw ScriptError(fmt::format(
          "{}{} is not a hook, so the server would never call it. The hooks are {}. If the "
          "function is your own, make it local",
          sandbox_.position_of_function(lua), name, fmt::join(kHookNames, ", ")));
    }
  }
  lua_pop(lua, 1);
}

void ScriptRules::keep_up_with(Game& game) {
  game_ = &game;
  if (const std::int64_t ticks = game.tick() - tick_; ticks > 0) {
    const double passed = static_cast<double>(ticks) / game.settings().room.tick_rate;
    sandbox_.time().earn(from_seconds(kShareOfTick * passed), kMostSavedTime);
    tick_ = game.tick();
    changes_ = 0;
  }
}

/// It is looked up each time, so a script may change its hooks as it goes.
void ScriptRules::push_hook(lua_State* lua, Hook hook) const {
  lua_pushglobaltable(lua);
  lua_pushstring(lua, kHookNames[static_cast<std::size_t>(hook)]);
  lua_rawget(lua, -2);
  lua_remove(lua, -2);
}

bool ScriptRules::defines(Hook hook) {
  push_hook(sandbox_.state(), hook);
  const bool is_defined = !lua_isnil(sandbox_.state(), -1);
  lua_pop(sandbox_.state(), 1);
  return is_defined;
}

void ScriptRules::attempt(const std::function<void(lua_State*)>& body) {
  try {
    if (!is_closed_) {
      sandbox_.call(body);
    }
  } catch (const std::exception& error) {
    if (sandbox_.is_stopped() && !(may_blame_sender_ && sandbox_.pardon())) {
      close(error.what());
    } else {
      log_.error(error.what(), seconds());
    }
  }
}

void ScriptRules::close(std::string_view fault) {
  if (!std::exchange(is_closed_, true)) {
    log_.stopped(fault);
    game_->close_room("the game's rules failed, and the server's log says why");
  }
}

// ---- For functions that Lua calls

ScriptRules& ScriptRules::of(lua_State* lua) {
  return **static_cast<ScriptRules**>(lua_getextraspace(lua));
}

double ScriptRules::seconds() const {
  return static_cast<double>(tick_ - opened_) / game_->settings().room.tick_rate;
}

Game& ScriptRules::check_game(lua_State* lua) {
  if (lua_topointer(lua, 1) != game_table_address_) {
    raise_error(lua,
                "game must come first, as in game:tick() with a colon, or standard.on_tick(game)");
  }
  sandbox_.check(lua);
  return *game_;
}

Game& ScriptRules::check_game_to_change(lua_State* lua, std::size_t changes) {
  if (changes_ += changes; changes_ > kMaxChangesPerTick) {
    sandbox_.stop(
        lua, fmt::format("the script makes more than {} changes in one tick", kMaxChangesPerTick));
  }
  return check_game(lua);
}

void ScriptRules::run_standard(lua_State* lua, Hook hook, std::size_t changes,
                               const std::function<void(Game&)>& body) {
  if (hook_ == hook && !std::exchange(has_run_standard_, true)) {
    Game& checked = check_game(lua);
    const PausedTime pause(sandbox_.time());
    body(checked);
  } else {
    body(check_game_to_change(lua, changes));
  }
}

}  // namespace homing::script
