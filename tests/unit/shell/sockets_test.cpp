#include <gtest/gtest.h>
#include <netinet/udp.h>

#include <algorithm>

#include "client/shell/datagram_socket.hpp"
#include "client/shell/server_address.hpp"
#include "unit/shell/polling.hpp"

namespace homing {
namespace {

using Udp = asio::ip::udp;

TEST(ServerAddress, TakesNamesAddressesAndBrackets) {
  EXPECT_EQ(to_text(parse_server_address("game.example:9000")), "game.example:9000");
  EXPECT_EQ(to_text(parse_server_address("127.0.0.1")), "127.0.0.1:7777");
  EXPECT_EQ(to_text(parse_server_address("[::1]")), "[::1]:7777");
  EXPECT_EQ(parse_server_address("[fe80::1%eth0]:65535").host, "fe80::1%eth0");
}

TEST(ServerAddress, RefusesWhatCannotBeDialled) {
  for (const char* text : {"", ":7777", "a:", "a:0", "a:65536", "a:-1", "a:7x", "::1", "::1:7777",
                           "[::1", "[::1]7777", "[]:1", "a b:1", "udp://a:1"}) {
    EXPECT_THROW(parse_server_address(text), std::invalid_argument) << text;
  }
}

TEST(EventLoop, AnAlarmCutsTheWaitShortAndNeverRingsEarly) {
  EventLoop loop;
  const Time when = Time::clock::now() + std::chrono::milliseconds(5);
  Time rang{};
  EventLoop::Alarm idle(loop, [](Time) { FAIL(); });
  EventLoop::Alarm alarm(loop, [&](Time now) { rang = now; });
  alarm.set(Time{});
  alarm.set(when);
  while (rang == Time{}) {
    loop.poll(std::chrono::hours(1));
  }
  EXPECT_GE(rang, when);
}

TEST(DatagramSocket, SurvivesAClosedPortAndDropsOversizedDatagrams) {
  EventLoop loop;
  Udp::socket server(loop.io(), {asio::ip::address_v4::loopback(), 0});
  const Udp::endpoint address = server.local_endpoint();
  std::vector<std::size_t> sizes;
  DatagramSocket client(loop, address, [&](std::span<const Bytes> train) {
    std::ranges::transform(train, std::back_inserter(sizes), &Bytes::size);
  });
  const std::vector<std::uint8_t> bytes(2000);

  // A socket that is connected elsewhere keeps the port, and strangers get "port unreachable".
  server.connect(address);
  client.send(Bytes(bytes).first(1));
  loop.poll(kPollStep);
  client.send(Bytes(bytes).first(1));
  server = Udp::socket(loop.io());
  server = Udp::socket(loop.io(), address);

  client.send(Bytes(bytes).first(2));
  ASSERT_TRUE(soon([&] { return server.available() > 0; }));
  std::array<std::uint8_t, 8> buffer{};
  Udp::endpoint sender;
  EXPECT_EQ(server.receive_from(asio::buffer(buffer), sender), 2U);

  server.send_to(asio::buffer(bytes), sender);
  server.send_to(asio::buffer(bytes, kMaxDatagramBytes), sender);
  ASSERT_TRUE(soon([&] {
    loop.poll(kPollStep);
    return !sizes.empty();
  }));
  EXPECT_EQ(sizes, std::vector{kMaxDatagramBytes});
}

TEST(DatagramSocket, CutsATrainBackIntoItsDatagrams) {
  EventLoop loop;
  Udp::socket server(loop.io(), {asio::ip::address_v4::loopback(), 0});
  std::vector<std::string> received;
  DatagramSocket client(loop, server.local_endpoint(), [&](std::span<const Bytes> train) {
    for (const Bytes datagram : train) {
      received.emplace_back(datagram.begin(), datagram.end());
    }
  });
  std::array<std::uint8_t, 1> knock{};
  client.send(knock);
  Udp::endpoint sender;
  server.receive_from(asio::buffer(knock), sender);

  const int bytes_each = 4;
  ASSERT_EQ(setsockopt(server.native_handle(), SOL_UDP, UDP_SEGMENT, &bytes_each, sizeof(int)), 0);
  server.send_to(asio::buffer(std::string("one two end")), sender);
  server.send_to(asio::buffer(std::string("x")), sender);
  ASSERT_TRUE(soon([&] {
    loop.poll(kPollStep);
    return received.size() >= 4;
  }));
  EXPECT_EQ(received, (std::vector<std::string>{"one ", "two ", "end", "x"}));
}

}  // namespace
}  // namespace homing
