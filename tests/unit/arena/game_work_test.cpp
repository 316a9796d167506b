// What rules can do besides flying ships: direct missiles, add objects, and speak.

#include <gtest/gtest.h>

#include <limits>

#include "unit/arena/stage.hpp"
#include "world/message_limits.hpp"

namespace homing {
namespace {

ObjectSpec object_at(glm::vec3 position, bool solid, bool lockable = false) {
  return {.kind = "crate", .pose = {position}, .lockable = lockable, .solid = solid};
}

MissileId launch_at(Stage& stage, ShipId shooter, ShipId target) {
  stage.game().launch({shooter, 0, kForward, target});
  stage.step();
  return stage.rules->launches.back().first_missile;
}

TEST(DirectingMissiles, TheLastRetargetOfATickWins) {
  Stage stage;
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId ahead = stage.place({0, 0, 10});
  const ShipId left = stage.place({-6, 0, 10});
  const ShipId right = stage.place({6, 0, 10});
  const MissileId missile = launch_at(stage, shooter, ahead);

  stage.game().retarget(missile, left);
  stage.game().retarget(missile, right);
  stage.game().retarget(missile, shooter);
  EXPECT_EQ(stage.step().retargets.size(), 1);
  EXPECT_EQ(stage.game().find_missile(missile).value_or(MissileStatus{}).target, right);

  stage.run_out();
  ASSERT_EQ(stage.rules->ends.size(), 1);
  EXPECT_EQ(stage.rules->ends[0].type, EventType::hit);
  EXPECT_EQ(stage.rules->ends[0].ship, right);
  EXPECT_FALSE(stage.game().find_missile(missile));
}

TEST(DirectingMissiles, ARetargetSavesAMissileThatWouldDetonateWithItsTarget) {
  GameSettings settings;
  settings.room.weapons[0].on_target_lost = OnTargetLost::detonate;
  Stage stage(settings);
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId first = stage.place({0, 0, 10});
  const ShipId second = stage.place({5, 0, 10});
  const MissileId saved = launch_at(stage, shooter, first);
  const MissileId lost = launch_at(stage, shooter, first);

  stage.game().destroy(first, ShipId::none);
  stage.game().retarget(saved, second);
  stage.run_out();
  ASSERT_EQ(stage.rules->ends.size(), 2);
  EXPECT_EQ(stage.rules->ends[0].missile, lost);
  EXPECT_EQ(stage.rules->ends[0].type, EventType::detonated);
  EXPECT_EQ(stage.rules->ends[1].ship, second);
}

TEST(DirectingMissiles, ADetonationBlastsOnceAndOnlySolidShips) {
  GameSettings settings;
  settings.room.weapons[0].blast_radius = 5;
  Stage stage(settings);
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId near = stage.place({3, 0, 0});
  stage.game().add_object(object_at({-3, 0, 0}, false));
  const MissileId missile = launch_at(stage, shooter, ShipId::none);

  stage.game().detonate(missile);
  stage.game().detonate(missile);
  stage.run_out();
  EXPECT_EQ(stage.all(EventType::detonated).size(), 1);
  ASSERT_EQ(stage.rules->impacts.size(), 1);
  EXPECT_EQ(stage.rules->impacts[0].ship, near);
}

TEST(Objects, MissilesPassAllButTheSolidOnes) {
  Stage stage;
  const ShipId shooter = stage.place({0, 0, 0});
  stage.game().add_object(object_at({0, 0, 3}, false));
  const ShipId wall = stage.game().add_object(object_at({0, 0, 6}, true));
  launch_at(stage, shooter, ShipId::none);
  stage.run_out();
  ASSERT_EQ(stage.rules->impacts.size(), 1);
  EXPECT_EQ(stage.rules->impacts[0].ship, wall);
  EXPECT_EQ(stage.ship(wall).entry.traits, (ShipTraits{"crate", false, true, false}));
}

TEST(Objects, OnlyALockableOneCanBeFiredAtOrDrawsADronesFire) {
  GameSettings settings;
  settings.room.weapons[0].cooldown = 0;
  Stage stage(settings);
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId marker = stage.game().add_object(object_at({0, 0, 6}, true));
  const ShipId turret = stage.game().add_object(object_at({1, 0, 6}, true, true));
  stage.step();
  EXPECT_EQ(stage.ask(shooter, marker), Refusal::unknown_target);
  EXPECT_EQ(stage.ask(shooter, turret), Refusal::none);

  settings.drones = {{.fire_rate = 10}};
  Stage alone(settings);
  alone.game().add_object(object_at({0, 0, 6}, true));
  alone.run(120);
  EXPECT_TRUE(alone.rules->launches.empty());
}

TEST(Objects, DestroyingAnUnlistedOneScoresNothing) {
  GameSettings settings;
  settings.room.weapons[0].damage = 1000;
  Stage stage(settings);
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId crate = stage.game().add_object(object_at({0, 0, 4}, true));
  launch_at(stage, shooter, crate);
  stage.run_out();
  EXPECT_FALSE(stage.ship(crate).entry.alive);
  EXPECT_EQ(stage.ship(shooter).entry.score, 0);
}

TEST(Objects, OneWithoutAUsableKindOrPlaceIsNotAdded) {
  Stage stage;
  EXPECT_EQ(stage.game().add_object({}), ShipId::none);
  EXPECT_EQ(stage.game().add_object({.kind = std::string(33, 'k')}), ShipId::none);
  EXPECT_EQ(stage.game().add_object(object_at({std::nanf(""), 0, 0}, true)), ShipId::none);
  stage.step();
  EXPECT_TRUE(stage.arena().ships().empty());
}

TEST(Rays, FindTheNearerOfAShipAndAnObstacle) {
  GameSettings settings;
  settings.room.level.spheres = {{{0, 0, 10}, 1}};
  Stage stage(settings);
  const ShipId caster = stage.place({0, 0, 0});
  stage.game().add_object(object_at({0, 0, 2}, false));
  const auto cast = [&](glm::vec3 to) { return stage.game().cast_ray({0, 0, 0}, to, 0, caster); };

  const RayHit rock = cast({0, 0, 20}).value_or(RayHit{});
  EXPECT_EQ(rock.ship, ShipId::none);
  EXPECT_NEAR(rock.distance, 9, 0.01);
  EXPECT_FALSE(cast({20, 0, 0}));

  const ShipId crate = stage.game().add_object(object_at({0, 0, 5}, true));
  const RayHit box = cast({0, 0, 20}).value_or(RayHit{});
  EXPECT_EQ(box.ship, crate);
  EXPECT_NEAR(box.position.z, 4.5, 0.01);
}

TEST(Properties, AreReadBackAtOnceAndGoWithTheirShip) {
  Stage stage;
  const ShipId ship = stage.place({0, 0, 0});
  EXPECT_EQ(stage.game().set_ship_property(ship, "ammo", 3, Audience::owner), Rejection::none);
  EXPECT_EQ(stage.game().ship_property(ship, "ammo"), Value(3));
  stage.step();
  EXPECT_EQ(stage.arena().properties().value_of(ship, "ammo"), Value(3));

  stage.match.leave(ship);
  stage.step();
  EXPECT_TRUE(stage.arena().properties().of(ship).empty());
  EXPECT_EQ(stage.game().set_ship_property(ship, "ammo", 3, Audience::all), Rejection::no_ship);
}

TEST(Properties, KeepTheirAudienceUnlessAnotherIsNamed) {
  Stage stage;
  const ShipId ship = stage.place({0, 0, 0});
  stage.game().set_ship_property(ship, "card", 1, Audience::owner);
  stage.game().set_ship_property(ship, "card", 2, std::nullopt);
  stage.game().set_ship_property(ship, "flag", 3, std::nullopt);
  stage.step();
  EXPECT_EQ(stage.arena().properties().of(ship),
            (PropertyStore::ByKey{{"card", {2, Audience::owner}}, {"flag", {3, Audience::all}}}));
}

TEST(Properties, EachLimitHasItsOwnRejection) {
  Stage stage;
  Game& game = stage.game();
  EXPECT_EQ(game.set_property("", 1), Rejection::bad_label);
  EXPECT_EQ(game.set_property("two\nlines", 1), Rejection::bad_label);
  EXPECT_EQ(game.set_property("list", ValueList{1}), Rejection::bad_value);
  EXPECT_EQ(game.set_property("far", std::numeric_limits<double>::infinity()),
            Rejection::bad_value);
  EXPECT_EQ(game.set_property("long", std::string(513, 'x')), Rejection::too_large);

  for (std::size_t i = 0; i < kMaxPropertiesPerOwner; i++) {
    ASSERT_EQ(game.set_property(std::to_string(i), true), Rejection::none);
  }
  EXPECT_EQ(game.set_property("more", 1), Rejection::too_many_properties);
  EXPECT_EQ(game.set_property("0", false), Rejection::none);
  EXPECT_EQ(game.set_property("0", {}), Rejection::none);
  EXPECT_EQ(game.set_property("more", 1), Rejection::none);
}

TEST(Properties, AreSavedAndCountInTheChecksum) {
  Stage stage;
  stage.game().set_property("topic", "flags");
  stage.game().add_object(object_at({0, 0, 2}, false));
  stage.step();
  ArenaState state;
  stage.arena().save(state);

  Arena copy(stage.arena().room(), 100);
  ASSERT_TRUE(copy.restore(state));
  EXPECT_EQ(copy.checksum(), stage.arena().checksum());
  state.properties.at(0).value = "flag";
  ASSERT_TRUE(copy.restore(state));
  EXPECT_NE(copy.checksum(), stage.arena().checksum());
  state.properties.at(0).owner = ShipId{99};
  EXPECT_FALSE(copy.restore(state));
}

TEST(Messages, TheRulesAllowanceReturnsWithEachTick) {
  Stage stage;
  const std::string full(kMaxMessageBytes, 'x');
  EXPECT_EQ(stage.game().send(ShipId::none, "big", full + "x"), Rejection::too_large);
  for (std::size_t sent = 0; sent < kMaxMessageBytesPerTick; sent += full.size()) {
    ASSERT_EQ(stage.game().send(ShipId::none, "big", full), Rejection::none);
  }
  EXPECT_EQ(stage.game().send(ShipId::none, "big", "x"), Rejection::too_many_messages);
  stage.step();
  EXPECT_EQ(stage.game().send(ShipId::none, "big", full), Rejection::none);
}

TEST(Messages, AReasonIsCutBetweenCharacters) {
  const std::string fitting(kMaxReasonBytes - 1, 'x');
  EXPECT_EQ(to_reason(fitting + "é"), fitting);
  EXPECT_EQ(to_reason(fitting + "ab"), fitting + "a");
}

TEST(Finishing, OnlyTheFirstResultCountsAndItHasThePlayersAsTheyWere) {
  GameSettings settings;
  settings.room.teams = {"red", "blue"};
  settings.drones = {{}};
  Stage stage(settings);
  const ShipId ship = stage.match.join("ada", 2, ValueTable{{"sub", "u-1"}});
  stage.game().set_score(ship, 7);
  stage.game().finish("first");
  stage.game().set_score(ship, 0);
  stage.game().finish("second");

  const MatchResult result = stage.match.take_result().value_or(MatchResult{});
  EXPECT_EQ(result.result, Value("first"));
  ASSERT_EQ(result.players.size(), 1);
  EXPECT_EQ(result.players[0].score, 7);
  EXPECT_EQ(result.players[0].team, "blue");
  EXPECT_EQ(result.players[0].claims["sub"], Value("u-1"));
  EXPECT_FALSE(stage.match.take_result());
}

TEST(Finishing, AChangeOfModeMustNameOneAndWaitsForTheNextStep) {
  GameSettings settings;
  settings.modes = {"duel"};
  Stage stage(settings);
  EXPECT_FALSE(stage.game().change_mode("race"));
  EXPECT_TRUE(stage.game().change_mode("duel"));
  EXPECT_FALSE(stage.match.orders().next_mode);
  stage.step();
  EXPECT_EQ(stage.match.orders().next_mode, "duel");
}

TEST(Finishing, ARoundWithNoWinnerIsADrawAndANewOneFollows) {
  Stage stage;
  const ShipId ship = stage.place({0, 0, 0});
  stage.game().set_score(ship, 3);
  stage.rules->end_round(stage.game(), ShipId::none);
  stage.run(200);
  EXPECT_EQ(stage.all(EventType::draw).size(), 1);
  EXPECT_TRUE(stage.all(EventType::won).empty());
  EXPECT_EQ(stage.ship(ship).entry.score, 0);
}

}  // namespace
}  // namespace homing
