// Locks, ammunition, classes and the flight model, from a player's seat.

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "simulation/scenes.hpp"

namespace homing::sim {
namespace {

const Cockpit& cockpit_of(Player& player) {
  return player.core.cockpit(player.now());
}

const ShipView& drawn_ship_of(const Player& player) {
  return *find_by_id(player.world().ships, player.ship());
}

/// Players start far back in a large arena, flying along +Z.
Settings jet_range() {
  Settings settings;
  settings.game.room.level.size = 16000;
  settings.game.room.ship = {.radius = 3, .speed = 150, .turn_rate = 60};
  settings.game.spawn_points = {{.position = {0, 0, -5000}, .heading = kAhead}};
  settings.game.drones = {};
  return settings;
}

TEST(Cockpit, AShotFiredAsTheLockShowsCompleteIsAcceptedAndItsTargetWasWarned) {
  for (const Path& path : {Path{}, kBadPath}) {
    Settings settings = shooting_range();
    settings.game.drones = {};
    settings.game.room.weapons[0].lock_seconds = 1;
    settings.game.room.weapons[0].lock_angle = 180;
    Simulation simulation(settings);
    Player& shooter = simulation.join({}, path);
    Player& target = simulation.join({}, path);
    simulation.run_for(2s);

    shooter.fire(kAhead, target.ship());
    simulation.run_for(30ms);
    EXPECT_TRUE(shooter.world().missiles.empty());
    simulation.run_for(1s);
    EXPECT_EQ(shooter.news.at(0).refusal, Refusal::no_lock);

    const Time began = simulation.now();
    shooter.core.lock(0, std::array{target.ship()});
    ASSERT_TRUE(simulation.run_until([&] { return !cockpit_of(target).warnings.empty(); }, 600ms));
    EXPECT_EQ(cockpit_of(target).warnings[0].ship, shooter.ship());
    EXPECT_LT(cockpit_of(target).warnings[0].progress, 1);
    ASSERT_TRUE(
        simulation.run_until([&] { return cockpit_of(shooter).locks.at(0).progress == 1; }, 2s));
    EXPECT_NEAR(to_seconds(simulation.now() - began), 1, 0.1) << "latency does not lengthen it";

    shooter.fire(kAhead, target.ship());
    shooter.core.lock(0, {});
    simulation.run_for(1s);
    EXPECT_EQ(shooter.news.at(1).kind, ShotNews::Kind::accepted)
        << name_of(shooter.news[1].refusal);
    EXPECT_TRUE(cockpit_of(target).warnings.empty());
  }
}

TEST(Cockpit, ASharedSalvoIsDrawnGoingWhereTheServerSendsIt) {
  Settings settings = shooting_range();
  settings.game.drones = {{.speed = 0, .position = glm::vec3(-4, 0, 20)},
                          {.speed = 0, .position = glm::vec3(4, 0, 20)}};
  WeaponSpec& weapon = settings.game.room.weapons[0];
  weapon.lock_seconds = 0.2F;
  weapon.locks = 2;
  weapon.salvo = 4;
  Simulation simulation(settings);
  Player& player = simulation.join({}, kSlowPath);
  player.core.lock(0, std::array{ShipId{1}, ShipId{2}});
  simulation.run_for(1s);

  player.fire(kAhead, ShipId{2});
  for (const Duration wait : {30ms, 1000ms}) {
    simulation.run_for(wait);
    std::vector<ShipId> targets;
    for (const MissileView& missile : player.world().missiles) {
      targets.push_back(missile.target);
    }
    EXPECT_EQ(targets, (std::vector{ShipId{2}, ShipId{1}, ShipId{2}, ShipId{1}}));
  }
}

TEST(Cockpit, AnEmptyWeaponDrawsNoMissileAndEveryOtherShotDoes) {
  Settings settings = shooting_range();
  settings.game.drones = {};
  WeaponSpec& weapon = settings.game.room.weapons[0];
  weapon.cooldown = 0;
  weapon.magazine = 3;
  weapon.reload_seconds = 1;
  Simulation simulation(settings);
  Player& player = simulation.join({}, kSlowPath);
  simulation.run_for(2s);

  std::vector<bool> drawn;
  for (int count = 0; count < 60; count++) {
    const Ammunition before = cockpit_of(player).ammunition.at(0);
    const ShotId shot = player.fire(kAhead);
    EXPECT_EQ(cockpit_of(player).ammunition[0].shots, std::max(before.shots - 1, 0));
    EXPECT_EQ(before.reload_seconds > 0, before.shots == 0);
    simulation.run_for(70ms);
    drawn.push_back(std::ranges::count(player.world().missiles, shot, &MissileView::shot) > 0);
  }
  simulation.run_for(1s);

  ASSERT_EQ(player.news.size(), drawn.size());
  for (std::size_t shot = 0; shot < drawn.size(); shot++) {
    EXPECT_EQ(player.news[shot].refusal, drawn[shot] ? Refusal::none : Refusal::empty) << shot;
  }
  EXPECT_EQ(std::ranges::count(drawn, true), 12);
}

TEST(Cockpit, AClassIsChosenOnJoiningOrWhileDeadAndOutlastsARestart) {
  Settings settings = shooting_range();
  settings.game.room.classes = {{"light", {.speed = 9}, {0}},
                                {"heavy", {.radius = 1, .gravity = 2}, {}}};
  bool kills = false;
  Simulation simulation(settings, 1, with_script([&](Game& game) {
                          if (std::exchange(kills, false)) {
                            game.destroy(game.ships().back().id, ShipId::none);
                          }
                        }));
  Player& lost = simulation.add_player({.ship_class = "medium"});
  Player& player = simulation.join({.ship_class = "heavy"}, kBadPath);
  EXPECT_EQ(lost.core.status().message, "no such class; the classes are light, heavy");
  EXPECT_EQ(player.core.room().classes, settings.game.room.classes);
  EXPECT_EQ(cockpit_of(player).ship, settings.game.room.classes[1].ship);

  player.core.choose_class(1);
  simulation.run_for(1s);
  EXPECT_EQ(player.core.roster().back().ship_class, 2);
  kills = true;
  simulation.run_for(4s);
  EXPECT_EQ(player.core.roster().back().ship_class, 1);

  std::swap(settings.game.room.classes[0], settings.game.room.classes[1]);
  simulation.restart(settings);
  simulation.run_for(3s);
  EXPECT_EQ(cockpit_of(player).ship.speed, 9);
}

TEST(Cockpit, NoBriefPressIsLostOnABadPath) {
  struct Counting final : StandardRules {
    explicit Counting(int& count) : presses(count) {}
    void on_press(Game& /*game*/, const ShipStatus& /*ship*/, int button) override {
      presses += button == 9 ? 1 : 1000;
    }
    int& presses;
  };
  for (const bool predicts : {true, false}) {
    int presses = 0;
    Simulation simulation(shooting_range(), 1, {.make_rules = [&](const std::string&) {
                            return std::make_unique<Counting>(presses);
                          }});
    Player& player = simulation.join({.predict = predicts}, kBadPath);
    for (int count = 0; count < 200; count++) {
      player.core.steer({.buttons = 1U << 9U});
      player.core.steer({});
      simulation.run_for(317ms);
    }
    EXPECT_EQ(presses, 200) << "predicts: " << predicts;
  }
}

TEST(Cockpit, ABoostBeginsInTheFrameOfItsPress) {
  Settings settings = jet_range();
  ShipSpec& jet = settings.game.room.ship;
  jet.boost_speed = 250;
  jet.boost_seconds = 1;
  jet.boost_cooldown = 2;
  Simulation simulation(settings);
  Player& player = simulation.join({}, kBadPath);
  player.core.steer({.throttle = 1});
  simulation.run_for(3s);

  player.core.steer({.throttle = 1, .buttons = kBoostButton});
  const std::uint64_t frames = player.core.stats().frames;
  simulation.run_until([&] { return player.core.stats().frames > frames; }, 1s);
  EXPECT_NEAR(drawn_ship_of(player).velocity.z, 250, 0.1);
  EXPECT_NEAR(cockpit_of(player).boost_seconds, 1, 0.04);
  EXPECT_NEAR(cockpit_of(player).boost_cooldown, 3, 0.04);
}

TEST(Cockpit, AJetsCorrectionsStayUnderAMetreOnABadPath) {
  Settings settings = jet_range();
  settings.game.room.ship = {.radius = 3,
                             .speed = 150,
                             .turn_rate = 60,
                             .acceleration = 120,
                             .strafe_speed = 20,
                             .gravity = 10,
                             .boost_speed = 220,
                             .boost_seconds = 2,
                             .boost_cooldown = 3};
  Simulation simulation(settings);
  Player& player = simulation.join({}, kBadPath);
  simulation.run_for(3s);

  // The stick jumps in every frame, so that each one that comes late costs a correction.
  Dice dice(1);
  const auto axis = [&] { return static_cast<float>(dice.below(3)) - 1; };
  std::vector<float> corrections;
  player.on_frame.emplace_back([&](const World&) {
    corrections.push_back(player.core.stats().correction_metres);
    player.core.steer({axis(), axis(), axis(), 1, axis(), axis(),
                       dice.chance(0.01) ? kBoostButton : std::uint16_t{0}});
  });
  simulation.run_for(240s);
  std::ranges::sort(corrections);
  const float p99 = corrections.at(corrections.size() * 99 / 100);
  EXPECT_GT(corrections.back(), 0) << "some sticks came late";
  EXPECT_LT(p99, 1);
  RecordProperty("p99_metres", std::to_string(p99));
  RecordProperty("largest_metres", std::to_string(corrections.back()));
}

TEST(Cockpit, AMissilePullsAwayFromAJetAtNearlyItsTrueRate) {
  for (const float target_speed : {0.0F, 150.0F}) {
    Settings settings = jet_range();
    settings.game.room.weapons = {{.speed = 180, .damage = 0, .lock_range = 2000}};
    std::optional<float> target_z;
    Simulation simulation(settings, 1, with_script([&](Game& game) {
                            if (target_z) {
                              game.move(game.ships().back().id,
                                        {.position = {0, 0, *target_z += target_speed / 60}});
                            }
                          }));
    Player& player = simulation.join({}, {.faults = {.latency = 50ms}});
    const ShipId target = simulation.join().ship();
    player.core.steer({.throttle = 1});
    simulation.run_for(2s);

    // Four seconds away when the shot is fired, a second from now.
    target_z =
        drawn_ship_of(player).pose.position.z + 150 - target_speed + 4 * (180 - target_speed);
    simulation.run_for(1s);
    const FeelMeter feel(player);
    player.fire(kAhead, target);
    const auto gap = [&] {
      return player.world().missiles.at(0).pose.position.z - drawn_ship_of(player).pose.position.z;
    };
    simulation.run_for(20ms);
    const float first = gap();
    simulation.run_for(1s);
    EXPECT_GE((gap() - first) / 30, 0.75) << "a target at " << target_speed << " m/s";
    RecordProperty("pull_" + std::to_string(static_cast<int>(target_speed)),
                   std::to_string((gap() - first) / 30));

    simulation.run_for(5s);
    ASSERT_EQ(feel.hit_gaps.size(), 1);
    EXPECT_LT(feel.hit_gaps[0], 3) << "a frame's flight";
  }
}

}  // namespace
}  // namespace homing::sim
