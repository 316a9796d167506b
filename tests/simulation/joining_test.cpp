// The way in: thin links, large levels, games that are busy loading, and seats that change hands.

#include <gtest/gtest.h>

#include "client/scene/tick_time.hpp"
#include "simulation/raw_session.hpp"
#include "simulation/scenes.hpp"

namespace homing::sim {
namespace {

constexpr double kBytesPerKilobit = 125;

/// 400 kB of level, well away from the shooting.
Settings range_with_ten_thousand_boxes() {
  Settings settings = shooting_range();
  Level& level = settings.game.room.level;
  level.size = 1000;
  for (int x = 0; x < 100; x++) {
    for (int z = 0; z < 100; z++) {
      level.boxes.push_back({.centre = {4 * x, -100, 4 * z}});
    }
  }
  return settings;
}

void expect_a_hit(Simulation& simulation, Player& player) {
  player.news.clear();
  player.fire(kAhead, kFirstDrone);
  ASSERT_TRUE(simulation.run_until([&] { return player.news.size() == 2; }, 5s))
      << player.core.status().message;
  EXPECT_EQ(player.news[1].hits, 1);
}

TEST(Joining, ALargeLevelOnAThinLinkComesOnceAndThenPlayGoesOn) {
  for (const int kilobits : {512, 256, 96}) {
    SCOPED_TRACE(kilobits);
    Simulation simulation(range_with_ten_thousand_boxes());
    Player& player = simulation.add_player(
        {}, {.faults = {.latency = 30ms}, .bytes_per_second = kilobits * kBytesPerKilobit});
    ASSERT_TRUE(simulation.run_until([&] { return player.world().tick != Tick{}; }, 60s));
    simulation.run_for(10s);
    expect_a_hit(simulation, player);
    EXPECT_EQ(simulation.host().stats().drops, 0U);
    EXPECT_LT(player.core.stats().round_trip_ms, 200);

    const std::uint64_t before = player.tcp_bytes_down;
    player.core.drop(0s, player.now());
    simulation.run_for(2s);
    expect_a_hit(simulation, player);
    EXPECT_EQ(player.core.stats().resumes, 1U);
    EXPECT_LT(player.tcp_bytes_down - before, 10000U);
    EXPECT_EQ(player.core.room().level.boxes.size(), 10000U);
    EXPECT_EQ(player.core.status().room, "default");
  }
}

TEST(Joining, AClientThatNeverAnswersALargeLevelIsStillDropped) {
  RawSession session(range_with_ten_thousand_boxes(), false);
  session.run_ticks(50 * 60);
  EXPECT_EQ(session.host.stats().drops, 0U);
  session.run_ticks(10 * 60);
  EXPECT_EQ(session.host.stats().drops, 1U);
}

TEST(Joining, TheRateStartsLowAndFindsAThinLink) {
  for (const auto& [kilobits, latency] :
       {std::pair(256, 2ms), std::pair(256, 75ms), std::pair(128, 30ms), std::pair(1000, 30ms)}) {
    SCOPED_TRACE(testing::Message() << kilobits << " kbit/s, " << latency.count() << " ms");
    Simulation simulation(workload("swarm"));
    simulation.run_for(11s);
    int datagrams = 0;
    simulation.on_datagram = [&](const Route&, Bytes) { datagrams++; };
    const double link = kilobits * kBytesPerKilobit;
    Player& player = simulation.add_player(
        kWatcher, {.faults = {.latency = latency}, .bytes_per_second = link, .queue = 300ms});

    Time moved_at;
    Duration longest_stall{};
    TickTime last = 0;
    player.on_frame.emplace_back([&](const World& world) {
      const TickTime time = time_of(world.tick) + world.fraction;
      moved_at = std::exchange(last, time) != time ? simulation.now() : moved_at;
      longest_stall = time > 0 ? std::max(longest_stall, simulation.now() - moved_at) : 0s;
    });
    simulation.run_for(10s);

    std::printf("lost %.1f%%, stalled %.2f s\n", 100.0 * player.router_drops / datagrams,
                to_seconds(longest_stall));
    EXPECT_LE(player.router_drops, 0.05 * datagrams);
    EXPECT_LT(to_seconds(longest_stall), 0.3);
    EXPECT_GT(player.udp_bytes_down, 0.5 * std::min(10 * link, 500e3));
  }
}

TEST(Joining, AGameThatStallsAtAnyStepOfItsJoinStillJoins) {
  for (const Transport transport : {Transport::automatic, Transport::udp}) {
    for (const Duration stall : {7s, 12s, 60s}) {
      for (Duration start = 20ms; start < 400ms; start += 60ms) {
        SCOPED_TRACE(testing::Message() << to_seconds(stall) << " s from " << to_seconds(start));
        Simulation simulation(shooting_range());
        Player& player = simulation.add_player({.transport = transport}, kSlowPath);
        simulation.run_for(start);
        player.stall(stall);
        simulation.run_for(stall + 3s);
        expect_a_hit(simulation, player);
        EXPECT_EQ(simulation.arena().ships().size(), 2U);
      }
    }
  }
}

TEST(Joining, AServerThatDoesNotAnswerIsGivenUpOnDespiteAStall) {
  Simulation simulation(shooting_range());
  Player& player = simulation.add_player({}, {.partitioned = true});
  simulation.run_for(1s);
  player.stall(7s);
  simulation.run_for(30s);
  EXPECT_EQ(player.core.status().close_reason, "unreachable");
}

TEST(Joining, AGameThatPollsOnlyEveryFewSecondsStillGivesUpOnASilentServer) {
  Simulation simulation(shooting_range());
  Player& player = simulation.add_player({}, {.partitioned = true});
  player.frame = 1500ms;
  EXPECT_TRUE(
      simulation.run_until([&] { return !player.core.status().close_reason.empty(); }, 300s));
}

TEST(Joining, AJoinThatStartsOverLeavesTheRoomWhereTheGameHasIt) {
  Simulation simulation(range_with_ten_thousand_boxes());
  Player& player = simulation.add_player({}, kSlowPath);
  ASSERT_TRUE(simulation.run_until([&] { return player.is_playing(); }, 2s));
  const ShipId first_ship = player.ship();
  const Box* boxes = player.core.room().level.boxes.data();
  player.stall(60s);
  simulation.run_for(63s);
  expect_a_hit(simulation, player);
  EXPECT_NE(player.ship(), first_ship);
  EXPECT_EQ(player.core.room().level.boxes.data(), boxes);
  EXPECT_LT(player.tcp_bytes_down, 500000U);
}

TEST(Joining, TimeSpentCutOffIsNotIdling) {
  Settings settings = shooting_range();
  settings.limits.idle_seconds = 10;
  Simulation simulation(settings);
  Player& player = simulation.join();
  player.core.drop(20s, player.now());
  simulation.run_for(25s);
  EXPECT_TRUE(player.is_playing());
  simulation.run_for(5s);
  EXPECT_EQ(player.core.status().close_reason, "idle");
}

TEST(Joining, AnIdlePlayerIsClosedButNotOneWhoSteersOrFiresOrWatches) {
  Settings settings = skirmish(1, 0);
  settings.limits.idle_seconds = 6;
  Simulation simulation(settings);
  Player& watcher = simulation.join(kWatcher);
  Player& steering = simulation.join();
  Player& firing = simulation.join();
  Player& idle = simulation.join();
  idle.core.steer({.throttle = 1});

  for (int turn = 0; turn < 5; turn++) {
    EXPECT_EQ(idle.is_playing(), turn < 3);
    steering.core.steer({.yaw = turn % 2 == 0 ? 1.0F : 0.0F});
    firing.fire(kAhead);
    simulation.run_for(2500ms);
  }
  EXPECT_EQ(idle.core.status().close_reason, "idle");
  EXPECT_TRUE(watcher.is_playing() && steering.is_playing() && firing.is_playing());
  EXPECT_EQ(simulation.host().rooms()[0].players, 2);
}

TEST(Joining, ANameTooLongForAShipIsRefusedAndNeverMakesASpectator) {
  RawSession session(shooting_range(), false);
  session.host.admit({.connection = ConnectionId{2},
                      .credentials = {.session = SessionId{8}},
                      .room = "default",
                      .name = std::string(kMaxShipNameBytes + 1, 'a')},
                     session.now);
  EXPECT_EQ(session.ended, CloseReason::bad_name);
  EXPECT_EQ(session.host.rooms()[0].spectators, 0);
}

TEST(Rooms, OfOneHostPlayByTheirOwnSettingsAndShareAnEqualLevel) {
  const Settings settings = range_with_ten_thousand_boxes();
  Settings other_settings = settings;
  other_settings.game.mode = "slow";
  other_settings.game.room.tick_rate = 30;
  other_settings.game.room.snapshot_rate = 10;
  other_settings.game.room.weapons[0].speed = 12;
  ObstacleCache levels;
  const std::vector modes{Mode(settings, levels), Mode(other_settings, levels)};
  Simulation simulation(settings, 1, {.modes = std::make_shared<Modes>(modes)});
  Player& usual = simulation.join();
  Player& slow = simulation.join({.room = "slow", .mode = "slow"});
  expect_a_hit(simulation, usual);
  expect_a_hit(simulation, slow);
  EXPECT_EQ(slow.core.room().weapons[0].speed, 12);

  const Arena& other = *simulation.host().arena_of("slow");
  const Tick before = other.tick();
  simulation.run_for(2s);
  EXPECT_EQ(other.tick() - before, 60);
  EXPECT_EQ(&other.obstacles().level(), &simulation.arena().obstacles().level());
}

}  // namespace
}  // namespace homing::sim
