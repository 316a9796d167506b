#include "bots/plan.hpp"

#include <gtest/gtest.h>

#include <map>

#include "unit/bots/scripts.hpp"

namespace homing::bots {
namespace {

const std::string kTwoGroups = R"(
  group { name = "a", count = 6, room = "hall", rooms = 2, net = "loss=5", behaviour = print }
  group { name = "b", count = 2, transport = "tcp", behaviour = print })";

const std::string kRamp = R"(scenario { stages = {
  { duration = 1, target = 8 }, { duration = 2, target = 4 }, { duration = 3, target = 6 } } })";

using SeatCounts = std::map<std::string, int>;

SeatCounts by_group(std::span<const Seat> seats) {
  SeatCounts counts;
  for (const Seat& seat : seats) {
    ++counts[seat.options.name.substr(0, 1)];
  }
  return counts;
}

SeatCounts by_room(const Plan& plan) {
  SeatCounts counts;
  for (const Seat& seat : plan.seats) {
    ++counts[seat.options.room];
  }
  return counts;
}

TEST(Plan, KeepsTheMixOfGroupsAtAnySize) {
  const Scenario scenario = load_text(kTwoGroups);
  EXPECT_EQ(by_group(make_plan(scenario, {}).seats), (SeatCounts{{"a", 6}, {"b", 2}}));

  const Plan large = make_plan(scenario, {.bots = 400});
  EXPECT_EQ(by_group(large.seats), (SeatCounts{{"a", 300}, {"b", 100}}));
  EXPECT_EQ(by_group(std::span(large.seats).first(40)), (SeatCounts{{"a", 30}, {"b", 10}}));
}

TEST(Plan, FillsRoomsEvenly) {
  const Scenario scenario = load_text(kTwoGroups);
  EXPECT_EQ(by_room(make_plan(scenario, {})), (SeatCounts{{"", 2}, {"hall-1", 3}, {"hall-2", 3}}));
  EXPECT_EQ(by_room(make_plan(scenario, {.client = {.room = "x"}})), (SeatCounts{{"x", 8}}));
  EXPECT_EQ(by_room(make_plan(scenario, {.client = {.room = "x"}, .rooms = 4})),
            (SeatCounts{{"x-1", 2}, {"x-2", 2}, {"x-3", 2}, {"x-4", 2}}));
}

TEST(Plan, ScalesStagesToTheNumberOfBots) {
  const Plan plan = make_plan(load_text(kRamp + kTwoGroups), {.bots = 80});
  EXPECT_EQ(plan.stages, (std::vector<Stage>{{1, 80}, {2, 40}, {3, 60}}));
  EXPECT_EQ(bots_requested(plan), 100);
}

TEST(Plan, ADurationFlagReplacesTheStages) {
  const Plan plan = make_plan(load_text(kRamp + kTwoGroups), {.client = {.duration_seconds = 5}});
  EXPECT_EQ(plan.stages, (std::vector<Stage>{{0, 8}, {5, 8}}));
}

TEST(Plan, FlagsOverrideGroupsAndSpectatorsRunNoScript) {
  const Overrides flags{.client = {.spectate = true, .transport = Transport::udp}};
  const Plan plan = make_plan(load_text(kTwoGroups), flags);
  for (const Seat& seat : plan.seats) {
    EXPECT_EQ(seat.options.transport, Transport::udp);
    EXPECT_FALSE(seat.behaviour);
  }
}

TEST(Plan, AThresholdFlagReplacesOnlyThoseOnItsKey) {
  const Scenario scenario =
      load_text("scenario { thresholds = { 'rtt_ms.p99<1', 'valid==true' } }" + kTwoGroups);
  const Plan plan = make_plan(scenario, {.thresholds = {parse_threshold("rtt_ms.p99<9")}});
  ASSERT_EQ(plan.thresholds.size(), 2U);
  EXPECT_EQ(plan.thresholds[0].text, "valid==true");
  EXPECT_EQ(plan.thresholds[1].text, "rtt_ms.p99<9");
}

TEST(Plan, EachBotLosesItsOwnPackets) {
  const Plan plan = make_plan(load_text(kTwoGroups), {});
  EXPECT_NE(plan.seats[0].options.net.seed, plan.seats[1].options.net.seed);
}

}  // namespace
}  // namespace homing::bots
