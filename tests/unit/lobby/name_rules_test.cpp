#include "lobby/name_rules.hpp"

#include <gtest/gtest.h>

namespace homing {
namespace {

using namespace std::string_literals;

TEST(Names, MayBeInAnyScript) {
  for (const char* name : {"ada", "Ada Lovelace", "さくら", "Пётр", "נועה", "می\u200Cخواهم",
                           "👩\u200D🚀", "<b>\"../x"}) {
    EXPECT_EQ(name_problem(name, 32), std::nullopt) << name;
  }
}

TEST(Names, AreMeasuredInCodePoints) {
  EXPECT_EQ(name_problem("さくら", 3), std::nullopt);
  EXPECT_EQ(name_problem("さくらの", 3), "is longer than 3 characters");
}

TEST(Names, MayNotBeBlank) {
  EXPECT_EQ(name_problem("", 32), "is empty");
  EXPECT_EQ(name_problem("   ", 32), "is empty");
}

TEST(Names, MayNotHoldControlCharacters) {
  const std::string right_to_left_override{'\xE2', '\x80', '\xAE'};
  for (const std::string& name : {"a\nb"s, "a\0b"s, "\x1B[2J"s, "a\x7F"s, "a\u0085"s, "a\u2028b"s,
                                  "a" + right_to_left_override}) {
    EXPECT_EQ(name_problem(name, 32), "holds a control character") << name;
  }
}

TEST(Names, MustBeUtf8) {
  // Latin-1, cut short, a stray continuation, overlong, a surrogate, and past the last plane.
  for (const char* name :
       {"caf\xE9", "\xE3\x81", "\x81", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    EXPECT_EQ(name_problem(name, 32), "is not valid UTF-8") << name;
  }
}

TEST(Names, MustShowSomething) {
  // Spaces, joiners, Hangul fillers, blank Braille, a soft hyphen, a variation selector, a lone
  // accent, a tag, a direction mark, and one that is reserved.
  for (const std::string blank :
       {"\u00A0", "\u3000", "\u2003", "\u200B", "\u200D", "\u2060", "\uFEFF", "\u3164", "\u115F",
        "\uFFA0", "\u2800", "\u00AD", "\uFE0F", "\u0301", "\U000E0041", "\u200F", "\u2065"}) {
    EXPECT_EQ(name_problem(blank, 32), "has no visible character") << blank;
    EXPECT_EQ(name_problem(" \u200B" + blank, 32), "has no visible character") << blank;
    EXPECT_EQ(name_problem("a" + blank, 32), std::nullopt) << blank;
  }
}

TEST(Names, MayUseCharactersThatAreNewerThanOurTables) {
  EXPECT_EQ(name_problem("\U0001FAE9", 32), std::nullopt);
}

TEST(Names, AreAtMostSixtyFourOfTheLargestCharactersInBytes) {
  std::string name;
  for (int character = 0; character < 64; ++character) {
    name += "🚀";
  }
  EXPECT_EQ(name_problem(name, 64), std::nullopt);
  EXPECT_EQ(name_problem(name + "a"), "is longer than 256 bytes");
}

}  // namespace
}  // namespace homing
