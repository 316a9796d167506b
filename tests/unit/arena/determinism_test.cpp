#include <gtest/gtest.h>

#include <bit>
#include <random>
#include <set>

#include "unit/arena/stage.hpp"

namespace homing {
namespace {

/// The busy room, with a player who weaves and fires.
class BusyMatch {
 public:
  explicit BusyMatch(const GameSettings& settings = busy_settings())
      : match(settings), player_(match.join("player", 0)) {}

  const TickReport& step() {
    const std::int64_t tick = count(match.arena().tick());
    match.steer(player_, {static_cast<std::int8_t>(tick / 9 * 37), 60, 20, 255});
    match.fire({player_, static_cast<ShotId>(tick + 1), static_cast<WeaponIndex>(tick % 4),
                kForward, static_cast<ShipId>(tick % 19), Tick{tick - 6}});
    return match.step();
  }

  ArenaState run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      step();
    }
    ArenaState state;
    match.arena().save(state);
    return state;
  }

  Match match;

 private:
  ShipId player_;
};

Arena busy_arena() {
  return {busy_settings().room, busy_settings().missiles_per_room};
}

// A change to this value means that old recordings no longer verify, unless only the built-in
// rules changed. Pin it again only in that case.
TEST(Determinism, ABusyMatchReachesThePinnedChecksum) {
  BusyMatch busy;
  std::set<EventType> seen;
  for (int tick = 0; tick < 1800; ++tick) {
    const TickReport& report = busy.step();
    for (const auto* events : {&report.missile_ends, &report.ship_events}) {
      for (const Event& event : *events) {
        seen.insert(event.type);
      }
    }
  }

  EXPECT_EQ(seen.size(), 7) << "every type but launch and left_view";
  EXPECT_EQ(busy.match.arena().checksum(), 7659233211910454271U);
}

TEST(Determinism, AnotherSeedGivesAnotherMatch) {
  GameSettings reseeded = busy_settings();
  reseeded.seed = 2;
  EXPECT_NE(BusyMatch().run(1), BusyMatch(reseeded).run(1));
}

TEST(Determinism, TheCommandsAloneReplayAMatch) {
  BusyMatch busy;
  Arena replay = busy_arena();
  for (int tick = 0; tick < 900; ++tick) {
    const TickReport& live = busy.step();
    const TickReport& replayed = replay.step(busy.match.commands());
    ASSERT_EQ(replayed.missile_ends, live.missile_ends);
    ASSERT_EQ(replayed.ship_events, live.ship_events);
    ASSERT_EQ(replay.checksum(), busy.match.arena().checksum());
  }
}

TEST(Determinism, ARestoredArenaCarriesOnBitForBit) {
  BusyMatch busy;
  Arena replay = busy_arena();
  ArenaState replayed;

  // Restoring over an arena that is in another state must leave nothing of that state.
  for (int keyframe = 0; keyframe < 6; ++keyframe) {
    ASSERT_TRUE(replay.restore(busy.run(77)));
    for (int tick = 0; tick < 150; ++tick) {
      const TickReport& live = busy.step();
      ASSERT_EQ(replay.step(busy.match.commands()).missile_ends, live.missile_ends);
    }
    replay.save(replayed);
    ASSERT_EQ(replayed, busy.run(0));
  }
}

using Damage = void (*)(ArenaState&);

Ship& living_ship(ArenaState& state) {
  return *std::ranges::find_if(state.ships, [](const Ship& ship) { return ship.entry.alive; });
}

TEST(Determinism, TheChecksumNoticesAChangeToAnyPart) {
  const ArenaState state = BusyMatch().run(200);
  Arena arena = busy_arena();
  ASSERT_TRUE(arena.restore(state));
  const std::uint64_t original = arena.checksum();

  for (const Damage damage : std::initializer_list<Damage>{
           [](ArenaState& s) { s.next_missile = MissileId{1000000}; },
           [](ArenaState& s) { s.slots_free_from[0] = Tick{999}; },
           [](ArenaState& s) { s.missiles[0].pose.position.y += 1e-5F; },
           [](ArenaState& s) { s.ships[0].pose.position.x += 1e-5F; },
           [](ArenaState& s) { s.missiles[0].team = s.missiles[0].team == 1 ? 2 : 1; },
           [](ArenaState& s) { s.ships[0].stick.roll = 1; },
           [](ArenaState& s) { s.ships[0].entry.name[0] = 'x'; },
           [](ArenaState& s) { ++s.ships[0].entry.score; }}) {
    ArenaState changed = state;
    damage(changed);
    ASSERT_TRUE(arena.restore(changed));
    EXPECT_NE(arena.checksum(), original);
  }
}

