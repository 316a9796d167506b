#include <rapidcheck.h>

#include "settings/field.hpp"
#include "settings/text.hpp"
#include "unit/settings/settings_fixtures.hpp"

namespace homing {
namespace {

TEST(SettingsOutput, ReadsBackTheSame) {
  const Settings settings = load_settings(
      {.file = project_root() / "deploy/team-battle.toml",
       .assignments = {"arena.seed=9223372036854775807", "weapons.0.name=誘導 \"弾\" \\",
                       "weapons.0.cooldown=1e-7", "drones.0.heading=[0.1, -0.0, 3]"}});
  const std::string printed = to_toml(settings);
  const Settings again = parse_settings(printed);

  EXPECT_EQ(to_toml(again), printed);
  EXPECT_EQ(again.game.room.weapons, settings.game.room.weapons);
  EXPECT_EQ(again.game.seed, 9223372036854775807U);
  EXPECT_EQ(again.game.drones[0].heading, glm::vec3(0.1F, 0, 3));
  EXPECT_FALSE(again.game.drones[0].position);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "rotation = [0, 0, -20]\n", printed);
}

TEST(SettingsOutput, EmptyListStaysEmpty) {
  EXPECT_TRUE(parse_settings(to_toml(parse_settings("drones = []"))).game.drones.empty());
}

TEST(SettingsOutput, AnyRotationAndSpeedReadBackToTheSameBits) {
  EXPECT_TRUE(rc::check([] {
    const auto any = [] { return *rc::gen::resize(100, rc::gen::inRange(1, 360000)) / 1000.0F; };
    Settings settings;
    settings.game.room.ship.speed = any() / any() / 100;
    settings.game.room.level.boxes = {
        {.rotation = field::rotation_from_degrees({any(), -any(), any()})},
        {.rotation = field::rotation_from_degrees({90, std::floor(any()), 0})}};

    const RoomSpec again = parse_settings(to_toml(settings)).game.room;
    RC_ASSERT(again.ship.speed == settings.game.room.ship.speed);
    RC_ASSERT(again.level.boxes[0].rotation == settings.game.room.level.boxes[0].rotation);
    RC_ASSERT(again.level.boxes[1].rotation == settings.game.room.level.boxes[1].rotation);
  }));
}

TEST(SettingsOutput, LeavesOutTheSecretAndSaysSo) {
  const ScratchFile file("secret", "hunter2");
  const std::string direct = to_toml(parse_settings("auth.secret = 'hunter2'"));
  const std::string from_file =
      to_toml(load_settings({.assignments = {"auth.secret_file=" + file.path()}}));

  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "hunter2", direct + from_file);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "# secret is set and is not shown", direct);
  EXPECT_EQ(parse_settings(from_file).auth.secret_file, file.path());
}

TEST(QuotedText, EscapesWhatCouldPassForSomethingElse) {
  EXPECT_EQ(quote_text("パイロット🚀"), "\"パイロット🚀\"");
  EXPECT_EQ(quote_text("a\"\\\n\x1b\x7f"), R"("a\"\\\x0a\x1b\x7f")");
  EXPECT_EQ(quote_text("\xC0\xAF\xED\xA0\x80\xE3\x83"), R"("\xc0\xaf\xed\xa0\x80\xe3\x83")");
  EXPECT_EQ(quote_text("\u0085\u2028"), R"("\xc2\x85\xe2\x80\xa8")");
  EXPECT_EQ(quote_text("パイロット", 7), "\"パイ\"...");
}

}  // namespace
}  // namespace homing
