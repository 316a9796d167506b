#include <gtest/gtest.h>

#include "simulation/scenes.hpp"

namespace homing::sim {
namespace {

/// Fires at the range's drone, and expects one answer, one hit and one end.
void expect_play_goes_on(Simulation& simulation, Player& player) {
  player.news.clear();
  player.fire(kAhead, kFirstDrone);
  simulation.run_for(3s);
  ASSERT_EQ(player.news.size(), 2U);
  EXPECT_EQ(player.news[0].kind, ShotNews::Kind::accepted);
  EXPECT_EQ(player.news[1].hits, 1);
}

TEST(Network, APathThatDropsDatagramsOverTwelveHundredBytesCarriesEverythingByUdp) {
  Simulation simulation(workload("fast"));
  std::size_t largest = 0;
  simulation.on_datagram = [&](const Route&, Bytes sent) {
    largest = std::max(largest, sent.size());
  };
  Player& player = simulation.join(kPlainWatcher);
  simulation.run_for(3s);
  EXPECT_TRUE(player.is_on_udp());
  EXPECT_GT(largest, 1100U);
  EXPECT_LE(largest, 1200U);
}

TEST(Network, APathTooNarrowForFullDatagramsIsNotUsed) {
  Simulation simulation(shooting_range());
  Player& player = simulation.join({}, {.largest_datagram = 1000});
  expect_play_goes_on(simulation, player);
  EXPECT_FALSE(player.is_on_udp());
}

TEST(Network, APathThatNarrowsInMidGameIsLeftUntilItWidens) {
  for (const ClientOptions& options : {kWatcher, kPlainWatcher}) {
    for (const std::size_t width : {300, 500, 700}) {
      SCOPED_TRACE(testing::Message()
                   << width << " bytes, plain: " << (options.encoding == Encoding::plain));
      Simulation simulation(workload("fast"));
      Player& player = simulation.join(options, kSlowPath);
      simulation.run_for(3s);
      ASSERT_TRUE(player.is_on_udp());

      player.path.largest_datagram = width;
      EXPECT_TRUE(simulation.run_until([&] { return !player.is_on_udp(); }, 3s));
      simulation.run_for(4s);
      EXPECT_FALSE(player.is_on_udp());
      EXPECT_LT(simulation.arena().tick() - player.world().tick, 60);

      player.path.largest_datagram = kMaxDatagramBytes;
      simulation.run_for(2s);
      EXPECT_TRUE(player.is_on_udp());
    }
  }
}

TEST(Network, LossOnALongPathIsNotTakenForNarrowing) {
  Simulation simulation(skirmish());
  Player& player = simulation.join(kWatcher, {.faults = {.latency = 400ms, .loss = 0.05}});
  simulation.run_for(5s);
  EXPECT_FALSE(simulation.run_until([&] { return !player.is_on_udp(); }, 60s));
}

TEST(Network, WithoutUdpFromTheStartPlayIsOverTcp) {
  Simulation simulation(shooting_range());
  Player& player = simulation.join({}, {.drops_udp_up = true});
  expect_play_goes_on(simulation, player);
  EXPECT_EQ(player.udp_bytes_down, 0U);
}

TEST(Network, AClientThatInsistsOnUdpSaysSoWhenThereIsNone) {
  Simulation simulation(shooting_range());
  Player& player = simulation.add_player({.transport = Transport::udp}, {.drops_udp_down = true});
  simulation.run_for(6s);
  EXPECT_EQ(player.core.status().close_reason, "unreachable");
  EXPECT_NE(player.core.status().message.find("UDP"), std::string::npos);
}

TEST(Network, UdpFallsBackWithinTwoSecondsWhicheverWayFailsAndReturns) {
  for (bool Path::* direction : {&Path::drops_udp_up, &Path::drops_udp_down}) {
    Simulation simulation(shooting_range());
    Player& player = simulation.join({}, kSlowPath);
    ASSERT_TRUE(player.is_on_udp());

    player.path.*direction = true;
    simulation.run_for(2s);
    EXPECT_FALSE(player.is_on_udp());
    EXPECT_LT(simulation.arena().tick() - player.world().tick, 30);
    expect_play_goes_on(simulation, player);

    player.path.*direction = false;
    EXPECT_TRUE(simulation.run_until([&] { return player.is_on_udp(); }, 2s));
    expect_play_goes_on(simulation, player);
    EXPECT_EQ(player.core.stats().resumes, 0U);
  }
}

TEST(Network, ANewSourceAddressKeepsTheSession) {
  Simulation simulation(shooting_range());
  Player& player = simulation.join({}, kSlowPath);
  player.route.remote_port++;
  player.route.remote.back()++;
  player.on_frame.emplace_back([&](const World&) { EXPECT_TRUE(player.is_on_udp()); });
  expect_play_goes_on(simulation, player);
  EXPECT_EQ(player.core.stats().resumes, 0U);
}

TEST(Network, AnAddressThatDoesNotAnswerIsNeverSentMoreThanItSent) {
  Simulation simulation(workload("fast"));
  Player& player = simulation.join();
  Route victim = player.route;
  victim.remote_port = 53;

  // The client's own genuine datagrams, as if their source were forged.
  std::size_t claimed = 0;
  std::size_t sent = 0;
  simulation.on_datagram = [&](const Route& route, Bytes datagram) {
    sent += route == victim ? datagram.size() : 0;
    EXPECT_LE(sent, claimed);
  };
  player.filter_up = [&](Bytes datagram) {
    claimed += datagram.size();
    simulation.host().handle_datagram(victim, datagram, simulation.now());
    return false;
  };
  simulation.run_for(4s);
  EXPECT_GT(sent, 0U);
}

TEST(Network, ForgedReplayedAndCutOffDatagramsAreDroppedAndCounted) {
  Simulation simulation(shooting_range());
  Player& player = simulation.join();
  std::vector<std::uint8_t> genuine;
  player.filter_up = [&](Bytes datagram) {
    genuine.assign(datagram.begin(), datagram.end());
    return true;
  };
  player.fire(kAhead, kFirstDrone);
  player.filter_up = nullptr;
  simulation.run_for(3s);

  const auto send = [&](Bytes datagram) {
    simulation.host().handle_datagram(player.route, datagram, simulation.now());
  };
  send(genuine);
  send(Bytes(genuine).first(20));
  send(Bytes(genuine).first(genuine.size() - 1));
  for (std::uint8_t& byte : genuine) {
    byte ^= 1U;
    send(genuine);
    byte ^= 1U;
  }

  const DropCounts& dropped = simulation.host().stats().dropped;
  EXPECT_EQ(dropped.replayed, 1U);
  EXPECT_EQ(dropped.cut_off, 1U);
  EXPECT_EQ(dropped.unknown_session, 4U);
  EXPECT_EQ(dropped.forged, 1 + genuine.size() - 4);
  expect_play_goes_on(simulation, player);
  EXPECT_EQ(simulation.host().stats().shots[0], 2U);
}

TEST(Network, ADroppedClientResumesItsShipAndScoreByItself) {
  Settings settings = shooting_range();
  settings.game.room.weapons[0].damage = 100;
  Simulation simulation(settings);
  Player& player = simulation.join({}, kSlowPath);
  const ShipId ship = player.ship();
  player.fire(kAhead, kFirstDrone);
  simulation.run_for(200ms);

  player.path.partitioned = true;
  simulation.run_for(15s);
  EXPECT_EQ(player.core.status().state, ClientState::resuming);
  player.path.partitioned = false;
  simulation.run_for(3s);

  EXPECT_TRUE(player.is_on_udp());
  EXPECT_EQ(player.ship(), ship);
  EXPECT_EQ(find_by_id(player.core.roster(), ship)->score, 1);
  EXPECT_EQ(count_news(player, ShotNews::Kind::accepted), 1);
  EXPECT_EQ(count_news(player, ShotNews::Kind::ended), 1);
}

TEST(Network, AResumeTakesOverFromASocketThatStillLooksAlive) {
  Simulation simulation(shooting_range());
  Player& player = simulation.join({}, kSlowPath);
  player.fire(kAhead, kFirstDrone);
  player.vanish(0s);
  simulation.run_for(3s);

  EXPECT_EQ(simulation.host().stats().drops, 0U);
  EXPECT_EQ(simulation.host().stats().resumes, 1U);
  EXPECT_EQ(simulation.arena().ships().size(), 2U);
  EXPECT_EQ(simulation.host().stats().shots[0], 1U);
  EXPECT_EQ(player.news.size(), 2U);
}

TEST(Network, AfterTheGracePeriodTheShipIsGoneAndTheClientIsToldSo) {
  Settings settings = shooting_range();
  settings.session.resume_seconds = 2;
  Simulation simulation(settings);
  Player& player = simulation.join();
  player.core.drop(3s, player.now());
  simulation.run_for(4s);
  EXPECT_EQ(simulation.arena().ships().size(), 1U);
  EXPECT_EQ(player.core.status().close_reason, "cannot_resume");
}

TEST(Network, ATcpClientThatStopsReadingIsCappedThenDroppedAndOthersDoNotNotice) {
  Simulation simulation(workload("fast", {"limits.bytes_per_second=0"}));
  simulation.run_for(6s);
  Player& stuck =
      simulation.join({.spectate = true, .transport = Transport::tcp, .encoding = Encoding::plain});
  const ExactnessMeter others(simulation, simulation.join(kWatcher));

  stuck.path.holds_down = true;
  stuck.clock_rate = 0.5;  // So that the server's patience runs out before the client's.
  const std::uint64_t before = stuck.tcp_bytes_down;
  EXPECT_TRUE(simulation.run_until([&] { return simulation.host().stats().drops == 1; }, 6s));
  EXPECT_LT(stuck.tcp_bytes_down - before, 1600U << 10U);
  EXPECT_EQ(others.exact_snapshots, others.snapshots);
  EXPECT_GT(others.snapshots, 80U);
}

TEST(Network, ARoomClosesWhenNobodyIsLeftToResume) {
  Simulation simulation(shooting_range());
  Player& player = simulation.join({.room = "side"});
  player.core.drop(100s, player.now());
  simulation.run_for(25s);
  EXPECT_EQ(simulation.host().rooms().size(), 2U);
  simulation.run_for(6s);
  EXPECT_EQ(simulation.host().rooms().size(), 1U);
}

TEST(Ticks, DoNotDriftAndCatchUpOnlyABoundedStall) {
  Simulation simulation(shooting_range());
  simulation.run_for(600s);
  EXPECT_EQ(count(simulation.arena().tick()), 36001);
  EXPECT_EQ(simulation.host().stats().overruns, 0U);

  simulation.stall_server(2s);
  simulation.run_for(3s);
  const HostStats& stats = simulation.host().stats();
  EXPECT_EQ(stats.ticks + stats.skipped_ticks, 36181U);
  EXPECT_NEAR(static_cast<double>(stats.skipped_ticks), 120 - 15, 2);
}

}  // namespace
}  // namespace homing::sim
