#include <gtest/gtest.h>

#include "motion/simd.hpp"
#include "unit/motion/pinned_battles.hpp"

namespace homing {
namespace {

TEST(Determinism, EveryInstructionSetGivesThePinnedBits) {
  const std::string original = instruction_set();
  for (const std::string& name : instruction_sets()) {
    ASSERT_TRUE(use_instruction_set(name));
    EXPECT_EQ(instruction_set(), name);
    EXPECT_EQ(hash_of_a_battle(), kHashOfABattle) << name;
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
