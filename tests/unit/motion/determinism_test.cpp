#include <gtest/gtest.h>

#include <bit>

#include "motion/ship_flight.hpp"
#include "motion/simd.hpp"
#include "unit/motion/test_flight.hpp"

namespace homing {
namespace {

std::vector<WeaponSpec> weapons_of_every_kind() {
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
std::uint64_t hash_of_a_battle() {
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
TEST(Determinism, EveryInstructionSetGivesThePinnedBits) {
  const std::string original = instruction_set();
  for (const std::string& name : instruction_sets()) {
    ASSERT_TRUE(use_instruction_set(name));
    EXPECT_EQ(instruction_set(), name);
    EXPECT_EQ(hash_of_a_battle(), 14657965390903247223U) << name;
  }
  use_instruction_set(original);
}

TEST(Determinism, AMissileFliesTheSameAloneAsInACrowd) {
  const auto weapons = weapons_of_every_kind();
  SeededDraws draws(2);
  Targets targets;
  for (int slot = 0; slot < 4; ++slot) {
    const glm::vec3 position = draws.in_ball(30);
    targets.set(Slot{slot}, position, draws.in_ball(5));
  }
  const auto flown = [&](std::span<const Missile> missiles) {
    Swarm swarm(weapons, 60);
    swarm.add(missiles);
    for (int tick = 1; tick <= 90; ++tick) {
      swarm.fly(Tick{tick}, targets);
    }
    return swarm;
  };

  std::vector<Missile> missiles;
  for (std::uint64_t id = 1; id <= 2400; ++id) {
    missiles.push_back({.id = MissileId{id},
                        .target = Slot{draws.below(5) - 1},
                        .pose = {draws.in_ball(30), draws.rotation()},
                        .weapon = static_cast<WeaponIndex>(id % weapons.size())});
  }
  const Swarm crowd = flown(missiles);
  for (std::size_t i = 0; i < missiles.size(); i += 7) {
    ASSERT_EQ(flown({&missiles[i], 1}).checksum(), checksum(*crowd.find(missiles[i].id)));
  }
}

TEST(InstructionSets, AnUnknownNameChangesNothing) {
  const std::string before = instruction_set();
  EXPECT_FALSE(use_instruction_set("abacus"));
  EXPECT_EQ(instruction_set(), before);
}

TEST(InstructionSetsDeathTest, TheEnvironmentChoosesOne) {
  // This style runs the statement in a new process, where the variable has not been read yet.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto report = [](const std::string& value) {
    setenv("HOMING_SIMD", value.c_str(), 1);
    std::fputs(apply_simd_environment().value_or("uses " + instruction_set()).c_str(), stderr);
    std::_Exit(0);
  };
  const std::string last = instruction_sets().back();
  EXPECT_EXIT(report(last), testing::ExitedWithCode(0), "uses " + last);
  EXPECT_EXIT(report("abacus"), testing::ExitedWithCode(0), "HOMING_SIMD.*" + last);
}

}  // namespace
}  // namespace homing
