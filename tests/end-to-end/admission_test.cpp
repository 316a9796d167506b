#include <gtest/gtest.h>

#include "end-to-end/raw_client.hpp"
#include "end-to-end/support/server_process.hpp"
#include "lobby/token.hpp"

namespace homing::test {
namespace {

const std::string kSecret(32, 's');

/// A RawClient sends only what it is told to, so it must not be dropped for its silence.
ServerSetup with_tokens(const std::string& toml) {
  return {.toml = "session.timeout_seconds = 120\nauth.secret = '" + kSecret + "'\n" + toml};
}

Hello bearing(const Claims& claims, std::string_view audience = {}) {
  const WallTime expires = WallTime::clock::now() + std::chrono::hours(1);
  return {.token = make_token(claims, expires, kSecret, audience)};
}

TEST(Admission, AnEmptyVariableStopsStartUpRatherThanOpenTheServer) {
  const ScratchFolder folder;
  const std::string file =
      folder.write("game.toml", "auth.secret_file = '" + folder.write("secret", kSecret) + "'");
  const Finished server =
      run({program("homing-server"), "--config", file, "--port", "0", "--admin-port", "0"},
          {.environment = {"HOMING_AUTH__SECRET_FILE="}});

  EXPECT_EQ(server.exit_code, 2);
  EXPECT_TRUE(server.log.starts_with("HOMING_AUTH__SECRET_FILE: an empty value")) << server.log;
}

TEST(Admission, ATokenOfUuidsIsAdmittedAndOneForAnotherServiceIsNot) {
  const ServerProcess server(with_tokens("auth.audience = 'arena'"));
  const Claims claims{"0b9c6f0e-5d1a-4c57-9a53-7e2f8d41c3aa",
                      "6f1d2c7b-90aa-4e0f-8b1c-2d3e4f5a6b7c"};

  EXPECT_EQ(RawClient(server.port()).join(bearing(claims, "arena")), "welcome");
  EXPECT_TRUE(RawClient(server.port()).join(bearing(claims, "shop")).starts_with("bad_token"));
}

TEST(Admission, TheServersOwnTokensNameItsAudienceAndTakeUuids) {
  const ServerProcess server(with_tokens("auth.audience = 'arena'"));
  const Finished made =
      run({program("homing-server"), "token", "--name", "0b9c6f0e-5d1a-4c57-9a53-7e2f8d41c3aa",
           "--set", "auth.secret=" + kSecret, "--set", "auth.audience=arena"});
  ASSERT_EQ(made.exit_code, 0) << made.log;
  const std::string token = made.output.substr(0, made.output.find('\n'));
  EXPECT_EQ(RawClient(server.port()).join({.token = token}), "welcome");
}

TEST(Admission, AWeakSecretIsAWarningInTheLogAndFromConfig) {
  const ServerProcess server({.toml = "auth.secret = 'x'"});
  EXPECT_TRUE(server.wait_for_log("warning the secret for tokens is weak"));
  EXPECT_TRUE(run({program("homing-server"), "config", "--set", "auth.secret=x"})
                  .log.starts_with("warning: the secret for tokens is weak"));
}

TEST(Admission, TheLongestNameGetsAShip) {
  const ServerProcess server({.toml = "limits.name_length = 64"});
  Hello hello;
  for (int character = 0; character < 64; ++character) {
    hello.name += "🚀";
  }

  RawClient client(server.port());
  ASSERT_EQ(client.join(hello), "welcome");
  EXPECT_NE(client.ship, 0U);
}

TEST(Admission, APlayerWhoseGameCrashedGetsTheSameShipOnAFullServer) {
  const ServerProcess server(with_tokens("limits = {clients = 1, players_per_room = 1}"));
  std::optional<RawClient> crashed(server.port());
  ASSERT_EQ(crashed->join(bearing({.name = "ada"})), "welcome");
  const std::uint32_t ship = crashed->ship;
  EXPECT_TRUE(RawClient(server.port()).join(bearing({.name = "ada"})).starts_with("server_full"));

  crashed.reset();
  std::optional<RawClient> restarted;
  ASSERT_TRUE(eventually([&] {
    return restarted.emplace(server.port()).join(bearing({.name = "ada"})) == "welcome";
  }));
  EXPECT_EQ(restarted->ship, ship);
}

TEST(Admission, WithReplaceSessionsTheNewerClientGetsTheShipAndTheOlderIsTold) {
  const ServerProcess server(with_tokens("auth.replace_sessions = true"));
  RawClient older(server.port());
  RawClient newer(server.port());
  ASSERT_EQ(older.join(bearing({.name = "ada"})), "welcome");
  ASSERT_EQ(newer.join(bearing({.name = "ada"})), "welcome");

  ASSERT_EQ(newer.ship, older.ship);
  EXPECT_TRUE(older.goodbye().starts_with("replaced"));
  EXPECT_TRUE(RawClient(server.port())
                  .join({.resume_session = older.credentials.session,
                         .resume_key = older.credentials.resume_key})
                  .starts_with("cannot_resume"));
}

}  // namespace
}  // namespace homing::test
