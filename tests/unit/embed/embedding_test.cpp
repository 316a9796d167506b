#include <gtest/gtest.h>

#include <cfenv>
#include <deque>
#include <glm/geometric.hpp>

#include "unit/embed/embedded_game.hpp"
#include "unit/motion/test_mesh.hpp"

namespace homing {
namespace {

using Player = EmbeddedGame::Player;

constexpr ShipId kTank{700};
constexpr ShipId kEnemy{0xFFFFFFFF};
constexpr glm::vec3 kOffTarget{1, 0, 1};

WeaponSpec rocket() {
  return {.law = Law::pursuit,
          .speed = 30,
          .lifetime = 3,
          .cooldown = 0,
          .lock_range = 1000,
          .lock_angle = 180};
}

/// A tank at the origin, and an enemy 30 m ahead.
struct Duel : EmbeddedGame {
  explicit Duel(const EmbeddedRoomOptions& options = {.weapons = {rocket()}})
      : EmbeddedGame(options) {
    targets[kTank] = {.id = kTank, .radius = 1};
    targets[kEnemy] = {.id = kEnemy, .pose = {{0, 0, 30}}, .radius = 1};
  }

  Player& join(LinkFaults faults = {}, const EmbeddedClientOptions& options = {}) {
    Player& player = add_player(kTank, faults, options);
    player.moment = [this] { return FrameMoment{.own = OwnTarget{targets[kTank].pose}}; };
    EXPECT_TRUE(run_until([&] { return player.is_playing(); }, 20));
    run(1);
    return player;
  }

