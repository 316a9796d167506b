#include <gtest/gtest.h>

#include <set>

#include "homing/client_types.hpp"
#include "unit/viewer/stage.hpp"
#include "viewer/hud/bulletins.hpp"
#include "viewer/hud/net_overlay.hpp"
#include "viewer/scene/renderer.hpp"

namespace homing::viewer {
namespace {

/// The pixel where `point` is, seen from in front of the player's ship.
Pixel pixel_at(Renderer& scene, const Stage& stage, glm::vec3 point) {
  Canvas canvas({320, 200});
  const Camera camera({{0, 0, 2}}, canvas.size());
  scene.draw(canvas, camera, stage.frame(), {});
  const glm::ivec2 at = *camera.project(point);
  return canvas.row(at.y)[at.x];
}

Pixel red_of(Pixel pixel) {
  return pixel >> 16U;
}

TEST(Scene, ObstaclesHideMissilesBehindThemButNotInFront) {
  for (const Level& level :
       {Level{.spheres = {{{0, 0, 9}, 3}}}, Level{.boxes = {{{0, 0, 9}, {6, 6, 6}}}}}) {
    Renderer scene;
    Stage stage;
    stage.room.level = level;
    const Pixel bare = pixel_at(scene, stage, {0, 0, 9});

    stage.world.missiles = {{.id = MissileId{1}, .pose = {{0, 0, 13}}}};
    EXPECT_EQ(pixel_at(scene, stage, {0, 0, 9}), bare);
    stage.world.missiles = {{.id = MissileId{2}, .pose = {{0, 0, 5}}}};
    EXPECT_GT(red_of(pixel_at(scene, stage, {0, 0, 9})), red_of(bare) + 80);
  }
}

TEST(Scene, AMissileAwaitingItsVerdictIsNotDrawn) {
  Renderer scene;
  Stage stage;
  const Pixel bare = pixel_at(scene, stage, {0, 0, 5});
  stage.world.missiles = {{.id = MissileId{1}, .pose = {{0, 0, 5}}, .opacity = 0}};
  EXPECT_EQ(pixel_at(scene, stage, {0, 0, 5}), bare);
}

TEST(Scene, EachOfThreeWeaponsHasItsOwnColour) {
  Renderer scene;
  Stage stage;
  stage.room.weapons.resize(3);
  std::set<Pixel> colours;
  for (WeaponIndex weapon = 0; weapon < 3; ++weapon) {
    stage.world.missiles = {{.id = MissileId{1}, .pose = {{0, 0, 5}}, .weapon = weapon}};
    colours.insert(pixel_at(scene, stage, {0.12F, 0, 5}));
  }
  EXPECT_EQ(colours.size(), 3U);
}

TEST(Scene, OnlyASolidObjectHidesWhatIsBehindIt) {
  Renderer scene;
  Stage stage;
  stage.add_ship({0.5F, 0.5F, 9});
  stage.roster[1].radius = 3;
  for (const bool solid : {false, true}) {
    stage.roster[1].traits = {.kind = "zone", .solid = solid};
    stage.world.missiles.clear();
    const Pixel bare = pixel_at(scene, stage, {0, 0, 13});
    stage.world.missiles = {{.id = MissileId{1}, .pose = {{0, 0, 13}}}};
    EXPECT_EQ(pixel_at(scene, stage, {0, 0, 13}) == bare, solid);
  }
}

TEST(Trails, APredictedMissileKeepsItsTrailWhenItIsNamed) {
  Stage stage;
  Trails trails;
  stage.world.missiles = {{.id = kFirstPredictedMissile, .shot = ShotId{4}}};
  trails.update(stage.frame());
  stage.world.missiles[0].id = MissileId{70};
  trails.update(stage.frame());
  EXPECT_EQ(trails.size(), 1U);
}

TEST(Trails, ATrailOutlivesItsMissileAndIsThenForgotten) {
  Stage stage;
  Trails trails;
  stage.world.missiles = {{.id = MissileId{1}}};
  trails.update(stage.frame());
  stage.world.missiles.clear();
  for (const auto& [seconds, kept] : {std::pair(0.5, 1U), std::pair(3.0, 0U)}) {
    stage.seconds = seconds;
    trails.update(stage.frame());
    EXPECT_EQ(trails.size(), kept);
  }
}

TEST(Explosions, AHitRidesOnTheShipAsItIsDrawn) {
  Stage stage;
  Explosions explosions;
  stage.world.events = {{.type = EventType::hit,
                         .ship = Stage::kPlayer,
                         .position = {9, 9, 9},
                         .offset = {0.5F, 0, 0}}};
  explosions.update(stage.frame());
  stage.world.events.clear();
  stage.world.ships[0].pose.position = {0, 0, 2};
  explosions.update(stage.frame());
  EXPECT_EQ(explosions.all().at(0).position, glm::vec3(0.5F, 0, 2));
}

TEST(Explosions, AShipBlowsUpWhereItWasLastDrawn) {
  Stage stage;
  Explosions explosions;
  explosions.update(stage.frame());
  stage.world.ships.clear();
  stage.world.events = {
      {.type = EventType::destroyed, .ship = Stage::kPlayer, .position = {9, 9, 9}}};
  explosions.update(stage.frame());
  EXPECT_EQ(explosions.all().at(0).position, glm::vec3(0));
}

TEST(Explosions, LeavingTheViewIsNotOne) {
  Stage stage;
  Explosions explosions;
  stage.world.events = {{.type = EventType::left_view}};
  explosions.update(stage.frame());
  EXPECT_TRUE(explosions.all().empty());
}

TEST(Bulletins, AWinNamesTheTeamAndOutranksADeath) {
  Stage stage;
  stage.room.teams = {"red", "blue"};
  const ShipId winner = stage.add_ship({0, 0, 5}, 2);
  stage.world.events = {{.type = EventType::won, .ship = winner},
                        {.type = EventType::destroyed, .ship = Stage::kPlayer, .by = winner}};
  Bulletins bulletins;
  bulletins.update(stage.frame());
  EXPECT_EQ(bulletins.banner().value().text, "Team blue wins");
}

TEST(Bulletins, ADrawHasABanner) {
  Stage stage;
  stage.world.events = {{.type = EventType::draw}};
  Bulletins bulletins;
  bulletins.update(stage.frame());
  EXPECT_EQ(bulletins.banner().value().text, "Draw");
}

TEST(NetOverlay, RatesCoverOnlyTheLastSecond) {
  NetOverlay overlay;
  ClientStats stats;
  for (int frame = 0; frame < 600; ++frame) {
    stats.bytes_received += frame < 400 ? 5000 : 100;
    overlay.record(stats, frame / 60.0);
  }
  EXPECT_NEAR(overlay.per_second(&ClientStats::bytes_received), 6000, 1);
}

}  // namespace
}  // namespace homing::viewer
