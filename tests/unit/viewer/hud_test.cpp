#include <gtest/gtest.h>

#include "unit/viewer/stage.hpp"
#include "unit/viewer/unseen_window.hpp"
#include "viewer/draw/utf8.hpp"
#include "viewer/hud/chat.hpp"
#include "viewer/hud/markers.hpp"
#include "viewer/hud/panels.hpp"

namespace homing::viewer {
namespace {

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) {
    result += text;
  }
  return result;
}

/// As much as a message holds of what a layout handles worst.
std::vector<std::string> awkward_texts() {
  return {repeated("W", 4096),       repeated("a line\n", 585),      repeated("\xff", 4096),
          repeated("Зоя ", 585),     "e" + repeated("\u0301", 2047), repeated("\u200b", 1365),
          repeated(" ", 4095) + "x", std::string(4096, '\0')};
}

class Hud : public testing::Test, protected UnseenWindow {
 protected:
  Stage stage;
  Fonts fonts;
  Pen pen{canvas, fonts};
};

TEST(Utf8, ControlsAndBrokenBytesBecomePrintable) {
  EXPECT_EQ(printable(std::string("a\tb\nc\0d\x1b\xff\xe6\x9d東", 14)),
            "a b c\uFFFDd\uFFFD\uFFFD\uFFFD\uFFFD東");
  EXPECT_EQ(printable("Зоя", 2), "Зо");
}

TEST(Utf8, ACutNeverSplitsACharacter) {
  const std::string flag = "🇯🇵";
  EXPECT_EQ(whole_characters("a" + flag + "b", 8), "a");
  EXPECT_EQ(whole_characters("a" + flag + "b", 9), "a" + flag);
}

TEST_F(Hud, WrappingBreaksBetweenWordsAndLosesNone) {
  const float room = pen.width("three three", {});
  EXPECT_EQ(pen.wrapped("one two three four", room + 1, {}, 3),
            std::vector<std::string>({"one two", "three four"}));
  EXPECT_TRUE(pen.wrapped("one two three four", room + 1, {}, 1).at(0).ends_with("…"));
}

TEST_F(Hud, AnyTextFitsTheRoomThatItIsGiven) {
  for (const std::string& text : awkward_texts()) {
    const std::vector<std::string> lines = pen.wrapped(text, 200, {}, 3);
    EXPECT_LE(lines.size(), 3U);
    EXPECT_TRUE(lines.back().ends_with("…"));
    for (const std::string& line : lines) {
      EXPECT_LE(pen.width(line, {}), 202) << line;
      EXPECT_EQ(printable(line), line);
    }
  }
}

TEST_F(Hud, OnlyChatGoesInTheLogAndOnlyAnnouncementsInTheBanner) {
  stage.messages = {{.kind = "chat", .data = "hello"},
                    {.kind = "announce", .data = "round 2"},
                    {.kind = "ammo", .data = "3"}};
  Chat chat;
  Bulletins bulletins;
  chat.update(stage.frame());
  bulletins.update(stage.frame());
  ASSERT_EQ(chat.log().size(), 1U);
  EXPECT_EQ(chat.log()[0].text, "hello");
  EXPECT_EQ(bulletins.announcement().value().text, "round 2");
}

TEST_F(Hud, AFloodOfChatStaysInItsCornerAndFades) {
  Chat chat;
  for (const std::string& text : awkward_texts()) {
    stage.messages.assign(100, {.kind = "chat", .data = text});
    chat.update(stage.frame());
    chat.draw(pen, 0);
  }
  EXPECT_GT(drawn(), 0);
  EXPECT_EQ(drawn({0, 315}, {445, 200}), drawn());

  clear();
  chat.draw(pen, 60);
  EXPECT_EQ(drawn(), 0);
}

TEST_F(Hud, TheMostPropertiesMakeASmallPanelThatLeavesOutOtherShips) {
  const ShipId other = stage.add_ship({0, 0, 5});
  stage.properties = {{other, "theirs", true}};
  draw_properties(pen, stage.frame());
  EXPECT_EQ(drawn(), 0);

  stage.properties.clear();
  for (const ShipId owner : {ShipId::none, Stage::kPlayer}) {
    for (int i = 0; i < 256; ++i) {
      stage.properties.push_back({owner, repeated("W", 32), repeated("W\n", 256)});
    }
  }
  draw_properties(pen, stage.frame());
  EXPECT_GT(drawn(), 0);
  EXPECT_EQ(drawn({0, 60}, {265, 235}), drawn());
}

TEST_F(Hud, OnlyListedShipsAreOnTheScoreboard) {
  stage.roster[0].traits.listed = false;
  draw_scores(pen, stage.frame());
  EXPECT_EQ(drawn(), 0);
  stage.roster[0].traits.listed = true;
  draw_scores(pen, stage.frame());
  EXPECT_GT(drawn(), 0);
}

TEST_F(Hud, APropertyWithATeamsNameIsItsScore) {
  stage.room.teams = {"red"};
  stage.roster[0].team = 1;
  stage.roster[0].traits.listed = false;
  const auto scoreboard = [&] {
    clear();
    draw_scores(pen, stage.frame());
    canvas.flush();
    return window.pixels();
  };
  stage.roster[0].score = 7;
  const auto seven = scoreboard();
  stage.roster[0].score = 2;
  EXPECT_TRUE(scoreboard() != seven);
  stage.properties = {{ShipId::none, "red", std::int64_t{7}}};
  EXPECT_TRUE(scoreboard() == seven);
}

TEST_F(Hud, ALockOnThePlayerRaisesAnAlarmThatTurnsRed) {
  const ShipId hunter = stage.add_ship({0, 0, -9});
  const auto alarm_at = [&](float progress) {
    stage.cockpit.warnings = {{hunter, 0, progress}};
    clear();
    draw_threats(pen, stage.frame(), Camera({}, canvas.size()));
    return pixel({503, 58});
  };
  EXPECT_EQ(alarm_at(0), Pixel(0));
  const Pixel tracked = alarm_at(0.5F);
  const Pixel locked = alarm_at(1);
  EXPECT_GT(tracked.g, tracked.r / 2);
  EXPECT_LT(locked.g, locked.r / 2);
}

TEST(Chat, TypingErasesWholeCharactersAndStopsAtAMessagesLimit) {
  Chat chat;
  chat.type("not yet typing");
  chat.start_typing();
  chat.type("Зоя🇯🇵");
  chat.erase();
  chat.type("\n!");
  EXPECT_EQ(chat.stop_typing(), "Зоя !");
  EXPECT_FALSE(chat.is_typing());

  chat.start_typing();
  chat.type(repeated("東", 5000));
  EXPECT_EQ(chat.stop_typing(), repeated("東", kMaxMessageBytes / 3));
}

}  // namespace
}  // namespace homing::viewer
