#include <gtest/gtest.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "end-to-end/support/server_process.hpp"
#include "unit/ops/http_peers.hpp"

namespace homing::test {
namespace {

ServerSetup beside(const StandInSidecar& sidecar) {
  return {.toml = "agones.empty_seconds = 0.5",
          .process = {.environment = {"AGONES_SDK_HTTP_PORT=" + std::to_string(sidecar.port())}}};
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
  const auto health = [&server] {
    return run({program("homing-server"), "health", "--admin-port",
                std::to_string(server.admin_port())})
        .exit_code;
  };
  EXPECT_TRUE(eventually([&] { return health() == 0; }));

  server.process().signal(SIGSTOP);
  EXPECT_EQ(health(), 1);
  server.process().signal(SIGCONT);
  EXPECT_TRUE(eventually([&] { return health() == 0; }));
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
