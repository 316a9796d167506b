#include <gtest/gtest.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>
#include <random>

#include "seal/seal.hpp"
#include "wire/frame_reader.hpp"
#include "wire/message.hpp"
#include "wire/parcel_receipts.hpp"
#include "world/track.hpp"

namespace homing {
namespace {

using ByteVector = std::vector<std::uint8_t>;

TEST(Frames, SplitAtAnyByteOrRunTogetherGiveTheSameMessages) {
  ByteVector stream;
  const std::vector<std::string> names = {"a", "ミサイル", std::string(300, 'x')};
  for (const std::string& name : names) {
    const ByteVector frame = to_frame(Hello{.name = name});
    stream.insert(stream.end(), frame.begin(), frame.end());
  }

  for (std::size_t piece = 1; piece <= stream.size(); piece++) {
    FrameReader reader(kMaxClientFrameBytes);
    std::vector<std::string> read;
    for (std::size_t at = 0; at < stream.size(); at += piece) {
      reader.feed(Bytes(stream).subspan(at, std::min(piece, stream.size() - at)));
      while (const auto frame = reader.next()) {
        read.push_back(read_hello(*frame).value().name);
      }
    }
    ASSERT_EQ(read, names) << "in pieces of " << piece;
  }
}

TEST(Frames, ASizeOverTheLimitIsRefusedBeforeItsBytesCome) {
  FrameReader reader(100);
  reader.feed(ByteVector{101, 0, 0, 0});
  EXPECT_FALSE(reader.next());
  EXPECT_TRUE(reader.overflowed());
}

TEST(Messages, AreReadWhetherTheBuilderOrTheFramerAddedTheSize) {
  for (std::size_t padding = 0; padding < 8; padding++) {
    flatbuffers::FlatBufferBuilder builder;
    builder.CreateVector(ByteVector(padding));
    const auto body = fb::CreatePathResponse(builder, 1ULL << 40U).Union();
    builder.FinishSizePrefixed(
        fb::CreateClientMessage(builder, fb::ClientBody::PathResponse, body));

    MessageReader reader;
    const auto* message =
        reader.read_from_client(Bytes(builder.GetBufferPointer(), builder.GetSize()).subspan(4));
    ASSERT_NE(message, nullptr);
    EXPECT_EQ(message->body_as_PathResponse()->token(), 1ULL << 40U);
  }
}

TEST(Messages, AHelloWithoutItsStringsReadsAsEmpty) {
  flatbuffers::FlatBufferBuilder builder;
  const auto hello = read_hello(finish_client_message(builder, fb::CreateHello(builder, 2)));
  ASSERT_TRUE(hello);
  EXPECT_EQ(hello->versions.oldest.protocol, 2U);
  EXPECT_EQ(hello->name, "");
}

std::optional<Welcome> sent_and_read(const Welcome& welcome) {
  MessageReader reader;
  const ByteVector frame = to_frame(welcome);
  return read_welcome(*reader.read_from_server(Bytes(frame).subspan(4))->body_as_Welcome());
}

TEST(Messages, AWelcomeCarriesEveryPartOfAWeapon) {
  Welcome welcome;
  welcome.room.weapons = {{"w", Law::lead, 1, 2, 3, 4, 5, 6, 7, 8, OnTargetLost::hover, true, 9, 10,
                           11, 12, 13, 14, 15}};
  EXPECT_EQ(sent_and_read(welcome).value().room.weapons, welcome.room.weapons);
}

TEST(Messages, AWelcomeWithoutItsRoomOrWithAnImpossibleOneIsRefused) {
  flatbuffers::FlatBufferBuilder builder;
  MessageReader reader;
  const Bytes bare = finish_server_message(builder, fb::CreateWelcome(builder));
  EXPECT_FALSE(read_welcome(*reader.read_from_server(bare)->body_as_Welcome()));

  EXPECT_FALSE(sent_and_read({.room = {.snapshot_rate = 0}}));
  EXPECT_FALSE(sent_and_read({.room = {.weapons = {{.speed = std::nanf("")}}}}));
}

TEST(Seal, EachDatagramOpensOnceInAnyOrderEvenAsTheSequencePassesThirtyTwoBits) {
  const Key key{1, 2, 3};
  Sealer sealer(SessionId{9}, key, (1ULL << 32U) - 100);
  DatagramBuffer buffer;
  std::vector<ByteVector> datagrams;
  for (int i = 0; i < 200; i++) {
    const Bytes sealed = sealer.seal(ByteVector{static_cast<std::uint8_t>(i)}, buffer);
    datagrams.insert(datagrams.end(), 2, ByteVector(sealed.begin(), sealed.end()));
  }
  std::ranges::shuffle(datagrams, std::mt19937(1));

  Opener opener(key);
  std::vector<int> opens(200);
  for (const ByteVector& datagram : datagrams) {
    const auto result = opener.open(datagram, buffer);
    if (const auto* opened = std::get_if<Opened>(&result)) {
      opens.at(opened->message[0])++;
    }
  }
  EXPECT_EQ(opens, std::vector<int>(200, 1));
}

TEST(Seal, ADatagramFromBeforeTheWindowOrUnderAnotherKeyIsRejected) {
  const Key key{1};
  DatagramBuffer sealed;
  DatagramBuffer opened;
  const ByteVector message{42};
  Opener opener(key);
  const auto open = [&](const Key& with, std::uint64_t sequence) {
    return opener.open(Sealer(SessionId{9}, with, sequence).seal(message, sealed), opened);
  };

  EXPECT_TRUE(std::holds_alternative<Opened>(open(key, 5000)));
  EXPECT_EQ(std::get<SealFault>(open(key, 5000 - Opener::kReplayWindow)), SealFault::replayed);
  EXPECT_EQ(std::get<SealFault>(open(Key{2}, 1'000'000)), SealFault::forged);
  EXPECT_TRUE(std::holds_alternative<Opened>(open(key, 4999)));
}

TEST(ParcelReceipts, ReportTheGapAndWhatCameAfterIt) {
  ParcelReceipts receipts;
  for (const std::uint64_t number : {1, 2, 4, 11}) {
    EXPECT_TRUE(receipts.accept(number));
  }
  EXPECT_FALSE(receipts.accept(4));
  EXPECT_FALSE(receipts.accept(3 + kParcelWindow));

  ParcelReceipts::Bitmap bitmap;
  EXPECT_EQ(receipts.contiguous(), 2U);
  EXPECT_TRUE(std::ranges::equal(receipts.ahead(bitmap), ByteVector{0b10, 0b1}));
  receipts.accept(3);
  EXPECT_EQ(receipts.contiguous(), 4U);
}

TEST(Aim, KeepsAnyDirectionToAHundredthOfADegree) {
  std::mt19937 random(1);
  std::normal_distribution<float> part;
  for (int i = 0; i < 10000; i++) {
    const glm::vec3 direction = glm::normalize(glm::vec3(part(random), part(random), part(random)));
    ASSERT_LT(glm::distance(to_direction(to_aim(direction * 7.0F)), direction), 1.7e-4F);
  }
  EXPECT_EQ(to_direction(to_aim({0, 0, -1})), glm::vec3(0, 0, -1));
}

}  // namespace
}  // namespace homing
