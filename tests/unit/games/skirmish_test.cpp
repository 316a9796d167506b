// games/skirmish as it is shipped, on virtual time.

#include <gtest/gtest.h>

#include <map>

#include "arena/match.hpp"
#include "level/meshes.hpp"
#include "scripting/script.hpp"
#include "settings/load.hpp"

namespace homing {
namespace {

using Counts = std::map<std::string, int>;

class Skirmish : public testing::Test {
 protected:
  void open(const std::vector<std::string>& assignments = {}) {
    Settings settings = load_settings(
        {.file = HOMING_TESTS_DIR "/../games/skirmish/game.toml", .assignments = assignments});
    settings.game.room.level.mesh = load_meshes(settings.meshes);
    const auto fail = [](ScriptLogKind /*kind*/, std::string_view text) { ADD_FAILURE() << text; };
    match.emplace(
        settings.game,
        make_script_rules(load_game_script(settings.rules.script, settings.game), "", fail));
    play(1);
  }

  void play(int seconds) {
    for (int tick = 0; tick < seconds * room().tick_rate; ++tick) {
      tally(match->step());
    }
  }

  template <class Condition>
  void play_until(Condition is_met) {
    for (int tick = 0; !is_met(); ++tick) {
      ASSERT_LT(tick, 200 * room().tick_rate);
      tally(match->step());
    }
  }

  void tally(const TickReport& report) {
    for (const Command& command : match->commands()) {
      if (const auto* sent = std::get_if<command::SendMessage>(&command);
          sent != nullptr && sent->kind == "chat") {
        chat.push_back(sent->data);
      }
    }
    for (const Event& end : report.missile_ends) {
      ++ends[std::string(name_of(end.type))][room().weapons[end.weapon].name];
    }
    for (const Encounter& decoying : report.decoyings) {
      ++ends["decoyed"][room().weapons[decoying.event.weapon].name];
    }
    for (const Event& event : report.ship_events) {
      if (event.type == EventType::destroyed) {
        ++deaths[class_name(event.ship)];
        ++kills[event.by == ShipId::none ? "the ground" : class_name(event.by)];
      }
    }
  }

  [[nodiscard]] const RoomSpec& room() const { return match->arena().room(); }

  [[nodiscard]] const Ship& ship(ShipId id) const { return *match->arena().find(id); }

  [[nodiscard]] std::string class_name(ShipId id) const {
    const Ship* found = match->arena().find(id);
    return found != nullptr ? room().classes.at(found->entry.ship_class - 1).name : "gone";
  }

  /// Red's players and bots, and then blue's.
  [[nodiscard]] std::array<int, 4> seated() const {
    std::array<int, 4> counts{};
    for (const Ship& each : match->arena().ships()) {
      if (each.entry.team != 0) {
        ++counts.at(2 * (each.entry.team - 1) + (each.entry.is_player ? 0 : 1));
      }
    }
    return counts;
  }

  std::optional<Match> match;
  std::vector<std::string> chat;
  std::map<std::string, Counts> ends;
  Counts kills;
  Counts deaths;
};

TEST_F(Skirmish, BotsGiveUpTheirSeatsAndTakeThemBack) {
  open();
  EXPECT_EQ(seated(), (std::array{0, 4, 0, 4}));

  std::vector<ShipId> players;
  players.reserve(5);
  for (int player = 0; player < 5; ++player) {
    players.push_back(match->join("ada", 1));
  }
  play(1);
  EXPECT_EQ(seated(), (std::array{4, 0, 1, 3}));

  match->leave(players[1]);
  match->leave(players[4]);
  play(1);
  EXPECT_EQ(seated(), (std::array{3, 1, 0, 4}));
}

TEST_F(Skirmish, TheClockWaitsForAPlayerAndTheNextRoundFollowsTheResult) {
  open({"game.round_seconds=2"});
  play(3);
  EXPECT_FALSE(match->is_finished());

  match->join("ada", 0);
  play(3);
  EXPECT_TRUE(match->take_result());
  play_until([&] { return match->orders().next_mode.has_value(); });
  EXPECT_LT(count(match->arena().tick()), 15 * room().tick_rate) << "the room would have closed";
}

TEST_F(Skirmish, TheTeamThatReachesTheKillsWins) {
  open({"game.kills_to_win=2"});
  match->join("ada", 0);
  play_until([&] { return match->is_finished(); });
  const Value result = match->take_result().value().result;
  EXPECT_EQ(result["kills"][result["winner"].text_or("")], Value(std::int64_t{2}));
}

TEST_F(Skirmish, ACrashUnderFireIsTheAttackersKill) {
  open({"game.seats=1", "classes.jet.crash_damage=10",
        R"(spawn_points=[{team="red",position=[0,80,0],heading=[0,-1,0]},)"
        R"({team="blue",position=[0,220,700],heading=[0,0,-1]}])"});
  const ShipId ada = match->join("ada", 1);
  play(1);
  play_until([&] { return ship(ada).entry.health < ship(ada).spec.health; });

  match->steer(ada, to_stick({.throttle = 1}));
  play_until([&] { return !ship(ada).entry.alive; });
  EXPECT_EQ(kills["the ground"], 1);
  EXPECT_EQ(match->arena().properties().value_of(ShipId::none, "blue"), Value(std::int64_t{1}));
}

TEST_F(Skirmish, APickupFillsTheMagazinesOfWhoeverTouchesIt) {
  open({"game.bot_skill=0", "game.seats=1", R"(game.pickups=[{kind="ammo",x=0,z=0}])",
        R"(spawn_points=[{team="red",position=[0,75,-100],heading=[0,0,1]},)"
        R"({team="blue",position=[900,900,900]}])"});
  const ShipId ada = match->join("ada", 1);
  play(1);
  match->fire({.ship = ada, .aim = {0, 0, 1}});
  play(1);
  EXPECT_EQ(match->fire_control().magazines(ada)[0].spent, 1);

  match->steer(ada, to_stick({.throttle = 1}));
  play(2);
  EXPECT_EQ(chat.back(), "You picked up: ammo");
  EXPECT_EQ(match->fire_control().magazines(ada)[0].spent, 0);
}

TEST_F(Skirmish, ChatIsPassedOnWithinItsLimits) {
  open();
  const ShipId ada = match->join("ada", 1);
  for (const std::string& line : {std::string(401, 'a'), std::string("one"), std::string("two")}) {
    match->deliver(ada, {.kind = "chat", .data = line});
  }
  play(1);
  const std::string refusal = "Not sent: too long, or too soon after your last line";
  EXPECT_EQ(chat, (std::vector<std::string>{"ada joins red", refusal, "ada: one", refusal}));
}

TEST_F(Skirmish, EveryClassKillsAndEveryWeaponWorks) {
  open({"game.seats=3"});
  play(5 * 60);
  SCOPED_TRACE("kills " + testing::PrintToString(kills) + ", deaths " +
               testing::PrintToString(deaths));

  int all_deaths = 0;
  for (const ShipClass& ship_class : room().classes) {
    EXPECT_GT(3 * kills[ship_class.name], deaths[ship_class.name]) << ship_class.name;
    all_deaths += deaths[ship_class.name];
  }
  EXPECT_LT(10 * kills["the ground"], all_deaths);
  for (const char* weapon : {"heater", "cannon", "swarm", "bomblet", "lancer", "rockets"}) {
    EXPECT_GT(ends["hit"][weapon], 0) << weapon;
  }
  EXPECT_FALSE(ends["decoyed"].empty());
  EXPECT_FALSE(ends["intercepted"].empty());
}

}  // namespace
}  // namespace homing
