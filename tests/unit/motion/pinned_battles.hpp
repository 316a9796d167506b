#pragma once

// Battles whose every bit is pinned, on each instruction set and in WebAssembly.

#include <bit>

#include "motion/missile_stepper.hpp"
#include "motion/ship_flight.hpp"
#include "unit/motion/test_flight.hpp"

namespace homing {

inline std::vector<WeaponSpec> weapons_of_every_kind() {
  std::vector<WeaponSpec> weapons;
  for (const Law law : kAllLaws) {
    weapons.push_back({.law = law, .lifetime = 3});
    weapons.push_back({.law = law,
                       .turn_rate = 400,
                       .lifetime = 2,
                       .on_target_lost = OnTargetLost::hover,
                       .break_orbit = true,
                       .acceleration = 30,
                       .top_speed = 40,
                       .homing_delay = 0.2F,
                       .salvo = 5,
                       .spread = 25});
  }
  return weapons;
}

/// Ships among obstacles that fire every kind of weapon, often exactly along an axis.
inline std::uint64_t hash_of_a_battle() {
  constexpr int kShips = 8;
  const auto weapons = weapons_of_every_kind();
  SeededDraws draws(1);
  const Obstacles obstacles({.size = 20,
                             .spheres = {{{3, 0, 4}, 3}},
                             .boxes = {{{-4, 1, 0}, {2, 9, 5}, draws.rotation()}}});
  Swarm swarm(weapons, 60);
  Targets targets;
  std::array<Pose, kShips> ships;
  std::vector<Missile> expired;
  std::vector<RowContact> contacts;
  std::uint64_t hash = 0;
  std::uint64_t next_id = 1;

  for (int tick = 1; tick <= 600; ++tick) {
    for (int slot = 1; slot < kShips; ++slot) {
      const TrackPoint before = to_track(ships[slot].position);
      const glm::vec3 turn = draws.in_cube(1);
      ships[slot] =
          fly_ship(ships[slot], {}, to_stick({turn.x, turn.y, turn.z, 1}), {}, 60, obstacles).pose;
      const TrackPoint point = to_track(ships[slot].position);
      targets.set(Slot{slot}, to_metres(point), to_velocity(point - before, 60));
    }
    swarm.fly(Tick{tick}, targets,
              [&](const FlownRows& rows) { obstacles.sweep(rows, 0.1F, contacts); });
    swarm.expire(Tick{tick}, expired);

    const auto weapon = static_cast<WeaponIndex>(draws.below(static_cast<int>(weapons.size())));
    glm::vec3 aim = draws.direction();
    TrackPoint from = to_track(ships[draws.below(kShips)].position);
    if (tick % 3 == 0) {
      aim = glm::vec3(0);
      aim[tick / 3 % 3] = tick % 2 == 0 ? 1 : -1;
      from = TrackPoint(0);
      from[draws.below(3)] = 2048;
    }
    for (int index = 0; index < weapons[weapon].salvo; ++index) {
      swarm.add({.id = MissileId{next_id++},
                 .launched = Tick{tick},
                 .target = Slot{draws.below(kShips + 1) - 1},
                 .pose = launch_pose(from, salvo_aim(weapons[weapon], to_aim(aim), index)),
                 .weapon = weapon});
    }
    hash = hash * 1000003 + swarm.checksum();
  }
  for (const RowContact& contact : contacts) {
    hash = hash * 1000003 + std::bit_cast<std::uint32_t>(contact.share);
  }
  return hash;
}

// Released clients and recordings depend on these bits, so this hash never moves. A correction to a
// law is a new option, with the next kMotionVersion and a hash of its own.
constexpr std::uint64_t kHashOfABattle = 14657965390903247223U;

/// Each law with each mix of options. Missiles chase ships and each other, split, and are blinded.
inline std::uint64_t hash_of_an_armed_battle() {
  RoomSpec room{.weapons = {}};
  for (int kind = 0; kind < 64; ++kind) {
    const auto has = [kind](int bit) { return (kind >> bit & 1) != 0; };
    room.weapons.push_back(
        {.name = std::to_string(kind),
         .law = kAllLaws[kind % 4],
         .speed = 14,
         .lifetime = 2,
         .on_target_lost = kind % 7 == 0 ? OnTargetLost::hover : OnTargetLost::coast,
         .acceleration = kind % 3 == 0 ? 9.0F : 0,
         .top_speed = kind % 3 == 0 ? 8.0F : 0,
         .inherit_velocity = kind % 5 == 0 ? 0.7F : 0,
         .gravity = has(2) ? 9.81F : 0,
         .aim_offset = has(3) ? glm::vec3(1, 4, -2) : glm::vec3(0),
         .spiral_radius = has(4) ? 0.8F : 0,
         .seeker_angle = has(5) ? 100.0F : 180,
         .next = {std::to_string((kind * 5 + 1) % 64), 3, 30}});
  }

  SeededDraws draws(7);
  MissileStepper stepper(room);
  MissileId next{1};
  std::uint64_t hash = 0;
  const auto recent = [&] {
    return next + -std::min(1 + draws.below(60), static_cast<int>(next) - 1);
  };
  const auto move_targets = [&](Targets& targets) {
    for (int slot = 0; slot < 4; ++slot) {
      const glm::vec3 position = draws.in_ball(1) + glm::vec3(9 * slot, 0, 12);
      targets.set(Slot{slot}, position, draws.in_ball(5));
    }
  };
  const auto split = [&] {
    stepper.split({recent(), next, 3});
    next = next + 3;
  };
  const auto launch = [&] {
    for (int index = 0; index < 8; ++index, next = next + 1) {
      stepper.launch({.id = next,
                      .target = index < 6 ? Slot{draws.below(5) - 1} : Slot::none,
                      .origin = to_track(draws.in_ball(20)),
                      .aim = to_aim(draws.direction()),
                      .weapon = static_cast<WeaponIndex>(draws.below(64)),
                      .muzzle = to_track(draws.in_ball(2)),
                      .launcher_step = to_track(draws.in_ball(0.3F)),
                      .target_missile = index < 6 ? MissileId::none : recent()});
    }
  };
  for (int tick = 1; tick <= 300; ++tick) {
    stepper.step(Tick{tick}, {}, {.move_targets = move_targets, .end = split, .launch = launch});
    hash = hash * 1000003 + stepper.missiles().checksum();
  }
  return hash;
}

// Once released this hash never moves, like that of motion version 1.
constexpr std::uint64_t kHashOfAnArmedBattle = 15962656282552966790U;

}  // namespace homing
