// The options of motion version 2, on the kernel alone.

#include <gtest/gtest.h>

#include "motion/missile_stepper.hpp"
#include "motion/simd.hpp"
#include "motion/stages.hpp"
#include "unit/motion/pinned_battles.hpp"

namespace homing {
namespace {

class OptionsUnder : public testing::TestWithParam<Law> {};

INSTANTIATE_TEST_SUITE_P(Laws, OptionsUnder, testing::ValuesIn(kAllLaws));

TEST_P(OptionsUnder, AShellLandsAtTheRangeOfAParabola) {
  constexpr double kSpeed = 50;
  constexpr double kGravity = 9.81;
  for (const int tick_rate : {20, 60, 240}) {
    for (const double degrees : {20, 45, 80, 90}) {
      const double angle = glm::radians(degrees);
      TestFlight flight(
          {.law = GetParam(), .speed = kSpeed, .turn_rate = 0, .lifetime = 20, .gravity = kGravity},
          tick_rate, {.rotation = look_rotation({0, std::sin(angle), std::cos(angle)})});

      glm::vec3 before(0);
      glm::vec3 now = flight.step({0, 0, 1000}).position;
      float highest = 0;
      for (; now.y > 0; now = flight.step({0, 0, 1000}).position) {
        highest = std::max(highest, now.y);
        before = now;
      }
      const float range = before.z + (now.z - before.z) * before.y / (before.y - now.y);
      EXPECT_NEAR(range, kSpeed * kSpeed * std::sin(2 * angle) / kGravity, 0.05) << degrees;
      EXPECT_NEAR(highest, std::pow(kSpeed * std::sin(angle), 2) / (2 * kGravity), 0.05) << degrees;
      EXPECT_NEAR(flight.missile().speed, kSpeed, kGravity / tick_rate + 0.01) << degrees;
    }
  }
}

TEST_P(OptionsUnder, AHeavyMissileStillHits) {
  EXPECT_TRUE(TestFlight({.law = GetParam(), .speed = 60, .gravity = 9.81F})
                  .chase({60, 20, 150}, {-8, 0, 0}));
}

TEST_P(OptionsUnder, AHoveringMissileDoesNotFall) {
  TestFlight flight({.law = GetParam(),
                     .on_target_lost = OnTargetLost::hover,
                     .gravity = 10,
                     .spiral_radius = 1});
  flight.step({0, 0, 50});
  flight.lose_target();
  const glm::vec3 place = flight.pose().position;
  for (int tick = 0; tick < 60; ++tick) {
    ASSERT_EQ(flight.step({0, 0, 50}).position, place);
  }
}

TEST_P(OptionsUnder, SlowsToATopSpeedBelowItsSpeed) {
  TestFlight flight({.law = GetParam(), .speed = 40, .acceleration = 30, .top_speed = 10});
  for (int age = 1; age <= 90; ++age) {
    const glm::vec3 before = flight.pose().position;
    const float step = glm::distance(flight.step({50, 20, 800}).position, before);
    ASSERT_NEAR(step * 60, std::max(40 - 0.5 * age, 10.0), 0.002);
  }
}

TEST_P(OptionsUnder, SteersAtAnOffsetFromItsTarget) {
  const glm::vec3 target(10, 0, 100);
  const glm::vec3 offset(0, 30, 0);
  std::vector<glm::vec3> path;
  TestFlight({.law = GetParam(), .speed = 20, .aim_offset = offset}).chase(target, {}, &path);
  const auto distance = [&](glm::vec3 point) { return glm::distance(point, target + offset); };
  EXPECT_LT(distance(std::ranges::min(path, {}, distance)), 0.3);
}

TEST_P(OptionsUnder, CorkscrewsAtItsRadiusAndTightensToHit) {
  std::vector<glm::vec3> path;
  TestFlight flight({.law = GetParam(), .speed = 60, .spiral_radius = 2});
  EXPECT_TRUE(flight.chase({0, 0, 500}, {}, &path));

  double degrees_around = 0;
  for (std::size_t tick = 90; tick < 270; ++tick) {
    ASSERT_NEAR(glm::length(glm::vec2(path[tick])), 2, 0.4) << tick;
    degrees_around += degrees_between(glm::vec3(glm::vec2(path[tick]), 0),
                                      glm::vec3(glm::vec2(path[tick + 1]), 0));
  }
  EXPECT_NEAR(degrees_around, 3 * 360, 20);
  EXPECT_TRUE(TestFlight({.law = GetParam(), .speed = 60, .spiral_radius = 2})
                  .chase({80, 30, 200}, {-6, 0, 0}));
}

TEST_P(OptionsUnder, LosesATargetOutsideItsSeekerConeForGood) {
  const WeaponSpec weapon{.law = GetParam(), .turn_rate = 20, .seeker_angle = 30};
  const auto at = [](double degrees) {
    return glm::vec3(std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees))) * 100.0F;
  };
  TestFlight inside(weapon);
  inside.step(at(29.9));
  EXPECT_TRUE(inside.missile().has_target());

