#include <gtest/gtest.h>
#include <sys/socket.h>

#include "bots/play/websocket_layer.hpp"
#include "end-to-end/party.hpp"
#include "web/downloads.hpp"

namespace homing::test {
namespace {

Player& join_by_websocket(Party& party, ClientOptions options) {
  options.transport = Transport::tcp;
  Player& player = party.add(options);
  StreamLayer::install(player.client, bots::make_websocket_layer);
  EXPECT_TRUE(party.play_until([&] { return !player.is(ClientState::connecting); }));
  return player;
}

Descriptor connect_and_send(const ServerProcess& server, const std::string& text,
                            const char* from = kLoopback) {
  Descriptor socket = connect_socket(SOCK_STREAM, server.port(), kLoopback, from);
  EXPECT_GT(send(socket.get(), text.data(), text.size(), MSG_NOSIGNAL), 0);
  return socket;
}

/// Waits only for the response's first line.
int http_status_from(const Descriptor& socket) {
  std::string start(std::string_view("HTTP/1.1 200").size(), '0');
  recv(socket.get(), start.data(), start.size(), MSG_WAITALL);
  return std::stoi(start.substr(start.size() - 3));
}

TEST(Web, AWebSocketClientPlaysBesideAUdpOneAndResumes) {
  const ServerProcess server({.toml = kShootingRange});
  Party party;
  const Player& native = party.join({.server = server.address(), .transport = Transport::udp});
  Player& web = join_by_websocket(party, {.server = server.address()});
  const MissileId missile = party.shoot_drone(web);
  ASSERT_NE(missile, MissileId::none);
  EXPECT_TRUE(party.play_until([&] { return !native.events_of(missile, EventType::hit).empty(); }));
  EXPECT_EQ(server.metric("homing_websockets"), 1);

  const ShipId ship = web.client.status().ship;
  web.client.drop();
  EXPECT_TRUE(party.play_until([&] { return server.metric("homing_resumes_total") == 1; }));
  EXPECT_NE(party.shoot_drone(web), MissileId::none);
  EXPECT_EQ(web.client.status().ship, ship);
  web.client.leave();
  EXPECT_TRUE(eventually([&] { return server.metric("homing_websockets") == 0; }));
}

TEST(Web, AWebSocketClientMeetsTokensAndLimits) {
  const ServerProcess server(
      {.toml = "[auth]\nsecret = '" + std::string(40, 's') +
               "'\n[limits]\nconnections_per_address = 1\nexempt_private_addresses = false\n"
               "handshake_seconds = 60"});
  EXPECT_EQ(http_get(server.port(), "/info").body,
            R"({"modes":["default"],"token_required":true})");
  Party party;
  const auto refusal = [&] {
    return join_by_websocket(party, {.server = server.address()}).client.status().close_reason;
  };
  EXPECT_EQ(refusal(), "bad_token");

  const Descriptor neighbour = connect_and_send(server, "GET ");
  ASSERT_TRUE(eventually([&] { return server.metric("homing_pending_handshakes") == 1; }));
  EXPECT_EQ(refusal(), "too_many_connections");
}

TEST(Web, SwitchedOffThePortSpeaksOnlyTheGame) {
  const ServerProcess server({.toml = "[web]\nenabled = false"});
  EXPECT_EQ(http_get(server.port(), "/info").status, 0);
  Party party;
  EXPECT_TRUE(party.join({.server = server.address()}).is(ClientState::playing));
}

TEST(Web, SlowOversizedAndMalformedRequestsAreRefused) {
  const ServerProcess server({.toml = "[limits]\nhandshake_seconds = 3"});
  const auto status = [&](const std::string& text) {
    return http_status_from(connect_and_send(server, text));
  };
  EXPECT_EQ(status("GET / HTTP/1.1\r\nCookie: " + std::string(20000, 'c')), 413);
  EXPECT_EQ(status("POST / HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n"), 413);
  EXPECT_EQ(status("POST / HTTP/1.1\r\n\r\n"), 405);
  EXPECT_EQ(status("GET / NONSENSE\r\n\r\n"), 400);
  EXPECT_EQ(status("GET / HTTP/1.1\r\nHost: local"), 408);
  EXPECT_EQ(server.metric("homing_http_responses_total", "4xx"), 5);
}

TEST(Web, StalledDownloadsMakeWayAndLeaveTheGameAlone) {
  const ScratchFolder page;
  const std::string large(8 << 20, 'x');
  page.write("large.bin", large);
  const ServerProcess server(
      {.toml = kShootingRange + "[web]\ndirectory = '" + page.path().string() + "'"});

  std::vector<Descriptor> stalled;
  while (stalled.size() < Downloads::kMaxDownloads) {
    stalled.push_back(connect_and_send(server, "GET /large.bin HTTP/1.1\r\n\r\n"));
    ASSERT_EQ(http_status_from(stalled.back()), 200);
  }
  Party party;
  EXPECT_NE(party.shoot_drone(join_by_websocket(party, {.server = server.address()})),
            MissileId::none);
  EXPECT_TRUE(eventually([&] { return http_get(server.port(), "/large.bin").body == large; }));
  EXPECT_GE(server.metric("homing_cut_downloads_total"), 1);
}

TEST(Web, BrowsersHandshakesSucceedOrAreCountedAsFailed) {
  const ScratchFolder page;
  page.write("index.html", "page;");
  const ServerProcess server({.toml = "[limits]\nhandshake_seconds = 60\n[web]\ndirectory = '" +
                                      page.path().string() + "'"});
  const Finished curl = run({"curl", "--silent", "--insecure", "--parallel", "--parallel-immediate",
                             "https://" + server.address() + "/?[1-20]"});
  EXPECT_EQ(occurrences(curl.output, "page;"), 20U);

  read_to_end(connect_and_send(server, "\x16 not TLS, but http/1.1"));
  EXPECT_TRUE(eventually([&] { return server.metric("homing_failed_handshakes_total") == 1; }));
}

TEST(Web, OnlyATrustedProxyNamesTheClient) {
  const ServerProcess server({.toml = "[server]\ntrusted_proxies = ['127.0.0.1']\n"
                                      "[web]\nplaintext = true\n"
                                      "[limits]\nconnections_per_address = 1\n"
                                      "handshake_seconds = 60"});
  const Descriptor holder = connect_and_send(server, "PROXY TCP4 192.0.2.1 127.0.0.1 1 2\r\nGET ");
  ASSERT_TRUE(eventually([&] { return server.metric("homing_pending_handshakes") == 1; }));

  const auto status_for = [&](const std::string& client, const char* from) {
    return http_status_from(connect_and_send(
        server, "GET /info HTTP/1.1\r\nX-Forwarded-For: " + client + "\r\n\r\n", from));
  };
  EXPECT_EQ(status_for("192.0.2.1", kLoopback), 429);
  EXPECT_TRUE(server.wait_for_log("refused 192.0.2.1"));
  EXPECT_EQ(status_for("192.0.2.1, 192.0.2.2", kLoopback), 200);
  EXPECT_EQ(status_for("192.0.2.1", "127.0.0.2"), 200);
}

}  // namespace
}  // namespace homing::test
