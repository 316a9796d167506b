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

}  // namespace
}  // namespace homing
