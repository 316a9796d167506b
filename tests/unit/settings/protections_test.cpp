#include <fmt/format.h>

#include "unit/settings/settings_fixtures.hpp"

namespace homing {
namespace {

const std::string kSoundSecret = "auth.secret=" + std::string(32, 's');

std::string warnings_of(const SettingsSources& sources) {
  return fmt::format("{}", fmt::join(load_settings(sources).warnings, "\n"));
}

TEST(Protections, AnEmptyVariableThatWouldSwitchOneOffIsNamed) {
  const std::vector<std::pair<const char*, std::string>> cases{
      {"auth.secret = 'a'", "HOMING_AUTH__SECRET"},
      {"auth.secret_file = 'a'", "HOMING_AUTH__SECRET_FILE"},
      {"auth = {secret = 'a', audience = 'b'}", "HOMING_AUTH__AUDIENCE"},
      {"tls = {certificate = 'a', key = 'b'}", "HOMING_TLS__CERTIFICATE"},
      {"tls = {certificate = 'a', key = 'b'}", "HOMING_TLS__KEY"},
      {"tls.state_directory = 'a'", "HOMING_TLS__STATE_DIRECTORY"},
  };
  for (const auto& [toml, variable] : cases) {
    for (const char* nothing : {"=", "= \r", "=\"\"", "=''"}) {
      EXPECT_PRED_FORMAT2(testing::IsSubstring, variable + ": an empty value would switch off",
                          error_of(toml, {.environment = {variable + nothing}}));
    }
  }
}

TEST(Protections, NorDoAnEmptyPairOrAnEmptyFlagSwitchOneOff) {
  EXPECT_TRUE(error_of("tls = {certificate = 'a', key = 'b', state_directory = 'c'}",
                       {.environment = {"HOMING_TLS__CERTIFICATE=", "HOMING_TLS__KEY="}})
                  .starts_with("HOMING_TLS__CERTIFICATE: an empty value"));
  for (const char* flag : {"auth.secret=", "auth={secret=''}"}) {
    EXPECT_TRUE(error_of("", {.environment = {"HOMING_AUTH__SECRET=a"}, .assignments = {flag}})
                    .starts_with("command line: an empty value would switch off auth.secret"));
  }
}

TEST(Protections, AnEmptyValueIsFineWhereAnotherTakesItsPlace) {
  EXPECT_EQ(parse_settings("auth.secret_file = 'a'",
                           {.environment = {"HOMING_AUTH__SECRET_FILE=", "HOMING_AUTH__SECRET=b"}})
                .auth.secret,
            "b");
  EXPECT_EQ(parse_settings("auth.secret = 'a'", {.environment = {"HOMING_AUTH__SECRET="},
                                                 .assignments = {"auth.secret=c"}})
                .auth.secret,
            "c");
}

TEST(Protections, AnEmptyVariableOverNothingIsOnlyAWarning) {
  EXPECT_EQ(warnings_of({.environment = {"HOMING_AUTH__SECRET="}}),
            "HOMING_AUTH__SECRET is empty, so anyone may join");
  EXPECT_EQ(warnings_of({.environment = {"HOMING_CONFIG="}}),
            "HOMING_CONFIG is empty, so no settings file was read");

  const ScratchFile saved("saved.toml", to_toml(load_settings({})));
  EXPECT_EQ(warnings_of({.file = saved.path()}), "");
}

TEST(Protections, AnAudienceWithoutASecretIsRefused) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "no token is checked", error_of("auth.audience = 'a'"));
}

TEST(Protections, AShortSecretIsAWarningThatDoesNotRepeatIt) {
  const ScratchFile file("secret", "hunter2" + std::string(40, '\n'));
  for (const std::string& flag : {"auth.secret_file=" + file.path(), {"auth.secret=hunter2"}}) {
    const std::string warnings = warnings_of({.assignments = {flag}});
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "shorter than 32 bytes", warnings);
    EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "hunter2", warnings);
  }
  EXPECT_EQ(warnings_of({.assignments = {kSoundSecret}}), "");
}

TEST(Protections, NoTokensBeyondThisMachineIsAWarning) {
  for (const std::string address : {"::", "0.0.0.0", "10.0.0.1", "2001:db8::1", "fe80::1%lo"}) {
    EXPECT_TRUE(warnings_of({.assignments = {"server.bind=" + address}}).starts_with("anyone"));
    EXPECT_EQ(warnings_of({.assignments = {"server.bind=" + address, kSoundSecret}}), "");
  }
  for (const std::string address : {"127.0.0.1", "127.8.8.8", "::1", "::ffff:127.0.0.1"}) {
    EXPECT_EQ(warnings_of({.assignments = {"server.bind=" + address}}), "");
  }
}

}  // namespace
}  // namespace homing
