#include "ops/agones.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "settings/load.hpp"
#include "unit/ops/http_peers.hpp"
#include "unit/ops/staged_monitor.hpp"

namespace homing {
namespace {

using Mood = StandInSidecar::Mood;
using Write = StandInSidecar::Write;

class Agones : public testing::Test {
 protected:
  void start(float empty_seconds = 0) {
    link.emplace(sidecar.port(), AgonesSettings{empty_seconds}, monitor);
  }

  bool reaches(const std::string& state) {
    return comes_true([&] { return sidecar.record().state == state; });
  }

  /// Each round opens with a health ping, so two of them enclose a whole one.
  void wait_for_a_whole_round() {
    const int pings = sidecar.record().health_pings;
    ASSERT_TRUE(comes_true([&] { return sidecar.record().health_pings >= pings + 2; }));
  }

  StagedMonitor monitor;
  StandInSidecar sidecar;
  std::optional<AgonesLink> link;
};

TEST_F(Agones, BecomesReadyOnceWithItsFingerprintAndStaysUntilAllocated) {
  start();
  ASSERT_TRUE(reaches("Ready"));
  wait_for_a_whole_round();

  EXPECT_EQ(sidecar.record().fingerprint_when_ready, "ab12");
  EXPECT_EQ(sidecar.record().ready_calls, 1);
  EXPECT_EQ(sidecar.record().state, "Ready");
}

TEST_F(Agones, CountersFollowSeatsAndRooms) {
  start();
  ASSERT_TRUE(comes_true([&] { return sidecar.record().players == 0; }));

  monitor.stage({StagedMonitor::room("a", 2), StagedMonitor::room("b", 3)}, {.seats = 250});
  EXPECT_TRUE(
      comes_true([&] { return sidecar.record().players == 250 && sidecar.record().rooms == 2; }));

  monitor.stage({}, {.seats = 300});
  EXPECT_TRUE(comes_true([&] { return sidecar.record().players == 256; })) << "its capacity";
}

TEST_F(Agones, ShutsDownOnceAllocatedAndEmpty) {
  monitor.stage({StagedMonitor::room("a", 1)}, {.seats = 1});
  start(0.5F);
  ASSERT_TRUE(reaches("Ready"));
  sidecar.allocate();
  wait_for_a_whole_round();
  wait_for_a_whole_round();
  EXPECT_EQ(sidecar.record().state, "Allocated");

  monitor.stage({});
  EXPECT_TRUE(reaches("Shutdown"));
}

TEST_F(Agones, AnAllocationThatBeatsTheWithdrawalCallsOffTheShutdown) {
  start(1);
  ASSERT_TRUE(reaches("Ready"));
  ASSERT_TRUE(comes_true([&] { return !sidecar.is_queued(Write::label); }));
  sidecar.hold(Write::label);
  ASSERT_TRUE(sidecar.allocate());
  ASSERT_TRUE(comes_true([&] { return sidecar.is_queued(Write::label); }));
  wait_for_a_whole_round();

  // Both are stored between two rounds, so the server first sees them together.
  sidecar.set_mood(Mood::stuck);
  ASSERT_TRUE(sidecar.allocate());
  sidecar.release(Write::label);
  ASSERT_TRUE(comes_true([&] { return sidecar.record().available == "false"; }));
  sidecar.hold(Write::state);
  sidecar.set_mood(Mood::normal);

  ASSERT_TRUE(comes_true([&] { return sidecar.is_queued(Write::label); }));
  monitor.stage({}, {.seats = 1});
  EXPECT_TRUE(comes_true([&] { return sidecar.record().available == "true"; }));
  EXPECT_FALSE(sidecar.is_queued(Write::state));
  EXPECT_EQ(sidecar.record().state, "Allocated");
}

TEST_F(Agones, PublishesARenewedFingerprint) {
  start();
  ASSERT_TRUE(reaches("Ready"));
  monitor.publish_certificate({.fingerprint = "cd34"});
  EXPECT_TRUE(comes_true([&] { return sidecar.record().fingerprint == "cd34"; }));
}

TEST_F(Agones, WaitsForPlayersWhoAreOnTheirWay) {
  start(3600);
  ASSERT_TRUE(reaches("Ready"));
  sidecar.allocate();
  wait_for_a_whole_round();

  EXPECT_EQ(sidecar.record().state, "Allocated");
}

TEST_F(Agones, SendsNoHealthWhileARoomIsStuck) {
  // A second link, of a server that ticks, shows that there was time to send some.
  StandInSidecar stuck_servers_sidecar;
  StagedMonitor stuck;
  stuck.stage({StagedMonitor::room("a", 1, std::chrono::steady_clock::now() - kStallLimit)});
  const AgonesLink stuck_link(stuck_servers_sidecar.port(), {}, stuck);
  start();
  wait_for_a_whole_round();
  EXPECT_EQ(stuck_servers_sidecar.record().calls, 0);

  stuck.stage({});
  EXPECT_TRUE(comes_true([&] { return stuck_servers_sidecar.record().health_pings > 0; }));
}

TEST_F(Agones, KeepsTryingASidecarThatIsNotUpYet) {
  sidecar.set_mood(Mood::hanging_up);
  start();
  ASSERT_TRUE(comes_true([&] { return sidecar.record().calls >= 2; }));

  sidecar.set_mood(Mood::normal);
  EXPECT_TRUE(reaches("Ready"));
}

TEST_F(Agones, FleetWithoutCountersStillWorks) {
  sidecar.set_mood(Mood::without_counters);
  start();

  EXPECT_TRUE(reaches("Ready"));
}

TEST_F(Agones, LostReplyToReadyDoesNotUndoAnAllocation) {
  sidecar.set_mood(Mood::losing_ready_replies);
  start(3600);
  ASSERT_TRUE(reaches("Allocated"));
  wait_for_a_whole_round();

  EXPECT_EQ(sidecar.record().ready_calls, 1);
}

TEST(AgonesPort, ComesFromTheEnvironment) {
  setenv("AGONES_SDK_HTTP_PORT", "9358", 1);
  EXPECT_EQ(agones_port_from_environment(), 9358);
  setenv("AGONES_SDK_HTTP_PORT", "99999", 1);
  EXPECT_THROW(agones_port_from_environment(), SettingsError);
  unsetenv("AGONES_SDK_HTTP_PORT");
  EXPECT_EQ(agones_port_from_environment(), std::nullopt);
}

}  // namespace
}  // namespace homing
