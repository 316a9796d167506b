// A recording holds its weapons as a Welcome does, so these tests are of the wire too.

#include <cmath>

#include "recording/chunk.hpp"
#include "unit/recording/recorded_match.hpp"
#include "unit/settings/unusual_weapon.hpp"
#include "wire/negotiation.hpp"
#include "wire/room_spec.hpp"

namespace homing {
namespace {

using flatbuffers::FlatBufferBuilder;

const fb::Room& finish_room(FlatBufferBuilder& builder, flatbuffers::Offset<fb::Room> room) {
  builder.Finish(room);
  return *flatbuffers::GetRoot<fb::Room>(builder.GetBufferPointer());
}

std::optional<WeaponSpec> read_with_option(const char* name, const std::vector<float>& numbers) {
  FlatBufferBuilder builder;
  const auto options =
      builder.CreateVector(std::vector{fb::CreateWeaponOptionDirect(builder, name, &numbers)});
  fb::WeaponBuilder table(builder);
  table.add_salvo(1);
  table.add_options(options);
  const std::vector weapons{table.Finish()};

  const fb::ShipSpec ship(1, 1, 1, 1);
  const std::optional<RoomSpec> room = read_room(
      finish_room(builder, fb::CreateRoomDirect(builder, "", 60, 20, 60, &ship, &weapons)));
  return room ? std::optional(room->weapons.at(0)) : std::nullopt;
}

TEST(StoredWeapon, KeepsEveryField) {
  Chunk chunk{.header = RecordingHeader{.room = {.weapons = {weapon_with_no_defaults(), {}}}}};
  EXPECT_TRUE(decode_chunk(encode_chunk(chunk)).value().header.value().room.weapons ==
              chunk.header->room.weapons);
}

TEST(StoredWeapon, HasEachReleasedFieldWhereTheSchemaSays) {
  const WeaponSpec weapon = weapon_with_no_defaults();
  FlatBufferBuilder builder;
  const fb::Weapon& stored =
      *finish_room(builder, write_room(builder, "", {.weapons = {weapon}})).weapons()->Get(0);

  EXPECT_EQ(stored.name()->str(), weapon.name);
  EXPECT_EQ(stored.law(), fb::Law::Pursuit);
  EXPECT_EQ(stored.on_target_lost(), fb::OnTargetLost::Hover);
  EXPECT_TRUE(stored.break_orbit());
  EXPECT_EQ(stored.salvo(), weapon.salvo);
  EXPECT_EQ(
      (std::vector{stored.speed(), stored.turn_rate(), stored.lifetime(), stored.radius(),
                   stored.damage(), stored.cooldown(), stored.lock_range(), stored.lock_angle(),
                   stored.acceleration(), stored.top_speed(), stored.homing_delay(),
                   stored.spread(), stored.blast_radius(), stored.navigation_gain()}),
      (std::vector{weapon.speed, weapon.turn_rate, weapon.lifetime, weapon.radius, weapon.damage,
                   weapon.cooldown, weapon.lock_range, weapon.lock_angle, weapon.acceleration,
                   weapon.top_speed, weapon.homing_delay, weapon.spread, weapon.blast_radius,
                   weapon.navigation_gain}));
}

TEST(StoredWeapon, AtItsDefaultsNeedsNothingNew) {
  FlatBufferBuilder builder;
  EXPECT_EQ(finish_room(builder, write_room(builder, "", {})).weapons()->Get(0)->options(),
            nullptr);
  EXPECT_EQ(versions_needed(busy_game().room), kFirstVersions);
}

TEST(StoredWeapon, TakesTheOptionsThatItKnowsAndSkipsTheRest) {
  EXPECT_EQ(read_with_option("damage", {1e9F}).value().damage, 1e9F);
  EXPECT_EQ(read_with_option("salvo", {100}).value().salvo, 100);
  EXPECT_EQ(read_with_option("law", {200}).value().law, WeaponSpec{}.law);
  EXPECT_TRUE(read_with_option("from_a_later_release", {NAN, 1}));
}

TEST(StoredWeapon, IsRefusedWithANumberThatIsUnsafeToComputeWith) {
  for (const char* name : {"speed", "damage", "salvo", "lifetime"}) {
    for (const std::vector<float>& numbers :
         {std::vector{NAN}, {INFINITY}, {-1.0F}, {1e12F}, {1.0F, 1.0F}, {}}) {
      EXPECT_FALSE(read_with_option(name, numbers)) << name;
    }
  }
  EXPECT_FALSE(read_with_option("salvo", {2000}));
  EXPECT_FALSE(read_with_option("lifetime", {300}));
  EXPECT_FALSE(read_with_option("aim_offset", {1, NAN, 1}));
  EXPECT_FALSE(read_with_option("aim_offset", {1, 1, 1, 1, 1, 1}));
  EXPECT_FALSE(read_with_option("muzzles", {1, 1, 1, 1}));
  EXPECT_FALSE(read_with_option("next", {1, 0, 0}));
}

TEST(StoredWeapon, IsRefusedWithStagesThatCycleOrRunAway) {
  const auto is_read = [](const NextStage& first, const NextStage& second) {
    FlatBufferBuilder builder;
    const RoomSpec room{
        .weapons = {{.name = "a", .next = first}, {.name = "b", .next = second}, {}}};
    return read_room(finish_room(builder, write_room(builder, "", room))).has_value();
  };
  EXPECT_TRUE(is_read({"b", 64}, {"seeker", 64}));
  EXPECT_FALSE(is_read({"b", 64}, {"seeker", 65}));
  EXPECT_FALSE(is_read({"b"}, {"a"}));
  EXPECT_FALSE(is_read({"b", 0}, {}));
  EXPECT_FALSE(is_read({"c"}, {}));
}

}  // namespace
}  // namespace homing
