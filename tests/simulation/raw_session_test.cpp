// What the server does with messages that the client library would never write.

#include "simulation/raw_session.hpp"

#include <gtest/gtest.h>

#include "simulation/scenes.hpp"

namespace homing::sim {
namespace {

using flatbuffers::FlatBufferBuilder;

Bytes commands(FlatBufferBuilder& builder, const std::vector<fb::Shot>& shots, Tick broken = {}) {
  builder.Clear();
  const auto shots_field = builder.CreateVectorOfStructs(shots);
  fb::CommandsBuilder table(builder);
  table.add_shots(shots_field);
  table.add_broken_block(count(broken));
  return finish_client_message(builder, table.Finish());
}

void for_each_parcel(const RawSession& session,
                     const std::function<void(const fb::Parcel&)>& visit) {
  MessageReader reader;
  for (const auto& frame : session.frames) {
    const fb::Update* update = reader.read_from_server(Bytes(frame).subspan(4))->body_as_Update();
    for (std::size_t i = 0; update && update->parcels() && i < update->parcels()->size(); i++) {
      visit(*update->parcels()->Get(i));
    }
  }
}

TEST(RawSession, WildShotsAreRefusedWithAReasonAndRepeatsAreIgnored) {
  RawSession session(shooting_range(), false);
  session.run_ticks(100);
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  constexpr std::int64_t kHuge = std::numeric_limits<std::int64_t>::max();
  const std::vector<fb::Shot> shots = {{1, 0, 0, {std::nanf(""), 0, 1}, 0, 0},
                                       {2, 0, 0, {kInfinity, 0, 1}, 0, 0},
                                       {3, 0, 0, {0, 0, 0}, 0, 0},
                                       {4, 0, 0, {0, 0, 1}, 0, 200},
                                       {5, 0, 0, {0, 0, 1}, 999, 0},
                                       {6, 1, 0, {0, 0, 1}, 0, 0},
                                       {7, kHuge, -kHuge, {0, 0, 1}, 1, 0},
                                       {9, 0, 0, {0, 0, 1}, 0, 0}};
  FlatBufferBuilder builder;
  for (int repeat = 0; repeat < 2; repeat++) {
    session.send(commands(builder, shots));
    session.run_ticks(3);
  }

  std::map<std::uint64_t, std::map<std::uint64_t, fb::Refusal>> parcels;
  for_each_parcel(session, [&](const fb::Parcel& parcel) {
    for_each_struct(parcel.answers(), [&](const fb::ShotAnswer& answer) {
      parcels[parcel.number()][answer.shot()] = answer.refusal();
    });
  });
  using enum fb::Refusal;
  ASSERT_EQ(parcels.size(), 1U);
  EXPECT_EQ(parcels.begin()->second, (std::map<std::uint64_t, fb::Refusal>{{1, BadAim},
                                                                           {2, BadAim},
                                                                           {3, BadAim},
                                                                           {4, UnknownWeapon},
                                                                           {5, UnknownTarget},
                                                                           {6, Stale},
                                                                           {7, None}}));
}

TEST(RawSession, AnUnknownMessageIsSkippedAndCounted) {
  RawSession session(shooting_range(), false);
  FlatBufferBuilder builder;
  const auto body = fb::CreateLeave(builder).Union();
  builder.Finish(fb::CreateClientMessage(builder, static_cast<fb::ClientBody>(99), body));
  session.send({builder.GetBufferPointer(), builder.GetSize()});
  EXPECT_EQ(session.host.stats().dropped.unknown_message, 1U);
  EXPECT_FALSE(session.ended);
}

TEST(RawSession, AMessageWithATypeButNoBodyIsRefused) {
  RawSession session(shooting_range(), false);
  FlatBufferBuilder builder;
  builder.Finish(fb::CreateClientMessage(builder, fb::ClientBody::Commands));
  session.send({builder.GetBufferPointer(), builder.GetSize()});
  EXPECT_EQ(session.ended, CloseReason::bad_message);
}

TEST(RawSession, CommandsWithNoFieldsAreHarmless) {
  RawSession session(shooting_range(), true);
  FlatBufferBuilder builder;
  session.send(finish_client_message(builder, fb::CreateCommands(builder)));
  session.run_ticks(10);
  EXPECT_FALSE(session.ended);
  EXPECT_EQ(session.host.stats().dropped.malformed, 0U);
}

TEST(RawSession, AFloodOfMessagesEndsTheSession) {
  RawSession session(shooting_range(), false);
  FlatBufferBuilder builder;
  int sent = 0;
  for (; !session.ended && sent < 10000; sent++) {
    session.send(commands(builder, {}));
  }
  EXPECT_EQ(sent, 401);
  EXPECT_EQ(session.ended, CloseReason::message_rate);
}

TEST(RawSession, ABrokenBlockRestartsTheStreamAtMostOnceASecond) {
  RawSession session(skirmish(), true);
  FlatBufferBuilder builder;
  for (int tick = 0; tick < 200; tick++) {
    session.run_ticks(1);
    session.send(commands(builder, {}, session.host.arena_of("default")->tick()));
  }
  EXPECT_EQ(session.host.stats().stream_restarts, 3U);
}

}  // namespace
}  // namespace homing::sim
