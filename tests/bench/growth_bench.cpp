// How the server's costs grow with the size of their job, as ratios of CPU time in one run.
// It exits with 1 if one grows faster than it may.

#include <cstdio>
#include <deque>
#include <iostream>
#include <limits>
#include <string>

#include "bench/timing.hpp"
#include "host/host.hpp"
#include "unit/arena/stage.hpp"
#include "unit/motion/test_flight.hpp"

namespace homing {
namespace {

constexpr double kMostAtTenTimesTheSize = 12;
constexpr double kMostForTheSameMissiles = 1.5;
constexpr float kArenaSize = 200;

template <typename Work>
double cpu_seconds_of(Work work) {
  const double start = thread_cpu_seconds();
  work();
  return thread_cpu_seconds() - start;
}

void require(bool holds, const std::string& what) {
  if (!holds) {
    throw std::runtime_error("a case does not measure what it should: " + what);
  }
}

/// Workers that take turns on this thread. Their rooms are so small that finding the next one due
/// would be much of the work.
class Workers final : HostOutput {
 public:
  Workers(std::size_t workers, std::size_t rooms_each) : rooms_each_(rooms_each) {
    while (hosts_.size() < workers) {
      Host& host = hosts_.emplace_back(settings_, HostOptions{.keeps_default_room = false},
                                       static_cast<HostOutput&>(*this), now_);
      for (std::size_t room = 0; room < rooms_each; ++room) {
        host.open_room_for_players(std::to_string(room), {}, now_);
      }
    }
    play(660);
  }

  /// For one worker to tick each of its rooms.
  double time() {
    const double seconds = cpu_seconds_of([&] { play(20); });
    require(hosts_.back().rooms().size() == rooms_each_, "every room stays open");
    return seconds / 20 / static_cast<double>(hosts_.size());
  }

 private:
  static Settings small_rooms() {
    Settings settings;
    settings.admin.room_wait_seconds = 3600;
    settings.game.drones = {{.count = 4, .fire_rate = 1}};
    return settings;
  }

  void play(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      now_ += from_seconds(1.0 / settings_.game.room.tick_rate);
      for (Host& host : hosts_) {
        while (host.next_tick() <= now_) {
          host.tick(host.next_tick());
        }
      }
    }
  }

  void send_datagram(const Route& /*route*/, Bytes /*datagram*/) override {}
  void send_stream(ConnectionId /*connection*/, Bytes /*frame*/) override {}
  void close_stream(ConnectionId /*connection*/) override {}
  void session_ended(SessionId /*session*/, ConnectionId /*on*/, CloseReason /*why*/) override {}
  void round_trip_measured(Duration /*round_trip*/) override {}

  std::size_t rooms_each_;
  Settings settings_ = small_rooms();
  Time now_{std::chrono::hours(1)};
  std::deque<Host> hosts_;
};

/// 64 groups of drones keep about 10,000 missiles in the air. The groups share out `weapons`, which
/// are `kinds` over and over, so the missiles are the same however many weapons there are.
class Armoury {
 public:
  Armoury(std::size_t weapons, const std::vector<WeaponSpec>& kinds)
      : match_(settings_for(weapons, kinds)) {
    play(660);
  }

  /// For a tick.
  double time() {
    return cpu_seconds_of([&] { play(60); }) / 60;
  }

 private:
  static GameSettings settings_for(std::size_t weapons, const std::vector<WeaponSpec>& kinds) {
    GameSettings settings{.room = {.level = {.size = kArenaSize}}};
    settings.room.weapons.resize(weapons);
    for (std::size_t index = 0; index < weapons; ++index) {
      settings.room.weapons[index] = kinds[index % kinds.size()];
      settings.room.weapons[index].name = std::to_string(index);
    }
    settings.drones.resize(64);
    for (std::size_t group = 0; group < settings.drones.size(); ++group) {
      settings.drones[group] = {
          .count = 4, .fire_rate = 4, .weapon = std::to_string(group % weapons)};
    }
    return settings;
  }

  void play(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      match_.step();
    }
  }

  Match match_;
};

