#include "ops/admin.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "unit/ops/http_peers.hpp"
#include "unit/ops/staged_monitor.hpp"

namespace homing {
namespace {

class AdminPort : public testing::Test {
 protected:
  std::string get(const std::string& path) {
    const AdminReply reply = ask_admin(admin.port(), path);
    return std::to_string(reply.status) + " " + reply.body;
  }

  StagedMonitor monitor;
  AdminServer admin{{.admin_port = 0}, monitor};
};

TEST(Health, NeedsEveryThreadToHaveReportedLately) {
  const Time start = Time{} + std::chrono::milliseconds(1);
  const Time later = start + kStallLimit;
  Monitor monitor(1, "");

  monitor.publish_lobby({}, start);
  EXPECT_FALSE(monitor.ticking(start));
  monitor.worker(0).publish({}, {}, start);
  EXPECT_TRUE(monitor.ticking(start));

  monitor.worker(0).publish({}, {}, later);
  EXPECT_FALSE(monitor.ticking(later));
  monitor.publish_lobby({}, later);
  EXPECT_TRUE(monitor.ticking(later));
}

TEST_F(AdminPort, HealthFailsWhenAnyRoomStopsTicking) {
  EXPECT_EQ(get("/healthz"), "200 ok\n");
  EXPECT_EQ(health_problem({.admin_bind = "::", .admin_port = admin.port()}), std::nullopt);

  const Time long_ago = std::chrono::steady_clock::now() - kStallLimit;
  monitor.stage({StagedMonitor::room("busy", 1), StagedMonitor::room("stuck", 1, long_ago)});

  EXPECT_EQ(get("/healthz"), "503 not ticking\n");
  EXPECT_EQ(get("/readyz"), "503 not ticking\n");
  EXPECT_EQ(health_problem({.admin_port = admin.port()}), "the server is not ticking (HTTP 503)");
}

TEST_F(AdminPort, FullOrDrainingServerIsHealthyButNotReady) {
  EXPECT_EQ(get("/readyz"), "200 ok\n");
  monitor.stage({}, {.full = true});
  EXPECT_EQ(get("/readyz"), "503 full\n");
  monitor.begin_drain();
  EXPECT_EQ(get("/readyz"), "503 draining\n");
  EXPECT_EQ(get("/healthz"), "200 ok\n");
}

TEST_F(AdminPort, ListsRoomsOfAllWorkersWithTheirNamesAsText) {
  monitor.report(1, {}, {StagedMonitor::room("\"<b>部屋", 3)});

  const auto rooms = nlohmann::json::parse(ask_admin(admin.port(), "/rooms").body);

  ASSERT_EQ(rooms.size(), 2U);
  EXPECT_EQ(rooms[0]["name"], "\"<b>部屋");
  EXPECT_EQ(rooms[0]["players"], 3);
  EXPECT_EQ(rooms[1]["name"], "default");
}

TEST_F(AdminPort, IsReadOnly) {
  EXPECT_EQ(ask_admin(admin.port(), "/rooms", "POST").status, 405);
  EXPECT_EQ(ask_admin(admin.port(), "/healthz", "HEAD").status, 200);
  EXPECT_EQ(ask_admin(admin.port(), "/").status, 404);
}

TEST_F(AdminPort, PortInUseIsAnError) {
  try {
    const AdminServer second({.admin_port = admin.port()}, monitor);
    FAIL() << "two servers share a port";
  } catch (const std::runtime_error& error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, std::to_string(admin.port()), error.what());
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "in use", error.what());
  }
}

// A build of httplib that uses select() fails once a thousand clients hold the low descriptors.
TEST_F(AdminPort, AnswersWhileOverAThousandDescriptorsAreOpen) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max<rlim_t>(limit.rlim_cur, 2 * FD_SETSIZE);
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0) {
    GTEST_SKIP() << "the descriptor limit is too low";
  }
  std::vector<int> descriptors(FD_SETSIZE);
  std::ranges::generate(descriptors, [] { return dup(STDERR_FILENO); });

  EXPECT_EQ(get("/healthz"), "200 ok\n");
  std::ranges::for_each(descriptors, close);
}

}  // namespace
}  // namespace homing
