#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "end-to-end/support/server_process.hpp"
#include "unit/ops/http_peers.hpp"

namespace homing::test {
namespace {

using Write = StandInSidecar::Write;

ServerSetup beside(const StandInSidecar& sidecar,
                   const std::string& toml = "agones.empty_seconds = 0.5") {
  return {.toml = toml,
          .process = {.environment = {"AGONES_SDK_HTTP_PORT=" + std::to_string(sidecar.port())}}};
}

bool reaches(const StandInSidecar& sidecar, const std::string& state) {
  return eventually([&] { return sidecar.record().state == state; });
}

/// Each round opens with a health ping.
bool rounds_pass(const StandInSidecar& sidecar, int rounds) {
  const int pings = sidecar.record().health_pings;
  return eventually([&] { return sidecar.record().health_pings > pings + rounds; });
}

Process watch(const ServerProcess& server, int spectators) {
  return Process({program("homing-bots"), "--server", server.address(), "--spectate", "--bots",
                  std::to_string(spectators), "--duration", "600"});
}

int health_of(const ServerProcess& server) {
  return run({program("homing-server"), "health", "--admin-port",
              std::to_string(server.admin_port())})
      .exit_code;
}

TEST(UnderAgones, ServerIsReadyThenPlayedOnThenShutDown) {
  StandInSidecar sidecar;
  ServerProcess server(beside(sidecar));
  ASSERT_TRUE(eventually([&] { return sidecar.record().state == "Ready"; }));

  Process bots({program("homing-bots"), "--server", server.address(), "--bots", "3", "--room",
                "match", "--duration", "600", "--fingerprint",
                sidecar.record().fingerprint_when_ready});
  ASSERT_TRUE(eventually([&] {
    return sidecar.record().players == 3 && sidecar.record().rooms == 2;
  })) << bots.log();

  sidecar.allocate();
  ASSERT_TRUE(server.wait_for_log("Agones: allocated"));
  const int pings = sidecar.record().health_pings;
  ASSERT_TRUE(eventually([&] { return sidecar.record().health_pings > pings + 2; }));
  EXPECT_EQ(sidecar.record().state, "Allocated");

  bots.signal(SIGINT);
  EXPECT_TRUE(eventually([&] { return sidecar.record().state == "Shutdown"; }));
  EXPECT_EQ(server.stop(), 0);
}

TEST(UnderAgones, ServerIsReadyOnlyOnceItsFingerprintIsStored) {
  StandInSidecar sidecar;
  sidecar.hold(Write::annotation);
  const ServerProcess server(beside(sidecar));
  ASSERT_TRUE(rounds_pass(sidecar, 2));
  EXPECT_EQ(sidecar.record().ready_calls, 0);

  sidecar.release(Write::annotation);
  ASSERT_TRUE(reaches(sidecar, "Ready"));
  EXPECT_EQ(sidecar.record().fingerprint_when_ready, server.fingerprint());
}

TEST(UnderAgones, SpectatorsTakeSeats) {
  const StandInSidecar sidecar;
  const ServerProcess server(beside(sidecar));
  const Process bots = watch(server, 5);
  EXPECT_TRUE(eventually([&] { return sidecar.record().players == 5; }));
}

TEST(UnderAgones, DrainingServerGetsNoMatchAndPlaysOn) {
  StandInSidecar sidecar;
  ServerProcess server(beside(sidecar, "server.drain_seconds = 600"));
  const Process bots = watch(server, 1);
  ASSERT_TRUE(server.wait_for_log("joined"));
  ASSERT_TRUE(eventually([&] { return sidecar.allocate(); }));

  server.process().signal(SIGTERM);
  ASSERT_TRUE(eventually([&] { return !sidecar.allocate(); }));
  ASSERT_TRUE(rounds_pass(sidecar, 2));
  EXPECT_FALSE(sidecar.allocate());
  EXPECT_EQ(sidecar.record().state, "Allocated") << "shutting down would send a second signal";

  bots.signal(SIGINT);
  EXPECT_EQ(server.process().wait(), 0);
  EXPECT_TRUE(reaches(sidecar, "Shutdown"));
}

TEST(UnderAgones, EmptyServerWithdrawsThoughItExitsAtOnce) {
  StandInSidecar sidecar;
  ServerProcess server(beside(sidecar));
  ASSERT_TRUE(reaches(sidecar, "Ready"));
  EXPECT_EQ(server.stop(), 0);
  EXPECT_TRUE(eventually([&] { return !sidecar.allocate(); }));
}

TEST(UnderAgones, IdleServerGetsNoMatchOnceItHasAskedToShutDown) {
  StandInSidecar sidecar;
  const ServerProcess server(beside(sidecar));
  ASSERT_TRUE(eventually([&] { return sidecar.allocate(); }));

  sidecar.hold(Write::state);
  ASSERT_TRUE(eventually([&] { return sidecar.is_queued(Write::state); }));
  EXPECT_FALSE(sidecar.allocate());
  sidecar.release(Write::state);
  EXPECT_TRUE(reaches(sidecar, "Shutdown"));
}

TEST(UnderAgones, ServerTicksAndStopsWhileItsSidecarIsStuck) {
  const StandInSidecar sidecar(StandInSidecar::Mood::stuck);
  ServerProcess server(beside(sidecar));
  ASSERT_TRUE(eventually([&] { return sidecar.record().calls > 0; }));

  const double ticks = server.metric("homing_ticks_total");
  EXPECT_TRUE(eventually([&] { return server.metric("homing_ticks_total") > ticks + 60; }));
  EXPECT_EQ(sidecar.record().health_pings, 0);
  EXPECT_EQ(server.stop(), 0);
}

TEST(Operating, HealthCommandFollowsTheServer) {
  ServerProcess server;
  EXPECT_TRUE(eventually([&] { return health_of(server) == 0; }));

  server.process().signal(SIGSTOP);
  EXPECT_EQ(health_of(server), 1);
  server.process().signal(SIGCONT);
  EXPECT_TRUE(eventually([&] { return health_of(server) == 0; }));
}

void expect_health_and_exit_beside_idle_callers(ServerProcess& server, std::size_t count) {
  ASSERT_TRUE(eventually([&] { return health_of(server) == 0; }));
  std::vector<Descriptor> callers(count);
  std::ranges::generate(callers, [&] { return connect_socket(SOCK_STREAM, server.admin_port()); });
  EXPECT_EQ(health_of(server), 0);

  // This one sends a header without end, for as long as the server lives.
  const Descriptor slow = connect_socket(SOCK_STREAM, server.admin_port());
  const std::string_view opening = "GET /healthz HTTP/1.1\r\nX: ";
  ASSERT_GT(send(slow.get(), opening.data(), opening.size(), MSG_NOSIGNAL), 0);
  EXPECT_EQ(health_of(server), 0);
  server.process().signal(SIGTERM);
  EXPECT_TRUE(eventually([&] {
    send(slow.get(), "x", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    return !server.process().running();
  }));
}

TEST(Operating, IdleAndSlowCallersHoldUpNeitherHealthNorExit) {
  ServerProcess server;
  expect_health_and_exit_beside_idle_callers(server, 16);
}

TEST(Operating, IdleCallersWhoTakeTheLastDescriptorsGiveWayToAHealthCheck) {
  const auto restrict = [] {
    const rlimit low{64, 64};
    setrlimit(RLIMIT_NOFILE, &low);
  };
  ServerProcess server({.process = {.prepare = restrict}});
  expect_health_and_exit_beside_idle_callers(server, 300);
}

TEST(Operating, EveryLineOfAJsonLogParsesAndNoneHoldsTheSecret) {
  Process server({program("homing-server"), "--port", "0", "--admin-port", "0", "--threads", "1"},
                 {.environment = {"HOMING_LOG__FORMAT=json", "HOMING_LOG__LEVEL=debug",
                                  "HOMING_AUTH__SECRET=hunter2"}});
  ASSERT_TRUE(server.wait_for_log("listening"));
  server.signal(SIGTERM);
  ASSERT_EQ(server.wait(), 0);

  std::istringstream lines(server.log());
  for (std::string line; std::getline(lines, line);) {
    EXPECT_TRUE(nlohmann::json::accept(line)) << line;
    EXPECT_EQ(line.find("hunter2"), std::string::npos) << line;
  }
}

}  // namespace
}  // namespace homing::test
