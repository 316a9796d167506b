// How a Host and its lobby open, restart and close rooms, on virtual time.

#include <gtest/gtest.h>

#include "host/tick_schedule.hpp"
#include "simulation/scenes.hpp"

namespace homing::sim {
namespace {

/// A message's kind is an order to the rules.
struct ObedientRules final : StandardRules {
  void on_message(Game& game, const ShipStatus& /*ship*/, std::string_view kind,
                  std::string_view data) override {
    if (kind == "finish") {
      game.finish(std::string(data));
    } else if (kind == "mode") {
      game.change_mode(data);
    }
    finishes_on_leave = kind == "forfeit";
  }

  void on_leave(Game& game, const ShipStatus& ship) override {
    if (finishes_on_leave) {
      game.finish(ship.name + " left");
    }
  }

  bool finishes_on_leave = false;
};

Settings mode_settings(const std::string& name) {
  Settings settings = shooting_range();
  settings.game.mode = name;
  settings.game.modes = {"default", "slow"};
  settings.rules.linger_seconds = 2;
  settings.admin.room_wait_seconds = 10;
  settings.game.room.teams = {"red", "blue"};
  if (name == "slow") {
    settings.game.room.tick_rate = 30;
    settings.game.room.snapshot_rate = 10;
    settings.game.room.teams = {"blue", "green"};
  }
  return settings;
}

class RoomLife : public testing::Test {
 protected:
  /// Each of `revised` has a weapon of another speed.
  std::shared_ptr<const Modes> modes(const std::vector<std::string>& names,
                                     const std::vector<std::string>& revised = {}) {
    std::vector<Mode> all;
    for (const std::string& name : names) {
      const std::size_t revision = std::ranges::count(revised, name);
      Settings settings = mode_settings(name);
      settings.game.room.weapons[0].speed = revision > 0 ? 12 : 6;
      all.emplace_back(settings, levels).revision = revision;
    }
    return std::make_shared<Modes>(all);
  }

  void reload(const std::shared_ptr<const Modes>& newest, bool restarts) {
    simulation.lobby().use_modes(newest);
    simulation.host().use_modes(newest, restarts, simulation.now());
    simulation.run_for(1s);
  }

  std::int64_t ticks_in_two_seconds(const std::string& room) {
    const Tick before = simulation.host().arena_of(room)->tick();
    simulation.run_for(2s);
    return simulation.host().arena_of(room)->tick() - before;
  }

  bool is_open(const std::string& room) { return simulation.host().find_room(room) != nullptr; }

