// Blocks that release 1's server really sent. capture-blocks describes the file and how it was
// made. Released clients read and fly these bytes, so mend a failure in the code, never in the
// file.

#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <set>

#include "client/replica/replica.hpp"
#include "compact/block.hpp"
#include "wire/frame_reader.hpp"
#include "wire/handshake.hpp"
#include "wire/message.hpp"

namespace homing {
namespace {

class Layout1 : public testing::Test {
 protected:
  struct Captured {
    BlockShape shape;
    std::vector<std::uint8_t> bytes;
    Block block;
  };

  void SetUp() override {
    std::ifstream file(HOMING_TESTS_DIR "/release/layout-1.blocks", std::ios::binary);
    const std::vector<std::uint8_t> content(std::istreambuf_iterator<char>(file), {});
    FrameReader frames(content.size());
    frames.feed(content);

    MessageReader reader;
    const fb::ServerMessage* message = reader.read_from_server(frames.next().value());
    ASSERT_TRUE(message != nullptr && message->body_as_Welcome() != nullptr);
    room = read_welcome(*message->body_as_Welcome()).value().room;

    while (const std::optional<Bytes> frame = frames.next()) {
      const Tick tick{static_cast<std::int64_t>(load_little_endian<std::uint64_t>(*frame))};
      Captured& next = captured.emplace_back();
      next.shape = {tick, room.tick_rate / room.snapshot_rate, room.weapons.size()};
      next.bytes.assign(frame->begin() + sizeof(std::uint64_t), frame->end());
      ASSERT_TRUE(read_block(next.bytes, next.shape, next.block)) << "tick " << count(tick);
    }
    ASSERT_EQ(captured.size(), 200U);
  }

  /// Starts just before captured[first], and calls `after_step` with the replica at each tick.
  template <typename AfterStep>
  void fly_from(std::size_t first, AfterStep after_step) {
    const Captured& start = captured[first];
    Replica replica(room);
    replica.reset(TrackTable(start.shape.last_tick - start.shape.steps, start.block));
    for (const Captured& next : std::span(captured).subspan(first)) {
      replica.block() = next.block;
      while (replica.tick() < next.shape.last_tick) {
        replica.step();
        after_step(replica);
      }
    }
  }

  RoomSpec room;
  std::vector<Captured> captured;
};

TEST_F(Layout1, ReleasedBlocksAreWrittenBackByteForByte) {
  std::vector<std::uint8_t> written;
  for (Captured& one : captured) {
    write_block(one.block, one.shape, written);
    ASSERT_EQ(written, one.bytes) << "tick " << count(one.shape.last_tick);
  }
}

TEST_F(Layout1, ReleasedBlocksFlyToTheirChecksums) {
  std::set<Law> checked_laws;
  std::vector<Missile> missiles;
  fly_from(0, [&](Replica& replica) {
    EXPECT_TRUE(replica.matches_checksum()) << "tick " << count(replica.tick());
    if (replica.is_between_blocks() && replica.block().checksum) {
      replica.missiles().list(missiles);
      for (const Missile& missile : missiles) {
        checked_laws.insert(room.weapons[missile.weapon].law);
      }
    }
  });
  EXPECT_EQ(checked_laws.size(), 4U);
}

TEST_F(Layout1, AReaderThatStartsAtAReleasedAnchorEndsWithTheSameShips) {
  const auto last_ships = [&](std::size_t first) {
    World world;
    fly_from(first, [&](Replica& replica) { replica.tracks().list(room.tick_rate, world.ships); });
    std::vector<std::tuple<ShipId, glm::vec3, glm::quat>> ships;
    ships.reserve(world.ships.size());
    for (const ShipView& ship : world.ships) {
      ships.emplace_back(ship.id, ship.pose.position, ship.pose.rotation);
    }
    return ships;
  };

  const auto expected = last_ships(0);
  ASSERT_FALSE(expected.empty());
  int anchors = 0;
  for (std::size_t i = 1; i < captured.size(); ++i) {
    if (captured[i].block.anchors) {
      ++anchors;
      EXPECT_TRUE(last_ships(i) == expected) << "block " << i;
    }
  }
  EXPECT_GT(anchors, 0);
}

TEST_F(Layout1, TheCaptureHoldsEveryPartOfABlock) {
  std::set<bool> launch_has_tracked_owner;
  std::size_t retargets = 0;
  for (const Captured& one : captured) {
    retargets += one.block.retargets.size();
    for (const BlockLaunch& launch : one.block.launches) {
      launch_has_tracked_owner.insert(launch.owner_slot != Slot::none);
    }
  }
  EXPECT_EQ(launch_has_tracked_owner.size(), 2U);
  EXPECT_GT(retargets, 0U);

  std::set<EventType> types;
  std::set<MissileId> launched;
  bool one_came_in_flight = false;
  fly_from(0, [&](const Replica& replica) {
    for (const Event& event : replica.events()) {
      types.insert(event.type);
      if (event.type == EventType::launch) {
        launched.insert(event.missile);
      }
      one_came_in_flight = one_came_in_flight || !launched.contains(event.missile);
    }
  });
  EXPECT_TRUE(one_came_in_flight);
  EXPECT_EQ(types, (std::set{EventType::launch, EventType::hit, EventType::expired,
                             EventType::blocked, EventType::detonated, EventType::left_view}));
}

}  // namespace
}  // namespace homing
