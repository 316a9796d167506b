#include "motion/missile_stepper.hpp"

#include <gtest/gtest.h>

#include <string>

namespace homing {
namespace {

constexpr MissileId kMissile{1};
constexpr Slot kChased{3};

/// One missile, launched at tick 1 along +Z, that flies 0.1 m in each of ticks 2 and 3.
MissileStepper with_a_short_lived_missile() {
  MissileStepper stepper({.weapons = {{.lifetime = 2.0F / 60}}});
  const Launch launch{
      .id = kMissile, .owner = ShipId{7}, .target = kChased, .aim = to_aim({0, 0, 1})};
  stepper.step(Tick{1}, {}, {.launch = [&] { stepper.launch(launch); }});
  return stepper;
}

TEST(MissileStepper, ALaunchFirstMovesInTheNextTick) {
  const Missile missile = with_a_short_lived_missile().missiles().find(kMissile).value();
  EXPECT_EQ(missile.pose.position, glm::vec3(0));
  EXPECT_EQ(missile.launched, Tick{1});
  EXPECT_EQ(missile.target, kChased);
}

TEST(MissileStepper, ATickLosesTargetsThenFliesThenEndsThenExpiresThenLaunches) {
  MissileStepper stepper = with_a_short_lived_missile();
  const auto ahead = [](Targets& targets) { targets.set(kChased, {0, 0, 9}, {}); };
  stepper.step(Tick{2}, {}, {.move_targets = ahead});

  std::string log;
  const auto note = [&](const std::string& hook) {
    const std::optional<Missile> missile = stepper.missiles().find(kMissile);
    log +=
        hook + (missile ? std::to_string(std::lround(missile->pose.position.z * 10)) : "-") + " ";
  };
  stepper.step(Tick{3}, std::vector{kChased},
               {.retarget = [&](auto orphans) { note(orphans.size() == 1 ? "orphan" : "none"); },
                .move_targets = [&](Targets& /*targets*/) { note("targets"); },
                .find_contacts = [&](const FlownRows& /*rows*/) { note("contacts"); },
                .end = [&] { note("end"); },
                .launch = [&] { note("launch"); }});

  EXPECT_EQ(log, "orphan1 targets1 contacts2 end2 launch- ");
  ASSERT_EQ(stepper.ended().size(), 1);
  EXPECT_EQ(stepper.ended()[0].event.type, EventType::expired);
}

TEST(MissileStepper, AMissileThatHitsInItsLastTickEndsOnce) {
  MissileStepper stepper = with_a_short_lived_missile();
  const MissileEnd hit{kMissile, EventType::hit, {0, 0, 1024}, ShipId{9}, {0, 0, -0.5F}};
  stepper.step(Tick{2}, {}, {});
  stepper.step(Tick{3}, {}, {.end = [&] {
                 stepper.end(hit);
                 stepper.end(hit);
               }});

  ASSERT_EQ(stepper.ended().size(), 1);
  EXPECT_EQ(
      stepper.ended()[0].event,
      (Event{
          EventType::hit, 0, Tick{3}, kMissile, ShipId{9}, ShipId{7}, {0, 0, 0.5F}, hit.offset}));
}

}  // namespace
}  // namespace homing