  ObstacleCache levels;
  std::vector<std::pair<std::string, MatchResult>> results;
  Simulation simulation{
      mode_settings("default"),
      1,
      {.make_rules = [](const std::string&) { return std::make_unique<ObedientRules>(); },
       .modes = modes({"default", "slow"}),
       .on_result =
           [this](std::string room, MatchResult result) {
             results.emplace_back(std::move(room), std::move(result));
           }}};
};

TEST_F(RoomLife, RoomsOfOneHostPlayTheirOwnModesAndShareAnEqualLevel) {
  simulation.join({.mode = "slow"});

  EXPECT_EQ(ticks_in_two_seconds("default"), 120);
  EXPECT_EQ(ticks_in_two_seconds("default-slow"), 60);
  EXPECT_EQ(simulation.host().status_of("default-slow").mode, "slow");
  EXPECT_EQ(&simulation.host().arena_of("default-slow")->obstacles().level(),
            &simulation.arena().obstacles().level());
}

TEST_F(RoomLife, TheRulesChangeTheModeWithItsTickRateAndTeams) {
  Player& player = simulation.join({.room = "r"});
  player.core.send("mode", "slow");
  simulation.run_for(1s);
  EXPECT_EQ(player.core.status().mode, "slow");
  EXPECT_EQ(ticks_in_two_seconds("r"), 60);

  const Player& green = simulation.join({.room = "r", .team = "green"});
  EXPECT_EQ(simulation.host().arena_of("r")->find(green.ship())->entry.team, 2);
  EXPECT_TRUE(simulation.join({.room = "r", .team = "red", .mode = "default"}).is_playing());
}

TEST_F(RoomLife, TheRulesMayChangeToAModeThatAReloadHasRemoved) {
  Player& player = simulation.join({.room = "r"});
  reload(modes({"default"}), false);
  player.core.send("mode", "slow");
  simulation.run_for(1s);
  EXPECT_EQ(player.core.status().mode, "slow");
}

TEST_F(RoomLife, AFinishedRoomGivesOneResultLingersAndThenFreesItsName) {
  Player& player = simulation.join({.name = "ada", .room = "r", .mode = "slow"});
  player.core.send("finish", "won");
  simulation.run_for(1500ms);
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(results[0].first, "r");
  EXPECT_EQ(results[0].second.mode, "slow");
  EXPECT_TRUE(player.is_playing());

  simulation.run_for(1500ms);
  EXPECT_EQ(player.core.status().close_reason, "finished");
  EXPECT_EQ(results.size(), 1U);
  EXPECT_EQ(simulation.lobby().seats(), 0);
  EXPECT_EQ(simulation.join({.room = "r"}).core.status().mode, "default");
}

TEST_F(RoomLife, AMatchThatItsLastPlayersLeavingFinishesHasAResult) {
  Player& player = simulation.join({.name = "ada", .room = "r"});
  player.core.send("forfeit", "");
  simulation.run_for(1s);
  ASSERT_TRUE(simulation.host().kick("r", player.ship(), simulation.now()));

  EXPECT_FALSE(is_open("r"));
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(results[0].second.result, Value("ada left"));
}

TEST_F(RoomLife, ARoomOpenedForPlayersWaitsForThemAndNoLonger) {
  for (const char* room : {"deserted", "played"}) {
    ASSERT_EQ(std::get<int>(simulation.lobby().reserve_room(room, "slow")), 0);
    simulation.host().open_room_for_players(room, "slow", simulation.now());
  }
  simulation.run_for(8s);
  EXPECT_EQ(simulation.join({.room = "played"}).core.status().mode, "slow");
  EXPECT_TRUE(is_open("deserted"));

  simulation.run_for(2s);
  EXPECT_TRUE(is_open("played"));
  EXPECT_FALSE(is_open("deserted"));
  EXPECT_EQ(simulation.lobby().worker_of("deserted"), std::nullopt);
}

TEST_F(RoomLife, TheDefaultRoomComesBackInTheDefaultMode) {
  Player& player = simulation.join();
  player.core.send("mode", "slow");
  simulation.run_for(1s);
  player.core.send("finish", "");
  simulation.run_for(3s);

  EXPECT_EQ(player.core.status().close_reason, "finished");
  ASSERT_TRUE(is_open("default"));
  EXPECT_EQ(simulation.host().status_of("default").mode, "default");
}

TEST_F(RoomLife, TheDefaultRoomComesBackAtOnceWhenTheOperatorClosesIt) {
  const Player& player = simulation.join();
  for (int time = 0; time < 3; ++time) {
    simulation.host().close_room("default", {CloseReason::room_closed, ""}, simulation.now());
    ASSERT_TRUE(is_open("default"));
  }
  simulation.run_for(1s);
  EXPECT_EQ(player.core.status().close_reason, "room_closed");
}

TEST_F(RoomLife, AJoinerNeedNotWaitWhileTheDefaultRoomLingersForNobody) {
  Player& last = simulation.join();
  last.core.send("finish", "");
  simulation.run_for(500ms);
  simulation.host().kick("default", last.ship(), simulation.now());

  const Player& next = simulation.join();
  simulation.run_for(3s);
  EXPECT_TRUE(next.is_playing());
  EXPECT_EQ(results.size(), 1U);
}

TEST_F(RoomLife, AReloadIsForNewRoomsAndForTheDefaultRoomOnceItIsEmpty) {
  const Player& player = simulation.join();
  reload(modes({"default", "slow"}, {"default"}), false);
  EXPECT_EQ(player.core.room().weapons[0].speed, 6);
  EXPECT_EQ(simulation.join({.room = "new"}).core.room().weapons[0].speed, 12);

  simulation.host().kick("default", player.ship(), simulation.now());
  EXPECT_EQ(simulation.join().core.room().weapons[0].speed, 12);
}

TEST_F(RoomLife, AWatchRestartsOnlyTheRoomsOfAModeThatChanged) {
  const Player& usual = simulation.join();
  const Player& slow = simulation.join({.mode = "slow"});
  reload(modes({"default", "slow"}, {"slow"}), true);

  EXPECT_EQ(usual.core.status().restarts, 0U);
  EXPECT_EQ(slow.core.status().restarts, 1U);
  EXPECT_EQ(slow.core.room().weapons[0].speed, 12);

  reload(modes({"default"}), true);
  EXPECT_TRUE(slow.is_playing());
  EXPECT_EQ(slow.core.status().restarts, 1U);
}

TEST_F(RoomLife, ASimulationRestartsItsRoomWithOtherSettingsAndRules) {
  const Player& player = simulation.join();
  Settings settings = mode_settings("default");
  settings.game.room.level.size = 80;
  simulation.restart(settings,
                     with_script([](Game& game) { game.set_property("new", true); }).make_rules);
  simulation.run_for(1s);

  EXPECT_EQ(player.core.room().level.size, 80);
  EXPECT_EQ(simulation.arena().properties().value_of(ShipId::none, "new"), Value(true));
}

/// Counts the matches of rules that do `at_once` in their first tick.
HostOptions counting(int& matches, const std::function<void(Game&)>& at_once) {
  return {
      .make_rules = [&matches, make = with_script(at_once).make_rules](const std::string& room) {
        ++matches;
        return make(room);
      }};
}

TEST(HastyRules, ThatCloseTheDefaultRoomHaveItOpenEverMoreRarely) {
  int matches = 0;
  Simulation simulation({}, 1, counting(matches, [](Game& game) { game.close_room("broken"); }));
  simulation.run_for(60s);
  EXPECT_EQ(matches, 6);

  const Player& player = simulation.add_player();
  simulation.run_for(500ms);
  EXPECT_EQ(player.core.status().message, "broken");
}

TEST(HastyRules, ThatChangeTheModeRestartTheRoomOnceASecond) {
  int matches = 0;
  Simulation simulation({}, 1, counting(matches, [](Game& game) { game.change_mode("default"); }));
  simulation.run_for(4500ms);
  EXPECT_EQ(matches, 6);
}

TEST(TickSchedule, FollowsAReplaysSpeed) {
  TickSchedule schedule(Time{}, 60, 0.5F);
  for (int tick = 0; tick < 60; ++tick) {
    EXPECT_FALSE(schedule.take(schedule.due()).overran);
  }
  EXPECT_EQ(schedule.due(), Time{} + 2s);
}

}  // namespace
}  // namespace homing::sim
