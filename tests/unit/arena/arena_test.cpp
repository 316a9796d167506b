#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <limits>

#include "unit/arena/stage.hpp"

namespace homing {
namespace {

TEST(Arena, APlayerIsInTheRosterFromTheNextStepUntilLeaving) {
  Stage stage;
  const ShipId id = stage.match.join("アリス", 0);
  EXPECT_EQ(stage.arena().find(id), nullptr);

  EXPECT_EQ(stage.step().roster_changes, std::vector{id});
  EXPECT_EQ(stage.ship(id).entry, (RosterEntry{id, "アリス", 0, true, 0.5F, 100, 100, 0, true}));
  EXPECT_TRUE(stage.step().roster_changes.empty());

  const Slot slot = stage.ship(id).slot;
  stage.match.leave(id);
  const TickReport& report = stage.step();
  EXPECT_EQ(report.roster_changes, std::vector{id});
  EXPECT_EQ(report.ended_tracks, std::vector{slot});
  EXPECT_EQ(stage.arena().find(id), nullptr);
  EXPECT_EQ(stage.arena().in_slot(slot), nullptr);
}

TEST(Arena, TheLongestNameThatAPlayerMayHaveGetsAShip) {
  std::string name;
  for (int character = 0; character < 64; ++character) {
    name += "🚀";
  }
  Stage stage;
  const ShipId id = stage.match.join(name, 0);
  ASSERT_NE(id, ShipId::none);
  stage.step();
  EXPECT_EQ(stage.ship(id).entry.name, name);
}

TEST(Arena, AShipThatComesAndGoesWithinOneStepLeavesNoTrack) {
  Stage stage;
  stage.match.leave(stage.match.join("brief", 0));
  EXPECT_TRUE(stage.step().ended_tracks.empty());
  EXPECT_TRUE(stage.arena().ships().empty());
}

TEST(Arena, ATrackStartsAtTheSpawnAndThenFollowsTheFlight) {
  Stage stage;
  const ShipId id = stage.place({0, 0, 0});
  stage.match.steer(id, kFullThrottle);
  stage.game().spawn(id, {.position = {1, 2, 3}});
  stage.step();
  EXPECT_EQ(stage.ship(id).point, TrackPoint(1024, 2048, 3072));
  EXPECT_EQ(stage.ship(id).step, TrackPoint(0));

  stage.step();
  EXPECT_EQ(stage.ship(id).point, to_track(stage.ship(id).pose.position));
  EXPECT_EQ(stage.ship(id).step, TrackPoint(0, 0, 68));
}

TEST(Arena, AStickIsRecordedOnlyWhenItChangesAndHoldsThroughDeath) {
  Stage stage;
  const ShipId id = stage.place({0, 0, 0});
  for (const std::size_t expected : {1, 0}) {
    stage.match.steer(id, kFullThrottle);
    stage.step();
    EXPECT_EQ(stage.match.commands().size(), expected);
  }

  stage.game().destroy(id, ShipId::none);
  stage.run(200);
  EXPECT_NEAR(glm::length(view_of(stage.ship(id), 60).velocity), 4, 0.1);
}

TEST(Arena, AFreedSlotRestsOverASecondAndIsThenPreferred) {
  Stage stage;
  const ShipId leaver = stage.place({0, 0, 0});
  stage.place({5, 0, 0});
  const Slot slot = stage.ship(leaver).slot;
  stage.match.leave(leaver);
  stage.run(60);

  const ShipId early = stage.place({9, 0, 0});
  const ShipId in_time = stage.place({12, 0, 0});
  EXPECT_NE(stage.ship(early).slot, slot);
  EXPECT_EQ(stage.ship(in_time).slot, slot);
  EXPECT_EQ(stage.arena().in_slot(slot)->entry.id, in_time);
}

TEST(Arena, ATeleportThatFindsNoSlotLeavesTheShipWhereItIs) {
  Arena arena({}, 0);
  ArenaState state;
  arena.step(std::vector<Command>{command::AddShip{ShipId{1}}, command::Spawn{ShipId{1}}});
  arena.save(state);
  state.slots_free_from.resize(kMaxSlots, Tick{100});
  ASSERT_TRUE(arena.restore(state));

  const std::vector<Command> teleport{command::Spawn{ShipId{1}, {.position = {9, 0, 0}}}};
  EXPECT_TRUE(arena.step(teleport).ended_tracks.empty());
  EXPECT_EQ(arena.ships()[0].point, TrackPoint(0));
}

TEST(Arena, ARotationKeepsItsSignWithinALife) {
  Stage stage;
  const ShipId id = stage.place({0, 0, 0});
  stage.match.steer(id, {.pitch = 90, .yaw = 127, .roll = -40});

  for (int tick = 0; tick < 600; ++tick) {
    const Pose before = stage.ship(id).pose;
    if (tick % 100 == 0) {
      stage.game().move(id, {before.position, -before.rotation});
    }
    stage.step();
    ASSERT_GT(glm::dot(before.rotation, stage.ship(id).pose.rotation), 0.99);
  }
}

TEST(Arena, ShipIdsWrapPastZeroAndPastThoseInUse) {
  Arena arena({}, 0);
  const GameSettings settings;
  FireControl fire_control(arena, 0);
  StagedGame game(settings, arena, fire_control, ShipId{std::numeric_limits<std::uint32_t>::max()});
  arena.step(std::vector<Command>{command::AddShip{ShipId{1}}});

  EXPECT_EQ(game.add_player("last", 0, {}, ShipId::none),
            ShipId{std::numeric_limits<std::uint32_t>::max()});
  EXPECT_EQ(game.add_player("wrapped", 0, {}, ShipId::none), ShipId{2});
}

TEST(Arena, CountersThatStartNearTheirMaximumChangeNothing) {
  constexpr std::uint32_t kLast = std::numeric_limits<std::uint32_t>::max();
  const auto duel = [](FirstCounts first) {
    Stage stage({}, first);
    const ShipId one = stage.place({0, 0, 0});
    const ShipId other = stage.place({3, 2, 10});
    for (int tick = 0; tick < 400; ++tick) {
      stage.ask(one, other);
    }

    std::vector<std::pair<std::int64_t, float>> hits;
    for (const Event& hit : stage.all(EventType::hit)) {
      hits.emplace_back(hit.tick - first.tick, hit.position.x);
    }
    EXPECT_EQ(stage.ship(one).entry.score, 1);
    EXPECT_TRUE(std::ranges::is_sorted(stage.arena().ships(), {},
                                       [](const Ship& ship) { return ship.entry.id; }));
    return hits;
  };

  const auto usual = duel({});
  EXPECT_EQ(duel({Tick{kLast - 40}, ShipId{kLast}, MissileId{kLast - 1}}), usual);
  EXPECT_EQ(duel({Tick{kLast / 2 - 40}, ShipId{kLast / 2}, MissileId{kLast / 2 - 1}}), usual);
}

/// What a client does with reports.
TEST(Arena, ItsReportsAreEnoughToFlyEveryMissileToTheSameBits) {
  const GameSettings settings = busy_settings();
  Match match(settings);
  MissileStepper mirror(settings.room);
  std::size_t retargets = 0;

  for (int tick = 0; tick < 1200; ++tick) {
    const TickReport& report = match.step();
    const auto retarget = [&](auto /*orphans*/) {
      std::ranges::for_each(report.retargets, [&](const Retarget& one) { mirror.retarget(one); });
    };
    const auto move_targets = [&](Targets& targets) {
      for (const Ship& ship : match.arena().ships()) {
        targets.set(ship.slot, to_metres(ship.point), to_velocity(ship.step, 60));
      }
    };
    const auto end = [&] {
      for (const Event& event : report.missile_ends) {
        if (event.type != EventType::expired) {
          mirror.end({event.missile, event.type});
        }
      }
    };
    const auto launch = [&] {
      std::ranges::for_each(report.launches, [&](const Launch& one) { mirror.launch(one); });
    };
    mirror.step(report.tick, report.ended_tracks, {retarget, move_targets, {}, end, launch});

    ASSERT_EQ(mirror.ended().size(), report.missile_ends.size());
    ASSERT_EQ(mirror.missiles().checksum(), match.arena().missiles().checksum()) << "tick " << tick;
    retargets += report.retargets.size();
  }
  EXPECT_GT(retargets, 0);
}

}  // namespace
}  // namespace homing
