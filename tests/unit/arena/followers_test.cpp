// Those who follow an arena from outside: a client through blocks, and a replay through commands.

#include <gtest/gtest.h>

#include <map>
#include <sstream>

#include "client/replica/replica.hpp"
#include "recording/chunk.hpp"
#include "recording/replay.hpp"
#include "replication/view.hpp"
#include "unit/arena/stage.hpp"
#include "wire/negotiation.hpp"
#include "world/event_order.hpp"

namespace homing {
namespace {

/// The busy room, whose rules also make a few calls at random in every tick.
struct Meddled : Stage {
  explicit Meddled(const GameSettings& settings) : Stage(settings) {
    rules->each_tick = [this] {
      const auto any_ship = [&] { return game().ships()[draw(4)].id; };
      for (std::size_t calls = draw(4); calls > 0; --calls) {
        const ShipId ship = any_ship();
        const Pose pose{.position = glm::vec3(static_cast<float>(draw(15)), 9, 0)};
        const std::size_t call = draw(200);
        if (call < 120) {
          game().launch({ship, static_cast<WeaponIndex>(draw(3)), kForward, any_ship()});
        } else if (call < 150) {
          game().spawn(ship, pose);
        } else if (call < 165) {
          game().destroy(ship, ShipId::none);
        } else if (call < 185) {
          game().move(ship, pose);
        } else if (call < 199) {
          game().set_team(ship, static_cast<TeamIndex>(draw(3)));
        } else {
          game().reset_weapons();
        }
      }
    };
  }

  [[nodiscard]] std::size_t draw(std::size_t count) const {
    return static_cast<std::size_t>(game().random() * static_cast<float>(count));
  }
};

class FollowersOf : public testing::TestWithParam<GameSettings> {};

INSTANTIATE_TEST_SUITE_P(Rooms, FollowersOf, testing::Values(busy_settings(), armed_settings()),
                         [](const auto& room) { return room.index == 0 ? "busy" : "armed"; });

TEST_P(FollowersOf, AClientKeepsTheArenasBitsAndEventsWhateverTheRulesCall) {
  Meddled stage(GetParam());
  IntervalLog log(stage.arena().room());
  Replica replica(stage.arena().room());
  std::vector<std::uint8_t> bytes;
  std::vector<Event> truth;
  std::vector<Event> told;
  int launches_off_track = 0;

  for (int tick = 0; tick < 900; ++tick) {
    const TickReport& report = stage.step();
    truth.insert(truth.end(), report.missile_ends.begin(), report.missile_ends.end());
    for (const Launch& launch : report.launches) {
      const Ship* target = stage.arena().in_slot(launch.target);
      truth.push_back(event_of(launch, report.tick, target ? target->entry.id : ShipId::none));
      launches_off_track += launch.owner_slot == Slot::none ? 1 : 0;
    }
    for (const Launch& child : report.children) {
      truth.push_back(stage.arena().event_of(child));
    }
    std::ranges::transform(report.decoyings, std::back_inserter(truth), &Encounter::event);
    if (!log.record(stage.arena(), report)) {
      continue;
    }

    log.block().checksum = stage.arena().missiles().checksum();
    BlockShape shape = log.shape();
    shape.layout = versions_needed(stage.arena().room()).layout;
    Block block = log.block();
    if (shape.layout >= 2) {
      predict_runs(block);
    }
    write_block(block, shape, bytes);
    ASSERT_TRUE(read_block(bytes, shape, replica.block()));
    while (replica.tick() < report.tick) {
      replica.step();
      told.insert(told.end(), replica.events().begin(), replica.events().end());
    }
    ASSERT_TRUE(replica.matches_checksum()) << "tick " << tick;
  }

  sort_events(truth);
  sort_events(told);
  EXPECT_TRUE(told == truth);
  EXPECT_GT(launches_off_track, 20);
}

TEST(Followers, AViewTakesTheLastLaunchOfAShipThatLeftItsTrack) {
  for (const bool teleports : {false, true}) {
    Stage stage;
    IntervalLog log(stage.arena().room());
    const ShipId ship = stage.match.join("player", 0);
    log.record(stage.arena(), stage.step());
    const Viewpoint beside{.position = stage.ship(ship).pose.position, .radius = 5};

    stage.game().launch({ship, 0, kForward});
    teleports ? stage.game().spawn(ship, {}) : stage.game().destroy(ship, ShipId::none);
    while (!log.record(stage.arena(), stage.step())) {
    }
    View view;
    ViewScratch scratch;
    view.follow(stage.arena(), log, beside, {9, 9, 9}, {1000, 1, 1, 1, 1}, scratch);
    EXPECT_EQ(view.missiles().size(), 1);
  }
}

TEST_P(FollowersOf, AReplayKeepsTheArenasBitsFromAnyKeyframeWhateverTheRulesCall) {
  Meddled stage(GetParam());
  Arena replay(stage.arena().room(), busy_settings().missiles_per_room);
  std::map<std::size_t, int> kinds;

  for (int tick = 0; tick < 900; ++tick) {
    stage.step();
    const std::span<const Command> commands = stage.match.commands();
    Chunk chunk{.steps = {{static_cast<std::uint32_t>(commands.size())}},
                .commands = {commands.begin(), commands.end()},
                .has_keyframe = tick % 50 == 49};
    stage.arena().save(chunk.keyframe);

    const Chunk read = decode_chunk(encode_chunk(chunk)).value();
    ASSERT_TRUE(read.commands == chunk.commands);
    replay.step(read.commands);
    ASSERT_EQ(replay.checksum(), stage.arena().checksum()) << "tick " << tick;
    ASSERT_TRUE(!read.has_keyframe ||
                (read.keyframe == chunk.keyframe && replay.restore(read.keyframe)));
    std::ranges::for_each(commands, [&](const Command& command) { ++kinds[command.index()]; });
  }
  EXPECT_GT(kinds[Command(command::LoseTarget{}).index()], 0);
  EXPECT_GT(kinds[Command(command::ClearMissiles{}).index()], 0);
}

// Release 1 recorded it, under rules that fire and then destroy, teleport, move or remove the
// shooter or its target, and that change the team of ships whose missiles then retarget.
TEST(Followers, ARecordingOfRelease1sOrderOfCallsStillVerifies) {
  std::ostringstream out;
  std::ostringstream log;
  EXPECT_EQ(replay({.file = HOMING_TESTS_DIR "/unit/arena/release-1-calls.homing"}, out, log), 0)
      << log.str();
}

}  // namespace
}  // namespace homing
