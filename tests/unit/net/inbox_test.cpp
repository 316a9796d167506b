#include <gtest/gtest.h>

#include <future>

#include "end-to-end/support/process.hpp"
#include "net/worker_inbox.hpp"
#include "net/worker_outbox.hpp"

namespace homing {
namespace {

const std::vector<std::uint8_t> kFullDatagram(kMaxDatagramBytes, 7);

/// Gives how many were taken.
std::size_t flood(WorkerInbox& inbox, WorkerInbox::Share& share) {
  std::size_t taken = 0;
  while (inbox.add_datagram(share, {}, kFullDatagram, {})) {
    ++taken;
  }
  return taken;
}

TEST(WorkerInbox, KeepsLettersInOrderWithTheirBytes) {
  WorkerInbox inbox;
  WorkerInbox::Share share;
  inbox.post(mail::Admit{std::make_unique<Ticket>(Ticket{.name = "ada"})});
  inbox.add_frame(share, SessionId{1}, ConnectionId{2}, std::vector<std::uint8_t>{1, 2}, {});
  inbox.add_datagram(share, {}, std::vector<std::uint8_t>{3}, {});

  WorkerInput batch;
  inbox.take(batch, Time{});
  ASSERT_EQ(batch.letters.size(), 3U);
  EXPECT_EQ(std::get<mail::Admit>(batch.letters[0]).ticket->name, "ada");
  EXPECT_EQ(batch.read(std::get<mail::Frame>(batch.letters[1]).bytes).back(), 2);
  EXPECT_EQ(batch.read(std::get<mail::Datagram>(batch.letters[2]).bytes).front(), 3);
}

TEST(WorkerInbox, AFloodFillsOnlyItsOwnShare) {
  WorkerInbox inbox;
  WorkerInbox::Share flooder;
  WorkerInbox::Share other;
  const std::size_t taken = flood(inbox, flooder);
  EXPECT_LE(taken * kMaxDatagramBytes, WorkerInbox::kMaxBytesPerSender);
  EXPECT_TRUE(inbox.add_datagram(other, {}, kFullDatagram, {}));

  WorkerInput batch;
  inbox.take(batch, Time{});
  EXPECT_EQ(flood(inbox, flooder), taken);
}

TEST(WorkerInbox, ManyFloodsAreCappedAndLeaveRoomForFrames) {
  WorkerInbox inbox;
  std::vector<WorkerInbox::Share> flooders(200);
  std::size_t taken = 0;
  for (WorkerInbox::Share& share : flooders) {
    taken += flood(inbox, share);
  }
  EXPECT_LE(taken * kMaxDatagramBytes, WorkerInbox::kMaxBytes);

  WorkerInbox::Share stream;
  EXPECT_TRUE(inbox.add_frame(stream, SessionId{1}, ConnectionId{1}, kFullDatagram, {}));
}

TEST(WorkerInbox, WakesAWorkerThatWouldSleepTooLong) {
  WorkerInbox inbox;
  const Time until = Time::clock::now() + test::kPatience;
  auto worker = std::async(std::launch::async, [&] {
    WorkerInput batch;
    inbox.take(batch, until);
    return batch.letters.size();
  });

  WorkerInbox::Share share;
  inbox.add_datagram(share, {}, kFullDatagram, {});
  inbox.deliver_by(Time::clock::now());
  EXPECT_EQ(worker.get(), 1U);
  EXPECT_LT(Time::clock::now(), until);
}

TEST(WorkerOutbox, JoinsFramesForOneStreamAndAsksForOneAnnouncement) {
  WorkerOutbox outbox;
  const std::vector<std::uint8_t> frame{1, 2, 3};
  EXPECT_TRUE(outbox.write(ConnectionId{1}, frame));
  EXPECT_FALSE(outbox.write(ConnectionId{1}, frame));
  EXPECT_FALSE(outbox.write(ConnectionId{2}, frame));
  EXPECT_FALSE(outbox.post(mail::Close{ConnectionId{1}}));

  WorkerOutput batch;
  outbox.take(batch);
  ASSERT_EQ(batch.letters.size(), 3U);
  EXPECT_EQ(std::get<mail::Write>(batch.letters[0]).bytes.size, 6U);
  EXPECT_TRUE(outbox.post(mail::Stopped{}));
}

}  // namespace
}  // namespace homing
