#include "wire/negotiation.hpp"

#include <gtest/gtest.h>

#include "wire/handshake.hpp"
#include "wire/message.hpp"

namespace homing {
namespace {

constexpr VersionRange kReleaseOne{kFirstVersions, kFirstVersions};

Agreement agree(const VersionRange& client, const VersionRange& room) {
  return std::get<Agreement>(negotiate(client, room));
}

TEST(Negotiation, PicksTheNewestOfEachNumberApart) {
  const Agreement agreed = agree({kFirstVersions, {2, 3, 1}}, {kFirstVersions, {3, 2, 4}});
  EXPECT_EQ(agreed.versions, (Versions{2, 2, 1}));
  EXPECT_EQ(agreed.notice, "");
}

TEST(Negotiation, AnOldClientKeepsCompactInARoomThatUsesNothingNew) {
  EXPECT_EQ(agree(kReleaseOne, {kFirstVersions, {2, 2, 2}}).versions, kFirstVersions);
}

TEST(Negotiation, AnOldClientGetsPlainWithTheCauseInARoomThatUsesSomethingNew) {
  const Agreement motion = agree(kReleaseOne, {{1, 1, 2}, {2, 2, 3}});
  EXPECT_EQ(motion.versions, Versions{});
  EXPECT_NE(motion.notice.find("motion version 2 to 3"), std::string::npos);
  EXPECT_NE(agree(kReleaseOne, {{1, 2, 1}, {2, 2, 2}}).notice.find("block layout version 2"),
            std::string::npos);
}

TEST(Negotiation, AClientThatAskedForPlainNeedsNoNotice) {
  const Agreement agreed = agree({}, kReleaseOne);
  EXPECT_EQ(agreed.versions, Versions{});
  EXPECT_EQ(agreed.notice, "");
}

TEST(Negotiation, WithoutAProtocolInCommonTheClientIsRefused) {
  EXPECT_EQ(std::get<Goodbye>(negotiate(kReleaseOne, {{2, 1, 1}, {2, 2, 2}})).reason,
            CloseReason::bad_version);
}

TEST(Negotiation, ANewerHelloStillSaysWhatReleaseOnesServerCompares) {
  const std::vector<std::uint8_t> frame = to_frame(Hello{.versions = {kFirstVersions, {2, 3, 4}}});
  const Bytes message = Bytes(frame).subspan(kFramePrefixBytes);
  MessageReader reader;
  const fb::Hello& hello = *reader.read_from_client(message)->body_as_Hello();
  EXPECT_EQ(hello.version(), 1U);
  EXPECT_EQ(hello.motion_version(), 1U);
  EXPECT_EQ(read_hello(message)->versions.newest, (Versions{2, 3, 4}));
}

}  // namespace
}  // namespace homing
