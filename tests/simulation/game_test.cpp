// A game's own news over a bad network: messages, properties, reasons and the end of a match.

#include <gtest/gtest.h>

#include "simulation/scenes.hpp"
#include "world/message_limits.hpp"

namespace homing::sim {
namespace {

/// A room whose rules are the test's hands.
class GameTest : public testing::Test {
 protected:
  struct Hands final : StandardRules {
    explicit Hands(GameTest& owner) : test(owner) {}
    void on_start(Game& started) override {
      test.game = &started;
      StandardRules::on_start(started);
    }
    bool on_fire(Game& playing, const FireOrder& /*order*/) override {
      if (!test.forbidding.empty()) {
        playing.forbid(test.forbidding);
      }
      return true;
    }
    void on_message(Game& /*game*/, const ShipStatus& /*ship*/, std::string_view /*kind*/,
                    std::string_view data) override {
      test.heard.emplace_back(data);
    }
    void on_leave(Game& playing, const ShipStatus& /*ship*/) override {
      if (test.ends_by_forfeit) {
        playing.finish("forfeit");
      }
    }
    GameTest& test;
  };

  static Settings two_teams() {
    Settings settings = shooting_range();
    settings.game.room.teams = {"red", "blue"};
    settings.game.respawn_seconds = 1000;
    return settings;
  }

  static std::vector<std::string> data_of(const std::vector<GameMessage>& messages) {
    std::vector<std::string> data;
    data.reserve(messages.size());
    for (const GameMessage& message : messages) {
      data.push_back(message.data);
    }
    return data;
  }

  /// From empty up to the longest, with every byte value.
  static std::string numbered(std::size_t number) {
    std::string data(number % 5 == 4 ? kMaxMessageBytes : number * 37 % 900, '\0');
    for (std::size_t i = 0; i < data.size(); i++) {
      data[i] = static_cast<char>(number + i);
    }
    return data;
  }

