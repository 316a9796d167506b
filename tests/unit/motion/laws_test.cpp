#include <gtest/gtest.h>

#include "unit/motion/test_flight.hpp"

namespace homing {
namespace {

class EveryLaw : public testing::TestWithParam<Law> {};

std::string law_test_name(const testing::TestParamInfo<Law>& test) {
  return std::array{"slerp", "pursuit", "lead", "proportional"}[test.index];
}

INSTANTIATE_TEST_SUITE_P(Laws, EveryLaw, testing::ValuesIn(kAllLaws), law_test_name);

TEST_P(EveryLaw, HitsATargetAtTheLaunchPointStraightUpStraightDownOrDeadAstern) {
  for (const glm::vec3 target : {glm::vec3(0), {0, 10, 0}, {0, -10, 0}, {0, 0, -10}}) {
    TestFlight flight({.law = GetParam()});
    EXPECT_TRUE(flight.chase(target)) << target.y << ' ' << target.z;
    EXPECT_NEAR(glm::length(flight.pose().rotation), 1, 1e-6);
  }
}

TEST_P(EveryLaw, KeepsItsRotationWhenTheTargetIsAtItsPosition) {
  const Pose start{{1, 2, 3}, SeededDraws(1).rotation()};
  EXPECT_EQ(TestFlight({.law = GetParam()}, 60, start).step(start.position).rotation,
            start.rotation);
}

TEST_P(EveryLaw, TurnsRightWhenTheTargetIsDeadAstern) {
  const glm::vec3 nose = nose_of(TestFlight({.law = GetParam()}).step({0, 0, -10}).rotation);
  EXPECT_NEAR(nose.x, std::sin(glm::radians(3.0)), 1e-5);
}

TEST_P(EveryLaw, CoastsOrHoversWithoutATarget) {
  const Pose start{{1, 2, 3}, look_rotation({1, 0, 0})};
  TestFlight coasting({.law = GetParam()}, 60, start);
  TestFlight hovering({.law = GetParam(), .on_target_lost = OnTargetLost::hover}, 60, start);
  coasting.lose_target();
  hovering.lose_target();

  EXPECT_EQ(coasting.step({0, 9, 0}).rotation, start.rotation);
  EXPECT_LT(glm::distance(coasting.pose().position, {1.1F, 2, 3}), 1e-6);
  EXPECT_EQ(hovering.step({0, 9, 0}), start);
}

TEST_P(EveryLaw, BreakingOrbitHitsATargetAbeam) {
  EXPECT_TRUE(TestFlight({.law = GetParam(), .break_orbit = true}).chase({1.9F, 0, 0}));
}

TEST_P(EveryLaw, BreakingOrbitHitsNearlyEveryCloseTarget) {
  EXPECT_GE(close_hit_rate({.law = GetParam(), .break_orbit = true}, 2000), 0.99);
}

TEST_P(EveryLaw, FliesStraightDuringTheHomingDelay) {
  TestFlight flight({.law = GetParam(), .homing_delay = 0.5F});
  for (int tick = 1; tick <= 30; ++tick) {
    ASSERT_EQ(flight.step({20, 0, 10}).position.x, 0);
  }
  EXPECT_GT(flight.step({20, 0, 10}).position.x, 0);
}

TEST_P(EveryLaw, AcceleratesToItsTopSpeed) {
  const WeaponSpec weapon{.law = GetParam(), .acceleration = 12, .top_speed = 15};
  TestFlight flight(weapon);
  for (int age = 1; age <= 90; ++age) {
    const glm::vec3 before = flight.pose().position;
    const float step = glm::distance(flight.step({50, 20, 80}).position, before);
    ASSERT_NEAR(step * 60, std::min(6 + 0.2 * age, 15.0), 0.001);
    ASSERT_NEAR(step * 60, missile_speed(weapon, 60, age, true), 0.001);
    ASSERT_LE(step, max_step(weapon, 60));
  }
}

TEST_P(EveryLaw, DoesNotTurnWithoutATurnRate) {
  TestFlight flight({.law = GetParam(), .turn_rate = 0, .break_orbit = true});
  EXPECT_FALSE(flight.chase({30, 4, 0}));
  EXPECT_LT(glm::distance(flight.pose().position, {0, 0, 60}), 0.01);
}

TEST(Slerp, CirclesATargetAbeamUntilItExpires) {
  std::vector<glm::vec3> path;
  EXPECT_FALSE(TestFlight({}).chase({1.9F, 0, 0}, glm::vec3(0), &path));
  EXPECT_NEAR(glm::distance(path.back(), {1.9F, 0, 0}), 1.9, 0.1);
}

TEST(Slerp, AloneMissesAQuarterOfCloseTargets) {
  EXPECT_NEAR(close_hit_rate({}, 1000), 0.73, 0.05);
}

TEST(Pursuit, TurnsTheNoseAlongTheShortestArcAtTheTurnRate) {
  SeededDraws draws(2);
  for (int i = 0; i < 5000; ++i) {
    const Pose start{.rotation = draws.rotation()};
    const glm::vec3 target = draws.direction() * draws.between(0.1F, 500);
    const float turn_rate = draws.between(1, 2000);
    const glm::vec3 before = nose_of(start.rotation);
    const glm::vec3 after = nose_of(
        TestFlight({.law = Law::pursuit, .turn_rate = turn_rate}, 60, start).step(target).rotation);

    const double off = degrees_between(before, target);
    const double turn = std::min<double>(off, turn_rate / 60);
    ASSERT_NEAR(degrees_between(before, after), turn, 0.001);
    ASSERT_NEAR(degrees_between(after, target), off - turn, 0.001);
  }
}

TEST(Laws, AllButSlerpKeepTheNoseWithinTheTurnRate) {
  SeededDraws draws(3);
  for (const Law law : {Law::pursuit, Law::lead, Law::proportional}) {
    TestFlight flight({.law = law});
    for (int tick = 0; tick < 5000; ++tick) {
      const Pose before = flight.pose();
      const Pose after = flight.step(before.position + draws.in_ball(5), draws.in_ball(12));
      ASSERT_LE(degrees_between(nose_of(before.rotation), nose_of(after.rotation)), 3.001);
    }
  }
}

/// Where a missile that can turn at once points after the first tick.
glm::vec3 lead_direction(glm::vec3 start, glm::vec3 velocity) {
  TestFlight flight({.law = Law::lead, .turn_rate = 100000});
  return nose_of(flight.step(start + velocity / 60.0F, velocity).rotation);
}

TEST(Lead, AimsAtTheIntercept) {
  // In 5 s the target flies 18 m and the missile 30 m: two sides of a 3-4-5 triangle.
  EXPECT_LT(degrees_between(lead_direction({0, 0, 24}, {3.6F, 0, 0}), glm::vec3(18, 0, 24)), 0.001);
  EXPECT_LT(degrees_between(lead_direction({0, 0, -24}, {3.6F, 0, 0}), glm::vec3(18, 0, -24)),
            0.001);
}

TEST(Lead, TakesTheEarlierOfTwoInterceptsOfAFasterTarget) {
  // (20 - 10 t)^2 + 5^2 = (6 t)^2 at t = 1.357 and at t = 4.893.
  const glm::vec3 earlier(5, 0, 20 - 13.5736F);
  EXPECT_LT(degrees_between(lead_direction({5, 0, 20}, {0, 0, -10}), earlier), 0.01);
}

TEST(Lead, InterceptsATargetExactlyAsFastAsItself) {
  EXPECT_LT(degrees_between(lead_direction({6, 0, 6}, {0, 0, -6}), glm::vec3(1, 0, 0)), 0.001);
}

TEST(Lead, PursuesATargetThatItCannotCatch) {
  for (const glm::vec3 velocity : {glm::vec3(12, 0, 0), {1, 0, 12}, {6, 0, 0.1F}}) {
    const glm::vec3 start(0, 0, 20);
    EXPECT_LT(degrees_between(lead_direction(start, velocity), start + velocity / 60.0F), 0.001);
  }
}

TEST(Lead, NeverFliesAway) {
  SeededDraws draws(4);
  for (int i = 0; i < 5000; ++i) {
    const glm::vec3 start = draws.direction() * draws.between(2, 100);
    ASSERT_LE(degrees_between(lead_direction(start, draws.in_ball(20)), start), 90.01);
  }
}

TEST(Proportional, NeedsNoTurnOnAConstantBearing) {
  // Both reach (0, 0, 30) after 5 s.
  TestFlight flight({.law = Law::proportional});
  std::vector<glm::vec3> path;
  EXPECT_TRUE(flight.chase({-15, 5, 20}, {3, -1, 2}, &path));
  for (const glm::vec3 point : path) {
    ASSERT_LT(std::hypot(point.x, point.y), 0.001);
  }
}

TEST(Proportional, HeadingErrorDecaysAsTheTextbookSays) {
  // Against a still target, sin(error) falls with the range to the power N - 1.
  for (const float gain : {2.0F, 3.0F, 4.0F}) {
    const glm::vec3 target(30, 0, 40);
    TestFlight flight({.law = Law::proportional, .navigation_gain = gain}, 240);
    for (int tick = 0; tick < 1500; ++tick) {
      const Pose pose = flight.step(target);
      const glm::vec3 line = target - pose.position;
      const double error = glm::radians(degrees_between(nose_of(pose.rotation), line));
      ASSERT_NEAR(std::sin(error), 0.6 * std::pow(glm::length(line) / 50, gain - 1), 0.002);
    }
  }
}

TEST(Laws, PredictingReachesACrossingTargetSoonerThanPursuit) {
  const auto seconds = [](Law law) {
    return TestFlight({.law = law}).chase({-5, 0, 15}, {4, 0, 0}).value();
  };
  EXPECT_LT(seconds(Law::lead), seconds(Law::pursuit) - 0.5F);
  EXPECT_LT(seconds(Law::proportional), seconds(Law::pursuit) - 0.5F);
}

TEST(Salvo, FansOutEvenlyOnAConeAroundTheAim) {
  const WeaponSpec weapon{.salvo = 6, .spread = 30};
  for (const glm::vec3 direction : {glm::vec3(1, 2, -3), {0, 1, 0}}) {
    const Aim aim = to_aim(direction);
    glm::vec3 sum(0);
    for (int index = 0; index < weapon.salvo; ++index) {
      const glm::vec3 part = to_direction(salvo_aim(weapon, aim, index));
      EXPECT_NEAR(degrees_between(part, direction), 30, 0.02);
      sum += part;
    }
    EXPECT_LT(degrees_between(sum, direction), 0.02);
    EXPECT_EQ(salvo_aim({.spread = 30}, aim, 0), aim);
  }
}

}  // namespace
}  // namespace homing
