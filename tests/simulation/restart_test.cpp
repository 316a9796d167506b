// A room that begins a new match while its clients stay connected.

#include <gtest/gtest.h>

#include "simulation/raw_session.hpp"
#include "simulation/scenes.hpp"

namespace homing::sim {
namespace {

/// Another tick rate, level and list of weapons than skirmish() has.
Settings other_game() {
  Settings settings = skirmish(3);
  settings.game.room.tick_rate = 30;
  settings.game.room.snapshot_rate = 15;
  settings.game.room.level.spheres = {{{5, 5, 5}, 2}};
  settings.game.room.weapons.push_back({.name = "second"});
  return settings;
}

class Restarting : public testing::TestWithParam<ClientOptions> {};

TEST_P(Restarting, AClientFollowsIntoOtherSettingsOnTheSameConnection) {
  Simulation simulation(skirmish());
  Player& player = simulation.join(GetParam(), kBadPath);
  const ShipId ship = player.ship();
  const Transport transport = player.core.status().transport;

  simulation.restart(other_game());
  ASSERT_TRUE(simulation.run_until(
      [&] { return player.core.status().restarts == 1 && player.world().tick != Tick{}; }, 2s));
  EXPECT_EQ(player.core.room().weapons.size(), 2);
  EXPECT_EQ(player.core.room().level.spheres.size(), 1);

  player.path = kSlowPath;
  const ExactnessMeter meter(simulation, player);
  simulation.run_for(4s);
  EXPECT_GE(meter.exact_in_a_row, 30) << meter.last_difference;
  EXPECT_GT(meter.missiles, 0);
  EXPECT_TRUE(
      std::ranges::equal(player.core.roster(), simulation.arena().ships(), {}, {}, &Ship::entry));
  EXPECT_EQ(player.ship(), ship);
  EXPECT_EQ(player.core.status().transport, transport);
  EXPECT_EQ(player.core.stats().resumes, 0);
  EXPECT_EQ(player.core.stats().checksum_failures, 0);
  EXPECT_EQ(player.core.stats().dropped_messages, 0);
}

constexpr std::array kWayNames{"Udp", "Tcp", "PlainSpectator"};
INSTANTIATE_TEST_SUITE_P(EveryWay, Restarting,
                         testing::Values(ClientOptions{},
                                         ClientOptions{.transport = Transport::tcp}, kPlainWatcher),
                         [](const auto& tested) { return kWayNames.at(tested.index); });

TEST(Restart, EndsTheShotsInFlightAndTakesNewOnes) {
  Simulation simulation(shooting_range());
  Player& player = simulation.join({}, kSlowPath);
  player.fire(-kAhead);
  simulation.run_for(500ms);
  simulation.restart(shooting_range());
  simulation.run_for(1s);
  EXPECT_EQ(count_news(player, ShotNews::Kind::ended), 1);

  player.fire(kAhead, player.world().ships.back().id);
  simulation.run_for(2s);
  EXPECT_EQ(count_news(player, ShotNews::Kind::ended), 2);
  EXPECT_EQ(player.news.back().hits, 1);
}

TEST(Restart, AClientThatWasAwayResumesIntoTheNewMatch) {
  Simulation simulation(skirmish());
  Player& player = simulation.join();
  player.core.drop(1s, player.now());
  simulation.run_for(200ms);
  simulation.restart(other_game());
  simulation.run_for(3s);
  EXPECT_TRUE(player.is_playing());
  EXPECT_EQ(player.core.status().restarts, 1);
  EXPECT_EQ(player.core.room().tick_rate, 30);
  EXPECT_NE(find_by_id(player.world().ships, player.ship()), nullptr);
}

TEST(Restart, APlayerKeepsTheTeamThatItAskedForByName) {
  Settings settings = shooting_range();
  settings.game.room.teams = {"red", "blue"};
  Simulation simulation(settings);
  const Player& player = simulation.join({.team = "blue"});
  settings.game.room.teams = {"green", "gold", "blue"};
  simulation.restart(settings);
  simulation.run_for(1s);
  EXPECT_EQ(simulation.arena().find(player.ship())->entry.team, 3);
}

TEST(Restart, TheRulesLastMessageComesThroughAndTheirPropertiesDoNot) {
  bool has_asked = false;
  Simulation simulation(shooting_range(), 1, with_script([&](Game& game) {
                          if (!has_asked) {
                            game.set_property("round", 1);
                          }
                          if (count(game.tick()) == 201) {
                            game.send(ShipId::none, "announce", "too late to stop it");
                          }
                          if (count(game.tick()) == 200) {
                            has_asked = game.change_mode(game.settings().mode);
                            game.send(ShipId::none, "announce", "next map");
                          }
                        }));
  Player& player = simulation.join({}, kBadPath);
  EXPECT_EQ(player.core.property("round"), Value(1));
  simulation.run_for(4s);
  EXPECT_EQ(player.core.status().restarts, 1);
  EXPECT_EQ(player.messages,
            (std::vector<GameMessage>{{Tick{201}, "announce", "next map"},
                                      {Tick{201}, "announce", "too late to stop it"}}));
  EXPECT_TRUE(player.core.properties().empty());
}

TEST(Restart, AClientOfTheFirstProtocolStaysOnlyWhileTheRoomLooksTheSame) {
  RawSession raw(skirmish(), false);
  const auto restart = [&](const Settings& settings, std::size_t revision) {
    ObstacleCache obstacles;
    Mode mode(settings, obstacles);
    mode.revision = revision;
    raw.host.use_modes(std::make_shared<const Modes>(std::vector{mode}), true, raw.now);
    raw.run_ticks(6);
  };

  restart(skirmish(2), 1);
  EXPECT_EQ(raw.host.arena_of("default")->ships().size(), 3);
  EXPECT_FALSE(raw.ended);
  restart(other_game(), 2);
  EXPECT_EQ(raw.ended, CloseReason::room_closed);
}

}  // namespace
}  // namespace homing::sim
