#include "compact/block.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <random>

namespace homing {
namespace {

constexpr BlockShape kShape{.last_tick = Tick{90000}, .steps = 3, .weapons = 3};

/// With only the fields that are sent, and numbers of every size.
Block random_block(std::mt19937& random) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto number = [&] { return static_cast<std::int32_t>(random()) >> below(32); };
  const auto point = [&] { return TrackPoint{number(), number(), number()}; };
  const auto attitude = [&] { return Attitude{number(), number(), number(), number()}; };

  Block block{.restarts = below(2) == 0};
  int slot = below(3);
  for (int runs = 1 + below(5); runs > 0; runs--, slot += 1 + below(900)) {
    TrackRun run{.slot = Slot{slot},
                 .starts = below(2) == 0,
                 .first_acceleration = block.accelerations.size()};
    if (run.starts) {
      run.before = {ShipId{static_cast<std::uint32_t>(random()) | 1U},
                    3,
                    point(),
                    point(),
                    attitude(),
                    attitude()};
      run.first_step = below(3);
    }
    run.points = below(4 - run.first_step);
    run.turn_change = attitude();
    std::generate_n(std::back_inserter(block.accelerations), run.points, point);
    block.runs.push_back(run);
  }

  const Slot known = block.runs.back().slot;
  std::uint64_t id = std::uint64_t{random()} << below(16);
  for (int i = below(4), step = 0; i > 0;
       i--, id += 1 + below(5000), step = std::min(step + below(2), 2)) {
    block.evictions.push_back(MissileId{id});
    block.retargets.push_back({MissileId{id}, 0, known});
    block.retargets.push_back({MissileId{id}, 2, Slot::none});
    block.ends.push_back(below(2) == 0
                             ? BlockEnd{MissileId{id}, below(3), EventType::hit, known, point()}
                             : BlockEnd{MissileId{id}, 1, EventType::blocked, Slot::none, point()});
    block.launches.push_back({MissileId{id}, step, Slot::none, ShipId{5}, point(), known, 2,
                              Aim{static_cast<std::uint32_t>(random())}});
    block.full_states.push_back({MissileId{id},
                                 kShape.last_tick - below(28000),
                                 ShipId{8},
                                 known,
                                 {{0.1F, -3e5F, 1e-9F}},
                                 1});
  }
  if (below(2) == 0) {
    block.checksum = random();
  }
  return block;
}

TEST(Block, ReadsBackAsItWasWritten) {
  std::mt19937 random(1);
  std::vector<std::uint8_t> bytes;
  for (int i = 0; i < 2000; i++) {
    const Block original = random_block(random);
    Block written = original;
    write_block(written, kShape, bytes);
    Block read;
    ASSERT_TRUE(read_block(bytes, kShape, read)) << i;
    ASSERT_TRUE(read == original && written == original) << i;
    ASSERT_EQ(read_block_flags(bytes, kShape).restarts, original.restarts);
  }
}

/// The same, with all that layout 2 adds.
Block random_block_of_layout_2(std::mt19937& random) {
  Block block = random_block(random);
  const auto any_id = [&] {
    const std::uint64_t bits = random();
    return MissileId{1 + (bits << bits % 16)};
  };
  const auto point = [&] {
    const auto size = static_cast<int>(random() % 3);
    return TrackPoint(size, -70000 * size, 0);
  };
  for (std::size_t i = 0; i < block.launches.size(); i++) {
    BlockLaunch& launch = block.launches[i];
    Missile& missile = block.full_states[i];
    launch.muzzle = point();
    launch.owner_step = point();
    missile.speed = static_cast<float>(random() % 3) / 7;
    block.splits.push_back({launch.id, 2, any_id(), static_cast<int>(random() % 257)});
    block.relocks.push_back({launch.id, 0, launch.target});
    block.relocks.push_back({launch.id, 1, Slot::none, any_id()});
    if (random() % 2 == 0) {
      launch.target = missile.target = Slot::none;
      launch.target_missile = any_id();
      missile.target_missile = any_id();
      missile.ancestor = any_id();
      block.ends[i] = {launch.id, 1, EventType::intercepted, Slot::none, point(), ShipId{70000}};
    }
  }

  const auto unit = [&] { return static_cast<int>(random() % 3) - 1; };
  for (TrackRun& run : block.runs) {
    run.is_predicted = random() % 3 != 0;
    run.before.filter.step_error.y = run.starts ? 300 * unit() : 0;
    if (random() % 3 != 0) {
      run.turn_change = Attitude(unit(), 0, 0, unit());
      std::generate_n(block.accelerations.begin() + run.first_acceleration, run.points,
                      [&] { return TrackPoint(unit(), 0, unit()); });
    }
  }

  // Each launch becomes a few shots, of which some missiles are left out or differ.
  const std::vector<BlockLaunch> seeds = std::exchange(block.launches, {});
  MissileId id = seeds.empty() ? MissileId::none : seeds.front().id;
  for (BlockLaunch launch : seeds) {
    const int salvo = 1 + static_cast<int>(random() % 4);
    if (random() % 3 != 0) {
      launch = {.step = launch.step, .owner_slot = block.runs.front().slot, .weapon = 1};
    }
    for (int missile = 0; missile < 3 * salvo; missile++) {
      launch.id = id = id + 1;
      launch.salvo = {
          missile % salvo == 0 ? Aim{static_cast<std::uint32_t>(random())} : launch.salvo->aim,
          missile % salvo};
      launch.aim = {};
      if (missile % salvo == 0 && launch.owner_slot != Slot::none) {
        launch.aim_error = random() % 2 == 0 ? std::optional(glm::ivec2(point())) : std::nullopt;
        launch.salvo->aim = launch.aim_error ? Aim{} : launch.salvo->aim;
      }
      launch.muzzle = random() % 8 == 0 ? point() : launch.muzzle;
      if (random() % 8 != 0) {
        block.launches.push_back(launch);
      }
    }
  }
  return block;
}

TEST(Block, OfLayout2ReadsBackAsItWasWrittenAndIsPinned) {
  BlockShape shape = kShape;
  shape.layout = 2;
  std::mt19937 random(4);
  std::vector<std::uint8_t> bytes;
  std::uint32_t hash = 0;
  for (int i = 0; i < 1000; i++) {
    const Block original = random_block_of_layout_2(random);
    Block written = original;
    write_block(written, shape, bytes);
    Block read;
    ASSERT_TRUE(read_block(bytes, shape, read)) << i;
    ASSERT_TRUE(read == original && written == original) << i;
    ASSERT_FALSE(read_block(Bytes(bytes).first(bytes.size() - 1), shape, read)) << i;
    for (const std::uint8_t byte : bytes) {
      hash = hash * 31 + byte;
    }
  }
  EXPECT_EQ(hash, 2597751168U);
}

TEST(Block, ForPartOfARoomIsTheSameFromACutter) {
  std::mt19937 random(5);
  std::vector<std::uint8_t> expected;
  std::vector<std::uint8_t> copied;
  int rows = 0;
  for (int i = 0; i < 400; i++) {
    BlockShape shape = kShape;
    shape.layout = 1 + i % 2;
    Block whole = shape.layout == 1 ? random_block(random) : random_block_of_layout_2(random);
    // Most slots come in a row, as in a real room.
    for (std::size_t run = whole.runs.size(); run-- > 1;) {
      if (random() % 4 != 0) {
        whole.runs[run - 1].slot = static_cast<Slot>(index_of(whole.runs[run].slot) - 1);
      }
    }
    Block part = whole;
    BlockPicks picks;
    for (TrackRun& run : part.runs) {
      RunPick* last = picks.runs.empty() ? nullptr : &picks.runs.back();
      if (random() % 4 == 0) {
        picks.runs.push_back({run.slot, RunPick::stops});
        run = {.slot = run.slot};
      } else if (last != nullptr && last->form == RunPick::as_it_is && random() % 4 != 0 &&
                 index_of(last->slot) + last->count == index_of(run.slot)) {
        last->count++;
        rows++;
      } else {
        picks.runs.push_back({run.slot, run.starts ? RunPick::starts : RunPick::as_it_is});
      }
    }

    list_salvos(whole.launches, picks.launches);
    std::erase_if(picks.launches, [&](LaunchPick) { return random() % 4 == 0; });
    part.launches.clear();
    for (LaunchPick& pick : picks.launches) {
      pick = {pick.first, static_cast<std::uint32_t>(1 + random() % pick.count), random() % 2 == 0};
      for (BlockLaunch launch : std::span(whole.launches).subspan(pick.first, pick.count)) {
        launch.owner_slot = pick.has_owner ? launch.owner_slot : Slot::none;
        part.launches.push_back(launch);
      }
    }
    write_block(part, shape, expected);

    BlockCutter cutter;
    cutter.reset(whole, shape);
    for (int use = 0; use < 2; use++) {
      cutter.write_block(picks, part, copied);
      ASSERT_EQ(copied, expected) << i;
    }
  }
  EXPECT_GT(rows, 100);
}

TEST(Block, CutShortAnywhereIsRefused) {
  std::mt19937 random(2);
  Block block = random_block(random);
  std::vector<std::uint8_t> bytes;
  write_block(block, kShape, bytes);
  for (std::size_t size = 0; size < bytes.size(); size++) {
    EXPECT_FALSE(read_block(Bytes(bytes).first(size), kShape, block)) << size;
  }
}

// Released clients read these bytes. Other bytes are a new layout, beside this one.
TEST(Block, LayoutIsPinnedToTheMotionVersion) {
  std::mt19937 random(3);
  std::vector<std::uint8_t> bytes;
  std::uint32_t hash = 0;
  for (int i = 0; i < 50; i++) {
    Block block = random_block(random);
    write_block(block, kShape, bytes);
    for (const std::uint8_t byte : bytes) {
      hash = hash * 31 + byte;
    }
  }
  EXPECT_EQ(hash, 2562761721U);
}

}  // namespace
}  // namespace homing
