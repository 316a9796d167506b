#include "client/scene/missile_clocks.hpp"

#include <gtest/gtest.h>

#include <map>

#include "arena/arena.hpp"

namespace homing {
namespace {

constexpr ShipId kOwn{1};
constexpr ShipId kEnemy{2};
constexpr ShipId kBystander{3};
constexpr glm::vec3 kAhead{0, 0, 1};

/// How many ticks the predicted clock runs ahead of the render clock.
constexpr int kLead = 30;

/// A real arena with three parked ships, drawn one frame a tick by the one at the origin.
class Viewer {
 public:
  explicit Viewer(const RoomSpec& room = {}) : arena(room, 100) {
    const auto park = [&](ShipId ship, glm::vec3 position) {
      commands_.insert(commands_.end(),
                       {command::AddShip{ship}, command::Spawn{ship, {.position = position}}});
    };
    park(kOwn, {0, 0, 0});
    park(kEnemy, {0, 0, 20});
    park(kBystander, {20, 0, 20});

    const Tick first{1};
    own_ship_.fly_to(first, {});
    own_ship_.reconcile(first, {.life = 1}, time_of(first));
    frame();
  }

  /// The arena fires in the next frame.
  void fire(ShipId ship, glm::vec3 aim, ShipId target) {
    commands_.emplace_back(command::Fire{ship, 0, to_aim(aim), target});
  }

  /// The player fires on the predicted clock. The arena knows nothing of it.
  void predict(ShotId shot, glm::vec3 aim = kAhead, ShipId target = ShipId::none) {
    clocks.predict(shot,
                   {.owner = kOwn,
                    .target = target,
                    .pose = launch_pose(TrackPoint(0), to_aim(aim)),
                    .speed = arena.room().weapons[0].speed,
                    .launched = arena.tick() + kLead},
                   kLead);
  }

  void answer(ShotId shot, int missiles) {
    clocks.on_answer({.shot = shot, .first_missile = MissileId{1}, .missiles = missiles}, renamed);
  }

  const World& frame(const std::vector<Event>& more_events = {}) {
    const TickReport& report = arena.step(commands_);
    commands_.clear();
    ends.insert(ends.end(), report.missile_ends.begin(), report.missile_ends.end());

    World base{.tick = arena.tick()};
    for (const Ship& ship : arena.ships()) {
      base.ships.push_back(view_of(ship, arena.room().tick_rate));
    }
    std::vector<Missile> missiles;
    arena.missiles().list(missiles);
    for (const Missile& missile : missiles) {
      base.missiles.push_back(arena.view_of(missile));
    }

    drawn = base;
    drawn.events = report.missile_ends;
    drawn.events.insert(drawn.events.end(), more_events.begin(), more_events.end());
    own_ship_.fly_to(base.tick + (kLead + 1), {});
    clocks.apply({time_of(base.tick), time_of(base.tick + kLead), 1, &base}, own_ship_, drawn);
    return drawn;
  }

  void run(int frames) {
    for (int count = 0; count < frames; ++count) {
      frame();
    }
  }

  /// Of the only missile that has a clock, in ticks.
  [[nodiscard]] double lead() const {
    EXPECT_EQ(clocks.ahead().size(), 1);
    return clocks.ahead().empty() ? 0 : clocks.ahead()[0].time - time_of(arena.tick());
  }

  Arena arena;

 private:
  std::vector<Command> commands_;
  OwnShip own_ship_{kOwn, arena.room().tick_rate, arena.obstacles()};

