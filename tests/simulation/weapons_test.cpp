// The options of motion version 2, from the server's settings to the client's frames.

#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <set>

#include "client/replica/dead_reckoning.hpp"
#include "motion/simd.hpp"
#include "simulation/raw_session.hpp"
#include "simulation/scenes.hpp"
#include "wire/convert.hpp"

namespace homing::sim {
namespace {

/// The arsenal's weapons at close quarters, where few enough missiles fly for plain snapshots.
Settings small_arsenal() {
  Settings settings = workload("arsenal", {"arena.size=50", "limits.bytes_per_second=0"});
  settings.game.room.level.spheres = {{.centre = {0, -15, 0}, .radius = 5}};
  for (DroneGroup& group : settings.game.drones) {
    group.count = 1;
    group.fire_rate = std::min(group.fire_rate, 2.0F);
  }
  for (WeaponSpec& weapon : settings.game.room.weapons) {
    weapon.damage = 10;
    weapon.lock_angle = 180;
  }
  return settings;
}

void expect_every_snapshot_exact(const ExactnessMeter& meter) {
  EXPECT_GT(meter.snapshots, 40U);
  EXPECT_EQ(meter.exact_snapshots, meter.snapshots) << meter.last_difference;
}

void expect_every_new_event(const std::vector<Event>& events) {
  for (const EventType type : {EventType::split, EventType::intercepted, EventType::decoyed}) {
    EXPECT_GT(std::ranges::count(events, type, &Event::type), 0) << name_of(type);
  }
}

TEST(Arsenal, IsExactForALateJoinerWithinItsBytesAndNearlyExactUnderLoss) {
  Simulation simulation(workload("arsenal"));
  simulation.run_for(11s);
  Player& clean = simulation.join(kWatcher);
  Player& lossy = simulation.join(kWatcher, kBadPath);
  simulation.run_for(4s);

  const ExactnessMeter exactness(simulation, clean);
  const ErrorMeter errors(simulation, lossy);
  EXPECT_LE(measure_udp_rate(simulation, clean, 6s), 40000);

  expect_every_snapshot_exact(exactness);
  expect_every_new_event(exactness.events);
  EXPECT_GT(exactness.missiles / exactness.snapshots, 9000U);
  EXPECT_GE(errors.share_within_tolerance(), 0.99);
  EXPECT_LE(errors.longest_mismatch_seconds, 1);
  EXPECT_EQ(clean.core.stats().checksum_failures + lossy.core.stats().checksum_failures, 0U);
}

TEST(Arsenal, CompactAndPlainTellTheSameWorldAndEvents) {
  Simulation simulation(small_arsenal());
  simulation.run_for(5s);
  Player& compact = simulation.join(kWatcher);
  Player& plain = simulation.join(kPlainWatcher);
  simulation.run_for(1s);
  const Tick first = simulation.arena().tick();
  ExactnessMeter of_compact(simulation, compact);
  ExactnessMeter of_plain(simulation, plain);
  simulation.run_for(20s);

  const Tick last = simulation.arena().tick() - 30;
  for (ExactnessMeter* meter : {&of_compact, &of_plain}) {
    expect_every_snapshot_exact(*meter);
    std::erase_if(meter->events, [&](const Event& e) { return e.tick < first || e.tick > last; });
  }
  EXPECT_TRUE(of_compact.events == of_plain.events);
  expect_every_new_event(of_plain.events);
}

TEST(Arsenal, IsExactBetweenAServerAndAClientOnDifferentInstructionSets) {
  const std::vector<std::string> sets = instruction_sets();
  const std::string first = instruction_set();
  for (std::size_t i = 0; i < sets.size(); i++) {
    Simulation simulation(small_arsenal());
    simulation.on_server_turn = [&](bool server) {
      EXPECT_TRUE(use_instruction_set(sets[server ? i : (i + 1) % sets.size()]));
    };
    const ExactnessMeter meter(simulation, simulation.join(kWatcher));
    simulation.run_for(10s);
    expect_every_snapshot_exact(meter);
  }
  use_instruction_set(first);
}

TEST(Arsenal, AClientThatNeverLookedHasTheExactWorldAtItsFirstLook) {
  Simulation simulation(small_arsenal());
  Player& player = simulation.add_player(kWatcher);
  player.draws = false;
  simulation.run_for(60s);
  player.draws = true;
  const ExactnessMeter meter(simulation, player);
  simulation.run_for(3s);
  expect_every_snapshot_exact(meter);
  EXPECT_EQ(simulation.host().stats().stream_restarts, 0U);
}

struct Limited {
  const char* name;
  Encoding encoding;
  int bytes_per_second;
  float view_radius;
};

class ArsenalView : public testing::TestWithParam<Limited> {};

INSTANTIATE_TEST_SUITE_P(Limits, ArsenalView,
                         testing::Values(Limited{"thin", Encoding::compact, 16000, 0},
                                         Limited{"near", Encoding::compact, 256000, 50},
                                         Limited{"plain", Encoding::plain, 256000, 50}),
                         [](const auto& limited) { return limited.param.name; });

TEST_P(ArsenalView, HoldsOnlyExactMissilesAndWhatTheyChase) {
  Settings settings = workload("arsenal", {"arena.size=140"});
  settings.limits.bytes_per_second = GetParam().bytes_per_second;
  settings.view_radius = GetParam().view_radius;
  Simulation simulation(settings);
  simulation.run_for(6s);
  Player& player = simulation.join({.encoding = GetParam().encoding, .predict = false});
  Pilot pilot(player, 1, 4);
  simulation.run_for(1500ms);
  simulation.truth().keep(60);
  simulation.run_for(500ms);

  std::size_t chasers = 0;
  std::size_t children = 0;
  player.core.on_snapshot([&](const World& world) {
    const World& truth = *simulation.truth().at(world.tick);
    EXPECT_LT(world.missiles.size(), truth.missiles.size() * 3 / 4);
    for (const MissileView& missile : world.missiles) {
      const MissileView* real = find_by_id(truth.missiles, missile.id);
      ASSERT_NE(real, nullptr);
      ASSERT_EQ(missile.pose, real->pose);
      if (find_by_id(truth.missiles, real->target_missile) != nullptr) {
        ASSERT_NE(find_by_id(world.missiles, missile.target_missile), nullptr);
        chasers++;
      }
      children += missile.ancestor != MissileId::none ? 1 : 0;
    }
  });
  EXPECT_LE(measure_udp_rate(simulation, player, 8s), GetParam().bytes_per_second * 1.01);

  EXPECT_GT(chasers, 20U);
  EXPECT_GT(children, 100U);
  EXPECT_EQ(player.core.stats().checksum_failures, 0U);
  EXPECT_EQ(simulation.host().stats().stream_restarts, 0U);
}

class OwnShots : public testing::TestWithParam<Encoding> {};

INSTANTIATE_TEST_SUITE_P(Encodings, OwnShots, testing::Values(Encoding::compact, Encoding::plain),
                         [](const auto& encoding) {
                           return encoding.param == Encoding::compact ? "compact" : "plain";
                         });

const MissileView* missile_of_shot(const World& world, ShotId shot) {
  const auto found = std::ranges::find(world.missiles, shot, &MissileView::shot);
  return found != world.missiles.end() ? &*found : nullptr;
}

TEST_P(OwnShots, LeaveAJetForwardFromEachWingInTurnInTheFrameThatTheyAreFired) {
  Settings settings;
  settings.game.room.level.size = 8000;
  settings.game.room.ship.speed = 150;
  settings.game.spawn_points = {{.position = {0, 0, -3000}, .heading = kAhead}};
  settings.game.room.weapons = {
      {.speed = 100, .cooldown = 0.5F, .muzzles = {{-4, 0, 0}, {4, 0, 0}}, .inherit_velocity = 1}};
  Simulation simulation(settings);
  Player& player = simulation.join({.encoding = GetParam()}, kSlowPath);
  player.core.steer({.throttle = 1});
  simulation.run_for(3s);

  ShotId shot = ShotId::none;
  std::vector<glm::vec3> from_jet;
  player.on_frame.emplace_back([&](const World& world) {
    if (const MissileView* missile =
            shot != ShotId::none ? missile_of_shot(world, shot) : nullptr) {
      from_jet.push_back(missile->pose.position -
                         find_by_id(world.ships, player.ship())->pose.position);
    }
  });
  for (const float wing : {-4, 4, -4}) {
    from_jet.clear();
    shot = player.fire(kAhead);
    player.fire(kAhead);  // Refused, and so takes no turn.
    simulation.run_until([&] { return !from_jet.empty(); }, 20ms);
    ASSERT_EQ(from_jet.size(), 1U);
    simulation.run_for(1500ms);

    EXPECT_GE(from_jet.front().z, 0);
    EXPECT_LT(from_jet.front().z, 4);
    EXPECT_GT(from_jet.back().z, 50);
    for (std::size_t frame = 0; frame < from_jet.size(); frame++) {
      ASSERT_NEAR(from_jet[frame].x, wing, 0.01) << frame;
      ASSERT_TRUE(frame == 0 || from_jet[frame].z > from_jet[frame - 1].z) << frame;
    }
  }
}

Settings cluster_range() {
  Settings settings = shooting_range();
  settings.game.room.weapons = {
      {.salvo = 2, .next = {.weapon = "stage", .after_seconds = 0.2F}},
      {.name = "stage", .next = {.weapon = "dart", .count = 3, .spread = 20, .within = 4}},
      {.name = "dart", .damage = 0}};
  return settings;
}

TEST_P(OwnShots, EndOnceWhenTheirLastDescendantDoesAndLabelEveryOne) {
  Simulation simulation(cluster_range());
  Player& player = simulation.join({.encoding = GetParam()}, kSlowPath);
  simulation.run_for(1s);
  const EventLog log(player);
  const FeelMeter feel(player);
  const ShotId shot = player.fire(kAhead, kFirstDrone);
  std::set<MissileId> darts;
  player.on_frame.emplace_back([&](const World& world) {
    for (const MissileView& missile : world.missiles) {
      EXPECT_EQ(missile.shot, shot);
      if (missile.weapon == 2) {
        darts.insert(missile.id);
      }
    }
  });

  ASSERT_TRUE(simulation.run_until([&] { return count_news(player, ShotNews::Kind::ended); }, 5s));
  EXPECT_EQ(simulation.arena().missiles().size(), 0U);
  simulation.run_for(1s);
  ASSERT_EQ(player.news.size(), 2U);
  EXPECT_EQ(player.news[1].hits, 6);
  EXPECT_EQ(darts.size(), 6U);
  EXPECT_EQ(log.count(EventType::split), 4);
  EXPECT_LT(feel.largest_jump, 0.15);
}

TEST_P(OwnShots, CanLockAMissileAndAreDrawnMeetingIt) {
  Settings settings = shooting_range();
  settings.game.drones = {{.speed = 0, .position = glm::vec3(25, 0, 25)}};
  settings.game.room.weapons = {
      {.speed = 10},
      {.name = "guard", .law = Law::lead, .speed = 12, .radius = 0.3F, .intercepts = true}};
  ShipId victim = ShipId::none;
  Simulation simulation(settings, 1, with_script([&](Game& game) {
                          if (victim != ShipId::none) {
                            game.launch({kFirstDrone, 0, {-1, 0, -1}, std::exchange(victim, {})});
                          }
                        }));
  Player& player = simulation.join({.encoding = GetParam()}, kBadPath);
  simulation.run_for(2s);
  const EventLog log(player);
  victim = player.ship();
  ASSERT_TRUE(simulation.run_until([&] { return !player.world().missiles.empty(); }, 2s));

  const MissileId threat = player.world().missiles[0].id;
  const ShotId shot = player.core.fire(1, kAhead, threat, player.now());
  float nearest = 100;
  player.on_frame.emplace_back([&](const World& world) {
    const MissileView* chased = find_by_id(world.missiles, threat);
    if (const MissileView* guard = missile_of_shot(world, shot); guard && chased) {
      EXPECT_EQ(guard->target_missile, threat);
      nearest = std::min(nearest, glm::distance(guard->pose.position, chased->pose.position));
    }
  });
  simulation.run_for(5s);

  EXPECT_EQ(log.count(EventType::intercepted), 1);
  EXPECT_EQ(log.count(EventType::hit), 0);
  EXPECT_EQ(count_news(player, ShotNews::Kind::ended), 1);
  EXPECT_LT(nearest, 0.7);
}

/// What a session was told, over its stream.
struct Told {
  explicit Told(const RawSession& session) {
    MessageReader reader;
    for (const auto& frame : session.frames) {
      const fb::ServerMessage& message = *reader.read_from_server(Bytes(frame).subspan(4));
      if (const fb::Welcome* welcome = message.body_as_Welcome()) {
        layout = welcome->compact() ? welcome->layout() : 0;
      }
      const fb::Update* update = message.body_as_Update();
      for (std::size_t i = 0; update && update->parcels() && i < update->parcels()->size(); i++) {
        const fb::Parcel& parcel = *update->parcels()->Get(i);
        notice += text_of(parcel.notice());
        for_each_struct(parcel.events(), [&](const fb::Event& event) {
          missiles[from_wire(event).type].insert(event.missile());
        });
      }
    }
  }

