// games/skirmish as it is shipped, on virtual time.

#include <gtest/gtest.h>

#include <iostream>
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

  void tally(const TickReport& report) {
    for (const Launch& launch : report.launches) {
      ++launched[room().weapons[launch.weapon].name];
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

  [[nodiscard]] std::string class_name(ShipId id) const {
    const Ship* ship = match->arena().find(id);
    return ship != nullptr ? room().classes.at(ship->entry.ship_class - 1).name : "gone";
  }

  /// Red's players and bots, and then blue's.
  [[nodiscard]] std::array<int, 4> seated() const {
    std::array<int, 4> counts{};
    for (const Ship& ship : match->arena().ships()) {
      if (ship.entry.team != 0) {
        ++counts.at(2 * (ship.entry.team - 1) + (ship.entry.is_player ? 0 : 1));
      }
    }
    return counts;
  }

  std::optional<Match> match;
  Counts launched;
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
  for (int tick = 0; !match->orders().next_mode; ++tick) {
    ASSERT_LT(tick, 10 * room().tick_rate);
    match->step();
  }
}

TEST_F(Skirmish, TheTeamThatReachesTheKillsWins) {
  open({"game.kills_to_win=2"});
  match->join("ada", 0);
  for (int seconds = 0; !match->is_finished(); ++seconds) {
    ASSERT_LT(seconds, 200);
    play(1);
  }
  const Value result = match->take_result().value().result;
  EXPECT_EQ(result["kills"][result["winner"].text_or("")], Value(std::int64_t{2}));
}

// docs/skirmish.md quotes what this prints.
TEST_F(Skirmish, EveryClassKillsAndEveryWeaponWorks) {
  open({"game.seats=3"});
  const char* minutes = std::getenv("SKIRMISH_MINUTES");  // NOLINT(concurrency-mt-unsafe)
  play(60 * (minutes != nullptr ? std::stoi(minutes) : 5));
  std::cout << "kills " << testing::PrintToString(kills) << "\ndeaths "
            << testing::PrintToString(deaths) << "\nlaunched " << testing::PrintToString(launched);
  for (const auto& [type, counts] : ends) {
    std::cout << '\n' << type << ' ' << testing::PrintToString(counts);
  }
  std::cout << '\n';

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