/// A tenth of the ships are destroyed at once, and the 40 missiles that chased each look for
/// others.
class Orphans {
 public:
  explicit Orphans(std::uint32_t ships)
      : arena_(
            {.level = {.size = kArenaSize},
             .weapons = {{.lock_range = 2 * kArenaSize, .on_target_lost = OnTargetLost::retarget}}},
            static_cast<int>(4 * ships)) {
    std::vector<Command> spawns;
    for (std::uint32_t id = 1; id <= ships; ++id) {
      spawns.emplace_back(command::AddShip{ShipId{id}});
      spawns.emplace_back(command::Spawn{ShipId{id}});
    }
    arena_.step(spawns);
    arena_.save(start_);

    for (std::uint32_t index = 0; index < ships / 10; ++index) {
      const Ship& doomed = start_.ships[index];
      deaths_.emplace_back(command::Destroy{doomed.entry.id});
      for (int chaser = 0; chaser < 40; ++chaser) {
        start_.missiles.push_back(
            {.id = std::exchange(start_.next_missile, start_.next_missile + 1),
             .launched = start_.tick,
             .owner = ShipId{ships},
             .target = doomed.slot});
      }
    }
  }

  /// For that tick. Every place is new each time, or the processor would learn the small case.
  double time() {
    for (Ship& ship : start_.ships) {
      ship.pose.position = draws_.in_cube(0.45F * kArenaSize);
      ship.point = to_track(ship.pose.position);
    }
    for (Missile& missile : start_.missiles) {
      missile.pose.position = draws_.in_cube(0.45F * kArenaSize);
    }
    require(arena_.restore(start_), "an arena can be in this state");

    std::size_t retargets = 0;
    const double seconds =
        cpu_seconds_of([&] { retargets = arena_.step(deaths_).retargets.size(); });
    require(retargets == start_.missiles.size(), "every orphan finds a ship");
    return seconds;
  }

 private:
  SeededDraws draws_{1};
  Arena arena_;
  ArenaState start_;
  std::vector<Command> deaths_;
};

/// As many spawn points as there are drones flying among them.
class SpawnPoints {
 public:
  explicit SpawnPoints(int count)
      : stage_(settings_for(count)), player_(stage_.match.join("player", 0)) {}

  /// For the first choice after the ships have moved.
  double time() {
    stage_.step();
    Game& game = stage_.game();
    return cpu_seconds_of([&] { game.spawn(player_, choose_spawn(game, *game.find(player_))); });
  }

 private:
  static GameSettings settings_for(int count) {
    GameSettings settings{.room = {.level = {.size = kArenaSize}}};
    settings.drones = {{.count = count, .fire_rate = 0}};
    SeededDraws draws(1);
    for (int point = 0; point < count; ++point) {
      settings.spawn_points.push_back({.position = draws.in_cube(0.45F * kArenaSize)});
    }
    return settings;
  }

  Stage stage_;
  ShipId player_;
};

/// The two take turns, so that both meet the same noise.
template <typename Case>
bool compare(const char* name, Case small, Case large, int rounds, double most) {
  std::vector<double> small_times;
  std::vector<double> large_times;
  for (int round = 0; round < rounds; ++round) {
    small_times.push_back(small.time());
    large_times.push_back(large.time());
  }

  const double ratio = median(large_times) / median(small_times);
  std::printf("%-44s  %9.1f  %9.1f  %5.2f  %7.1f%s\n", name, median(small_times) * 1e6,
              median(large_times) * 1e6, ratio, most, ratio <= most ? "" : "  MISSED");
  return ratio <= most;
}

bool measure_growth() {
  const WeaponSpec slow{.damage = 0};
  const WeaponSpec fast{.speed = 200, .turn_rate = 0, .damage = 0};

  std::printf("%-44s  %9s  %9s  %5s  %7s\n", "", "small, us", "large, us", "ratio", "at most");
  const std::array met{
      // A lone worker's 64 rooms stay in the core's own cache, and 640 cannot. So that ratio
      // depends
      // on the processor, and the limit is for ten such workers, whose rooms take the same memory.
      compare("64 and 640 rooms, the 64 alone in the cache", Workers(1, 64), Workers(1, 640), 21,
              std::numeric_limits<double>::infinity()),
      compare("64 and 640 rooms, with 640 in the process", Workers(10, 64), Workers(1, 640), 21,
              kMostAtTenTimesTheSize),
      compare("a tick of 1 and 64 weapons, all alike", Armoury(1, {slow}), Armoury(64, {slow}), 31,
              kMostForTheSameMissiles),
      compare("a tick of 2 and 64 weapons, slow and fast", Armoury(2, {slow, fast}),
              Armoury(64, {slow, fast}), 31, kMostForTheSameMissiles),
      compare("100 and 1,000 ships, with 4 orphans for each", Orphans(100), Orphans(1000), 201,
              kMostAtTenTimesTheSize),
      compare("a spawn among 100 and 1,000 points and ships", SpawnPoints(100), SpawnPoints(1000),
              201, kMostAtTenTimesTheSize)};
  return std::ranges::count(met, false) == 0;
}

}  // namespace
}  // namespace homing

int main() try { return homing::measure_growth() ? 0 : 1; } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
