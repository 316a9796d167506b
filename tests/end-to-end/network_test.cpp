#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "end-to-end/party.hpp"
#include "end-to-end/raw_client.hpp"
#include "end-to-end/relay.hpp"
#include "end-to-end/support/failing_call.hpp"

namespace homing::test {
namespace {

/// A player whose traffic goes through a relay, and so to another port than the server's own.
class Relayed : public testing::Test {
 protected:
  bool comes_to_play_over(const Player& player, Transport transport) {
    return party.play_until([&] { return player.plays_over(transport); });
  }

  ServerProcess server{{.toml = kShootingRange}};
  Relay relay{server.port()};
  Party party;
};

TEST_F(Relayed, UdpWorksWhenTheOutsidePortDiffers) {
  relay.limit_datagrams(kMaxDatagramBytes);
  Player& player = party.join({.server = relay.address(), .transport = Transport::udp});
  EXPECT_NE(party.shoot_drone(player), MissileId::none);
  EXPECT_GT(relay.delivered(), 0U);
}

TEST_F(Relayed, PlayGoesOnOverTcpWhileUdpIsDropped) {
  relay.limit_datagrams(0);
  Player& player = party.join({.server = relay.address()});
  EXPECT_NE(party.shoot_drone(player), MissileId::none);
  EXPECT_TRUE(player.plays_over(Transport::tcp));

  relay.limit_datagrams(kMaxDatagramBytes);
  ASSERT_TRUE(comes_to_play_over(player, Transport::udp));
  relay.limit_datagrams(0);
  EXPECT_NE(party.shoot_drone(player), MissileId::none);
  EXPECT_TRUE(player.plays_over(Transport::tcp));
}

TEST_F(Relayed, PlayGoesOnFromANewPortAndANewAddress) {
  Player& player = party.join({.server = relay.address(), .transport = Transport::udp});
  for (const char* host : {"127.0.0.1", "127.0.0.2"}) {
    ASSERT_NE(party.shoot_drone(player), MissileId::none);
    relay.move_source(host);
  }
  EXPECT_NE(party.shoot_drone(player), MissileId::none);
  EXPECT_EQ(player.client.stats().resumes, 0U);
}

TEST_F(Relayed, AResumeTakesOverFromASocketThatLooksAlive) {
  Player& player = party.join({.server = relay.address()});
  const ShipId ship = player.client.status().ship;
  const MissileId before = party.shoot_drone(player);
  relay.cut_stream();

  ASSERT_TRUE(party.play_until([&] { return player.client.stats().resumes == 1; }));
  const MissileId after = party.shoot_drone(player);
  EXPECT_EQ(static_cast<std::uint64_t>(after), static_cast<std::uint64_t>(before) + 1);
  EXPECT_EQ(player.client.status().ship, ship);
  EXPECT_EQ(player.client.roster().size(), 2U);
  EXPECT_EQ(server.metric("homing_joins_total"), 1);
}

TEST_F(Relayed, APathTooNarrowForFullDatagramsIsNotUsed) {
  relay.limit_datagrams(600);
  Player& player = party.join({.server = relay.address()});
  EXPECT_NE(party.shoot_drone(player), MissileId::none);
  EXPECT_TRUE(player.plays_over(Transport::tcp));
}

TEST(Network, AReplacedStreamIsToldSo) {
  const ServerProcess server({.toml = "[session]\ntimeout_seconds = 120"});
  RawClient old(server.port());
  ASSERT_EQ(old.join({.name = "a"}), "welcome");
  RawClient fresh(server.port());
  ASSERT_EQ(fresh.join({.resume_session = old.credentials.session,
                        .resume_key = old.credentials.resume_key}),
            "welcome");
  EXPECT_EQ(fresh.ship, old.ship);
  EXPECT_TRUE(old.goodbye().starts_with("replaced: "));
}

TEST(Network, UdpWorksWhicheverAddressIsDialled) {
  for (const char* bind : {"0.0.0.0", "::"}) {
    const ServerProcess server({.toml = kShootingRange, .flags = {"--bind", bind}});
    Party party;
    std::vector<std::string> hosts{"127.0.0.1", "127.0.0.2"};
    if (holds(server.log(), "[::]") && holds(read_file("/proc/net/if_inet6"), " lo")) {
      hosts.emplace_back("[::1]");
    }
    for (const std::string& host : hosts) {
      Player& player = party.join(
          {.server = host + ":" + std::to_string(server.port()), .transport = Transport::udp});
      EXPECT_NE(party.shoot_drone(player), MissileId::none) << bind << " dialled as " << host;
    }
  }
}

TEST(Network, WithoutIpv6TheServerUsesIpv4AndSaysSo) {
  const ServerProcess server(
      {.toml = kShootingRange,
       .flags = {"--bind", "::"},
       .process = {.prepare = [] { make_call_fail(SYS_socket, EAFNOSUPPORT, AF_INET6); }}});
  EXPECT_TRUE(holds(server.log(), "IPv4 alone"));
  Party party;
  EXPECT_NE(
      party.shoot_drone(party.join({.server = server.address(), .transport = Transport::udp})),
      MissileId::none);
}

TEST(Network, PlayGoesOnOverUdpWhenBatchedSendsFail) {
  const ServerProcess server(
      {.toml = kShootingRange, .process = {.prepare = [] { make_call_fail(SYS_sendmmsg, EIO); }}});
  Party party;
  EXPECT_NE(
      party.shoot_drone(party.join({.server = server.address(), .transport = Transport::udp})),
      MissileId::none);
  EXPECT_TRUE(
      party.play_until([&] { return holds(server.log(), "batched UDP sends keep failing"); }));
}

/// A loop that spins fails hundreds of thousands of times in a second.
void expect_no_spinning(const ServerProcess& server, Party& party, const std::string& call) {
  const auto failures = [&] { return server.metric("homing_socket_errors_total", call); };
  ASSERT_TRUE(party.play_until([&] { return failures() > 0; }));

  const auto start = std::chrono::steady_clock::now();
  const double before = failures();
  ASSERT_TRUE(party.play_until([&] { return failures() >= before + 3; }));
  const double risen = failures() - before;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  EXPECT_LE(risen, 2 + 1000 * elapsed.count());
}

TEST(Network, FailingReceivesDoNotSpinAndPlayGoesOnOverTcp) {
  const ServerProcess server({.toml = kShootingRange, .process = {.prepare = [] {
                                                        make_call_fail(SYS_recvmmsg, ENOMEM);
                                                      }}});
  Party party;
  Player& player = party.join({.server = server.address()});
  expect_no_spinning(server, party, "receive");
  EXPECT_NE(party.shoot_drone(player), MissileId::none);
}

TEST(Network, WithNoDescriptorsLeftTheServerPlaysOnAndRecovers) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "UBSan, which this build has too, needs a descriptor to check a virtual call";
#endif
  ServerProcess server({.toml = kShootingRange + "[limits]\nhandshake_seconds = 60"});
  Party party;
  Player& player = party.join({.server = server.address()});

