// What a whole tick costs without sockets, as ratios measured in one run.
//
//   tick_bench [scale] [threads] [obstacles] [meshes] [arsenal] [interception]
//
// All run if none is named. It exits with 1 if the slowest tick of `scale` is too slow.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <deque>
#include <iostream>
#include <numeric>
#include <random>
#include <set>
#include <thread>

#include "bench/timing.hpp"
#include "bench/watched_room.hpp"
#include "motion/simd.hpp"
#include "motion/slerp_reference.hpp"
#include "settings/load.hpp"
#include "unit/motion/test_mesh.hpp"

namespace homing {
namespace {

/// The two sides of a ratio take turns this often, so that both meet the same noise.
constexpr int kRounds = 15;

/// Missiles last 10 s, so their number is steady after this many ticks.
constexpr int kWarmUpTicks = 720;

/// The `swarm` workload with its drones firing `scale` times as fast.
Settings swarm_times(int scale) {
  Settings settings = load_settings({.file = HOMING_TESTS_DIR "/workloads/swarm.toml"});
  settings.game.drones.at(0).fire_rate *= static_cast<float>(scale);
  settings.game.missiles_per_room *= scale;
  settings.limits.bytes_per_second = 0;
  return settings;
}

/// The readable glm law alone, on a copy of an arena's missiles: CPU seconds for each.
double time_scalar_law(const Arena& arena) {
  struct Flight {
    Pose pose;
    glm::vec3 target;
  };
  std::vector<Missile> missiles;
  arena.missiles().list(missiles);
  std::vector<Flight> flights;
  flights.reserve(missiles.size());
  for (const Missile& missile : missiles) {
    flights.push_back({missile.pose, to_metres(arena.in_slot(missile.target)->point)});
  }

  const WeaponSpec& weapon = arena.room().weapons[0];
  const float dt = 1 / static_cast<float>(arena.room().tick_rate);
  const double start = thread_cpu_seconds();
  for (Flight& flight : flights) {
    flight.pose = slerp_reference(flight.pose, flight.target, weapon.speed, weapon.turn_rate, dt);
  }
  return (thread_cpu_seconds() - start) / static_cast<double>(flights.size());
}

/// A warm room and the CPU time of each of its ticks.
struct TimedRoom {
  explicit TimedRoom(const Settings& settings) : room(settings) { room.run(kWarmUpTicks); }

  void time_round(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      tick_seconds.push_back(room.run(1));
    }
  }

  [[nodiscard]] std::size_t missiles() const { return room.arena().missiles().size(); }

  /// The mean, since the rare slow ticks count too.
  [[nodiscard]] double per_tick() const {
    return std::reduce(tick_seconds.begin(), tick_seconds.end()) /
           static_cast<double>(tick_seconds.size());
  }
  [[nodiscard]] double per_missile() const { return per_tick() / static_cast<double>(missiles()); }

