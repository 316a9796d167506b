#include "viewer/scene/camera.hpp"

#include <gtest/gtest.h>

#include "unit/viewer/stage.hpp"

namespace homing::viewer {
namespace {

constexpr glm::ivec2 kScreen{1280, 720};
constexpr glm::vec2 kScreenCentre{640, 360};

TEST(Camera, RightIsRightAndUpIsUp) {
  const Camera camera({}, kScreen);
  EXPECT_EQ(camera.project({0, 0, 5}), kScreenCentre);
  EXPECT_GT(camera.project({1, 0, 5})->x, kScreenCentre.x);
  EXPECT_LT(camera.project({0, 1, 5})->y, kScreenCentre.y);
  EXPECT_FALSE(camera.project({0, 0, -5}));
}

TEST(Camera, SolidsAndMarkersAgreeOnWhereAPointIs) {
  const Pose pose{{3, -2, 7}, glm::normalize(glm::quat(0.4F, 0.3F, -0.8F, 0.2F))};
  const Camera camera(pose, {500, 900});
  for (const glm::vec3 view : {glm::vec3(0, 0, 1), glm::vec3(-3, 5, 9), glm::vec3(40, 1, 90)}) {
    const glm::vec3 offset = pose.rotation * view;
    const glm::vec4 clip = camera.lens() * glm::vec4(offset, 1);
    const glm::vec2 pixel = (glm::vec2(clip.x, -clip.y) / clip.w + 1.0F) * glm::vec2(250, 450);
    EXPECT_LT(glm::distance(*camera.project(pose.position + offset), pixel), 0.01F);
  }
}

TEST(Camera, SeesABallThatOnlyReachesIntoView) {
  const Camera camera({}, kScreen);
  EXPECT_FALSE(camera.sees({14, 0, 10}, 1));
  EXPECT_TRUE(camera.sees({14, 0, 10}, 3));
  EXPECT_TRUE(camera.sees({0, 0, -1}, 3));
}

TEST(Picking, TheNearerOfTwoShipsInLineIsPicked) {
  Stage stage;
  stage.add_ship({0, 0, 30});
  const ShipId nearer = stage.add_ship({0.2F, 0, 10});
  EXPECT_EQ(pick_ship(stage.frame(), Camera({}, kScreen), kScreenCentre), nearer);
}

TEST(Picking, ADistantShipForgivesANearMissButNotAFarOne) {
  Stage stage;
  const ShipId speck = stage.add_ship({0, 0, 300});
  const Camera camera({}, kScreen);
  EXPECT_EQ(pick_ship(stage.frame(), camera, kScreenCentre + 12.0F), speck);
  EXPECT_EQ(pick_ship(stage.frame(), camera, kScreenCentre + 60.0F), ShipId::none);
}

TEST(Picking, NeitherTheOwnShipNorOneBehindIsPicked) {
  Stage stage;
  stage.add_ship({0, 0, -20});
  EXPECT_EQ(pick_ship(stage.frame(), Camera({{0, 0, -5}}, kScreen), kScreenCentre), ShipId::none);
}

TEST(CameraRig, LagsInATurnButJumpsToARespawnedShip) {
  Stage stage;
  CameraRig rig;
  rig.update(stage.frame(), 0.016F, kScreen);

  ShipView& ship = stage.world.ships[0];
  ship.pose.rotation = glm::angleAxis(1.5F, glm::vec3(0, 1, 0));
  const glm::vec3 settled = chase_pose(ship.pose, 0.5F).position;
  EXPECT_GT(glm::distance(rig.update(stage.frame(), 0.016F, kScreen).eye(), settled), 1);

  ++ship.life;
  EXPECT_LT(glm::distance(rig.update(stage.frame(), 0.016F, kScreen).eye(), settled), 0.001F);
}

TEST(CameraRig, ASpectatorOrbitsTheShipThatItFollows) {
  Stage stage;
  CameraRig rig;
  rig.follow(stage.add_ship({10, 5, -8}));
  rig.drag({200, 90});
  const Camera camera = rig.update({stage.world, stage.room, stage.roster}, 0.016F, kScreen);
  EXPECT_LT(glm::distance(*camera.project({10, 5, -8}), kScreenCentre), 0.1F);
}

TEST(CameraRig, StaysOnTheShipsSideOfAWall) {
  for (const Level& level : {Level{.boxes = {{{0, 0, -2}, {20, 20, 1}}}}, mesh_wall_at(-1.5F)}) {
    Stage stage;
    stage.set_level(level);
    const Camera camera = CameraRig().update(stage.frame(), 0.016F, kScreen);
    EXPECT_LT(camera.eye().z, -1);
    EXPECT_GT(camera.eye().z - 2 * camera.near_plane(), -1.5F);
  }
}

TEST(CameraRig, AViewOfTheWholeArenaBacksOutOfAnObstacle) {
  Stage stage;
  Frame watched = stage.frame();
  watched.own = ShipId::none;
  stage.set_level({.spheres = {{CameraRig().update(watched, 0, kScreen).eye(), 9}}});
  watched.obstacles = &*stage.obstacles;
  EXPECT_FALSE(stage.obstacles->overlaps(CameraRig().update(watched, 0, kScreen).eye(), 0.1F));
}

}  // namespace
}  // namespace homing::viewer
