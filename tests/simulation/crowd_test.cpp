#include <gtest/gtest.h>

#include <ranges>
#include <set>

#include "simulation/scenes.hpp"

namespace homing::sim {
namespace {

/// Tells the Host that its thread is busy for `share` of the time, while the simulation runs.
void run_busy(Simulation& simulation, double share, Duration duration) {
  for (const Time end = simulation.now() + duration; simulation.now() < end;) {
    simulation.run_for(50ms);
    simulation.host().on_work(simulation.now() - from_seconds(0.05 * share), simulation.now());
  }
}

TEST(Crowd, AnOverloadedServerSendsLessAndLessOftenButNothingWrong) {
  Settings settings = skirmish(800, 0.2F);
  settings.game.room.level.size = 300;
  settings.view_radius = 1000;
  Simulation simulation(settings);
  Player& player = simulation.join({.predict = false});
  const ExactnessMeter meter(simulation, player);
  run_busy(simulation, 0.5, 4s);
  ASSERT_GT(meter.exact_in_a_row, 10U);
  const double full_rate = measure_udp_rate(simulation, player, 2s);

  run_busy(simulation, 1, 3s);
  std::set<Tick> sending_ticks;
  simulation.on_datagram = [&](const Route&, Bytes) {
    sending_ticks.insert(simulation.arena().tick());
  };
  player.fire(kAhead);
  run_busy(simulation, 1, 3s);
  EXPECT_LE(sending_ticks.size(), 25U);
  EXPECT_LT(measure_udp_rate(simulation, player, 2s), full_rate / 2);
  EXPECT_LT(player.world().ships.size(), 400U);
  EXPECT_NE(find_by_id(player.world().ships, player.ship()), nullptr);
  EXPECT_EQ(count_news(player, ShotNews::Kind::accepted), 1);

  run_busy(simulation, 0.5, 5s);
  EXPECT_EQ(simulation.host().stats().pressure, 0);
  EXPECT_TRUE(simulation.run_until([&] { return meter.exact_in_a_row > 10; }, 10s))
      << meter.last_difference;
  EXPECT_EQ(player.core.stats().checksum_failures, 0U);
  EXPECT_EQ(simulation.host().stats().stream_restarts, 0U);
}

TEST(Crowd, ARushOnAnOverloadedServerTakesTurnsAndNobodyIsLeftOut) {
  Simulation simulation(workload("armada"));
  run_busy(simulation, 1, 1s);
  std::vector<Player*> players(100);
  std::ranges::generate(players, [&] { return &simulation.add_player(); });
  const auto seeing = [&] {
    return std::ranges::count_if(players,
                                 [](Player* one) { return !one->core.newest_ships().empty(); });
  };
  simulation.run_for(500ms);
  EXPECT_GT(seeing(), 25);
  EXPECT_LE(seeing(), 50);
  simulation.run_for(1s);
  EXPECT_EQ(seeing(), 100);
}

TEST(Crowd, AnchorsComeAFewAtATimeAndALateLookerCanStartFromThem) {
  Settings settings = skirmish(640, 0.1F);
  settings.game.room.level.size = 300;
  settings.game.room.weapons[0].lifetime = 2;
  Simulation simulation(settings);
  Player& player = simulation.add_player(kWatcher);
  player.draws = false;
  simulation.run_for(3s);

  std::map<std::int64_t, std::size_t> bytes;
  simulation.on_datagram = [&](const Route&, Bytes datagram) {
    bytes[count(simulation.arena().tick()) / 6] += datagram.size();
  };
  // Each look is at another moment of a sweep, or between two.
  for (const Duration wait : {5100ms, 4200ms, 4300ms}) {
    simulation.run_for(wait);
    EXPECT_EQ(player.core.newest_ships().size(), 640U);
  }
  EXPECT_LT(std::ranges::max(bytes | std::views::values), 3 * bytes.at(70));

  player.draws = true;
  const ExactnessMeter meter(simulation, player);
  simulation.run_for(3s);
  EXPECT_GT(meter.snapshots, 40U);
  EXPECT_EQ(meter.exact_snapshots, meter.snapshots) << meter.last_difference;
  EXPECT_EQ(player.core.stats().checksum_failures, 0U);
}

TEST(Crowd, ItsClientsAreSentToInTurnAndEachSeesEverything) {
  constexpr std::size_t kClients = 300;
  Simulation simulation(workload("armada"));
  for (std::size_t i = 1; i < kClients; i++) {
    simulation.add_player().draws = false;
  }
  Player& last = simulation.join({.predict = false});
  const ExactnessMeter meter(simulation, last);
  simulation.run_for(3s);

  std::map<Tick, std::size_t> datagrams;
  simulation.on_datagram = [&](const Route&, Bytes) { datagrams[simulation.arena().tick()]++; };
  simulation.run_for(1s);
  for (const auto& [tick, sent] : datagrams) {
    EXPECT_LT(sent, kClients);
  }
  EXPECT_GE(datagrams.size(), 59U);
  EXPECT_EQ(last.world().ships.size(), kClients);
  EXPECT_GT(meter.exact_in_a_row, 15U) << meter.last_difference;
}

}  // namespace
}  // namespace homing::sim
