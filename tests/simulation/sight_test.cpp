// What the player sees.

#include <gtest/gtest.h>

#include <glm/ext/quaternion_geometric.hpp>
#include <glm/geometric.hpp>
#include <ranges>

#include "client/scene/tick_time.hpp"
#include "simulation/scenes.hpp"

namespace homing::sim {
namespace {

class Sight : public testing::TestWithParam<Encoding> {
 protected:
  static ClientOptions options() { return {.encoding = GetParam()}; }
};

INSTANTIATE_TEST_SUITE_P(Encodings, Sight, testing::Values(Encoding::compact, Encoding::plain),
                         [](const auto& encoding) {
                           return encoding.param == Encoding::compact ? "compact" : "plain";
                         });

TickTime render_time(const World& world) {
  return time_of(world.tick) + world.fraction;
}

TEST_P(Sight, FeelsLocalAtOneHundredAndFiftyMillisecondsAndFivePercentLoss) {
  Settings settings = skirmish(6, 1);
  Simulation simulation(settings);
  std::deque<Pilot> pilots;
  std::deque<FeelMeter> meters;
  for (std::uint64_t i = 0; i < 3; i++) {
    Player& player = simulation.join(options(), kBadPath);
    pilots.emplace_back(player, i, 2);
    meters.emplace_back(player);
  }
  simulation.run_for(120s);

  for (const FeelMeter& meter : meters) {
    std::printf(
        "starved %.3f%%, missile jump %.1f cm, own jump %.1f cm, p99 gap %.1f cm of %zu hits\n",
        100 * meter.starved_share(), 100 * meter.largest_jump, 100 * meter.largest_own_jump,
        100 * meter.hit_gap_percentile(0.99), meter.hit_gaps.size());
    EXPECT_LT(meter.starved_share(), 0.005);
    EXPECT_LT(meter.largest_jump, 0.10F);
    EXPECT_LT(meter.largest_own_jump, 0.10F);
    EXPECT_GT(meter.hit_gaps.size(), 500U);
    EXPECT_LT(meter.hit_gap_percentile(0.99), 0.25F);
  }
}

TEST_P(Sight, TheLocalShipAnswersItsStickAtOnceAndEndsWhereTheServerHasIt) {
  Simulation simulation(shooting_range());
  Player& player = simulation.join(options(), kSlowPath);
  const auto drawn = [&] { return find_by_id(player.world().ships, player.ship())->pose.position; };

  player.core.steer({.yaw = 1, .throttle = 1});
  simulation.run_for(70ms);
  EXPECT_GT(drawn().z, 0.1F);
  EXPECT_EQ(simulation.arena().find(player.ship())->pose.position.z, 0);

  simulation.run_for(1s);
  player.core.steer({});
  simulation.run_for(50ms);
  const glm::vec3 predicted = drawn();
  simulation.run_for(1s);
  EXPECT_LT(glm::distance(predicted, simulation.arena().find(player.ship())->pose.position), 1e-4F);
}

TEST_P(Sight, OfTwoShotsInOneTickTheRefusedOneIsWithdrawn) {
  Simulation simulation(shooting_range());
  Player& player = simulation.join(options(), kSlowPath);
  const FeelMeter feel(player);

  const ShotId first = player.fire(kAhead, kFirstDrone);
  const ShotId second = player.fire({1, 0, 0}, kFirstDrone);
  const World& same_frame = player.core.sample(player.now());
  ASSERT_EQ(same_frame.missiles.size(), 2U);
  EXPECT_EQ(same_frame.missiles[0].shot, first);
  EXPECT_EQ(same_frame.missiles[1].shot, second);
  EXPECT_LT(glm::length(same_frame.missiles[0].pose.position), 0.11F);

  player.on_frame.emplace_back([&](const World& world) {
    EXPECT_EQ(world.missiles.size(), player.news.size() < 2 ? 2U : 1U);
  });
  simulation.run_for(700ms);
  ASSERT_EQ(player.news.size(), 2U);
  EXPECT_EQ(player.news[1].refusal, Refusal::cooldown);
  EXPECT_EQ(player.world().missiles[0].shot, first);
  EXPECT_EQ(player.world().missiles[0].id, player.news[0].first_missile);
  EXPECT_LT(feel.largest_jump, 0.05F);
}

TEST_P(Sight, AHitThatArrivesEarlyPlaysAtRenderTimeOnTheShipAsDrawn) {
  Settings settings = shooting_range();
  settings.game.drones[0].fire_rate = 1;
  Simulation simulation(settings);
  Player& player = simulation.join(options(), kSlowPath);
  player.core.steer({.yaw = 0.3F, .throttle = 0.5F});

  int hits = 0;
  player.on_frame.emplace_back([&](const World& world) {
    for (const Event& event : world.events) {
      if (event.type == EventType::hit) {
        hits++;
        EXPECT_GE(render_time(world), time_of(event.tick));
        EXPECT_LT(render_time(world), time_of(event.tick) + 1.3);
        const glm::vec3 ship = find_by_id(world.ships, event.ship)->pose.position;
        EXPECT_NEAR(glm::distance(event.position, ship), 0.5, 0.03);
      }
    }
  });
  simulation.run_for(10s);
  EXPECT_GT(hits, 3);
  EXPECT_GE(player.core.stats().delay_ms, 100);
}

TEST_P(Sight, AMissileEndsOnceWhicheverDatagramIsLostOrLate) {
  // Point blank, so that the launch and the end are in neighbouring datagrams.
  for (int lost = 0; lost < 12; lost++) {
    Settings settings = shooting_range();
    settings.game.drones[0].position = glm::vec3(0, 0, 1);
    Simulation simulation(settings);
    Player& shooter = simulation.join();
    Player& watcher = simulation.join({.spectate = true, .encoding = GetParam()}, kSlowPath);
    const EventLog log(watcher);
    int datagram = 0;
    watcher.filter_down = [&](Bytes) { return datagram++ != lost; };

    shooter.fire(kAhead, kFirstDrone);
    simulation.run_for(1500ms);
    EXPECT_EQ(log.count(EventType::launch), 1) << lost;
    EXPECT_EQ(log.count(EventType::hit), 1) << lost;
    EXPECT_TRUE(watcher.world().missiles.empty()) << lost;
  }
}

TEST_P(Sight, AMissileThatSeemsToHitIsHiddenAndFadesBackInIfItMissed) {
  // The rules snatch the ship away in the last moment, which no prediction can know.
  Settings settings = shooting_range();
  settings.game.drones[0].heading = -kAhead;
  Tick launched{};
  ShipId victim = ShipId::none;
  Simulation simulation(settings, 1, with_script([&](Game& game) {
                          if (game.tick() == launched) {
                            game.launch({kFirstDrone, 0, -kAhead, victim});
                          } else if (launched != Tick{} && game.tick() == launched + 52) {
                            game.move(victim, {{20, 0, 0}});
                          }
                        }));
  Player& player = simulation.join(options(), kSlowPath);
  const EventLog log(player);
  victim = player.ship();
  launched = simulation.arena().tick() + 1;

  const auto opacity_is = [&](float opacity) {
    return [&player, opacity] {
      return !player.world().missiles.empty() && player.world().missiles[0].opacity == opacity;
    };
  };
  EXPECT_TRUE(simulation.run_until(opacity_is(1), 1s));
  EXPECT_TRUE(simulation.run_until(opacity_is(0), 1500ms));
  EXPECT_TRUE(simulation.run_until(opacity_is(1), 1s));
  EXPECT_EQ(log.count(EventType::hit), 0);
}

TEST_P(Sight, SnapshotsHeldForTwoSecondsCauseOneResyncAndThenSteadyMotion) {
  Simulation simulation(skirmish());
  Player& player = simulation.join(options(), kSlowPath);
  TickTime last = 0;
  std::vector<double> steps;
  player.on_frame.emplace_back([&](const World& world) {
    steps.push_back(render_time(world) - std::exchange(last, render_time(world)));
  });

  player.path.holds_down = true;
  simulation.run_for(2s);
  EXPECT_EQ(steps.back(), 0);
  player.path.holds_down = false;
  EXPECT_TRUE(simulation.run_until([&] { return player.core.stats().clock_resyncs > 0; }, 400ms));
  const auto held = std::ssize(steps);
  const ExactnessMeter meter(simulation, player);
  simulation.run_for(5s);

  EXPECT_EQ(player.core.stats().clock_resyncs, 1U);
  EXPECT_GE(std::ranges::min(steps), 0);
  for (const double step : steps | std::views::drop(held)) {
    ASSERT_NEAR(step, 1, 0.1);
  }
  EXPECT_GT(meter.exact_in_a_row, 60U) << meter.last_difference;
}

TEST_P(Sight, AShipThatRespawnsFarAwayJumpsEvenIfThatSnapshotIsLost) {
  const glm::vec3 far{25, 0, 0};
  Tick respawns{};
  Simulation simulation(shooting_range(), 1, with_script([&](Game& game) {
                          if (game.tick() == respawns) {
                            game.spawn(kFirstDrone, {far});
                          }
                        }));
  respawns = Tick{-1};
  Player& player = simulation.join(options(), kSlowPath);
  respawns = simulation.arena().tick() + 10;
  player.filter_down = [&](Bytes) {
    return std::abs(simulation.arena().tick() - respawns - 2) > 1;
  };

  glm::vec3 last{0};
  player.on_frame.emplace_back([&](const World& world) {
    if (const ShipView* ship = find_by_id(world.ships, kFirstDrone)) {
      last = ship->pose.position;
      EXPECT_TRUE(last == far || last == glm::vec3(0, 0, 6));
    }
  });
  simulation.run_for(2s);
  EXPECT_EQ(last, far);
}

TEST_P(Sight, ARotationThatArrivesAsItsNegativeIsNoTurn) {
  const glm::quat rotation = pose_facing({}, {1, 1, 0}).rotation;
  Simulation simulation(shooting_range(), 1, with_script([&](Game& game) {
                          const float sign = count(game.tick()) / 3 % 2 == 0 ? 1 : -1;
                          game.move(kFirstDrone, {{0, 0, 6}, rotation * sign});
                        }));
  Player& player = simulation.join(options());
  player.on_frame.emplace_back([&](const World& world) {
    EXPECT_GT(std::abs(glm::dot(world.ships[0].pose.rotation, rotation)), 0.99999F);
  });
  simulation.run_for(1s);
}

TEST_P(Sight, CountersThatPassThirtyTwoBitsChangeNothing) {
  constexpr std::int64_t kWrap = std::int64_t{1} << 32U;
  Simulation simulation(skirmish(), 1,
                        {.first = {Tick{kWrap - 200}, ShipId{kWrap - 4}, MissileId{kWrap - 100}}});
  Player& player = simulation.join(options(), kSlowPath);
  const Pilot pilot(player, 1, 3);
  const ExactnessMeter exactness(simulation, player);
  const FeelMeter feel(player);
  simulation.run_for(8s);

  EXPECT_GT(player.world().tick, Tick{kWrap});
  EXPECT_GT(player.world().missiles.front().id, MissileId{kWrap - 100});
  EXPECT_EQ(exactness.exact_snapshots, exactness.snapshots) << exactness.last_difference;
  EXPECT_LT(feel.largest_jump, 0.10F);
  EXPECT_EQ(feel.starved_share(), 0);
}

TEST(Clocks, TheDelayStaysBoundedWhenTheClientsClockDriftsForAnHour) {
  Settings settings = shooting_range();
  Simulation simulation(settings);
  std::vector<Player*> players;
  for (const double rate : {0.999, 1.001}) {
    Player& player = *players.emplace_back(&simulation.join({}, kSlowPath));
    player.clock_rate = rate;
    player.on_frame.emplace_back([&](const World& world) {
      const std::int64_t behind = simulation.arena().tick() - world.tick;
      ASSERT_TRUE(behind >= 7 && behind <= 16) << behind;
    });
  }
  // The hour also takes the 32-bit microsecond stamps round.
  simulation.run_until([] { return testing::Test::HasFailure(); }, 4400s);
  for (const Player* player : players) {
    EXPECT_EQ(player->core.stats().starved_frames, 0U);
    EXPECT_EQ(player->core.stats().resumes, 0U);
    EXPECT_NEAR(player->core.stats().round_trip_ms, 160, 15);
  }
}

TEST(Clocks, TheDelayGrowsWithJitterAndLossAndShrinksWithoutThem) {
  Simulation simulation(shooting_range());
  Player& player = simulation.join({}, kSlowPath);
  simulation.run_for(20s);
  EXPECT_LT(player.core.stats().delay_ms, 80);

  player.path.faults = {.latency = 75ms, .jitter = 40ms, .loss = 0.1};
  simulation.run_for(15s);
  EXPECT_GT(player.core.stats().delay_ms, 140);

  player.path = kSlowPath;
  simulation.run_for(20s);
  EXPECT_LT(player.core.stats().delay_ms, 80);
}

TEST(Clocks, TheStickWorksAtOnceAfterTheServerHasStalled) {
  Simulation simulation(shooting_range());
  Player& player = simulation.join();
  simulation.stall_server(4s);
  simulation.run_for(4100ms);

  player.core.steer({.throttle = 1});
  const auto has_moved = [&] {
    return simulation.arena().find(player.ship())->pose.position.z > 0;
  };
  EXPECT_TRUE(simulation.run_until(has_moved, 400ms));
}

TEST(Clocks, AFastClockFliesNoFurther) {
  Settings settings = shooting_range();
  settings.game.room.level.size = 200;
  Simulation simulation(settings);
  Player& cheat = simulation.join();
  cheat.clock_rate = 1.5;
  cheat.core.steer({.throttle = 1});
  simulation.run_for(10s);

  const float flown = simulation.arena().find(cheat.ship())->pose.position.z;
  EXPECT_LE(flown, 40.01F);
  EXPECT_GT(flown, 38);
}

TEST(Clocks, ALockIsJudgedWhereTheShooterSawItsTargetWithinTheRewindLimit) {
  const auto answer_with = [](float max_rewind_seconds) {
    Settings settings = shooting_range();
    settings.game.max_rewind_seconds = max_rewind_seconds;
    settings.game.room.weapons[0].lock_range = 20;
    settings.game.drones[0] = {
        .speed = 4, .turn_rate = 0, .position = glm::vec3(0, 0, 6), .heading = kAhead};
    Simulation simulation(settings);
    Player& player = simulation.join({}, {.faults = {.latency = 20ms}});
    simulation.run_until([&] { return player.world().ships[0].pose.position.z > 19.7F; }, 10s);
    player.fire(kAhead, kFirstDrone);
    simulation.run_for(1s);
    return player.news.at(0).refusal;
  };
  EXPECT_EQ(answer_with(0.25F), Refusal::none);
  EXPECT_EQ(answer_with(0.05F), Refusal::out_of_range);
}

}  // namespace
}  // namespace homing::sim