TEST(Determinism, AnImpossibleStateIsRefusedAndChangesNothing) {
  const ArenaState state = BusyMatch().run(200);
  Arena arena = busy_arena();
  const std::uint64_t untouched = arena.checksum();

  int index = 0;
  for (const Damage damage : std::initializer_list<Damage>{
           [](ArenaState& s) { s.tick = Tick{INT64_MAX}; },
           [](ArenaState& s) { s.next_missile = MissileId{1}; },
           [](ArenaState& s) { s.slots_free_from.clear(); },
           [](ArenaState& s) { s.ships[1] = s.ships[0]; },
           [](ArenaState& s) { s.ships[0].spec.radius = NAN; },
           [](ArenaState& s) { s.ships[0].point.x = INT32_MIN; },
           [](ArenaState& s) { living_ship(s).slot = Slot{-7}; },
           [](ArenaState& s) { living_ship(s).entry.alive = false; },
           [](ArenaState& s) { s.missiles[0].weapon = 3; },
           [](ArenaState& s) { s.missiles[0].team = 3; },
           [](ArenaState& s) { s.missiles[0].target = Slot{9999}; },
           [](ArenaState& s) { s.missiles[0].launched = Tick{INT64_MIN}; },
           [](ArenaState& s) { s.missiles[0].pose.position.x = INFINITY; },
           [](ArenaState& s) { std::swap(s.missiles[0], s.missiles[1]); }}) {
    ArenaState damaged = state;
    damage(damaged);
    EXPECT_FALSE(arena.restore(damaged)) << "damage " << index++;
    EXPECT_EQ(arena.checksum(), untouched);
  }
}

Command damaged_command(std::mt19937& random) {
  const auto ship = [&] { return static_cast<ShipId>(random() % 8); };
  const auto byte = [&] { return static_cast<std::uint8_t>(random() % 5); };
  const auto number = [&] {
    constexpr float kOdd[] = {NAN, INFINITY, -INFINITY, 1e38F, -1e38F, 0, 1e-40F, -1};
    return random() % 8 == 0 ? kOdd[random() % 8] : static_cast<float>(random() % 20);
  };
  const auto pose = [&] {
    return Pose{{number(), number(), number()}, {number(), number(), number(), number()}};
  };
  command::Fire fire{ship(), byte(), static_cast<Aim>(random()), ship(), byte()};
  if (random() % 4 == 0) {
    fire.origin = TrackPoint(static_cast<int>(random()));
  }

  const Command choices[] = {
      command::AddShip{ship(), "", byte(), false, {number(), number(), number(), number()}},
      random() % 8 == 0 ? Command(command::RemoveShip{ship()}) : Command(fire),
      command::Spawn{ship(), pose()},
      command::Destroy{ship(), ship()},
      command::Steer{ship(), std::bit_cast<Stick>(std::uint64_t{random()} << 32U | random())},
      command::Move{ship(), pose()},
      command::SetHealth{ship(), number()},
      command::SetScore{ship(), static_cast<std::int32_t>(random())},
      command::SetTeam{ship(), byte()},
      command::DeclareWin{ship()},
      random() % 64 == 0 ? Command(command::ClearMissiles{})
                         : Command(command::LoseTarget{MissileId{random() % 500}}),
      command::AnswerShot{fire, ShotId::none, static_cast<Refusal>(byte())}};
  return choices[random() % std::size(choices)];
}

TEST(Determinism, DamagedCommandsLeaveASoundWorld) {
  std::mt19937 random(1);
  Arena arena = busy_arena();
  Arena judge = busy_arena();
  ArenaState state;
  std::size_t launches = 0;

  for (int tick = 0; tick < 3000; ++tick) {
    std::vector<Command> commands(random() % 12);
    std::ranges::generate(commands, [&] { return damaged_command(random); });
    launches += arena.step(commands).launches.size();

    arena.save(state);
    ASSERT_TRUE(judge.restore(state)) << "tick " << tick;
  }
  EXPECT_GT(launches, 100);
}

}  // namespace
}  // namespace homing