  std::uint32_t layout = 0;
  std::string notice;
  std::map<EventType, std::set<std::uint64_t>> missiles;
};

constexpr VersionRange kRelease1{kFirstVersions, kFirstVersions};

TEST(WeaponVersions, ARoomThatClientsFlyAsInRelease1ServesThemLayout1) {
  Settings settings = shooting_range();
  settings.game.room.weapons = {
      {.arming_seconds = 1, .passes_teammates = true, .blast_falloff = 1}};
  EXPECT_EQ(Told(RawSession(settings, kRelease1)).layout, 1U);
  EXPECT_EQ(Told(RawSession(settings, kThisBuild)).layout, 2U);

  settings.game.room.weapons = {{.speed = 9, .acceleration = 1, .top_speed = 8}};
  EXPECT_EQ(Told(RawSession(settings, kRelease1)).layout, 0U);
  EXPECT_EQ(Told(RawSession(settings, kThisBuild)).layout, 2U);
}

TEST(WeaponVersions, AClientOfRelease1IsToldWhyItGetsPlainAndSeesASplitAsADetonation) {
  Settings settings = cluster_range();
  settings.game.drones[0].fire_rate = 10;
  RawSession session(settings, kRelease1);
  session.run_ticks(30);

  Told told(session);
  EXPECT_NE(told.notice.find("motion version 2"), std::string::npos) << told.notice;
  EXPECT_TRUE(told.missiles[EventType::detonated].contains(1));
  EXPECT_LE(told.missiles.rbegin()->first, EventType::won);
}

}  // namespace
}  // namespace homing::sim
