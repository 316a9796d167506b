#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <fstream>
#include <sstream>

#include "motion/slerp_reference.hpp"
#include "unit/motion/test_flight.hpp"

namespace homing {
namespace {

/// The lines after the header, with spaces for commas.
std::vector<std::string> read_flight_table(const std::string& name) {
  std::ifstream file(HOMING_TESTS_DIR "/unit/motion/flights/" + name + ".csv");
  std::vector<std::string> lines;
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) {
    std::ranges::replace(line, ',', ' ');
    lines.push_back(line);
  }
  return lines;
}

struct FlightRow {
  explicit FlightRow(const std::string& line) {
    auto& [position, rotation] = pose;
    std::istringstream(line) >> tick >> target.x >> target.y >> target.z >> position.x >>
        position.y >> position.z >> rotation.x >> rotation.y >> rotation.z >> rotation.w;
  }

  int tick = 0;
  glm::vec3 target{0};
  Pose pose;
};

TEST(Slerp, KernelAndReferenceMatchEveryReferenceFlight) {
  const auto flights = read_flight_table("index");
  ASSERT_EQ(flights.size(), 11U);
  for (const std::string& settings : flights) {
    std::string name;
    WeaponSpec weapon;
    int tick_rate = 0;
    std::istringstream(settings) >> name >> weapon.speed >> weapon.turn_rate >> tick_rate;
    const auto lines = read_flight_table(name);
    ASSERT_GT(lines.size(), 10U) << name;

    Pose reference = FlightRow(lines[0]).pose;
    TestFlight flight(weapon, tick_rate, reference);
    for (const std::string& line : std::span(lines).subspan(1)) {
      const FlightRow row(line);
      reference = slerp_reference(reference, row.target, weapon.speed, weapon.turn_rate,
                                  1.0F / static_cast<float>(tick_rate));
      for (const Pose& pose : {flight.step(row.target), reference}) {
        ASSERT_LT(glm::distance(pose.position, row.pose.position), 0.001) << name << row.tick;
        ASSERT_LT(degrees_between(pose.rotation, row.pose.rotation), 0.01) << name << row.tick;
      }
    }
  }
}

TEST(Slerp, KernelAgreesWithTheReferenceFromAnyPose) {
  EXPECT_TRUE(rc::check([](std::uint32_t seed) {
    SeededDraws draws(seed);
    const WeaponSpec weapon{.speed = draws.between(0, 300),
                            .turn_rate = std::pow(10.0F, draws.between(0, 4))};
    const int tick_rate = 10 + draws.below(230);
    for (int i = 0; i < 200; ++i) {
      const Pose start{draws.in_cube(50), draws.rotation()};
      // Half the targets are nearly ahead, where an angle is hardest to measure.
      const glm::vec3 line =
          i % 2 == 0 ? draws.direction() : nose_of(start.rotation) + draws.in_ball(0.1F);
      const glm::vec3 target = start.position + line * std::pow(10.0F, draws.between(-1, 4));

      const Pose kernel = TestFlight(weapon, tick_rate, start).step(target);
      const Pose reference = slerp_reference(start, target, weapon.speed, weapon.turn_rate,
                                             1.0F / static_cast<float>(tick_rate));
      RC_ASSERT(degrees_between(kernel.rotation, reference.rotation) < 0.01);
      RC_ASSERT(glm::distance(kernel.position, reference.position) < 0.001F);
      RC_ASSERT(std::abs(glm::length(kernel.rotation) - 1) < 1e-6F);
    }
  }));
}

TEST(Slerp, TargetStraightUpOrDownGivesAPurePitch) {
  for (const float side : {1.0F, -1.0F}) {
    const glm::quat pitch = glm::angleAxis(glm::radians(-90 * side), glm::vec3(1, 0, 0));
    TestFlight flight({.turn_rate = 100000}, 60, {.rotation = look_rotation({1, 0, -1})});
    EXPECT_LT(degrees_between(flight.step({0, 5 * side, 0}).rotation, pitch), 1e-4);
    EXPECT_LT(degrees_between(look_rotation({0, side, 0}), pitch), 1e-4);
  }
}

TEST(Slerp, LaunchPoseLooksAlongTheAimWithoutRoll) {
  SeededDraws draws(1);
  for (int i = 0; i < 1000; ++i) {
    const Aim aim = to_aim(draws.direction());
    const Pose pose = launch_pose({1024, -512, 0}, aim);
    ASSERT_EQ(pose.position, glm::vec3(1, -0.5F, 0));
    ASSERT_LT(degrees_between(pose.rotation, glm::quatLookAtLH(to_direction(aim), {0, 1, 0})),
              0.001);
  }
}

TEST(Trig, MatchesTheCLibrary) {
  for (int i = -2000; i <= 2000; ++i) {
    const float angle = static_cast<float>(i) / 100;
    ASSERT_NEAR(sine(angle), std::sin(double{angle}), 6e-8);
    ASSERT_NEAR(cosine(angle), std::cos(double{angle}), 6e-8);
    const float x = static_cast<float>(i) / 2000;
    ASSERT_NEAR(arc_cosine(x), std::acos(double{x}), 2e-7);
  }
  EXPECT_EQ(arc_cosine(1.001F), 0);
}

}  // namespace
}  // namespace homing
