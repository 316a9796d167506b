#include "recording/chunk.hpp"

#include <cmath>

#include "unit/recording/recorded_match.hpp"

namespace homing {
namespace {

TEST(Chunk, EveryKindOfCommandComesBackAsItWas) {
  const ShipId ship{7};
  const Pose pose{{1, 2, 3}, {0.1F, 0.2F, 0.3F, 0.4F}};
  const command::Fire fire{ship,
                           2,
                           Aim{0xFEDCBA98},
                           ShipId{9},
                           0,
                           TrackPoint(1, -2, 3),
                           5,
                           MissileId{1ULL << 44},
                           {ShipId{3}, ShipId{4}}};
  Chunk chunk{
      .first_tick = Tick{1LL << 40},
      .commands = {
          command::AddShip{
              ship, std::string("a\0b", 3), 2, true, {1, 2, 3, 4}, {"flag", false, true, false}},
          command::RemoveShip{ship},
          command::Spawn{ship, pose},
          command::Destroy{ship, ShipId{8}},
          command::Steer{ship, {-1, 2, -3, 250, -5, 6, 0x8001}},
          command::Move{ship, pose},
          command::SetHealth{ship, -0.0F},
          command::SetScore{ship, -5},
          command::SetTeam{ship, 3},
          command::DeclareWin{ship},
          fire,
          command::AnswerShot{fire, ShotId{1ULL << 40}, Refusal::forbidden, "why"},
          command::LoseTarget{MissileId{1ULL << 41}},
          command::ClearMissiles{},
          command::RetargetMissile{MissileId{1ULL << 42}, ship},
          command::Detonate{MissileId{1ULL << 43}},
          command::DeclareDraw{},
          command::SetProperty{ship, "key", 0.5, Audience::team},
          command::SendMessage{ship, "out", std::string("\0\xFF", 2)},
          command::ReceiveMessage{ship, "in", ""},
          command::Refit{ship, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 2}}};
  ASSERT_EQ(chunk.commands.size(), std::variant_size_v<Command>);
  chunk.steps = {{5, 123}, {0, 456, 1ULL << 60}, {16, 789}};
  for (const Value& value :
       {Value{}, Value{false}, Value{std::int64_t{0}}, Value{0.0}, Value{""}}) {
    chunk.opening_commands.emplace_back(command::SetProperty{.key = "key", .value = value});
  }

  const Chunk read = decode_chunk(encode_chunk(chunk)).value();
  EXPECT_EQ(read.first_tick, chunk.first_tick);
  EXPECT_TRUE(read.steps == chunk.steps);
  EXPECT_TRUE(read.commands == chunk.commands);
  EXPECT_TRUE(read.opening_commands == chunk.opening_commands);
  EXPECT_TRUE(std::signbit(std::get<command::SetHealth>(read.commands[6]).health));
}

TEST(Chunk, AKeyframeAndItsSettingsComeBackAsTheyWere) {
  const GameSettings game = busy_game();
  Match match(game);
  ShipId player = ShipId::none;
  for (int tick = 0; tick < 300; ++tick) {
    play_busy_tick(match, player);
  }
  Chunk chunk{.header = RecordingHeader{9, "room", game.room, 77}, .has_keyframe = true};
  match.arena().save(chunk.keyframe);
  ASSERT_FALSE(chunk.keyframe.missiles.empty());

  const Chunk read = decode_chunk(encode_chunk(chunk)).value();
  EXPECT_TRUE(read.keyframe == chunk.keyframe);
  EXPECT_TRUE(read.header->room.weapons == game.room.weapons);
  EXPECT_EQ(read.header->motion_version, 9U);
  EXPECT_EQ(read.header->missiles_per_room, 77);
}

TEST(Chunk, StepsThatClaimMoreCommandsThanThereAreAreRefused) {
  EXPECT_FALSE(decode_chunk(encode_chunk({.steps = {{2}}, .commands = {command::RemoveShip{}}})));
}

}  // namespace
}  // namespace homing
