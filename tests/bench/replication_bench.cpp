// Bytes and errors of compact replication: the real server and client logic on virtual time, with
// every byte counted as sealed UDP payload. Prints one JSON line for each case.
//
//   replication_bench [NAME]    only the cases whose name holds NAME

#include <cstdio>
#include <deque>
#include <iostream>

#include "simulation/meters.hpp"
#include "simulation/pilot.hpp"

namespace homing::sim {
namespace {

/// A missile's lifetime and a little more, so that launches and ends are in balance.
constexpr Duration kWarmUp = 12s;
constexpr Duration kMeasured = 30s;

const ClientOptions kSpectator{.spectate = true};

struct Case {
  std::string name;
  Settings settings;
  HostOptions options;
};

Settings changed(Settings settings, const std::function<void(GameSettings&)>& change) {
  change(settings.game);
  return settings;
}

std::vector<Case> cases() {
  const Settings swarm = workload("swarm");
  return {
      {"swarm", swarm},
      {"dogfight", workload("dogfight")},
      {"fast", workload("fast")},
      {"brawl", workload("brawl")},
      {"arsenal", workload("arsenal")},
      {"swarm, half the missiles", changed(swarm, [](auto& g) { g.drones[0].fire_rate /= 2; })},
      {"swarm, jinking every tick", swarm, with_jinking_drones()},
      {"fast, jinking every tick", workload("fast"), with_jinking_drones()},
      {"swarm, 30 Hz", workload("swarm", {"server.tick_rate=30", "server.snapshot_rate=15"})},
      {"swarm, 128 Hz", workload("swarm", {"server.tick_rate=128", "server.snapshot_rate=16"})},
      {"swarm, 8 km arena", workload("swarm", {"arena.size=8000"})},
      {"swarm, 4 times the turn rates", changed(swarm,
                                                [](auto& g) {
                                                  g.drones[0].turn_rate *= 4;
                                                  g.room.weapons[0].turn_rate *= 4;
                                                })},
  };
}

/// A clean client and a lossy one watch the same match.
void measure(const Case& workload_case) {
  Simulation simulation(workload_case.settings, 1, workload_case.options);
  simulation.run_for(kWarmUp);
  Player& clean = simulation.add_player(kSpectator);
  Player& lossy = simulation.add_player(kSpectator, kBadPath);

  simulation.truth().keep(200);
  simulation.run_until([&] { return lossy.is_playing(); }, 10s);
  const Time accepted = simulation.now() - kBadPath.faults.latency;
  const auto has_whole_world = [&] {
    const World* truth = simulation.truth().at(lossy.world().tick);
    return truth != nullptr && std::ranges::includes(lossy.world().missiles, truth->missiles, {},
                                                     &MissileView::id, &MissileView::id);
  };
  simulation.run_until(has_whole_world, 20s);
  const double join_seconds = to_seconds(simulation.now() - accepted);
  simulation.run_for(3s);

  const ExactnessMeter exactness(simulation, clean);
  const ErrorMeter errors(simulation, lossy);
  const FeelMeter feel(lossy);
  const std::uint64_t lossy_before = lossy.udp_bytes_down;
  const double clean_rate = measure_udp_rate(simulation, clean, kMeasured);
  const double lossy_rate =
      static_cast<double>(lossy.udp_bytes_down - lossy_before) / to_seconds(kMeasured);

  std::printf(
      R"({"case":"%s","missiles":%.0f,"bytes_per_s":%.0f,"exact_share":%.4f,)"
      R"("lossy_bytes_per_s":%.0f,"lossy_within_5cm":%.5f,"lossy_longest_mismatch_s":%.2f,)"
      R"("lossy_join_s":%.2f,"lossy_starved_share":%.4f,"lossy_delay_ms":%.0f})"
      "\n",
      workload_case.name.c_str(),
      static_cast<double>(exactness.missiles) / static_cast<double>(exactness.snapshots),
      clean_rate,
      static_cast<double>(exactness.exact_snapshots) / static_cast<double>(exactness.snapshots),
      lossy_rate, errors.share_within_tolerance(), errors.longest_mismatch_seconds, join_seconds,
      feel.starved_share(), lossy.core.stats().delay_ms);
  std::fflush(stdout);
}

/// Server microseconds a second for each of 32 more clients. A longer lifetime in a wide arena
/// gives more missiles for the same launches, and so for the same bytes.
void measure_work_per_client(float lifetime, float view_radius) {
  Settings settings = workload("swarm", {"arena.size=2000", "limits.missiles_per_room=100000"});
  settings.game.room.weapons[0].lifetime = lifetime;
  settings.view_radius = view_radius;

  constexpr int kAdded = 32;
  std::deque<Simulation> simulations;
  for (const int clients : {1, 1 + kAdded}) {
    Simulation& simulation = simulations.emplace_back(settings);
    for (int i = 0; i < clients; i++) {
      simulation.add_player({.spectate = view_radius == 0, .predict = false}).draws = false;
    }
    simulation.run_for(from_seconds(lifetime + 2));
  }

  // In turns, and by the median, so that a busy machine weighs on both alike.
  std::vector<double> differences;
  for (int second = 0; second < 31; second++) {
    const Duration before = simulations[1].server_work() - simulations[0].server_work();
    simulations[0].run_for(1s);
    simulations[1].run_for(1s);
    differences.push_back(
        to_seconds(simulations[1].server_work() - simulations[0].server_work() - before));
  }
  std::ranges::sort(differences);
  std::printf(R"({"case":"work per client","view_radius":%.0f,"missiles":%zu,"us_per_s":%.0f})"
              "\n",
              view_radius, simulations[0].arena().missiles().size(),
              differences[differences.size() / 2] / kAdded * 1e6);
}

}  // namespace
}  // namespace homing::sim

int main(int argc, char** argv) try {
  for (const homing::sim::Case& workload_case : homing::sim::cases()) {
    if (argc < 2 || workload_case.name.find(argv[1]) != std::string::npos) {
      homing::sim::measure(workload_case);
    }
  }
  if (argc < 2 || std::string_view(argv[1]) == "work") {
    for (const float view_radius : {0.0F, 100.0F}) {
      homing::sim::measure_work_per_client(10, view_radius);
      homing::sim::measure_work_per_client(40, view_radius);
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
