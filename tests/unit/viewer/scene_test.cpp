#include <gtest/gtest.h>

#include <set>

#include "homing/client_types.hpp"
#include "unit/viewer/stage.hpp"
#include "unit/viewer/unseen_window.hpp"
#include "viewer/hud/bulletins.hpp"
#include "viewer/hud/net_overlay.hpp"
#include "viewer/scene/renderer.hpp"

namespace homing::viewer {
namespace {

class Scene : public testing::Test, protected UnseenWindow {
 protected:
  /// The pixel where `point` is, seen from in front of the player's ship.
  Pixel pixel_at(Renderer& scene, const Stage& stage, glm::vec3 point) {
    canvas.start_frame({320, 200});
    const Camera camera({{0, 0, 2}}, canvas.size());
    scene.draw(canvas, camera, stage.frame(), {});
    return pixel(glm::ivec2(*camera.project(point)) + glm::ivec2(0, window.size().y - 200));
  }
};

TEST_F(Scene, ObstaclesHideMissilesBehindThemButNotInFront) {
  for (const Level& level : {Level{.spheres = {{{0, 0, 9}, 3}}},
                             Level{.boxes = {{{0, 0, 9}, {6, 6, 6}}}}, mesh_wall_at(9)}) {
    Renderer scene(level);
    Stage stage;
    stage.room.level = level;
    const Pixel bare = pixel_at(scene, stage, {0, 0, 9});

    stage.world.missiles = {{.id = MissileId{1}, .pose = {{0, 0, 13}}}};
    EXPECT_EQ(pixel_at(scene, stage, {0, 0, 9}), bare);
    stage.world.missiles = {{.id = MissileId{2}, .pose = {{0, 0, 5}}}};
    EXPECT_GT(pixel_at(scene, stage, {0, 0, 9}).r, bare.r + 80);
  }
}

TEST_F(Scene, AMissileAwaitingItsVerdictIsNotDrawn) {
  Renderer scene({});
  Stage stage;
  const Pixel bare = pixel_at(scene, stage, {0, 0, 5});
  stage.world.missiles = {{.id = MissileId{1}, .pose = {{0, 0, 5}}, .opacity = 0}};
  EXPECT_EQ(pixel_at(scene, stage, {0, 0, 5}), bare);
}

TEST_F(Scene, EachOfThreeWeaponsHasItsOwnColour) {
  Renderer scene({});
  Stage stage;
  stage.room.weapons.resize(3);
  std::set<std::array<int, 3>> colours;
  for (WeaponIndex weapon = 0; weapon < 3; ++weapon) {
    stage.world.missiles = {{.id = MissileId{1}, .pose = {{0, 0, 5}}, .weapon = weapon}};
    const Pixel colour = pixel_at(scene, stage, {0.12F, 0, 5});
    colours.insert({colour.r, colour.g, colour.b});
  }
  EXPECT_EQ(colours.size(), 3U);
}

TEST_F(Scene, OnlyASolidObjectHidesWhatIsBehindIt) {
  Renderer scene({});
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

TEST(Explosions, ASplitAFlareAndAnInterceptionEachHaveTheirOwnFlash) {
  Stage stage;
  Explosions explosions;
  stage.world.events = {
      {.type = EventType::split}, {.type = EventType::decoyed}, {.type = EventType::intercepted}};
  explosions.update(stage.frame());
  ASSERT_EQ(explosions.all().size(), 3U);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_NE(explosions.all()[i].colour, explosions.all()[(i + 1) % 3].colour);
  }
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
