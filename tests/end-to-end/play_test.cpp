#include <gtest/gtest.h>

#include "end-to-end/party.hpp"

namespace homing::test {
namespace {

TEST(Play, EveryTransportAndEncodingSeesTheSameLaunchAndHit) {
  const ServerProcess server({.toml = kShootingRange});
  Party party;
  for (const Transport transport : {Transport::udp, Transport::tcp}) {
    for (const Encoding encoding : {Encoding::compact, Encoding::plain}) {
      Player& player =
          party.join({.server = server.address(), .transport = transport, .encoding = encoding});
      ASSERT_TRUE(party.play_until(
          [&] { return player.plays_over(transport) && !player.client.sample().ships.empty(); }));
      EXPECT_EQ(player.client.status().encoding, encoding);
    }
  }

  for (Player& shooter : party.players()) {
    const MissileId missile = party.shoot_drone(shooter);
    ASSERT_NE(missile, MissileId::none);
    for (const Player& watcher : party.players()) {
      ASSERT_TRUE(
          party.play_until([&] { return !watcher.events_of(missile, EventType::hit).empty(); }));
    }
    for (const EventType type : {EventType::launch, EventType::hit}) {
      const std::vector<Event> expected = shooter.events_of(missile, type);
      ASSERT_EQ(expected.size(), 1U);
      EXPECT_EQ(expected[0].by, shooter.client.status().ship);
      for (const Player& watcher : party.players()) {
        const std::vector<Event> seen = watcher.events_of(missile, type);
        ASSERT_EQ(seen.size(), 1U);
        EXPECT_EQ(seen[0].tick, expected[0].tick);
        EXPECT_EQ(seen[0].ship, expected[0].ship);
        EXPECT_EQ(seen[0].by, expected[0].by);
        for (int axis = 0; axis < 3; ++axis) {
          EXPECT_NEAR(seen[0].position[axis], expected[0].position[axis], 0.05);
        }
      }
    }
  }
  EXPECT_TRUE(party.play_until([&] {
    return server.metric("homing_clients", "udp") == 2 &&
           server.metric("homing_clients", "tcp") == 2;
  }));
}

TEST(Play, RoomsOnSeveralWorkersOpenAndCloseApart) {
  ServerProcess server({.toml = kShootingRange, .flags = {"--threads", "3"}});
  Party party;
  for (const char* room : {"one", "two", "三", "../four"}) {
    party.join({.server = server.address(), .room = room});
  }
  for (Player& player : party.players()) {
    EXPECT_NE(party.shoot_drone(player), MissileId::none);
    EXPECT_EQ(player.client.roster().size(), 2U);
  }
  EXPECT_TRUE(party.play_until([&] { return server.metric("homing_rooms") == 5; }));

  for (Player& player : party.players()) {
    player.client.leave();
  }
  EXPECT_TRUE(party.play_until([&] { return server.metric("homing_rooms") == 1; }));
  EXPECT_EQ(server.stop(), 0) << server.log();
}

TEST(Play, JoinsAndLeavesAreLoggedWithNamesQuoted) {
  const ServerProcess server;
  Party party;
  party.join({.server = server.address(), .name = "a\" joined {}", .room = "さくら"})
      .client.leave();
  EXPECT_TRUE(
      server.wait_for_log(R"(player "a\" joined {}" joined room "さくら" from 127.0.0.1:)"));
  EXPECT_TRUE(
      party.play_until([&] { return holds(server.log(), R"(left room "さくら" (left))"); }));
}

TEST(Play, TheLoggedFingerprintAndTheKeptCertificateOutliveARestart) {
  const ScratchFolder state;
  const ServerSetup setup{.flags = {"--set", "tls.state_directory=" + state.path().string()}};
  const std::string fingerprint = ServerProcess(setup).fingerprint();
  EXPECT_EQ(read_file(state.path() / "fingerprint"), fingerprint + "\n");

  const ServerProcess server(setup);
  Party party;
  EXPECT_TRUE(party.join({.server = server.address(), .fingerprint = fingerprint})
                  .is(ClientState::playing));
  EXPECT_TRUE(party.join({.server = server.address(), .ca_file = state.path() / "certificate.pem"})
                  .is(ClientState::playing));
  EXPECT_EQ(party.join({.server = server.address(), .fingerprint = std::string(64, '0')})
                .client.status()
                .close_reason,
            "untrusted");

  const ServerProcess with_own(
      {.flags = {"--set", "tls.certificate=" + (state.path() / "certificate.pem").string(), "--set",
                 "tls.key=" + (state.path() / "key.pem").string()}});
  EXPECT_EQ(with_own.fingerprint(), fingerprint);
}

TEST(Play, TakesATokenWhenTheServerHasASecret) {
  const std::string secret = "the secret, of over thirty-two bytes";
  const ScratchFolder folder;
  const std::string setting = "auth.secret_file=" + folder.write("secret", secret + "\n");
  const auto token_for = [](const std::string& secret_setting) {
    const Finished made = run({program("homing-server"), "token", "--name", "ada", "--room",
                               "final", "--set", secret_setting});
    EXPECT_EQ(made.exit_code, 0) << made.log;
    return made.output.substr(0, made.output.find('\n'));
  };
  const std::string token = token_for("auth.secret=" + secret);

  ServerProcess server({.flags = {"--set", setting, "--set", "log.level=debug"}});
  Party party;
  const auto outcome = [&](ClientOptions options) {
    options.server = server.address();
    return party.join(options).client.status().close_reason;
  };
  EXPECT_EQ(outcome({}), "bad_token");
  EXPECT_EQ(outcome({.token = token_for("auth.secret=" + secret + "?")}), "bad_token");
  EXPECT_EQ(outcome({.room = "default", .token = token}), "bad_token");
  EXPECT_EQ(outcome({.token = token, .spectate = true}), "bad_token");
  EXPECT_EQ(outcome({.name = "eve", .token = token}), "");
  EXPECT_TRUE(server.wait_for_log(R"(player "ada" joined room "final")"));
  EXPECT_EQ(server.metric("homing_refusals_total", "bad_token"), 4);

  const std::string shown =
      server.log() + run({program("homing-server"), "config", "--set", setting}).output;
  EXPECT_FALSE(holds(shown, secret));
  EXPECT_FALSE(holds(shown, token));
}

}  // namespace
}  // namespace homing::test