  Game* game = nullptr;
  bool ends_by_forfeit = false;
  std::vector<MatchResult> results;
  std::string forbidding;
  std::vector<std::string> heard;
  Simulation simulation{
      two_teams(),
      1,
      {.make_rules = [this](const std::string& /*room*/) { return std::make_unique<Hands>(*this); },
       .on_result = [this](const std::string& /*room*/,
                           const MatchResult& result) { results.push_back(result); }}};
};

TEST_F(GameTest, MessagesArriveOnceAndInOrderThroughLossFallbackResumingAndDeath) {
  Player& player = simulation.join({}, kBadPath);
  game->destroy(player.ship(), ShipId::none);
  std::vector<std::string> sent;
  for (std::size_t number = 0; number < 40; number++) {
    sent.push_back(numbered(number));
    ASSERT_EQ(player.core.send("up", sent.back()), Rejection::none);
    game->send(number % 2 == 0 ? player.ship() : ShipId::none, "down", sent.back());
    player.path.drops_udp_down = number >= 10 && number < 20;
    if (number == 30) {
      player.vanish(1s);
    }
    simulation.run_for(250ms);
  }

  simulation.run_until([&] { return heard.size() >= sent.size(); }, 60s);
  simulation.run_for(2s);
  EXPECT_EQ(heard, sent);
  EXPECT_EQ(data_of(player.messages), sent);
  EXPECT_EQ(player.core.stats().resumes, 1);
}

TEST_F(GameTest, AMessageComesInTheFrameThatDrawsItsTick) {
  Player& player = simulation.join({}, kSlowPath);
  game->send(ShipId::none, "now", "");
  const Tick sent_in = simulation.arena().tick() + 1;
  ASSERT_TRUE(simulation.run_until([&] { return player.world().tick >= sent_in - 1; }, 1s));
  EXPECT_EQ(player.messages.empty(), player.world().tick < sent_in);
  ASSERT_TRUE(simulation.run_until([&] { return player.world().tick >= sent_in; }, 1s));
  EXPECT_EQ(player.messages, (std::vector<GameMessage>{{sent_in, "now", ""}}));
}

TEST_F(GameTest, AClientThatDrawsNothingGetsMessagesAndPropertiesToo) {
  Player& bot = simulation.add_player();
  bot.draws = false;
  simulation.run_for(1s);
  game->send(bot.ship(), "hello", "bot");
  game->set_property("time", 2.5);
  simulation.run_for(200ms);
  EXPECT_EQ(data_of(bot.messages), std::vector<std::string>{"bot"});
  EXPECT_EQ(bot.core.property("time"), Value(2.5));
}

TEST_F(GameTest, AFloodWaitsItsTurnAndThenIsRefused) {
  Player& player = simulation.join();
  for (std::size_t i = 0; i < kMaxUnreceivedMessages; i++) {
    ASSERT_EQ(player.core.send("spam", std::to_string(i)), Rejection::none);
  }
  EXPECT_EQ(player.core.send("spam", ""), Rejection::too_many_messages);
  simulation.run_for(1s);
  EXPECT_LE(heard.size(), 2 * 64 + 1);
  simulation.run_for(3s);
  EXPECT_EQ(heard.size(), kMaxUnreceivedMessages);
  EXPECT_EQ(player.core.send("spam", ""), Rejection::none);
}

TEST_F(GameTest, WhatCannotBeSentIsRefusedAtOnce) {
  Player& player = simulation.join();
  EXPECT_EQ(player.core.send("", "x"), Rejection::bad_label);
  EXPECT_EQ(player.core.send("big", std::string(kMaxMessageBytes + 1, 'x')), Rejection::too_large);
  EXPECT_EQ(simulation.join(kWatcher).core.send("chat", "x"), Rejection::no_ship);
}

TEST_F(GameTest, ALastWordReachesTheRulesBeforeTheLeaving) {
  Player& player = simulation.join({}, kSlowPath);
  player.core.send("chat", "gg");
  player.core.leave();
  simulation.run_for(1s);
  EXPECT_EQ(heard, std::vector<std::string>{"gg"});
}

TEST_F(GameTest, AClientTooFarBehindTheMessagesIsToldSoAndTheOthersPlayOn) {
  Player& fast = simulation.join();
  Player& thin = simulation.join({}, {.bytes_per_second = 20000});
  for (int i = 0; i < 600; i++) {
    game->send(thin.ship(), "bulk", std::string(kMaxMessageBytes, 'x'));
    simulation.run_for(2ms);
  }
  simulation.run_for(5s);
  EXPECT_EQ(thin.core.status().close_reason, "too_slow");
  EXPECT_TRUE(fast.is_playing());
}

TEST_F(GameTest, APrivatePropertyIsNeverSentToAnyoneElse) {
  Player& owner = simulation.join({.team = "red"}, kBadPath);
  Player& friendly = simulation.join({.team = "red"}, kBadPath);
  Player& enemy = simulation.join({.team = "blue"}, kBadPath);
  Player& watcher = simulation.join(kWatcher, kBadPath);
  for (Player* player : {&friendly, &enemy, &watcher}) {
    player->on_frame.emplace_back([&, player](const World& /*world*/) {
      EXPECT_TRUE(player->core.property("ammo", owner.ship()).is_nothing());
      EXPECT_TRUE(player == &friendly || player->core.property("plan", owner.ship()).is_nothing());
    });
  }

  game->set_ship_property(owner.ship(), "ammo", 3, Audience::owner);
  game->set_ship_property(owner.ship(), "plan", "left", Audience::team);
  game->set_ship_property(owner.ship(), "flag", true, Audience::all);
  simulation.run_for(1s);
  enemy.vanish(200ms);
  Player& late = simulation.join({.team = "red"}, kBadPath);
  simulation.run_for(3s);

  EXPECT_EQ(owner.core.properties().size(), 3);
  EXPECT_EQ(friendly.core.properties().size(), 2);
  EXPECT_TRUE(std::ranges::equal(late.core.properties(), friendly.core.properties()));
  EXPECT_EQ(enemy.core.properties().size(), 1);
  EXPECT_EQ(watcher.core.property("flag", owner.ship()), Value(true));
}

TEST_F(GameTest, PropertiesFollowAChangeOfTeamOrAudience) {
  Player& red = simulation.join({.team = "red"});
  Player& blue = simulation.join({.team = "blue"});
  Player& turncoat = simulation.join({.team = "red"});
  for (const Player* player : {&red, &blue, &turncoat}) {
    game->set_ship_property(player->ship(), "plan", 1, Audience::team);
  }
  game->set_ship_property(red.ship(), "fuel", 5, Audience::all);
  simulation.run_for(1s);

  game->set_team(turncoat.ship(), 2);
  game->set_ship_property(red.ship(), "fuel", 5, Audience::owner);
  simulation.run_for(1s);
  const std::vector<Property> blues{{blue.ship(), "plan", 1}, {turncoat.ship(), "plan", 1}};
  const std::vector<Property> reds{{red.ship(), "fuel", 5}, {red.ship(), "plan", 1}};
  EXPECT_TRUE(std::ranges::equal(blue.core.properties(), blues));
  EXPECT_TRUE(std::ranges::equal(turncoat.core.properties(), blues));
  EXPECT_TRUE(std::ranges::equal(red.core.properties(), reds));
}

TEST_F(GameTest, AJoinerGetsManyPropertiesAllAtOnce) {
  for (std::size_t i = 0; i < kMaxPropertiesPerOwner; i++) {
    game->set_property(std::to_string(i), std::string(kMaxPropertyTextBytes, 'x'));
  }
  Player& player = simulation.add_player({}, kBadPath);
  ASSERT_TRUE(simulation.run_until([&] { return !player.core.properties().empty(); }, 20s));
  EXPECT_EQ(player.core.properties().size(), kMaxPropertiesPerOwner);
}

TEST_F(GameTest, AnUnchangedPropertyCostsNoBytes) {
  Player& player = simulation.join(kWatcher);
  const double bare = measure_udp_rate(simulation, player, 4s);
  game->set_property("topic", std::string(500, 'x'));
  simulation.run_for(1s);
  player.on_frame.emplace_back(
      [&](const World& /*world*/) { game->set_property("topic", std::string(500, 'x')); });
  EXPECT_NEAR(measure_udp_rate(simulation, player, 4s), bare, bare * 0.02);
}

TEST_F(GameTest, AForbiddenShotCarriesItsReason) {
  Player& player = simulation.join({}, kBadPath);
  forbidding = "out of ammunition";
  player.fire(kAhead);
  ASSERT_TRUE(simulation.run_until([&] { return !player.news.empty(); }, 5s));
  EXPECT_EQ(player.news[0].refusal, Refusal::forbidden);
  EXPECT_EQ(player.news[0].reason, forbidding);
}

TEST_F(GameTest, AKickedPlayerIsToldWhyAndLosesItsShip) {
  Player& player = simulation.join();
  game->kick(player.ship(), "no camping");
  simulation.run_for(1s);
  EXPECT_EQ(player.core.status().close_reason, "kicked");
  EXPECT_EQ(player.core.status().message, "no camping");
  EXPECT_EQ(simulation.arena().find(player.ship()), nullptr);
}

TEST_F(GameTest, AMessageSentWithAKickArrivesInWhicheverTick) {
  for (int phase = 0; phase < 6; phase++) {
    const Player& player = simulation.join({}, {.faults = {.latency = 75ms, .loss = 0.2}});
    simulation.run_for(phase * 17ms);
    game->send(player.ship(), "announce", "bye");
    game->kick(player.ship(), "");
    simulation.run_for(3s);
    EXPECT_EQ(data_of(player.messages), std::vector<std::string>{"bye"}) << phase;
  }
}

TEST_F(GameTest, AForfeitGivesAResultButClosingTheRoomDoesNot) {
  ends_by_forfeit = true;
  simulation.join();
  simulation.join();
  game->close_room("maintenance");
  simulation.run_for(2s);
  EXPECT_TRUE(results.empty());

  simulation.join().core.leave();
  simulation.run_for(1s);
  EXPECT_EQ(results.size(), 1);
}

TEST_F(GameTest, TheDefaultRoomGivesNoResultForAMatchThatNobodyCameTo) {
  game->finish({});
  simulation.run_for(1s);
  EXPECT_TRUE(results.empty());
}

TEST_F(GameTest, AFinishedMatchDeliversItsLastNewsTakesNoPlayersAndThenCloses) {
  Player& player = simulation.join({}, kBadPath);
  const EventLog log(player);
  game->send(ShipId::none, "announce", "a draw");
  game->declare_draw();
  game->finish({});
  simulation.run_for(100ms);
  Player& late = simulation.add_player();

  ASSERT_TRUE(simulation.run_until([&] { return !player.is_playing(); }, 10s));
  EXPECT_EQ(player.core.status().close_reason, "finished");
  EXPECT_EQ(data_of(player.messages), std::vector<std::string>{"a draw"});
  EXPECT_EQ(log.count(EventType::draw), 1);
  EXPECT_EQ(late.core.status().close_reason, "finished");
}

TEST_F(GameTest, AClientFliesMissilesThatTheRulesDirectToTheBit) {
  Player& watcher = simulation.join(kWatcher, kSlowPath);
  const ShipId marker = game->add_object({.kind = "marker", .pose = {{8, 3, -4}}});
  const ExactnessMeter meter(simulation, watcher);
  for (int round = 0; round < 30; round++) {
    game->launch({kFirstDrone, 0, kAhead});
    game->visit_missiles({}, 1000, [&](const MissileStatus& missile) {
      if (game->random() < 0.05F) {
        game->detonate(missile.id);
      }
      game->retarget(missile.id, game->random() < 0.7F ? marker : ShipId::none);
    });
    simulation.run_for(70ms);
  }
  EXPECT_GT(meter.missiles, 100);
  EXPECT_EQ(meter.exact_snapshots, meter.snapshots) << meter.last_difference;
  EXPECT_EQ(watcher.core.roster().back().traits, (ShipTraits{"marker", false, false, false}));
}

}  // namespace
}  // namespace homing::sim
