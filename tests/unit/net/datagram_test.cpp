#include <gtest/gtest.h>
#include <netinet/udp.h>
#include <sys/syscall.h>

#include <thread>

#include "end-to-end/support/failing_call.hpp"
#include "end-to-end/support/process.hpp"
#include "end-to-end/support/sockets.hpp"
#include "net/datagram_receiver.hpp"
#include "net/datagram_sender.hpp"
#include "net/game_port.hpp"

namespace homing {
namespace {

/// The parameter is the address that the server binds.
class Datagrams : public testing::TestWithParam<const char*> {
 protected:
  /// A client of its own for each call, and the route that its datagram came by.
  std::pair<Descriptor, Route> dial(const char* host = test::kLoopback) {
    Descriptor client = test::connect_socket(SOCK_DGRAM, port.address.port(), host);
    ::send(client.get(), "hi", 2, 0);
    std::span<const ReceivedDatagram> got;
    std::error_code error;
    if (!test::eventually([&] { return !(got = receiver.receive(error)).empty(); })) {
      throw std::runtime_error("the datagram did not come");
    }
    return {std::move(client), got.front().route};
  }

  /// Each datagram is filled with its number, so that a wrong cut shows.
  void expect_delivery(const Descriptor& client, const Route& route,
                       const std::vector<std::size_t>& sizes) {
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      sender.send(route, std::vector<std::uint8_t>(sizes[i], i));
    }
    sender.flush();
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      std::vector<std::uint8_t> got(2 * kMaxDatagramBytes);
      got.resize(std::max<ssize_t>(0, recv(client.get(), got.data(), got.size(), 0)));
      ASSERT_EQ(got, std::vector<std::uint8_t>(sizes[i], i)) << "datagram " << i;
    }
  }

  GamePort port = open_game_port(GetParam(), 0);
  std::atomic<std::uint64_t> failures = 0;
  DatagramReceiver receiver{port.datagrams.get()};
  DatagramSender sender{port.datagrams.get(), port.address.is_ipv6(), failures};
};

INSTANTIATE_TEST_SUITE_P(Bound, Datagrams, testing::Values("0.0.0.0", "::"),
                         [](const auto& bound) { return bound.index == 0 ? "Ipv4" : "DualStack"; });

TEST_P(Datagrams, KeepTheirSizesAndOrderThroughSegmenting) {
  const auto [client, route] = dial();
  expect_delivery(client, route, {1200, 1200, 700, 700, 1200, 40, 40, 41, 1});
  expect_delivery(client, route, std::vector<std::size_t>(70, 100));
  EXPECT_EQ(failures, 0U);
}

// A connected socket hears only from the address that it dialled.
TEST_P(Datagrams, LeaveFromTheAddressThatWasDialled) {
  for (const char* host : {"127.0.0.2", "127.0.0.1", "127.0.0.3"}) {
    const auto [client, route] = dial(host);
    expect_delivery(client, route, {100, 100, 200});
  }
}

TEST_P(Datagrams, AreResentSinglyWhenSegmentingFailsAfterItsProbe) {
  const auto [client, route] = dial();
  if (!sender.segmenting(route)) {
    GTEST_SKIP() << "this kernel cannot segment";
  }

  // The kernel refuses to segment without checksums.
  const int on = 1;
  ASSERT_EQ(setsockopt(port.datagrams.get(), SOL_SOCKET, SO_NO_CHECK, &on, sizeof on), 0);
  for (int round = 0; round < 10; ++round) {
    expect_delivery(client, route, {50, 1200, 1200, 300});
  }
  EXPECT_FALSE(sender.segmenting(route));
  EXPECT_TRUE(sender.batching());
  EXPECT_EQ(failures, 0U);
}

TEST_P(Datagrams, StaySegmentedForOthersWhenOneClientsPathRefusesIt) {
  const auto [narrow, narrow_route] = dial();
  const auto [wide, wide_route] = dial();
  if (!sender.segmenting(wide_route)) {
    GTEST_SKIP() << "this kernel cannot segment";
  }

  // Without checksums the kernel refuses to segment, as it does for a path with a small MTU.
  const int on = 1;
  const int off = 0;
  ASSERT_EQ(setsockopt(port.datagrams.get(), SOL_SOCKET, SO_NO_CHECK, &on, sizeof on), 0);
  for (int round = 0; round < 20; ++round) {
    expect_delivery(narrow, narrow_route, {1200, 1200});
  }
  ASSERT_EQ(setsockopt(port.datagrams.get(), SOL_SOCKET, SO_NO_CHECK, &off, sizeof off), 0);

  // With this option, loopback delivers a segmented packet uncut.
  ASSERT_EQ(setsockopt(wide.get(), SOL_UDP, UDP_GRO, &on, sizeof on), 0);
  sender.send(wide_route, std::vector<std::uint8_t>(1200));
  sender.send(wide_route, std::vector<std::uint8_t>(1200));
  sender.flush();
  std::vector<std::uint8_t> got(4096);
  EXPECT_EQ(recv(wide.get(), got.data(), got.size(), 0), 2400);
}

TEST_P(Datagrams, AreResentSinglyWhenBatchingStartsToFail) {
  const std::pair<Descriptor, Route> client = dial();
  expect_delivery(client.first, client.second, {10, 20});
  std::thread([&] {
    ASSERT_TRUE(test::make_call_fail(SYS_sendmmsg, ENOSYS));
    for (int round = 0; round < 10; ++round) {
      expect_delivery(client.first, client.second, {10, 1200, 1200, 30, 40});
    }
  }).join();
  EXPECT_FALSE(sender.batching());
  EXPECT_EQ(failures, 0U);
}

TEST_P(Datagrams, ToOneBadRouteHoldUpNoOthers) {
  const auto [client, route] = dial();
  Route bad = route;
  bad.remote_port = 0;
  for (int round = 0; round < 10; ++round) {
    sender.send(bad, std::vector<std::uint8_t>(10));
    expect_delivery(client, route, {10});
  }
  EXPECT_EQ(failures, 10U);
  EXPECT_TRUE(sender.batching());
}

TEST_P(Datagrams, ThatTheKernelDropsAreCounted) {
  const auto [client, route] = dial();
  const int tiny = 1;
  ASSERT_EQ(setsockopt(port.datagrams.get(), SOL_SOCKET, SO_RCVBUF, &tiny, sizeof tiny), 0);
  for (int i = 0; i < 50; ++i) {
    ::send(client.get(), "hi", 2, 0);
  }

  std::size_t read = 0;
  std::size_t dropped = 0;
  EXPECT_TRUE(test::eventually([&] {
    std::error_code error;
    read += receiver.receive(error).size();
    dropped += receiver.take_kernel_drops();
    return read + dropped == 50;
  }));
  EXPECT_GT(dropped, 0U);
}

}  // namespace
}  // namespace homing
