#include <gtest/gtest.h>

#include "motion/simd.hpp"
#include "simulation/scenes.hpp"

namespace homing::sim {
namespace {

void expect_exact(const ExactnessMeter& meter) {
  EXPECT_GT(meter.snapshots, 40U);
  EXPECT_GT(meter.missiles, meter.snapshots);
  EXPECT_EQ(meter.exact_snapshots, meter.snapshots) << meter.last_difference;
}

struct Workload {
  const char* name;
  double most_bytes_per_second;
};

class CompactWorkload : public testing::TestWithParam<Workload> {};

TEST_P(CompactWorkload, IsExactWithinItsBytesAndNearlyExactUnderLoss) {
  Simulation simulation(workload(GetParam().name));
  simulation.run_for(11s);
  Player& clean = simulation.join(kWatcher);
  Player& lossy = simulation.join(kWatcher, kBadPath);
  simulation.run_for(3s);

  const ExactnessMeter exactness(simulation, clean);
  const ErrorMeter errors(simulation, lossy);
  const std::uint64_t lossy_before = lossy.udp_bytes_down;
  const double rate = measure_udp_rate(simulation, clean, 10s);

  expect_exact(exactness);
  EXPECT_LE(rate, GetParam().most_bytes_per_second);
  EXPECT_LE(static_cast<double>(lossy.udp_bytes_down - lossy_before) / 10, 1.5 * rate);
  EXPECT_GE(errors.share_within_tolerance(), 0.99);
  EXPECT_LE(errors.longest_mismatch_seconds, 1);
  EXPECT_EQ(lossy.core.stats().checksum_failures, 0U);
  EXPECT_EQ(simulation.host().stats().back_offs, 0U);
}

INSTANTIATE_TEST_SUITE_P(Compact, CompactWorkload,
                         testing::Values(Workload{"swarm", 24000}, Workload{"dogfight", 60000},
                                         Workload{"fast", 40000}),
                         [](const auto& workload) { return workload.param.name; });

TEST(Compact, JoiningAmidTenThousandMissilesTakesUnderThreeSecondsAndShowsNoOldExplosions) {
  Simulation simulation(workload("swarm"));
  simulation.truth().keep(90);
  simulation.run_for(11s);
  Player& player = simulation.add_player(kWatcher, kBadPath);
  const EventLog log(player);
  ASSERT_TRUE(
      simulation.run_until([&] { return simulation.host().rooms()[0].spectators > 0; }, 5s));
  const Tick accepted = simulation.arena().tick();

  EXPECT_TRUE(simulation.run_until(
      [&] {
        const World* truth = simulation.truth().at(player.world().tick);
        return truth != nullptr && std::ranges::includes(player.world().missiles, truth->missiles,
                                                         {}, &MissileView::id, &MissileView::id);
      },
      3s));
  EXPECT_GT(player.world().missiles.size(), 9000U);
  ASSERT_FALSE(log.events.empty());
  EXPECT_GT(std::ranges::min(log.events, {}, &Event::tick).tick, accepted - 3);
}

/// Every law, every choice on losing a target, salvos, obstacles, and ships that die all the time.
Settings slaughter() {
  Settings settings = skirmish();
  GameSettings& game = settings.game;
  game.respawn_seconds = 0.5F;
  game.room.level.spheres = {{.centre = {3, 0, 0}, .radius = 3}};
  game.room.level.boxes = {{.centre = {-7, 0, 0}, .size = {1, 12, 12}}};
  game.room.weapons.clear();
  game.drones.clear();
  for (int i = 0; i < 4; i++) {
    game.room.weapons.push_back({.name = std::to_string(i),
                                 .law = static_cast<Law>(i),
                                 .lifetime = 4,
                                 .damage = 40,
                                 .on_target_lost = static_cast<OnTargetLost>(i),
                                 .break_orbit = i % 2 == 0,
                                 .acceleration = static_cast<float>(i),
                                 .homing_delay = 0.1F * static_cast<float>(i),
                                 .salvo = i + 1,
                                 .spread = 20});
    game.drones.push_back({.count = 3, .fire_rate = 1, .weapon = std::to_string(i)});
  }
  return settings;
}

TEST(Compact, AgreesWithPlainOverBothTransportsThroughRetargetingDeathAndRespawn) {
  Simulation simulation(slaughter());
  std::size_t retargets = 0;
  simulation.truth().on_step = [&](const TickReport& report) {
    retargets += report.retargets.size();
  };
  simulation.run_for(5s);

  std::deque<ExactnessMeter> meters;
  std::vector<Player*> players;
  for (const Encoding encoding : {Encoding::compact, Encoding::plain}) {
    for (const Transport transport : {Transport::udp, Transport::tcp}) {
      players.push_back(
          &simulation.join({.spectate = true, .transport = transport, .encoding = encoding}));
    }
  }
  const Tick first = simulation.arena().tick();
  for (Player* player : players) {
    meters.emplace_back(simulation, *player);
  }
  simulation.run_for(20s);

  const Tick last = simulation.arena().tick() - 30;
  for (ExactnessMeter& meter : meters) {
    expect_exact(meter);
    std::erase_if(meter.events, [&](const Event& e) { return e.tick < first || e.tick > last; });
    EXPECT_TRUE(meter.events == meters.front().events);
  }
  EXPECT_GT(retargets, 10U);
  for (const EventType type :
       {EventType::launch, EventType::hit, EventType::expired, EventType::blocked,
        EventType::detonated, EventType::spawned, EventType::destroyed}) {
    EXPECT_GT(std::ranges::count(meters.front().events, type, &Event::type), 0) << name_of(type);
  }
}

TEST(Compact, IsExactBetweenAServerAndAClientOnDifferentInstructionSets) {
  const std::vector<std::string> sets = instruction_sets();
  const std::string first = instruction_set();
  for (const Settings& settings : {workload("fast"), slaughter()}) {
    for (std::size_t i = 0; i < sets.size(); i++) {
      Simulation simulation(settings);
      simulation.on_server_turn = [&](bool server) {
        EXPECT_TRUE(use_instruction_set(sets[server ? i : (i + 1) % sets.size()]));
      };
      const ExactnessMeter meter(simulation, simulation.join(kWatcher));
      simulation.run_for(3s);
      expect_exact(meter);
    }
  }
  use_instruction_set(first);
}

TEST(Compact, IsExactForShipsThatJinkInEveryTick) {
  Simulation simulation(workload("fast"), 1, with_jinking_drones());
  const ExactnessMeter meter(simulation, simulation.join(kWatcher));
  simulation.run_for(5s);
  expect_exact(meter);
}

TEST(Compact, IsExactWhenEveryTickIsASnapshot) {
  Settings settings = slaughter();
  settings.game.room.snapshot_rate = 60;
  Simulation simulation(settings);
  const ExactnessMeter meter(simulation, simulation.join(kWatcher));
  simulation.run_for(8s);
  expect_exact(meter);
}

TEST(Compact, AClientThatNeverLookedHasTheExactWorldAtItsFirstLook) {
  Simulation simulation(slaughter());
  Player& player = simulation.add_player(kWatcher);
  player.draws = false;
  simulation.run_for(30s);
  EXPECT_FALSE(player.core.newest_ships().empty());

  player.draws = true;
  const ExactnessMeter meter(simulation, player);
  simulation.run_for(3s);
  expect_exact(meter);
  EXPECT_EQ(simulation.host().stats().stream_restarts, 0U);
}

TEST(Compact, EachFurtherMissileCostsUnderTwoPointFourBytesASecond) {
  const auto measure = [](float fire_rate) {
    Settings settings = workload("swarm");
    settings.game.drones[0].fire_rate = fire_rate;
    Simulation simulation(settings);
    Player& player = simulation.add_player(kWatcher);
    player.draws = false;
    simulation.run_for(12s);
    return std::pair(measure_udp_rate(simulation, player, 10s),
                     static_cast<double>(simulation.arena().missiles().size()));
  };
  const auto [few_bytes, few] = measure(8);
  const auto [many_bytes, many] = measure(16);
  EXPECT_LE((many_bytes - few_bytes) / (many - few), 2.4);
}

}  // namespace
}  // namespace homing::sim