  TestFlight outside(weapon);
  outside.step(at(30.1));
  EXPECT_FALSE(outside.missile().has_target());
  EXPECT_EQ(outside.step(at(5)).rotation, Pose{}.rotation);
}

TEST(Options, ASeekerDoesNotLookUntilItsHomingDelayIsOver) {
  TestFlight flight({.homing_delay = 0.5F, .seeker_angle = 30});
  for (int age = 1; age <= 31; ++age) {
    ASSERT_TRUE(flight.missile().has_target());
    flight.step({100, 0, 0});
  }
  EXPECT_FALSE(flight.missile().has_target());
}

TEST(Options, EachMissileOfASalvoSpiralsInItsOwnPhase) {
  const WeaponSpec weapon{.speed = 30, .spiral_radius = 1};
  Swarm swarm({&weapon, 1}, 60);
  for (int id = 1; id <= 4; ++id) {
    swarm.add({.id = MissileId::none + id});
  }
  for (int tick = 1; tick <= 120; ++tick) {
    swarm.fly(Tick{tick}, {});
  }
  std::vector<Missile> missiles;
  swarm.list(missiles);
  for (const Missile& one : missiles) {
    for (const Missile& other : missiles) {
      EXPECT_TRUE(one.id == other.id ||
                  glm::distance(one.pose.position, other.pose.position) > 0.7);
    }
  }
}

TEST_P(OptionsUnder, ChasesAnotherMissileAndLosesItWhenThatEnds) {
  const std::vector<WeaponSpec> weapons{{.law = GetParam(), .speed = 30, .turn_rate = 360},
                                        {.speed = 8}};
  Swarm swarm(weapons, 60);
  swarm.add({.id = MissileId{1}, .pose = {{20, 5, 40}, look_rotation({-1, 0, 0})}, .weapon = 1});
  swarm.add({.id = MissileId{2}, .target_missile = MissileId{1}});

  std::vector<MissileId> orphans;
  float nearest = 100;
  for (int tick = 1; tick <= 120; ++tick) {
    swarm.sight_missiles(Tick{tick}, orphans);
    swarm.fly(Tick{tick}, {});
    nearest = std::min(nearest, glm::distance(swarm.find(MissileId{1})->pose.position,
                                              swarm.find(MissileId{2})->pose.position));
  }
  EXPECT_LT(nearest, 0.4);
  EXPECT_TRUE(orphans.empty());

  swarm.remove(MissileId{1});
  swarm.sight_missiles(Tick{121}, orphans);
  EXPECT_EQ(orphans, std::vector{MissileId{2}});
  EXPECT_FALSE(swarm.find(MissileId{2})->has_target());
}

TEST(Options, GiveThePinnedBitsOnEveryInstructionSet) {
  static_assert(kMotionVersion == 2);
  const std::string original = instruction_set();
  for (const std::string& name : instruction_sets()) {
    ASSERT_TRUE(use_instruction_set(name));
    EXPECT_EQ(hash_of_an_armed_battle(), kHashOfAnArmedBattle) << name;
  }
  use_instruction_set(original);
}

TEST(Stages, AFamilyLastsAsLongAsItsStagesTogether) {
  const RoomSpec room{
      .weapons = {{.name = "a", .next = {.weapon = "b", .after_seconds = 2}},
                  {.name = "b", .lifetime = 3, .next = {.weapon = "c", .within = 5}},
                  {.name = "c", .lifetime = 7}}};
  EXPECT_EQ(longest_family_ticks(room), 12 * 60);
  EXPECT_EQ(fault_in_stages(room, room.weapons[0]), "");
}

}  // namespace
}  // namespace homing
