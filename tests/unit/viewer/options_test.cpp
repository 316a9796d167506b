#include <gtest/gtest.h>

#include <stdexcept>

#include "options/client_flags.hpp"
#include "options/net_conditions.hpp"

namespace homing {
namespace {

std::string net_fault(std::string_view text) {
  try {
    parse_net_conditions(text);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "accepted";
}

TEST(NetConditions, EveryKeyIsRead) {
  const NetConditions net =
      parse_net_conditions("latency=75, jitter=15,loss=2.5,duplicate=1,seed=9");
  EXPECT_EQ(net.latency_ms, 75);
  EXPECT_EQ(net.jitter_ms, 15);
  EXPECT_EQ(net.loss_percent, 2.5);
  EXPECT_EQ(net.duplicate_percent, 1);
  EXPECT_EQ(net.seed, 9U);
}

TEST(NetConditions, AFaultIsNamed) {
  EXPECT_EQ(net_fault("loss=101"), R"(loss must be a number from 0 to 100 (percent), not "101")");
  EXPECT_EQ(net_fault("loss=1,loss=2"), "loss is given twice");
  EXPECT_TRUE(net_fault("lag=5").starts_with(R"(unknown key "lag")"));
  EXPECT_TRUE(net_fault("75").starts_with("expected KEY=NUMBER"));
  for (const char* text : {"latency=nan", "latency=-1", "latency=75ms", "latency="}) {
    EXPECT_TRUE(net_fault(text).starts_with("latency must be")) << text;
  }
}

TEST(ClientFlags, OnlyThoseGivenOverride) {
  const ClientOptions options =
      with_flags({.room = "scenario", .transport = Transport::udp},
                 {.transport = Transport::automatic, .mode = "duel", .ship_class = "mech"});
  EXPECT_EQ(options.ship_class, "mech");
  EXPECT_EQ(options.room, "scenario");
  EXPECT_EQ(options.mode, "duel");
  EXPECT_EQ(options.transport, Transport::automatic);
}

}  // namespace
}  // namespace homing
