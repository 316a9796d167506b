#include "ops/admin.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "end-to-end/support/sockets.hpp"
#include "unit/ops/http_peers.hpp"
#include "unit/ops/staged_monitor.hpp"
#include "unit/ops/stand_in_control.hpp"

namespace homing {
namespace {

class AdminPort : public testing::Test {
 protected:
  std::string get(const std::string& path) {
    const AdminReply reply = ask_admin(admin.port(), path);
    return std::to_string(reply.status) + " " + reply.body;
  }

  Descriptor begin_request(std::string_view bytes) {
    Descriptor caller = test::connect_socket(SOCK_STREAM, admin.port());
    send_all(caller, bytes);
    return caller;
  }

  static void send_all(const Descriptor& caller, std::string_view bytes) {
    EXPECT_EQ(send(caller.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL), std::ssize(bytes));
  }

  /// Such as "200".
  static std::string status_read_by(const Descriptor& caller) {
    const std::string reply = test::read_to_end(caller);
    return reply.starts_with("HTTP/1.1 ") ? reply.substr(9, 3) : reply;
  }

  StagedMonitor monitor;
  StandInControl control;
  HttpServer admin = serve_admin_port({.server = {.admin_port = 0}}, monitor, control);
};

TEST(Health, NeedsEveryThreadToHaveReportedLately) {
  const Time start = Time{} + std::chrono::milliseconds(1);
  const Time later = start + kStallLimit;
  Monitor monitor(1, {});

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

TEST_F(AdminPort, OneOverloadedWorkerMakesItUnreadyUntilThatEnds) {
  for (const double pressure : {0.4, 0.6, 0.0}) {
    HostStats stats;
    stats.pressure = pressure;
    monitor.report(1, stats, {});
    EXPECT_EQ(get("/readyz"), pressure == 0.6 ? "503 overloaded\n" : "200 ok\n");
    EXPECT_EQ(get("/healthz"), "200 ok\n");
  }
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

TEST_F(AdminPort, AnswersOthersWhileSlowCallersAreStillSending) {
  std::vector<Descriptor> slow(32);
  std::ranges::generate(slow, [&] { return begin_request("GET /hea"); });
  EXPECT_EQ(get("/healthz"), "200 ok\n");

  // They were not given up to make way.
  for (const Descriptor& caller : slow) {
    send_all(caller, "lthz?verbose HTTP/1.0\r\n\r\n");
    EXPECT_EQ(status_read_by(caller), "200");
  }
}

TEST_F(AdminPort, ClosesTheOldestOfTooManyIdleCallers) {
  std::vector<Descriptor> idle(2 * HttpServer::kMaxConnections);
  std::ranges::generate(idle, [&] { return begin_request(""); });
  EXPECT_EQ(get("/healthz"), "200 ok\n");

  char byte = 0;
  EXPECT_EQ(recv(idle.front().get(), &byte, 1, MSG_DONTWAIT), 0);
  EXPECT_EQ(recv(idle.back().get(), &byte, 1, MSG_DONTWAIT), -1);
}

TEST_F(AdminPort, RefusesWhatIsNotHttpOrIsTooLong) {
  const std::string padding(kMaxHttpRequestBytes, 'a');
  EXPECT_EQ(status_read_by(begin_request("\x16\x03\x01")), "400");
  EXPECT_EQ(status_read_by(begin_request("GET /" + padding)), "413");
  EXPECT_EQ(
      status_read_by(begin_request("POST / HTTP/1.1\r\nContent-Length: 99999\r\n\r\n" + padding)),
      "413");
  EXPECT_EQ(status_read_by(begin_request("POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}")), "405");
}

TEST_F(AdminPort, AnswersHeadWithoutABody) {
  const std::string reply = test::read_to_end(begin_request("HEAD /healthz HTTP/1.1\r\n\r\n"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "Content-Length: 3\r\n", reply);
  EXPECT_TRUE(reply.ends_with("\r\n\r\n")) << reply;
}

TEST_F(AdminPort, PortInUseIsAnError) {
  try {
    const HttpServer second =
        serve_admin_port({.server = {.admin_port = admin.port()}}, monitor, control);
    FAIL() << "two servers share a port";
  } catch (const std::runtime_error& error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, std::to_string(admin.port()), error.what());
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "in use", error.what());
  }
}

// Anything built on select() fails once a thousand clients hold the low descriptors.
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
