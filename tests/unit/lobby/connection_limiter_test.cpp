#include "lobby/connection_limiter.hpp"

#include <arpa/inet.h>
#include <gtest/gtest.h>

namespace homing {
namespace {

IpAddress ip(const std::string& text) {
  IpAddress address{};
  const std::string v6 = text.find(':') == std::string::npos ? "::ffff:" + text : text;
  EXPECT_EQ(inet_pton(AF_INET6, v6.c_str(), address.data()), 1) << text;
  return address;
}

class ConnectionLimiterTest : public testing::Test {
 protected:
  ConnectionId newest() const { return ConnectionId{connections}; }

  std::optional<ConnectionId> arrive() { return limiter.arrive(ConnectionId{++connections}, now); }

  bool lets_in(const std::string& address) {
    arrive();
    const bool allowed =
        !limiter.begin_handshake(newest()) && !limiter.count_address(newest(), ip(address));
    if (!allowed) {
      limiter.forget(newest());
    }
    return allowed;
  }

  Limits limits;
  ConnectionLimiter limiter{limits};
  Time now;
  std::uint64_t connections = 0;
};

TEST(Addresses, PrivateRangesEndWhereTheyShould) {
  for (const char* address : {"127.0.0.2", "10.1.2.3", "172.16.0.1", "172.31.255.255",
                              "192.168.0.1", "100.64.0.1", "::1", "fd00::2", "fe80::1"}) {
    EXPECT_TRUE(is_private_address(ip(address))) << address;
  }
  for (const char* address : {"192.0.2.1", "172.15.0.1", "172.32.0.1", "192.169.0.1", "100.128.0.1",
                              "2001:db8::1", "2001:db8::ffff:10.0.0.1"}) {
    EXPECT_FALSE(is_private_address(ip(address))) << address;
  }
}

TEST_F(ConnectionLimiterTest, LimitsAnAddressUntilOneOfItsConnectionsGoes) {
  limits.connections_per_address = 1;
  EXPECT_TRUE(lets_in("192.0.2.1"));
  limiter.admit(newest());
  EXPECT_FALSE(lets_in("192.0.2.1"));
  EXPECT_TRUE(lets_in("192.0.2.2"));
  limiter.begin_leaving(ConnectionId{1}, now);
  EXPECT_TRUE(lets_in("192.0.2.1"));
  limiter.forget(ConnectionId{1});
  EXPECT_FALSE(lets_in("192.0.2.1"));
}

TEST_F(ConnectionLimiterTest, CountsAnIpv6SubnetAsOneAddress) {
  limits.connections_per_address = 1;
  EXPECT_TRUE(lets_in("2001:db8:0:1::1"));
  EXPECT_FALSE(lets_in("2001:db8:0:1::2"));
  EXPECT_TRUE(lets_in("2001:db8:0:2::1"));
}

TEST_F(ConnectionLimiterTest, ExemptsPrivateAddressesUnlessToldNotTo) {
  limits.connections_per_address = 1;
  EXPECT_TRUE(lets_in("10.0.0.1"));
  EXPECT_TRUE(lets_in("10.0.0.1"));
  limits.exempt_private_addresses = false;
  EXPECT_TRUE(lets_in("10.0.0.2"));
  EXPECT_FALSE(lets_in("10.0.0.2"));
}

TEST_F(ConnectionLimiterTest, LimitsPendingHandshakes) {
  limits.pending_handshakes = 1;
  EXPECT_TRUE(lets_in("10.0.0.1"));
  EXPECT_FALSE(lets_in("10.0.0.2"));
  limiter.admit(ConnectionId{1});
  EXPECT_TRUE(lets_in("10.0.0.2"));
}

TEST_F(ConnectionLimiterTest, SilentConnectionsPushOutOnlyEachOther) {
  limits.pending_handshakes = 2;
  EXPECT_TRUE(lets_in("10.0.0.1"));
  EXPECT_EQ(arrive(), std::nullopt);
  EXPECT_EQ(arrive(), std::nullopt);
  EXPECT_EQ(arrive(), ConnectionId{2});
  EXPECT_EQ(limiter.pending_handshakes(), 1);
}

TEST_F(ConnectionLimiterTest, HandshakeTimeCountsFromConnecting) {
  limits.handshake_seconds = 5;
  arrive();
  lets_in("10.0.0.1");
  lets_in("10.0.0.1");
  limiter.admit(newest());
  EXPECT_TRUE(limiter.overdue(now + from_seconds(4.9)).empty());
  EXPECT_EQ(limiter.overdue(now + from_seconds(5)),
            (std::vector{ConnectionId{1}, ConnectionId{2}}));
}

TEST_F(ConnectionLimiterTest, LeavingIsLimitedInTimeAndNumber) {
  for (std::uint64_t id = 2; id < ConnectionLimiter::kMaxLeaving + 2; ++id) {
    ASSERT_EQ(limiter.begin_leaving(ConnectionId{id}, now), std::nullopt);
  }
  EXPECT_EQ(limiter.overdue(now + ConnectionLimiter::kLeavingTime).size(),
            ConnectionLimiter::kMaxLeaving);
  EXPECT_EQ(limiter.begin_leaving(ConnectionId{1}, now), ConnectionId{2});
}

}  // namespace
}  // namespace homing