  void launch() { room.launch({kTank, 0, kOffTarget, kEnemy}); }
  ShotId fire(Player& player, ShipId target = kEnemy) {
    return player.client.fire({.aim = kOffTarget, .target = target}, client_now());
  }
};

std::ptrdiff_t count_of(const std::vector<Event>& events, EventType type) {
  return std::ranges::count(events, type, &Event::type);
}

std::ptrdiff_t count_of(const std::vector<ShotNews>& news, ShotNews::Kind kind) {
  return std::ranges::count(news, kind, &ShotNews::kind);
}

void wall_at_15(std::span<Sweep> sweeps) {
  for (Sweep& sweep : sweeps) {
    if ((sweep.from.z < 15) != (sweep.to.z < 15)) {
      sweep.share = (15 - sweep.from.z) / (sweep.to.z - sweep.from.z);
    }
  }
}

std::string error_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::logic_error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Embedding, AMissileHomesOnATargetThatTheGameMoves) {
  Duel duel;
  duel.before_tick = [&] { duel.targets[kEnemy].pose.position.x -= 0.1F; };
  duel.launch();
  duel.step();
  ASSERT_EQ(duel.room.missiles().size(), 1);
  EXPECT_EQ(duel.room.missiles()[0].target, kEnemy);

  ASSERT_TRUE(duel.run_until([&] { return !duel.hits.empty(); }, 3));
  EXPECT_EQ(duel.hits[0].ship, kEnemy);
  EXPECT_EQ(duel.hits[0].by, kTank);
  EXPECT_NEAR(glm::distance(duel.hits[0].position, duel.targets[kEnemy].pose.position), 1, 0.1);
  ASSERT_EQ(duel.events.size(), 2);
  EXPECT_EQ(duel.events[0].type, EventType::launch);
  EXPECT_EQ(duel.events[1].missile, duel.hits[0].missile);
  EXPECT_TRUE(duel.room.missiles().empty());
}

TEST(Embedding, MissilesLoseATargetThatIsLeftOutOrBeginsAnotherLife) {
  for (const bool is_left_out : {false, true}) {
    Duel duel;
    duel.launch();
    duel.run(0.1);
    const Target enemy = duel.targets[kEnemy];
    is_left_out ? duel.targets.erase(kEnemy) : duel.targets[kEnemy].life++;
    duel.step();
    EXPECT_EQ(duel.room.missiles()[0].target, ShipId::none);

    // Its id may come back at once, or after the room has forgotten it.
    duel.run(is_left_out ? 4 : 0);
    duel.targets[kEnemy] = enemy;
    duel.launch();
    EXPECT_TRUE(duel.run_until([&] { return !duel.hits.empty(); }, 3));
  }
}

TEST(Embedding, ADetonatedMissileHasItsBlast) {
  WeaponSpec shell = rocket();
  shell.blast_radius = 50;
  Duel duel({.weapons = {shell}});
  duel.launch();
  duel.run(0.1);
  duel.room.detonate(duel.room.missiles()[0].id);
  duel.step();
  ASSERT_EQ(duel.hits.size(), 1);
  EXPECT_FALSE(duel.hits[0].direct);
}

TEST(Embedding, TicksAreNumberedAsTheGamesAre) {
  for (const std::int64_t first : {1LL, 2LL, 3LL, 5'000'000'002LL}) {
    Duel duel({.tick_rate = 50, .first_tick = Tick{first}});
    duel.step();
    EXPECT_EQ(duel.tick, Tick{first});
    const Player& player = duel.join();
    EXPECT_NEAR(duel.tick - player.world->tick, 5, 5);
    EXPECT_EQ(player.client.room().snapshot_rate, 25);
  }
}

TEST(Embedding, TheGamesPhysicsStopsMissilesBlocksLocksAndShelters) {
  WeaponSpec shell = rocket();
  shell.blast_radius = 50;
  shell.blast_shelter = true;
  Duel duel({.weapons = {shell}, .sweep = wall_at_15});
  Player& player = duel.join(kBadTransport, {.sweep = wall_at_15});
  duel.launch();
  duel.fire(player);
  duel.fire(player, ShipId::none);

  float furthest = 0;
  duel.run_until(
      [&] {
        for (const MissileView& missile : player.world->missiles) {
          furthest = std::max(furthest, missile.opacity > 0 ? missile.pose.position.z : 0);
        }
        return false;
      },
      3);
  EXPECT_NEAR(furthest, 15, 0.5);
  EXPECT_TRUE(duel.hits.empty());
  EXPECT_EQ(count_of(duel.events, EventType::blocked), 2);
  EXPECT_EQ(count_of(player.events, EventType::blocked), 2);
  EXPECT_EQ(player.news.at(0).refusal, Refusal::obstructed);
}

TEST(Embedding, OfItsOwnSceneryAndTheGamesTheNearerStopsAMissile) {
  for (const float box : {14.9F, 15.1F}) {
    Duel duel({.weapons = {{.speed = 600}},
               .boxes = {{{0, 0, box + 1}, {100, 100, 2}}},
               .sweep = wall_at_15});
    duel.room.launch({kTank, 0, {0, 0, 1}});
    duel.run(1);
    EXPECT_NEAR(duel.events.at(1).position.z, std::min(box, 15.0F), 0.01);
  }
}

TEST(Embedding, EveryShotIsFiredOnceAndAnsweredOnceOnABadTransport) {
  int asked = 0;
  Duel duel({.weapons = {rocket()}, .allow_shot = [&](const FireOrder& order) {
               EXPECT_EQ(order.ship, kTank);
               return ++asked % 4 != 0;
             }});
  LinkFaults faults = kBadTransport;
  faults.loss = 0.2;
  faults.duplicates = 0.2;
  Player& player = duel.join(faults);
  for (int shot = 0; shot < 100; ++shot) {
    ASSERT_NE(duel.fire(player), ShotId::none);
    duel.run(0.05);
  }
  duel.run(5);
  EXPECT_EQ(asked, 100);
  EXPECT_EQ(duel.hits.size(), 75);
  EXPECT_EQ(count_of(player.news, ShotNews::Kind::refused), 25);
  EXPECT_EQ(count_of(player.news, ShotNews::Kind::accepted), 75);
  EXPECT_EQ(count_of(player.news, ShotNews::Kind::ended), 75);
  EXPECT_EQ(count_of(player.events, EventType::hit), 75);
  EXPECT_LE(duel.longest_packet, kMaxEmbeddedPacketBytes);
}

TEST(Embedding, AShotShowsAtOnceFromTheTankAsPredictedAndIsFiredInThatTick) {
  constexpr float kSpeed = 12;
  constexpr int kLead = 12;
  const auto tank_at = [](Tick tick) {
    return Pose{{static_cast<float>(count(tick)) * kSpeed / 60, 0, 0}};
  };
  Duel duel;
  duel.before_tick = [&] { duel.targets[kTank].pose = tank_at(duel.tick + 1); };
  Player& player = duel.join({.latency = std::chrono::milliseconds(75)});
  player.moment = [&] {
    const auto now = static_cast<double>(count(duel.tick));
    return FrameMoment{now - 10.5,
                       OwnTarget{tank_at(duel.tick + kLead), {kSpeed, 0, 0}, now + kLead}};
  };
  duel.run(1);

  const Tick fired = duel.tick + kLead;
  const ShotId shot = duel.fire(player);
  const World& world = player.client.sample(duel.client_now(), player.moment());
  EXPECT_EQ(world.tick, duel.tick - 11);
  EXPECT_EQ(world.fraction, 0.5F);
  ASSERT_EQ(world.missiles.size(), 1);
  EXPECT_EQ(world.missiles[0].shot, shot);
  EXPECT_LT(glm::distance(world.missiles[0].pose.position, tank_at(fired).position), 0.01);

  // It is one missile throughout, and never jumps.
  for (glm::vec3 last = world.missiles[0].pose.position; duel.hits.empty() && duel.now < 9;) {
    duel.step();
    ASSERT_EQ(player.world->missiles.size(), 1);
    const glm::vec3 at = player.world->missiles[0].pose.position;
    EXPECT_LT(glm::distance(std::exchange(last, at), at), 1.5F * rocket().speed / 60);
  }
  EXPECT_EQ(duel.events.at(0).tick, fired);
  EXPECT_EQ(duel.hits.size(), 1);
}

TEST(Embedding, ARenderTimeThatIsWildIsHeldNearTheNews) {
  Duel duel;
  Player& player = duel.join();
  for (const double tick : {-1e300, 1e300, 0.0}) {
    const Tick before = player.world->tick;
    player.moment = [&] { return FrameMoment{tick, OwnTarget{.tick = tick}}; };
    duel.run(3);
    EXPECT_GE(player.world->tick, before);
    EXPECT_NEAR(player.world->tick - duel.tick, tick > 0 ? 15 : -120, 4);
    EXPECT_EQ(player.world->ships.size(), 2);
  }
}

TEST(Embedding, LocksAndMagazinesReachTheCockpit) {
  WeaponSpec seeker = rocket();
  seeker.lock_seconds = 1;
  seeker.magazine = 2;
  Duel duel({.weapons = {seeker}});
  Player& player = duel.join(kBadTransport);
  duel.fire(player);
  player.client.lock(0, {&kEnemy, 1});
  duel.run(2);
  EXPECT_EQ(player.news.at(0).refusal, Refusal::no_lock);
  EXPECT_EQ(player.client.cockpit().locks.at(0).progress, 1);

  duel.fire(player);
  duel.run(2);
  EXPECT_EQ(duel.hits.size(), 1);
  EXPECT_EQ(player.client.cockpit().ammunition.at(0).shots, 1);
  duel.targets[kTank].life++;
  duel.run(1);
  EXPECT_EQ(player.client.cockpit().ammunition.at(0).shots, 2);
}

TEST(Embedding, AClientKeepsToItsBudgetAndItsViewAndSeesWhatChasesIt) {
  constexpr int kBudget = 6000;
  WeaponSpec slow{.speed = 2, .lifetime = 5, .salvo = 8, .spread = 90};
  Duel duel(
      {.weapons = {slow, rocket()}, .size = 1000, .bytes_per_second = kBudget, .view_radius = 100});
  const ShipId far{5};
  duel.targets[far] = {.id = far, .pose = {{400, 0, 0}}};
  duel.before_tick = [&] {
    duel.room.launch({kEnemy, 0, kOffTarget});
    duel.room.launch({far, 0, kOffTarget});
  };
  Player& player = duel.join(kBadTransport);
  duel.run(5);

  const std::size_t before = player.bytes_down;
  duel.room.launch({far, 1, kOffTarget, kTank});
  duel.run(2.5);
  const std::vector<MissileView>& seen = player.world->missiles;
  EXPECT_EQ(std::ranges::count(seen, far, &MissileView::owner), 1);
  EXPECT_EQ(std::ranges::count(seen, kTank, &MissileView::target), 1);
  EXPECT_GT(seen.size(), 50);
  duel.run(7.5);
  EXPECT_LT(player.bytes_down - before, 10.3 * kBudget);
}

TEST(Embedding, AClientComesBackFromALongSilenceWithItsAnswers) {
  Duel duel;
  Player& player = duel.join(kBadTransport);
  duel.fire(player);
  duel.run(0.5);
  player.set_faults({.loss = 1});
  duel.run(90);
  EXPECT_FALSE(player.is_playing());
  EXPECT_EQ(count_of(player.news, ShotNews::Kind::ended), 0);

  player.set_faults(kBadTransport);
  ASSERT_TRUE(duel.run_until([&] { return count_of(player.news, ShotNews::Kind::ended) == 1; }, 4));
  EXPECT_EQ(player.news.back().hits, 1);
  EXPECT_EQ(player.client.status().restarts, 0);
}

TEST(Embedding, AClientFindsItsWayInWhicheverEndIsReplaced) {
  Duel duel;
  Player& player = duel.join(kBadTransport);
  const auto hits_again = [&](double within) {
    duel.run(within);
    player.events.clear();
    duel.fire(player);
    return duel.run_until([&] { return count_of(player.events, EventType::hit) == 1; }, 3);
  };

  duel.room.remove_peer(player.peer);
  duel.run(30);
  duel.room.add_peer(player.peer, kTank);
  EXPECT_TRUE(hits_again(4));
  EXPECT_EQ(player.client.status().restarts, 1);

  duel.room = EmbeddedRoom({.tick_rate = 60, .weapons = {rocket(), rocket()}});
  duel.room.add_peer(player.peer, kTank);
  EXPECT_TRUE(hits_again(3));
  EXPECT_EQ(player.client.room().weapons.size(), 2);

  player.client = EmbeddedClient();
  EXPECT_TRUE(hits_again(3));
}

TEST(Embedding, ALargeLevelArrivesOverABadTransportWithinTheBudget) {
  const RawMesh ground = terrain(200, 200, [](float x, float z) { return hills(x, z) - 20; });
  Duel duel({.weapons = {rocket()},
             .spheres = std::vector<Sphere>(10000, {{0, 500, 0}, 1}),
             .vertices = ground.vertices,
             .triangles = ground.triangles,
             .bytes_per_second = 100000});
  Player& player = duel.join(kBadTransport);
  EXPECT_LT(player.bytes_down, 100000 * duel.now);
  EXPECT_GT(player.bytes_down, 50000 * (duel.now - 2));
  EXPECT_EQ(player.client.room().level.spheres.size(), 10000);
  ASSERT_NE(player.client.room().level.mesh, nullptr);
  EXPECT_EQ(player.client.room().level.mesh->triangles.size(), ground.triangles.size());

  player.client.fire({.aim = {0, -1, 0}}, duel.client_now());
  EXPECT_TRUE(duel.run_until([&] { return count_of(player.events, EventType::blocked) == 1; }, 3));
}

TEST(Embedding, AClientStaysExactWhileTargetsAndPeersComeAndGo) {
  constexpr std::size_t kDelayTicks = 60;
  const std::vector<WeaponSpec> weapons{
      {.speed = 20,
       .lifetime = 2,
       .on_target_lost = OnTargetLost::retarget,
       .next = {"bit", 3, 30, 1}},
      {.name = "bit", .speed = 30, .lifetime = 1, .muzzles = {{1, 0, 0}}, .inherit_velocity = 0.5F},
      {.name = "flare", .lifetime = 1, .decoy_range = 50},
      {.name = "flak", .speed = 60, .lifetime = 1, .radius = 1, .intercepts = true}};
  for (std::uint32_t seed = 1; seed <= 5; ++seed) {
    SeededDraws draws(seed);
    const auto any = [&](int most) {
      return static_cast<std::uint8_t>(draws.between(0, 0.999F) * static_cast<float>(most));
    };
    const auto any_ship = [&] { return ShipId{1U + any(12)}; };
    EmbeddedGame game({.weapons = weapons, .teams = 2, .sweep = wall_at_15});
    Player& watcher = game.add_player(ShipId::none, kBadTransport);
    Player& player = game.add_player(ShipId{1}, kBadTransport);
    watcher.moment = [&] {
      return FrameMoment{static_cast<double>(count(game.tick - kDelayTicks))};
    };
    player.moment = [&] { return FrameMoment{.own = OwnTarget{{draws.in_cube(20)}}}; };
    game.before_tick = [&] {
      const ShipId id = any_ship();
      if (const int roll = any(30); roll < 2) {
        game.targets.erase(id);
      } else if (roll == 2) {
        game.targets[id] = {id, {draws.in_cube(20)}, draws.between(0, 2), any(3), any(2)};
      }
      if (any(250) == 0) {
        game.room.remove_peer(player.peer);
        game.room.add_peer(player.peer, id);
      }
      for (auto& [_, target] : game.targets) {
        target.pose = {target.pose.position + draws.in_cube(0.2F), draws.rotation()};
      }
      const MissileId recent = game.events.empty() ? MissileId::none : game.events.back().missile;
      game.room.launch({any_ship(), any(4), draws.direction(), any_ship(), recent});
      player.client.fire({{}, any(5), draws.direction(), any_ship()}, game.client_now());
    };
    game.run(3);

    std::deque<std::vector<MissileView>> truth;
    for (int tick = 0; tick < 1200; ++tick) {
      game.step();
      truth.emplace_back(game.room.missiles().begin(), game.room.missiles().end());
      if (truth.size() > kDelayTicks) {
        ASSERT_TRUE(std::ranges::equal(watcher.world->missiles, truth.front(), {},
                                       &MissileView::pose, &MissileView::pose))
            << seed << " " << tick;
        truth.pop_front();
      }
    }
    for (const EventType type : {EventType::hit, EventType::split, EventType::intercepted}) {
      EXPECT_GT(count_of(watcher.events, type), 0) << name_of(type);
    }
    EXPECT_GT(watcher.client.stats().checksums, 0);
    EXPECT_EQ(watcher.client.stats().checksum_failures + player.client.stats().checksum_failures,
              0);
  }
}

TEST(Embedding, AWrongArgumentIsNamedAndChangesNothing) {
  const auto refusal = [](const EmbeddedRoomOptions& options) {
    return error_of([&] { const EmbeddedRoom room(options); });
  };
  EXPECT_EQ(refusal({.tick_rate = 0}), "tick_rate must be from 1 to 240, not 0");
  EXPECT_EQ(refusal({.snapshot_rate = 7}), "snapshot_rate must divide tick_rate");
  EXPECT_EQ(refusal({.weapons = {}}), "the number of weapons must be from 1 to 64, not 0");
  EXPECT_EQ(refusal({.weapons = {{}, {.speed = NAN}}}),
            "weapons[1].speed must be from 0.01 to 10000, not nan");
  EXPECT_EQ(refusal({.weapons = {{.speed = 0.01F}}}), "no error");
  EXPECT_EQ(refusal({.weapons = {{.next = {"bomblet"}}}}),
            "weapons[0].next must name exactly one of the weapons");
  EXPECT_TRUE(refusal({.weapons = {{.next = {"seeker"}}}}).starts_with("weapons[0].next "));
  EXPECT_EQ(refusal({.vertices = {{0, 0, 0}}, .triangles = {{0, 0, 1}}}),
            "a triangle has an index past the last of vertices");

  Duel duel;
  EmbeddedRoom& room = duel.room;
  Player& player = duel.join();
  EXPECT_EQ(error_of([&] { room.place({}); }), "a target's id must not be 0");
  EXPECT_NE(error_of([&] { room.place({kTank, {{NAN, 0, 0}}}); }), "no error");
  EXPECT_NE(error_of([&] { room.place({kTank, {{9000, 0, 0}}}); }), "no error");
  EXPECT_NE(error_of([&] { room.place({.id = kTank, .radius = -1}); }), "no error");
  EXPECT_NE(error_of([&] { room.place({.id = kTank, .team = 1}); }), "no error");
  EXPECT_EQ(error_of([&] { room.launch({kTank, 1}); }), "the room has no such weapon");
  EXPECT_NE(error_of([&] { room.launch({kTank, 0, glm::vec3(0)}); }), "no error");
  EXPECT_EQ(error_of([&] { room.add_peer(player.peer); }), "the peer has been added already");
  EXPECT_EQ(error_of([&] { room.add_peer(PeerId{9}, kTank); }), "another peer has that target");
  EXPECT_NE(error_of([&] { room.tick(NAN); }), "no error");
  EXPECT_NE(error_of([&] { player.client.sample(0, {NAN}); }), "no error");

  duel.fire(player);
  EXPECT_TRUE(duel.run_until([&] { return duel.hits.size() == 1; }, 3));
}

TEST(Embedding, ACallbackThatThrowsOrCallsBackLeavesTheRoomWhole) {
  std::function<void()> mischief = [] {};
  Duel duel({.weapons = {rocket()}, .sweep = [&](std::span<Sweep>) { mischief(); }});
  duel.launch();
  duel.step();
  mischief = [&] { duel.room.tick(0); };
  EXPECT_EQ(error_of([&] { duel.step(); }),
            "a callback may not use the room or client that called it");
  mischief = [] {};
  duel.step();
  EXPECT_EQ(duel.tick, Tick{3});
  EXPECT_TRUE(duel.run_until([&] { return duel.hits.size() == 1; }, 3));
}

TEST(Embedding, AGamesRoundingChangesNoBitAndIsWhatItsCallbacksGet) {
  const auto flight_with = [](int rounding) {
    std::fesetround(rounding);
    int callbacks_in_another_mode = 0;
    EmbeddedRoom room({.sweep = [&](std::span<Sweep>) {
      callbacks_in_another_mode += std::fegetround() != rounding ? 1 : 0;
    }});
    room.launch({kTank, 0, kOffTarget, kEnemy});
    for (int tick = 0; tick < 100; ++tick) {
      room.place({kTank});
      room.place({kEnemy, {{0, 7, 30}}});
      room.tick(tick);
    }
    const Pose pose = room.missiles()[0].pose;
    EXPECT_EQ(std::fegetround(), rounding);
    EXPECT_EQ(callbacks_in_another_mode, 0);
    std::fesetround(FE_TONEAREST);
    return pose;
  };
  EXPECT_EQ(flight_with(FE_UPWARD), flight_with(FE_TONEAREST));
}

}  // namespace
}  // namespace homing