  WatchedRoom room;
  std::vector<double> tick_seconds;
};

/// An interrupt or a busy neighbour can stretch any tick, but hardly the same one of two rooms that
/// play the same match. So each tick counts with the lesser of its two times.
bool is_slowest_tick_in_bounds(const TimedRoom& one, const TimedRoom& twin) {
  constexpr double kMostTimesTheMedian = 2;
  std::vector<double> ticks(one.tick_seconds.size());
  std::ranges::transform(one.tick_seconds, twin.tick_seconds, ticks.begin(), std::ranges::min);

  const auto slowest_to_median = [](const std::vector<double>& seconds) {
    return std::ranges::max(seconds) / median(seconds);
  };
  const bool is_met = slowest_to_median(ticks) <= kMostTimesTheMedian;
  std::printf("the slowest of %zu ticks takes %.2f ms: %.2f times the median, and at most %.0f%s\n",
              ticks.size(), std::ranges::max(ticks) * 1e3, slowest_to_median(ticks),
              kMostTimesTheMedian, is_met ? "" : "  MISSED");
  std::printf("in each of the two runs alone, with its noise: %.2f and %.2f times\n",
              slowest_to_median(one.tick_seconds), slowest_to_median(twin.tick_seconds));
  return is_met;
}

bool measure_scale() {
  TimedRoom small(swarm_times(10));
  TimedRoom large(swarm_times(100));
  TimedRoom twin(swarm_times(100));
  std::vector<double> small_law;
  std::vector<double> large_law;
  for (int round = 0; round < kRounds; ++round) {
    small.time_round(60);
    small_law.push_back(time_scalar_law(small.room.arena()));
    large.time_round(60);
    large_law.push_back(time_scalar_law(large.room.arena()));
    twin.time_round(60);
  }
  small.room.check_client();
  large.room.check_client();
  twin.room.check_client();

  std::puts("\nmissiles  ms a tick  ns a missile  scalar law alone, ns  law / tick");
  for (const auto& [timed, law] :
       {std::pair(&small, median(small_law)), {&large, median(large_law)}}) {
    std::printf("%8zu  %9.2f  %12.1f  %20.1f  %10.2f\n", timed->missiles(), timed->per_tick() * 1e3,
                timed->per_missile() * 1e9, law * 1e9, law / timed->per_missile());
  }
  std::printf("a missile among 1,000,000 costs %.2f times one among 100,000\n",
              large.per_missile() / small.per_missile());
  std::printf("a tick of 1,000,000 takes %.0f%% of 1/60 s\n", large.per_tick() * 60 * 100);
  return is_slowest_tick_in_bounds(large, twin);
}

/// Wall-clock seconds in which `threads` threads tick every room `ticks` times.
double time_on_threads(std::deque<TimedRoom>& rooms, std::size_t threads, int ticks) {
  const auto work = [&](std::size_t first) {
    for (int tick = 0; tick < ticks; ++tick) {
      for (std::size_t index = first; index < rooms.size(); index += threads) {
        rooms[index].room.run(1);
      }
    }
  };

  const auto start = std::chrono::steady_clock::now();
  {
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (std::size_t first = 0; first < threads; ++first) {
      workers.emplace_back(work, first);
    }
  }
  return to_seconds(std::chrono::steady_clock::now() - start);
}

void measure_threads() {
  constexpr int kRooms = 16;
  constexpr int kTicks = 120;
  std::deque<TimedRoom> rooms;
  for (int room = 0; room < kRooms; ++room) {
    rooms.emplace_back(swarm_times(1));
  }

  std::vector<double> one;
  std::vector<double> two;
  for (int round = 0; round < kRounds; ++round) {
    one.push_back(kRooms * kTicks / time_on_threads(rooms, 1, kTicks));
    two.push_back(kRooms * kTicks / time_on_threads(rooms, 2, kTicks));
  }
  for (TimedRoom& timed : rooms) {
    timed.room.check_client();
  }

  std::printf("\n%d rooms of swarm and their clients, by the wall clock: needs two idle cores\n",
              kRooms);
  std::printf("1 thread: %.0f ticks a second; 2 threads: %.0f; ratio %.2f\n", median(one),
              median(two), median(two) / median(one));
}

/// Half are spheres and half are boxes at any angle, from 2 to 8 m across, all over the arena.
void scatter_obstacles(Level& level, int count) {
  std::mt19937 random(1);
  const auto between = [&](float low, float high) {
    return low + (high - low) * static_cast<float>(random() % 10000) / 10000;
  };
  const auto in_cube = [&](float low, float high) {
    return glm::vec3{between(low, high), between(low, high), between(low, high)};
  };

  const float half = level.size / 2;
  for (int pair = 0; pair < count / 2; ++pair) {
    level.spheres.push_back({in_cube(-half, half), between(1, 4)});
    level.boxes.push_back(
        {in_cube(-half, half), in_cube(2, 8), pose_facing({}, in_cube(-1, 1)).rotation});
  }
}

void measure_obstacles() {
  Settings with_obstacles = swarm_times(1);
  scatter_obstacles(with_obstacles.game.room.level, 1000);
  TimedRoom open(swarm_times(1));
  TimedRoom cluttered(with_obstacles);
  for (int round = 0; round < kRounds; ++round) {
    open.time_round(300);
    cluttered.time_round(300);
  }
  open.room.check_client();
  cluttered.room.check_client();

  std::puts("\nobstacles  missiles  us a tick");
  std::printf("%9d  %8zu  %9.1f\n", 0, open.missiles(), open.per_tick() * 1e6);
  std::printf("%9d  %8zu  %9.1f\n", 1000, cluttered.missiles(), cluttered.per_tick() * 1e6);
  std::printf("obstacles make a tick cost %.2f times as much, and a missile %.2f times\n",
              cluttered.per_tick() / open.per_tick(), cluttered.per_missile() / open.per_missile());
}

/// Hills fill the arena from wall to wall, 20 m under its ceiling, so that nothing can fly high.
float high_ground(float x, float z) {
  return 80 + hills(x, z);
}

double mean_missile_height(const Arena& arena) {
  std::vector<Missile> missiles;
  arena.missiles().list(missiles);
  double sum = 0;
  for (const Missile& missile : missiles) {
    const glm::vec3 at = missile.pose.position;
    sum += at.y - high_ground(at.x, at.z);
  }
  return sum / static_cast<double>(missiles.size());
}

void measure_meshes() {
  const auto swarm_over = [](std::uint32_t cells) {
    Settings settings = swarm_times(1);
    Level& level = settings.game.room.level;
    level.mesh = terrain(level.size, cells, high_ground).pack();
    return settings;
  };
  TimedRoom open(swarm_times(1));
  TimedRoom coarse(swarm_over(317));
  TimedRoom fine(swarm_over(1000));
  for (int round = 0; round < kRounds; ++round) {
    for (TimedRoom* timed : {&open, &coarse, &fine}) {
      timed->time_round(300);
    }
  }

  std::puts("\ntriangles  missiles  their mean height, m  us a tick");
  open.room.check_client();
  std::printf("%9d  %8zu  %20s  %9.1f\n", 0, open.missiles(), "", open.per_tick() * 1e6);
  for (TimedRoom* timed : {&coarse, &fine}) {
    timed->room.check_client();
    const Arena& arena = timed->room.arena();
    std::printf("%9zu  %8zu  %20.1f  %9.1f\n", arena.room().level.mesh->triangles.size(),
                timed->missiles(), mean_missile_height(arena), timed->per_tick() * 1e6);
  }
  std::printf("triangles make a tick cost %.2f times as much, and a missile %.2f times\n",
              coarse.per_tick() / open.per_tick(), coarse.per_missile() / open.per_missile());
  std::printf("ten times the triangles make a tick cost %.2f times as much again\n",
              fine.per_tick() / coarse.per_tick());
}

void measure_arsenal() {
  Settings settings = load_settings({.file = HOMING_TESTS_DIR "/workloads/arsenal.toml"});
  settings.limits.bytes_per_second = 0;
  TimedRoom swarm(swarm_times(1));
  TimedRoom arsenal(settings);
  for (int round = 0; round < kRounds; ++round) {
    swarm.time_round(120);
    arsenal.time_round(120);
  }
  swarm.room.check_client();
  arsenal.room.check_client();

  std::puts("\nworkload  missiles  us a tick  ns a missile");
  for (const auto& [name, timed] : {std::pair("swarm", &swarm), {"arsenal", &arsenal}}) {
    std::printf("%8s  %8zu  %9.1f  %12.1f\n", name, timed->missiles(), timed->per_tick() * 1e6,
                timed->per_missile() * 1e9);
  }
  std::printf("a missile of arsenal costs %.2f times one of swarm\n",
              arsenal.per_missile() / swarm.per_missile());
}

/// An arena alone, with `count` missiles and as many enemy rounds, all over the same 200 m cube.
class Barrage {
 public:
  explicit Barrage(int count)
      : arena_({.level = {.size = 200},
                .weapons = {{.speed = 60},
                            {.speed = 600, .turn_rate = 0, .radius = 0.3F, .intercepts = true}}},
               2 * count) {
    const std::vector<Command> ships{command::AddShip{ShipId{1}}, command::Spawn{ShipId{1}},
                                     command::AddShip{ShipId{2}}, command::Spawn{ShipId{2}}};
    arena_.step(ships);
    arena_.save(start_);

    std::mt19937 random(1);
    const auto anywhere = [&] {
      const auto part = [&] { return static_cast<float>(random() % 20000) / 100 - 100; };
      return glm::vec3{part(), part(), part()};
    };
    for (int index = 0; index < 2 * count; ++index) {
      const bool is_round = index % 2 == 1;
      start_.missiles.push_back({.id = std::exchange(start_.next_missile, start_.next_missile + 1),
                                 .launched = start_.tick,
                                 .owner = is_round ? ShipId{1} : ShipId{2},
                                 .target = is_round ? Slot::none : Slot{0},
                                 .pose = {anywhere(), pose_facing({}, anywhere()).rotation},
                                 .weapon = is_round});
    }
  }