 public:
  MissileClocks clocks{arena.room(), kOwn, arena.obstacles()};
  World drawn;
  std::vector<Event> ends;
  std::vector<std::pair<MissileId, MissileId>> renamed;
};

/// Fires at the player, and expects the missile to be seen for as long as the arena lets it fly.
/// Returns how it ended.
EventType expect_seen_until_its_end(const RoomSpec& room, glm::vec3 aim) {
  Viewer viewer(room);
  viewer.fire(kEnemy, aim, kOwn);
  std::map<TickTime, float> opacities;
  while (viewer.frame().missiles.size() == 1) {
    opacities[time_of(viewer.arena.tick()) + viewer.lead()] = viewer.drawn.missiles[0].opacity;
  }

  const Event end = viewer.ends.at(0);
  EXPECT_GT(opacities.rbegin()->first, time_of(end.tick)) << "it was drawn past its end";
  for (const auto& [time, opacity] : opacities) {
    if (time < time_of(end.tick - 1)) {
      EXPECT_EQ(opacity, 1) << "at " << time;
    } else if (time >= time_of(end.tick) && end.type != EventType::hit) {
      EXPECT_EQ(opacity, 0) << "at " << time;
    }
  }
  return end.type;
}

TEST(MissileClocks, AMissileThatChasesThePlayerEasesOntoThePredictedClock) {
  Viewer viewer;
  viewer.fire(kEnemy, -kAhead, kOwn);
  double lead = 0;
  for (int frame = 0; frame < 100; ++frame) {
    viewer.frame();
    EXPECT_GE(viewer.lead(), lead - 1e-9);
    EXPECT_LE(viewer.lead(), lead + 0.5);
    lead = viewer.lead();
  }
  EXPECT_NEAR(lead, kLead, 1e-9);

  const glm::vec3 drawn = viewer.drawn.missiles.at(0).pose.position;
  viewer.run(kLead);
  EXPECT_EQ(viewer.arena.missiles().find(MissileId{1})->pose.position, drawn);
}

TEST(MissileClocks, AMissileBetweenOtherShipsStaysOnTheRenderClock) {
  Viewer viewer;
  viewer.fire(kEnemy, kAhead, kBystander);
  viewer.run(20);
  EXPECT_TRUE(viewer.clocks.ahead().empty());
  EXPECT_EQ(viewer.drawn.missiles.at(0).pose, viewer.arena.missiles().find(MissileId{1})->pose);
}

TEST(MissileClocks, AShotLeavesAtOnceAndGoesOnSmoothlyAsTheServersMissile) {
  Viewer viewer;
  viewer.predict(ShotId{1});
  float last = 0;
  for (int frame = 1; frame < 300; ++frame) {
    if (frame == 10) {
      viewer.answer(ShotId{1}, 1);
    } else if (frame == kLead) {
      viewer.fire(kOwn, kAhead, ShipId::none);
    }
    if (viewer.frame().missiles.empty()) {
      break;
    }
    ASSERT_EQ(viewer.drawn.missiles.size(), 1);
    EXPECT_EQ(viewer.drawn.missiles[0].id, frame < 10 ? kFirstPredictedMissile : MissileId{1});
    const float z = viewer.drawn.missiles[0].pose.position.z;
    EXPECT_NEAR(z - last, 0.1, 0.05) << "frame " << frame;
    last = z;
  }
  EXPECT_GT(last, 19);
  EXPECT_TRUE(viewer.clocks.ahead().empty());
  EXPECT_EQ(viewer.renamed, (std::vector{std::pair(kFirstPredictedMissile, MissileId{1})}));
}

TEST(MissileClocks, ARefusedShotIsWithdrawnAndTheNextIsKept) {
  Viewer viewer;
  viewer.predict(ShotId{1});
  viewer.predict(ShotId{2});
  EXPECT_EQ(viewer.frame().missiles.size(), 2);
  viewer.answer(ShotId{1}, 0);
  ASSERT_EQ(viewer.frame().missiles.size(), 1);
  EXPECT_EQ(viewer.drawn.missiles[0].shot, ShotId{2});
}

TEST(MissileClocks, AShotWhoseAnswerIsLateIsNotDrawnTwice) {
  Viewer viewer;
  viewer.predict(ShotId{1});
  viewer.run(kLead - 1);
  viewer.fire(kOwn, kAhead, ShipId::none);
  viewer.run(5);
  ASSERT_EQ(viewer.drawn.missiles.size(), 1);
  EXPECT_EQ(viewer.drawn.missiles[0].id, kFirstPredictedMissile);
}

TEST(MissileClocks, AShotThatEndedBeforeItsAnswerCameDoesNotReturn) {
  for (const EventType type : {EventType::hit, EventType::left_view, EventType::launch}) {
    Viewer viewer;
    viewer.predict(ShotId{1});
    viewer.frame({{.type = type, .missile = MissileId{1}, .by = kOwn}});
    viewer.answer(ShotId{1}, 1);
    EXPECT_EQ(viewer.frame().missiles.size(), type == EventType::launch ? 1 : 0);
  }
}

TEST(MissileClocks, AShotThatIsNeverAnsweredIsGivenUp) {
  Viewer viewer({.weapons = {{.lifetime = 1}}});
  viewer.predict(ShotId{1});
  viewer.run(kLead + 61);
  EXPECT_TRUE(viewer.drawn.missiles.empty());
}

TEST(MissileClocks, OnlySoManyShotsAreShownEarly) {
  Viewer viewer;
  for (std::uint64_t shot = 1; shot <= MissileClocks::kMaxPredicted + 1; ++shot) {
    viewer.predict(ShotId{shot});
  }
  EXPECT_EQ(viewer.frame().missiles.size(), MissileClocks::kMaxPredicted);
}

TEST(MissileClocks, AWideMissileThatPassesARockIsSeen) {
  const RoomSpec room{.level = {.spheres = {{{3, 0, 10}, 1}}}, .weapons = {{.radius = 3}}};
  EXPECT_EQ(expect_seen_until_its_end(room, -kAhead), EventType::hit);
}

TEST(MissileClocks, AMissileThatCurvesRoundARockIsSeen) {
  // The rock is 4 cm inside a turn of 1.91 m, so any long chord of the turn cuts it.
  const RoomSpec room{.level = {.spheres = {{{1.91F, 0, 25.95F}, 1.87F}}},
                      .weapons = {{.homing_delay = 1}}};
  EXPECT_EQ(expect_seen_until_its_end(room, {0.002F, 0, 1}), EventType::hit);
}

TEST(MissileClocks, AMissileIsHiddenWhenItReachesAWallOrExpires) {
  const RoomSpec walled{.level = {.boxes = {{{0, 0, 8}, {10, 10, 0.01F}}}}};
  EXPECT_EQ(expect_seen_until_its_end(walled, -kAhead), EventType::blocked);
  EXPECT_EQ(expect_seen_until_its_end({.weapons = {{.lifetime = 2}}}, -kAhead), EventType::expired);
}

TEST(MissileClocks, AnUnansweredShotDoesNotComeOutBehindAWall) {
  Viewer viewer({.level = {.boxes = {{{0, 0, 2}, {10, 10, 0.01F}}}}});
  viewer.predict(ShotId{1});
  for (int frame = 0; frame < 100; ++frame) {
    const MissileView& missile = viewer.frame().missiles.at(0);
    EXPECT_EQ(missile.opacity, missile.pose.position.z < 1.995F ? 1 : 0) << "frame " << frame;
  }
}

}  // namespace
}  // namespace homing
