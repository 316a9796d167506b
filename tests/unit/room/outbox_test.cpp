#include "replication/outbox.hpp"

#include <gtest/gtest.h>

#include "wire/parcel_receipts.hpp"

namespace homing {
namespace {

using namespace std::chrono_literals;
using Numbers = std::vector<std::uint64_t>;

class OutboxTest : public testing::Test {
 protected:
  void post_world(int parcels) {
    for (int i = 0; i < parcels; i++) {
      outbox.post(packer.pack_block(Tick{3}, std::array<std::uint8_t, 10>{}));
    }
  }

  Numbers send_all(Lane lane = Lane::datagram) {
    Numbers numbers;
    while (const std::optional<Outbox::Item> item = outbox.peek()) {
      numbers.push_back(item->number);
      outbox.pop(now, lane);
    }
    return numbers;
  }

  Numbers resent_after(Duration wait) {
    now += wait;
    outbox.find_losses(now, round_trip);
    return send_all();
  }

  ParcelPacker packer;
  Outbox outbox{packer.memory()};
  RoundTrip round_trip;  // 200 ms, give or take 50, which times out after 475 ms.
  Time now = Time{} + 1h;
};

TEST_F(OutboxTest, SendsPersonalNewsBeforeWorldNews) {
  post_world(2);
  outbox.post(packer.pack_notice("hello"));
  EXPECT_EQ(outbox.peek()->parcel->kind, Parcel::Kind::notice);
  EXPECT_EQ(send_all(), (Numbers{1, 2, 3}));
  EXPECT_EQ(outbox.waiting_bytes(), 0U);
}

TEST_F(OutboxTest, ResendsAfterSilenceAndThenWaitsLonger) {
  post_world(2);
  send_all();
  outbox.acknowledge(1, {});
  now += 1ms;
  post_world(1);
  send_all();
  outbox.acknowledge(2, {});
  EXPECT_EQ(resent_after(470ms), Numbers{});
  EXPECT_EQ(resent_after(10ms), Numbers{3});
  EXPECT_EQ(resent_after(900ms), Numbers{});
  EXPECT_EQ(resent_after(100ms), Numbers{3});
  outbox.acknowledge(3, {});
  EXPECT_EQ(resent_after(1h), Numbers{});
}

TEST_F(OutboxTest, ResendsSoonerAndOnlyWhatALaterParcelOvertook) {
  post_world(3);
  send_all();
  outbox.acknowledge(0, std::array<std::uint8_t, 1>{0b101});
  EXPECT_EQ(resent_after(300ms), Numbers{});
  EXPECT_EQ(resent_after(10ms), Numbers{2});
}

TEST_F(OutboxTest, LeavesResendingToAStreamUntilThatSeemsDead) {
  post_world(1);
  send_all(Lane::stream);
  EXPECT_EQ(resent_after(1900ms), Numbers{});
  EXPECT_EQ(resent_after(100ms), Numbers{1});
}

TEST_F(OutboxTest, ACancelledParcelKeepsItsNumberAndPersonalNewsSurvives) {
  post_world(1);
  send_all();
  post_world(5);
  outbox.post(packer.pack_notice("hello"));
  outbox.cancel_world_news();
  outbox.resend_all();

  EXPECT_EQ(outbox.peek()->number, 1U);
  EXPECT_EQ(outbox.peek()->parcel, nullptr);
  EXPECT_EQ(send_all(), (Numbers{1, 2}));
  EXPECT_EQ(outbox.waiting_bytes(), 0U);
}

TEST_F(OutboxTest, NeverRunsFurtherAheadThanTheClientCanAcknowledge) {
  post_world(kParcelWindow + 5);
  EXPECT_EQ(send_all().size(), kParcelWindow);
  outbox.acknowledge(2, {});
  EXPECT_EQ(send_all(), (Numbers{kParcelWindow + 1, kParcelWindow + 2}));
}

TEST_F(OutboxTest, AnAcknowledgementOfWhatWasNeverSentLosesNothing) {
  outbox.acknowledge(1000, std::array<std::uint8_t, 2>{255, 255});
  post_world(1);
  EXPECT_EQ(send_all(), Numbers{1});
  EXPECT_EQ(resent_after(1s), Numbers{1});
}

}  // namespace
}  // namespace homing
