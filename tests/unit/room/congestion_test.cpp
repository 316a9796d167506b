#include "room/congestion.hpp"

#include <gtest/gtest.h>

namespace homing {
namespace {

using namespace std::chrono_literals;

constexpr int kBudget = 256000;

/// A sender that fills its rate, on a path with a bottleneck, a queue before it, and random loss.
class CongestionTest : public testing::Test {
 protected:
  void run(Duration duration) {
    constexpr Duration kStep = 50ms;
    for (const Time end = now + duration; now < end;) {
      now += kStep;
      const double sent = std::min(congestion.bytes_per_second(), demand) * to_seconds(kStep);
      const double carried = std::min(queued + sent, capacity * to_seconds(kStep));
      queued += sent - carried;
      const Duration queueing = from_seconds(queued / capacity);
      longest_queue = std::max(longest_queue, queueing);
      datagrams += 20;
      received += 20 * (1 - loss);

      congestion.on_sent(static_cast<std::size_t>(sent));
      congestion.on_round_trip(latency + queueing, lane);
      congestion.on_report(datagrams, static_cast<std::uint32_t>(received), now);
      congestion.on_acknowledged(static_cast<std::size_t>(carried), now);
      if (is_server_late) {
        congestion.on_server_late();
      }
      cuts += congestion.update(now, latency) ? 1 : 0;
    }
  }

  Time now = Time{} + 1h;
  Congestion congestion{kBudget, 20, now};

  double demand = 1e9;
  double capacity = 1e9;
  Duration latency = 40ms;
  Lane lane = Lane::datagram;
  double loss = 0;
  bool is_server_late = false;

  double queued = 0;
  Duration longest_queue{};
  std::uint32_t datagrams = 0;
  double received = 0;
  int cuts = 0;
};

TEST_F(CongestionTest, StartsLowAndReachesItsBudgetOnAClearPathWithinHalfASecond) {
  EXPECT_LT(congestion.bytes_per_second(), 32000);
  run(500ms);
  EXPECT_EQ(congestion.bytes_per_second(), kBudget);
}

TEST_F(CongestionTest, AQuietRoomIsNotHeldToTheFirstRate) {
  demand = 2000;
  run(2s);
  EXPECT_EQ(congestion.bytes_per_second(), kBudget);
}

TEST_F(CongestionTest, FindsAThinLinkWithoutALongQueue) {
  capacity = 32000;
  run(30s);
  EXPECT_LT(to_seconds(longest_queue), 0.35);
  EXPECT_GT(congestion.bytes_per_second(), capacity / 2);
}

TEST_F(CongestionTest, FollowsALinkThatNarrowsAndWidensAgain) {
  run(2s);
  capacity = 64000;
  run(2s);
  EXPECT_LT(congestion.bytes_per_second(), capacity);
  capacity = 1e9;
  run(15s);
  EXPECT_EQ(congestion.bytes_per_second(), kBudget);
}

TEST_F(CongestionTest, TenPercentLossIsNotCongestionButFortyIs) {
  loss = 0.1;
  run(20s);
  EXPECT_EQ(cuts, 0);
  loss = 0.4;
  run(2s);
  EXPECT_LT(congestion.bytes_per_second(), kBudget * 0.7);
}

TEST_F(CongestionTest, ALongerRouteCostsOnlyAFewCuts) {
  run(2s);
  latency = 300ms;
  run(20s);
  EXPECT_LE(cuts, 3);
  EXPECT_EQ(congestion.bytes_per_second(), kBudget);
}

TEST_F(CongestionTest, AStreamWhoseDelayRisesALittleAtTheStartStillReachesItsBudget) {
  lane = Lane::stream;
  run(100ms);
  latency += 100ms;
  run(20s);
  EXPECT_EQ(congestion.bytes_per_second(), kBudget);
}

TEST_F(CongestionTest, DelaysAreNotTheClientsWhileTheServerIsLate) {
  run(2s);
  is_server_late = true;
  latency = 500ms;
  run(5s);
  EXPECT_EQ(congestion.bytes_per_second(), kBudget);
}

}  // namespace
}  // namespace homing
