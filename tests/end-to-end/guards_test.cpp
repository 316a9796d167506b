#include <gtest/gtest.h>
#include <sys/socket.h>

#include <csignal>

#include "end-to-end/party.hpp"
#include "end-to-end/raw_client.hpp"
#include "seal/seal.hpp"

namespace homing::test {
namespace {

/// A RawClient sends only what it is told to, so it must not be dropped for its silence.
ServerSetup patient_server(const std::string& limits = "") {
  return {.toml = kShootingRange + "[session]\ntimeout_seconds = 120\n[limits]\n" + limits};
}

/// The client was told the reason, and the operator sees it in a metric and in the log.
void expect_refusal(const ServerProcess& server, const std::string& told,
                    const std::string& reason) {
  EXPECT_TRUE(told.starts_with(reason + ": ")) << told;
  EXPECT_GE(server.metric("homing_refusals_total", '"' + reason + '"'), 1);
  EXPECT_TRUE(server.wait_for_log("(" + reason + ")"));
}

bool comes_to_discard(const ServerProcess& server, const std::string& reason, double total) {
  return eventually(
      [&] { return server.metric("homing_discarded_messages_total", reason) == total; });
}

void send_datagram(const Descriptor& socket, Bytes datagram) {
  ASSERT_EQ(send(socket.get(), datagram.data(), datagram.size(), 0), std::ssize(datagram));
}

TEST(Guards, ABadHelloIsRefusedInWords) {
  const ServerProcess server(patient_server("name_length = 8"));
  const auto answer_to = [&](const Hello& hello) { return RawClient(server.port()).join(hello); };
  expect_refusal(
      server, answer_to({.versions = {.oldest = {.protocol = kProtocolVersion + 1}}, .name = "a"}),
      "bad_version");
  expect_refusal(server, answer_to({.name = "ninechars"}), "bad_name");
  expect_refusal(server, answer_to({.name = "a\x1B[2J"}), "bad_name");
  expect_refusal(server, answer_to({.resume_session = SessionId{7}}), "cannot_resume");

  RawClient hasty(server.port());
  hasty.send_message(ping_message());
  expect_refusal(server, hasty.goodbye(), "bad_message");
  EXPECT_EQ(answer_to({.name = "はちもじのなまえ"}), "welcome");
}

TEST(Guards, SeatsAndRoomsAreLimited) {
  const ServerProcess server(patient_server("clients = 2\nplayers_per_room = 1\nrooms = 2"));
  const auto answer_to = [&](const Hello& hello) { return RawClient(server.port()).join(hello); };
  ASSERT_EQ(answer_to({.name = "a", .room = "one"}), "welcome");
  expect_refusal(server, answer_to({.name = "b", .room = "one"}), "room_full");
  expect_refusal(server, answer_to({.name = "b", .room = "two"}), "too_many_rooms");
  ASSERT_EQ(answer_to({.name = "b"}), "welcome");
  expect_refusal(server, answer_to({.name = "c", .spectate = true}), "server_full");
}

TEST(Guards, ManyRefusalsAreAllCountedAndLittleLogged) {
  const ServerProcess server;
  for (int i = 0; i < 50; ++i) {
    RawClient(server.port()).join({});
  }
  EXPECT_EQ(server.metric("homing_refusals_total", "bad_name"), 50);
  EXPECT_LT(occurrences(server.log(), "refused"), 15U);
}

TEST(Guards, AnOversizedFrameIsRefusedByItsPrefix) {
  const ServerProcess server(patient_server());
  for (const bool joined : {false, true}) {
    RawClient client(server.port());
    if (joined) {
      ASSERT_EQ(client.join({.name = "a"}), "welcome");
    }
    client.send(std::vector<std::uint8_t>{0x01, 0x20, 0, 0});
    expect_refusal(server, client.goodbye(), "message_too_large");
  }
}

TEST(Guards, AFloodOfFramesEndsOnlyItsSender) {
  const ServerProcess server(patient_server());
  Party party;
  Player& other = party.join({.server = server.address()});

  RawClient flooder(server.port());
  ASSERT_EQ(flooder.join({.name = "flooder"}), "welcome");
  for (int i = 0; i < 2000; ++i) {
    flooder.send_message(ping_message());
  }
  EXPECT_TRUE(flooder.goodbye().starts_with("message_rate: "));
  EXPECT_TRUE(server.wait_for_log("(message_rate)"));
  EXPECT_NE(party.shoot_drone(other), MissileId::none);
}

TEST(Guards, AFloodOfDatagramsCrowdsOutNobody) {
  ServerProcess server(patient_server());
  Party party;
  Player& other = party.join({.server = server.address(), .transport = Transport::udp});
  RawClient flooder(server.port());
  ASSERT_EQ(flooder.join({.name = "flooder"}), "welcome");

  // The server is held still, so that the whole flood is there at once.
  const Descriptor socket = connect_socket(SOCK_DGRAM, server.port());
  Sealer sealer(flooder.credentials.session, flooder.credentials.client_key);
  DatagramBuffer buffer;
  server.process().signal(SIGSTOP);
  for (int i = 0; i < 2000; ++i) {
    send_datagram(socket, sealer.seal(ping_message(1000), buffer));
  }
  server.process().signal(SIGCONT);

  EXPECT_NE(party.shoot_drone(other), MissileId::none);
  EXPECT_TRUE(eventually([&] { return server.metric("homing_discarded_messages_total") > 1000; }));
}

TEST(Guards, AHandshakeHasATimeLimit) {
  const ServerProcess server(patient_server("handshake_seconds = 1"));
  const Descriptor silent = connect_socket(SOCK_STREAM, server.port());
  const Descriptor stalled = connect_socket(SOCK_STREAM, server.port());
  send(stalled.get(), "\x16", 1, 0);
  RawClient shy(server.port());

  expect_refusal(server, shy.goodbye(), "timed_out");
  EXPECT_EQ(read_to_end(silent), "");
  EXPECT_EQ(read_to_end(stalled), "");
  EXPECT_EQ(server.metric("homing_refusals_total", "timed_out"), 3);
}

TEST(Guards, AProxyProtocolHeaderIsNamedInTheLog) {
  using namespace std::string_literals;
  for (const std::string& header :
       {"PROXY TCP4 127.0.0.1 127.0.0.1 50000 7777\r\n"s, "\r\n\r\n\0\r\nQUIT\n\x20\0\0\0"s}) {
    const ServerProcess server;
    const Descriptor proxy = connect_socket(SOCK_STREAM, server.port());
    ASSERT_GT(send(proxy.get(), header.data(), header.size(), 0), 0);
    EXPECT_TRUE(server.wait_for_log("PROXY protocol header"));
    EXPECT_EQ(server.metric("homing_failed_handshakes_total"), 1);
  }
}

TEST(Guards, PendingHandshakesAreLimited) {
  const ServerProcess server(patient_server("pending_handshakes = 1\nhandshake_seconds = 60"));
  RawClient first(server.port());
  ASSERT_TRUE(first.secure());
  expect_refusal(server, RawClient(server.port()).join({.name = "b"}), "too_many_connections");
  EXPECT_EQ(first.join({.name = "a"}), "welcome");
  EXPECT_EQ(RawClient(server.port()).join({.name = "b"}), "welcome");
}

TEST(Guards, ConnectionsFromOneAddressAreLimited) {
  const ServerProcess server(
      patient_server("connections_per_address = 1\nexempt_private_addresses = false"));
  RawClient first(server.port());
  ASSERT_EQ(first.join({.name = "a"}), "welcome");
  expect_refusal(server, RawClient(server.port()).join({.name = "b"}), "too_many_connections");
  EXPECT_EQ(RawClient(server.port(), "127.0.0.2").join({.name = "b"}), "welcome");
}

TEST(Guards, BadDatagramsAreDroppedAndCounted) {
  const ServerProcess server(patient_server());
  RawClient client(server.port());
  ASSERT_EQ(client.join({.name = "a"}), "welcome");
  const Descriptor socket = connect_socket(SOCK_DGRAM, server.port());
  DatagramBuffer buffer;
  const auto seal_with = [&](SessionId session, const Key& key) {
    const Bytes sealed = Sealer(session, key).seal(ping_message(100), buffer);
    return std::vector<std::uint8_t>(sealed.begin(), sealed.end());
  };
  const Credentials& own = client.credentials;
  std::vector<std::uint8_t> good = seal_with(own.session, own.client_key);

  send_datagram(socket, seal_with(own.session, Key{}));
  send_datagram(socket, Bytes(good).first(good.size() - 1));
  EXPECT_TRUE(comes_to_discard(server, "forged", 2));

  send_datagram(socket, good);
  send_datagram(socket, good);
  EXPECT_TRUE(comes_to_discard(server, "replayed", 1));

  send_datagram(socket, {});
  send_datagram(socket, Bytes(good).first(kDatagramHeaderBytes));
  good.resize(4000);
  send_datagram(socket, good);
  EXPECT_TRUE(comes_to_discard(server, "cut_off", 3));

  send_datagram(socket, seal_with(SessionId{static_cast<std::uint32_t>(own.session) ^ 1U}, Key{}));
  EXPECT_TRUE(comes_to_discard(server, "unknown_session", 1));
}

TEST(Guards, AnUnprovenAddressIsSentNoMoreThanItSent) {
  const ServerProcess server(patient_server());
  RawClient client(server.port());
  ASSERT_EQ(client.join({.name = "a"}), "welcome");
  const Descriptor socket = connect_socket(SOCK_DGRAM, server.port());
  Sealer sealer(client.credentials.session, client.credentials.client_key);

  std::size_t sent = 0;
  std::size_t received = 0;
  DatagramBuffer buffer;
  const auto take_replies = [&] {
    ssize_t size = 0;
    while ((size = recv(socket.get(), buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0) {
      received += size;
    }
    return received;
  };

  // Ever longer pings, over several snapshots. The first are too short to earn a challenge.
  for (std::size_t padding = 0; padding < 40; padding += 2) {
    const Bytes ping = sealer.seal(ping_message(padding), buffer);
    send_datagram(socket, ping);
    sent += ping.size();
    ASSERT_NE(client.next(), nullptr);
    ASSERT_LE(take_replies(), sent);
  }
  EXPECT_TRUE(eventually([&] { return take_replies() > 0; }));
  EXPECT_LE(received, sent);
}

TEST(Guards, FramesMayBeSplitAnywhereOrComeTogether) {
  const ServerProcess server(patient_server());
  RawClient client(server.port());
  for (const std::uint8_t byte : to_frame(Hello{.name = "a"})) {
    client.send(Bytes(&byte, 1));
  }
  EXPECT_NE(client.next()->body_as_Welcome(), nullptr);

  // A Hello, a message of a type from the future, one without a body, and a Leave.
  std::vector<std::uint8_t> together = to_frame(Hello{.name = "b"});
  for (const auto& [type, has_body] : {std::pair{static_cast<fb::ClientBody>(99), true},
                                       {fb::ClientBodyTraits<fb::Leave>::enum_value, false},
                                       {fb::ClientBodyTraits<fb::Leave>::enum_value, true}}) {
    flatbuffers::FlatBufferBuilder builder;
    const auto body = has_body ? fb::CreateLeave(builder).Union() : flatbuffers::Offset<void>();
    builder.Finish(fb::CreateClientMessage(builder, type, body));
    std::vector<std::uint8_t> frame;
    put_in_frame({builder.GetBufferPointer(), builder.GetSize()}, frame);
    together.insert(together.end(), frame.begin(), frame.end());
  }
  RawClient hasty(server.port());
  hasty.send(together);
  EXPECT_NE(hasty.goodbye(), "closed");
  EXPECT_TRUE(comes_to_discard(server, "unknown_message", 1));
  EXPECT_TRUE(comes_to_discard(server, "malformed", 1));
}

}  // namespace
}  // namespace homing::test
