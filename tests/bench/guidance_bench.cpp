// The `slerp` law on the vector kernel, beside the same law in plain glm, on the missiles of the
// `swarm` workload. The `per_missile` column is CPU time for one tick of one missile.

#include <benchmark/benchmark.h>

#include "motion/obstacles.hpp"
#include "motion/simd.hpp"
#include "motion/slerp_reference.hpp"
#include "unit/motion/test_level.hpp"

namespace homing {
namespace {

constexpr int kDrones = 64;
constexpr int kRate = 60;
constexpr int kLifeTicks = 600;
constexpr float kEdge = 200;
constexpr std::size_t kRun = 16;  ///< About one tick's launches.

/// Each timed run starts from the steady state and flies this many ticks, too few to leave it.
constexpr int kTimedTicks = 12;

void fly_and_remove_hits(Swarm& swarm, Tick tick, const Targets& targets) {
  std::vector<MissileId> hits;
  swarm.fly(tick, targets, [&](const FlownRows& rows) {
    for (std::size_t row = 0; row < rows.size; ++row) {
      if (!rows.removed(row) &&
          glm::length(rows.position(row) - targets.entries()[rows.targets[row]].position) < 0.5F) {
        hits.push_back(rows.ids[row]);
      }
    }
  });
  for (const MissileId id : hits) {
    swarm.remove(id);
  }
}

/// `swarm` in its steady state: drones that wander, and fire along their noses at each other.
struct SwarmScene {
  explicit SwarmScene(const WeaponSpec& spec) : weapon(spec) {
    SeededDraws draws(1);
    std::array<glm::vec3, kDrones> positions{};
    std::array<glm::vec3, kDrones> headings{};
    std::array<glm::vec3, kDrones> goals{};
    for (int drone = 0; drone < kDrones; ++drone) {
      positions[drone] = draws.in_cube(kEdge / 2);
      headings[drone] = goals[drone] = draws.direction();
    }

    Swarm swarm({&weapon, 1}, kRate);
    std::uint64_t launches = 0;
    for (int tick = 1; tick <= kLifeTicks + kTimedTicks; ++tick) {
      Targets& now = targets.emplace_back();
      for (int drone = 0; drone < kDrones; ++drone) {
        if (draws.below(2 * kRate) == 0) {
          goals[drone] = draws.direction();
        }
        headings[drone] = glm::normalize(glm::mix(headings[drone], goals[drone], 0.03F));
        positions[drone] += headings[drone] * (4.0F / kRate);
        now.set(Slot{drone}, positions[drone], headings[drone] * 4.0F);
      }
      if (tick <= kLifeTicks) {
        fly_and_remove_hits(swarm, Tick{tick}, now);
      }
      while (tick <= kLifeTicks && launches < 16U * kDrones * tick / kRate) {
        const int owner = draws.below(kDrones);
        swarm.add({.id = MissileId{++launches},
                   .launched = Tick{tick},
                   .target = Slot{(owner + 1 + draws.below(kDrones - 1)) % kDrones},
                   .pose = launch_pose(to_track(positions[owner]), to_aim(headings[owner]))});
      }
    }
    swarm.list(missiles);
    missiles.resize(missiles.size() / kRun * kRun);
  }

  /// Holds each missile `copies` times, as if the drones fired that much faster.
  [[nodiscard]] Swarm swarm(std::size_t copies = 1) const {
    Swarm swarm({&weapon, 1}, kRate);
    std::uint64_t id = 0;
    for (std::size_t first = 0; first < missiles.size(); first += kRun) {
      for (std::size_t i = 0; i < copies * kRun; ++i) {
        Missile missile = missiles[first + i % kRun];
        missile.id = MissileId{++id};
        swarm.add(missile);
      }
    }
    return swarm;
  }

  WeaponSpec weapon;
  std::vector<Targets> targets;  ///< By tick, from 1.
  std::vector<Missile> missiles;
};

template <typename State, typename Step>
void time_ticks(benchmark::State& timer, const SwarmScene& scene, const State& start, Step step) {
  State state = start;
  for ([[maybe_unused]] auto run : timer) {
    timer.PauseTiming();
    state = start;
    timer.ResumeTiming();
    for (int tick = kLifeTicks; tick < kLifeTicks + kTimedTicks; ++tick) {
      step(state, Tick{tick + 1}, scene.targets[tick]);
      benchmark::ClobberMemory();
    }
  }
  timer.counters["per_missile"] = benchmark::Counter(
      static_cast<double>(start.size() * kTimedTicks),
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
}

void time_reference(benchmark::State& timer) {
  const SwarmScene scene({});
  time_ticks(timer, scene, scene.missiles, [&](auto& missiles, Tick, const Targets& targets) {
    const auto entries = targets.entries();
    for (Missile& missile : missiles) {
      missile.pose = slerp_reference(missile.pose, entries[index_of(missile.target)].position,
                                     scene.weapon.speed, scene.weapon.turn_rate, 1.0F / kRate);
    }
  });
}

void time_kernel(benchmark::State& timer, Law law, const std::string& set, std::size_t copies) {
  use_instruction_set(set);
  const SwarmScene scene({.law = law});
  time_ticks(timer, scene, scene.swarm(copies),
             [](Swarm& swarm, Tick tick, const Targets& targets) { swarm.fly(tick, targets); });
}

void time_kernel_among_obstacles(benchmark::State& timer, const std::string& set) {
  use_instruction_set(set);
  const SwarmScene scene({});
  SeededDraws draws(2);
  const Obstacles obstacles(scattered_level(draws, kEdge, 1000, 6));
  std::vector<RowContact> contacts;
  time_ticks(timer, scene, scene.swarm(), [&](Swarm& swarm, Tick tick, const Targets& targets) {
    contacts.clear();
    swarm.fly(tick, targets, [&](const FlownRows& rows) { obstacles.sweep(rows, 0, contacts); });
  });
}

void register_guidance_benchmarks() {
  using benchmark::RegisterBenchmark;
  const std::string best = instruction_set();
  RegisterBenchmark("slerp/glm_reference", time_reference);
  for (const std::string& set : instruction_sets()) {
    RegisterBenchmark(("slerp/" + set).c_str(), time_kernel, Law::slerp, set, 1);
  }
  RegisterBenchmark("slerp/million_missiles", time_kernel, Law::slerp, best, 100);
  RegisterBenchmark("slerp/thousand_obstacles", time_kernel_among_obstacles, best);
  RegisterBenchmark("pursuit", time_kernel, Law::pursuit, best, 1);
  RegisterBenchmark("lead", time_kernel, Law::lead, best, 1);
  RegisterBenchmark("proportional", time_kernel, Law::proportional, best, 1);
}

}  // namespace
}  // namespace homing

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  homing::register_guidance_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
}
