#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <ranges>
#include <set>

#include "simulation/scenes.hpp"

namespace homing::sim {
namespace {

class ClientView : public testing::TestWithParam<Encoding> {
 protected:
  static ClientOptions options() { return {.encoding = GetParam(), .predict = false}; }
};

INSTANTIATE_TEST_SUITE_P(Encodings, ClientView, testing::Values(Encoding::compact, Encoding::plain),
                         [](const auto& encoding) {
                           return encoding.param == Encoding::compact ? "compact" : "plain";
                         });

/// Calls `check` with the client's world and the server's at each snapshot tick.
void compare_snapshots(Simulation& simulation, Player& player,
                       const std::function<void(const World&, const World&)>& check) {
  simulation.truth().keep(60);
  player.core.on_snapshot([&simulation, check](const World& world) {
    if (const World* truth = simulation.truth().at(world.tick)) {
      check(world, *truth);
    }
  });
}

TEST_P(ClientView, AViewHoldsWhatIsNearWhatChasesItAndWhatItFiredAndLittleElse) {
  constexpr float kRadius = 20;
  Settings settings = skirmish(32, 2);
  settings.game.room.level.size = 100;
  settings.view_radius = kRadius;
  Simulation simulation(settings);
  simulation.run_for(10s);
  Player& player = simulation.join(options());
  Pilot pilot(player, 1, 2);
  const EventLog log(player);

  std::size_t near = 0;
  std::size_t far_but_concerning = 0;
  std::size_t left_out = 0;
  compare_snapshots(simulation, player, [&](const World& world, const World& truth) {
    const glm::vec3 centre = find_by_id(truth.ships, player.ship())->pose.position;
    for (const MissileView& missile : truth.missiles) {
      const float distance = glm::distance(missile.pose.position, centre);
      const bool concerns = missile.target == player.ship() || missile.owner == player.ship();
      const MissileView* seen = find_by_id(world.missiles, missile.id);
      // A choice is made four times a second, and things close at up to 10 m/s.
      if (concerns || distance < kRadius - 4) {
        ASSERT_NE(seen, nullptr);
        EXPECT_EQ(seen->pose, missile.pose);
        (distance < kRadius ? near : far_but_concerning)++;
      } else if (distance > kRadius * 1.15F + 4) {
        ASSERT_EQ(seen, nullptr);
        left_out++;
      }
    }
  });
  simulation.run_for(20s);

  EXPECT_GT(near, 1000U);
  EXPECT_GT(far_but_concerning, 1000U);
  EXPECT_GT(left_out, 10 * near);
  EXPECT_GT(log.count(EventType::left_view), 0);
  EXPECT_EQ(player.core.stats().checksum_failures, 0U);
}

TEST_P(ClientView, OverBudgetThreatsComeFirstAndLeftOutNeverReadsAsDestroyed) {
  const int budget = GetParam() == Encoding::compact ? 16000 : 600000;
  Simulation simulation(
      workload("dogfight", {"limits.bytes_per_second=" + std::to_string(budget)}));
  std::set<MissileId> ended;
  simulation.truth().on_step = [&](const TickReport& report) {
    for (const Event& end : report.missile_ends) {
      ended.insert(end.missile);
    }
  };
  simulation.run_for(6s);
  Player& player = simulation.join(options());
  simulation.run_for(3s);

  const EventLog log(player);
  std::size_t threats = 0;
  std::size_t threats_seen = 0;
  compare_snapshots(simulation, player, [&](const World& world, const World& truth) {
    EXPECT_LT(world.missiles.size(), truth.missiles.size() / 2);
    for (const MissileView& missile : truth.missiles) {
      if (missile.target == player.ship()) {
        threats++;
        threats_seen += find_by_id(world.missiles, missile.id) != nullptr ? 1 : 0;
      }
    }
  });
  EXPECT_LE(measure_udp_rate(simulation, player, 10s), budget * 1.01);

  EXPECT_GT(threats, 10000U);
  EXPECT_GE(threats_seen, threats * 99 / 100);
  EXPECT_GT(log.count(EventType::hit), 100);
  for (const Event& event : log.events) {
    if (event.type == EventType::hit || event.type == EventType::expired) {
      EXPECT_TRUE(ended.contains(event.missile));
    }
  }
  EXPECT_EQ(simulation.host().stats().stream_restarts, 0U);
  EXPECT_EQ(player.core.stats().checksum_failures, 0U);
}

TEST_P(ClientView, NothingStarvesForEver) {
  // Still ships, each with a missile that hangs beside it, so that what is far stays far.
  Settings settings;
  settings.game.drones = {{.count = 150, .speed = 0}};
  settings.game.room.weapons[0] = {.lifetime = 120, .on_target_lost = OnTargetLost::hover};
  settings.limits.bytes_per_second = GetParam() == Encoding::compact ? 6000 : 80000;
  Simulation simulation(settings, 1, with_script([](Game& game) {
                          for (const ShipStatus& ship : game.ships()) {
                            if (game.tick() == Tick{5}) {
                              game.launch({.ship = ship.id});
                            }
                          }
                        }));
  simulation.run_for(1s);
  Player& player = simulation.join(options());

  std::set<ShipId> ships;
  std::set<MissileId> missiles;
  player.on_frame.emplace_back([&](const World& world) {
    EXPECT_LT(world.ships.size(), 140U);
    std::ranges::transform(world.ships, std::inserter(ships, ships.end()), &ShipView::id);
    std::ranges::transform(world.missiles, std::inserter(missiles, missiles.end()),
                           &MissileView::id);
  });
  simulation.run_until([&] { return ships.size() == 151 && missiles.size() == 150; }, 100s);
  EXPECT_EQ(ships.size(), 151U);
  EXPECT_EQ(missiles.size(), 150U);
}

TEST_P(ClientView, TheSmallestBudgetStillCarriesAGame) {
  Simulation simulation(workload("swarm", {"limits.bytes_per_second=4000"}));
  simulation.run_for(3s);
  Player& player = simulation.join(options());
  simulation.run_for(3s);
  const std::uint64_t restarts = simulation.host().stats().stream_restarts;

  player.fire(kAhead);
  EXPECT_LE(measure_udp_rate(simulation, player, 12s), 4000 * 1.05);
  EXPECT_NE(find_by_id(player.world().ships, player.ship()), nullptr);
  EXPECT_EQ(count_news(player, ShotNews::Kind::ended), 1);
  EXPECT_EQ(simulation.host().stats().stream_restarts, restarts);
}

TEST_P(ClientView, AScoreboardThatChangesFasterThanTheBudgetNeitherStopsPlayNorStaysWrong) {
  Settings settings = shooting_range();
  settings.game.drones = {{.count = 500, .speed = 0}};
  settings.limits.bytes_per_second = 20000;
  bool scores = true;
  Simulation simulation(settings, 1, with_script([&](Game& game) {
                          for (const ShipStatus& ship : game.ships()) {
                            game.set_score(ship.id, ship.score + (scores ? 1 : 0));
                          }
                        }));
  Player& player = simulation.join(options());
  EXPECT_LE(measure_udp_rate(simulation, player, 5s), 20000 * 1.01);
  EXPECT_NE(find_by_id(player.world().ships, player.ship()), nullptr);
  EXPECT_GT(find_by_id(player.core.roster(), player.ship())->score, 300);
  EXPECT_EQ(simulation.host().stats().stream_restarts, 0U);

  scores = false;
  EXPECT_TRUE(simulation.run_until(
      [&] {
        return std::ranges::equal(player.core.roster(), simulation.arena().ships(), {}, {},
                                  &Ship::entry);
      },
      30s));
}

TEST(Pacing, NoTickSendsMuchMoreThanItsShareOfTheBudget) {
  Simulation simulation(workload("swarm"));
  simulation.run_for(10s);
  std::map<Tick, std::size_t> bytes;
  simulation.on_datagram = [&](const Route&, Bytes datagram) {
    bytes[simulation.arena().tick()] += datagram.size();
  };
  simulation.join(kWatcher);

  const std::size_t share = 256000 / 60;
  const std::size_t most = std::ranges::max(bytes | std::views::values);
  EXPECT_GT(most, share / 2);
  EXPECT_LE(most, share * 3 / 2 + 3 * kMaxDatagramBytes);
}

TEST(Pacing, RandomLossOfTenPercentIsNotCongestion) {
  for (std::uint64_t seed = 1; seed <= 3; seed++) {
    Simulation simulation(workload("fast"), seed);
    Path path = kBadPath;
    path.faults.loss = 0.1;
    simulation.add_player(kWatcher, path).draws = false;
    simulation.add_player(kPlainWatcher, path).draws = false;
    simulation.run_for(40s);
    EXPECT_GT(simulation.host().stats().resends, 100U);
    EXPECT_EQ(simulation.host().stats().back_offs, 0U) << "seed " << seed;
  }
}

TEST(Pacing, NeitherALongerRouteNorASlowClientKeepsTheRateDown) {
  Simulation simulation(workload("fast"));
  Player& rerouted = simulation.join(kWatcher, kSlowPath);
  Player& slow = simulation.join(kWatcher, kBadPath);
  slow.frame = 220ms;
  simulation.run_for(10s);
  EXPECT_EQ(simulation.host().stats().back_offs, 0U);

  rerouted.path.faults.latency = 200ms;
  const ExactnessMeter meter(simulation, rerouted);
  simulation.run_for(20s);
  EXPECT_LE(simulation.host().stats().back_offs, 2U);
  EXPECT_GT(meter.exact_in_a_row, 100U);
}

TEST(Pacing, AClientWhoseFramesAreAllLongIsStillMeasured) {
  Simulation simulation(skirmish());
  Player& slow = simulation.join(kWatcher, kSlowPath);
  slow.frame = 150ms;
  simulation.run_for(2s);

  // With the round trip of before, each of the 200 blocks would be sent again before its receipt.
  slow.path.faults.latency = 400ms;
  simulation.run_for(10s);
  const std::uint64_t resends = simulation.host().stats().resends;
  simulation.run_for(10s);
  EXPECT_LT(simulation.host().stats().resends - resends, 100U);
}

TEST(Pacing, BacksOffToWhatABottleneckCarriesAndRecoversWhenItGoes) {
  constexpr double kBottleneck = 25000;
  Simulation simulation(workload("dogfight"));
  Player& player = simulation.join(kWatcher, kSlowPath);
  simulation.run_for(6s);

  player.path.bytes_per_second = kBottleneck;
  simulation.run_for(8s);
  const std::uint64_t drops = player.router_drops;
  const double rate = measure_udp_rate(simulation, player, 15s);
  EXPECT_GT(simulation.host().stats().back_offs, 0U);
  EXPECT_LE(rate, kBottleneck);
  EXPECT_GE(rate, kBottleneck / 2);
  EXPECT_LE(player.router_drops - drops, 5U);

  player.path.bytes_per_second = 0;
  const ExactnessMeter meter(simulation, player);
  EXPECT_TRUE(simulation.run_until([&] { return meter.exact_in_a_row > 20; }, 20s));
  EXPECT_EQ(player.core.stats().checksum_failures, 0U);
}

TEST(Pacing, RecoversWhileTheServerItselfRunsLate) {
  Simulation simulation(workload("dogfight"));
  Player& player = simulation.join(kWatcher, kSlowPath);
  player.path.bytes_per_second = 15000;
  simulation.run_for(10s);
  ASSERT_GT(simulation.host().stats().back_offs, 0U);

  player.path.bytes_per_second = 0;
  const ExactnessMeter meter(simulation, player);
  for (int stall = 0; stall < 150 && meter.exact_in_a_row < 20; stall++) {
    simulation.stall_server(50ms);
    simulation.run_for(200ms);
  }
  EXPECT_GT(simulation.host().stats().overruns, 0U);
  EXPECT_GE(meter.exact_in_a_row, 20U) << meter.last_difference;
}

}  // namespace
}  // namespace homing::sim