  /// CPU seconds for a tick. Each run starts afresh, since the rounds soon leave the cube.
  double time_tick() {
    constexpr int kTicks = 3;
    if (!arena_.restore(start_)) {
      throw std::runtime_error("the barrage is no state that an arena can be in");
    }
    intercepted = 0;
    const double start = thread_cpu_seconds();
    for (int tick = 0; tick < kTicks; ++tick) {
      intercepted += arena_.step({}).interceptions.size();
    }
    return (thread_cpu_seconds() - start) / kTicks;
  }

  std::size_t intercepted = 0;

 private:
  Arena arena_;
  ArenaState start_;
};

void measure_interception() {
  Barrage small(1000);
  Barrage large(10000);
  std::vector<double> small_times;
  std::vector<double> large_times;
  for (int round = 0; round < 10 * kRounds; ++round) {
    small_times.push_back(small.time_tick());
    large_times.push_back(large.time_tick());
  }

  std::puts("\nmissiles  rounds  shot down  us a tick");
  std::printf("%8d  %6d  %9zu  %9.1f\n", 1000, 1000, small.intercepted, median(small_times) * 1e6);
  std::printf("%8d  %6d  %9zu  %9.1f\n", 10000, 10000, large.intercepted,
              median(large_times) * 1e6);
  std::printf("ten times as many of each cost %.1f times as much\n",
              median(large_times) / median(small_times));
}

}  // namespace
}  // namespace homing

int main(int argc, char** argv) try {
  const std::set<std::string> all{"scale",  "threads", "obstacles",
                                  "meshes", "arsenal", "interception"};
  const std::set<std::string> chosen =
      argc > 1 ? std::set<std::string>(argv + 1, argv + argc) : all;
  if (!std::ranges::includes(all, chosen)) {
    std::cerr
        << "usage: tick_bench [scale] [threads] [obstacles] [meshes] [arsenal] [interception]\n";
    return 2;
  }

  std::printf("The server's side of a whole tick, with one compact client, on %s\n",
              homing::instruction_set().c_str());
  const bool is_met = !chosen.contains("scale") || homing::measure_scale();
  if (chosen.contains("threads")) {
    homing::measure_threads();
  }
  if (chosen.contains("obstacles")) {
    homing::measure_obstacles();
  }
  if (chosen.contains("meshes")) {
    homing::measure_meshes();
  }
  if (chosen.contains("arsenal")) {
    homing::measure_arsenal();
  }
  if (chosen.contains("interception")) {
    homing::measure_interception();
  }
  return is_met ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