  const pid_t pid = server.process().pid();
  rlimit usual{};
  ASSERT_EQ(prlimit(pid, RLIMIT_NOFILE, nullptr, &usual), 0);
  const rlimit none{3, usual.rlim_max};
  const auto start = std::chrono::steady_clock::now();
  ASSERT_EQ(prlimit(pid, RLIMIT_NOFILE, &none, nullptr), 0);

  Player& late = party.add({.server = server.address()});
  EXPECT_TRUE(party.play_until([&] { return holds(server.log(), "Too many open files"); }));
  EXPECT_NE(party.shoot_drone(player), MissileId::none);

  ASSERT_EQ(prlimit(pid, RLIMIT_NOFILE, &usual, nullptr), 0);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  EXPECT_NE(party.shoot_drone(late), MissileId::none);
  EXPECT_LE(server.metric("homing_socket_errors_total", "accept"), 2 + 10 * elapsed.count());
}

// The dropped client's port is closed, so what the server sends there draws ICMP errors.
TEST(Network, AVanishedClientsIcmpErrorsHarmNobody) {
  const ServerProcess server({.toml = kShootingRange});
  Relay relay(server.port());
  Party party;
  Player& vanishing = party.join({.server = relay.address(), .transport = Transport::udp});
  Player& other = party.join({.server = server.address(), .transport = Transport::udp});
  ASSERT_NE(party.shoot_drone(vanishing), MissileId::none);

  relay.limit_datagrams(0);
  relay.move_source(kLoopback);
  EXPECT_NE(party.shoot_drone(other), MissileId::none);
  EXPECT_EQ(server.metric("homing_socket_errors_total"), 0);
}

TEST(Network, ATcpClientThatStopsReadingIsDroppedUnnoticed) {
  const ServerProcess server({.toml = kShootingRange + R"(
[[drones]]
count = 8
fire_rate = 30
[limits]
bytes_per_second = 0
[session]
timeout_seconds = 2
resume_seconds = 0
)"});
  Party party;
  Player& other = party.join({.server = server.address(), .transport = Transport::tcp});
  RawClient deaf(server.port());
  ASSERT_EQ(deaf.join({.name = "deaf"}), "welcome");

  // It keeps talking, so it is not its silence that gets it dropped.
  flatbuffers::FlatBufferBuilder builder;
  const Bytes commands = finish_client_message(builder, fb::CreateCommands(builder));
  int frames = 0;
  EXPECT_TRUE(party.play_until([&] {
    if (frames++ % 4 == 0) {
      deaf.send_message(commands);
    }
    return holds(server.log(), R"("deaf" left room "default" (too_slow))");
  })) << server.log();
  EXPECT_TRUE(other.plays_over(Transport::tcp));
  EXPECT_EQ(other.client.stats().resumes, 0U);
}

}  // namespace
}  // namespace homing::test
