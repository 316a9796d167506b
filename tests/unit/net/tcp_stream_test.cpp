#include "link/tcp_stream.hpp"

#include <gtest/gtest.h>

#include <asio/io_context.hpp>
#include <numeric>

#include "end-to-end/support/process.hpp"

namespace homing {
namespace {

/// One end, on a loop of its own, so that a test can leave it unread.
struct TlsEnd {
  asio::io_context io;
  std::optional<TcpStream> stream;
  bool opened = false;
  std::vector<std::uint8_t> received;
  std::optional<StreamEnd> end;

  void start(asio::ip::tcp::socket socket, const TlsContext& context, const std::string& host) {
    const auto keep = [this](Bytes bytes) {
      received.insert(received.end(), bytes.begin(), bytes.end());
    };
    stream.emplace(std::move(socket), context, host, 1 << 20,
                   TcpStream::Handlers{[this] { opened = true; }, keep,
                                       [this](const StreamEnd& how) { end = how; }});
  }

  void poll() {
    io.restart();
    io.poll();
  }
};

class TcpStreamTest : public testing::Test {
 protected:
  void connect(const TlsContext& trust, const std::string& host = "localhost") {
    asio::ip::tcp::acceptor acceptor(server.io, {asio::ip::address_v4::loopback(), 0});
    asio::ip::tcp::socket dialled(client.io);
    dialled.connect(acceptor.local_endpoint());
    client.start(std::move(dialled), trust, host);
    server.start(acceptor.accept(), identity, "");
    ASSERT_TRUE(run_until([&] { return server.opened || client.end; }));
  }

  bool run_until(const std::function<bool()>& done) {
    return test::eventually([&] {
      client.poll();
      server.poll();
      return done();
    });
  }

  TlsContext trusting(const Certificate& authority) {
    return TlsContext::trusting_ca_file(folder.write("ca.pem", authority.chain));
  }

  void expect_distrust(const std::string& words) {
    ASSERT_TRUE(client.end);
    EXPECT_FALSE(client.opened);
    EXPECT_EQ(client.end->cause, StreamEnd::Cause::untrusted);
    EXPECT_NE(client.end->message.find(words), std::string::npos) << client.end->message;
  }

  test::ScratchFolder folder;
  Certificate certificate = self_signed_certificate({"game.example"});
  TlsContext identity = TlsContext::for_server(certificate);
  TlsEnd client;
  TlsEnd server;
};

TEST_F(TcpStreamTest, TrustsAFingerprintWhateverTheHost) {
  connect(TlsContext::trusting_fingerprint(identity.fingerprint()), "other.example");
  EXPECT_TRUE(client.opened);
}

TEST_F(TcpStreamTest, DistrustsAnotherFingerprint) {
  connect(TlsContext::trusting_fingerprint({}));
  expect_distrust("fingerprint");
}

TEST_F(TcpStreamTest, TrustsACaFileForItsHost) {
  connect(trusting(certificate), "game.example");
  EXPECT_TRUE(client.opened);
}

TEST_F(TcpStreamTest, DistrustsAnotherHostName) {
  connect(trusting(certificate), "other.example");
  expect_distrust("mismatch");
}

TEST_F(TcpStreamTest, DistrustsAnotherAddress) {
  connect(trusting(certificate), "127.0.0.2");
  expect_distrust("mismatch");
}

TEST_F(TcpStreamTest, DistrustsAnotherAuthority) {
  connect(trusting(self_signed_certificate()));
  expect_distrust("signed");
}

TEST_F(TcpStreamTest, TheSystemDistrustsASelfSignedCertificate) {
  connect(TlsContext::trusting_system());
  expect_distrust("signed");
}

TEST_F(TcpStreamTest, FinishDeliversAllThatWasQueuedDespiteUnreadInput) {
  connect(TlsContext::trusting_anyone());
  std::vector<std::uint8_t> piece(50'001);
  std::vector<std::uint8_t> sent;
  while (server.stream->queued_bytes() < 200'000) {
    std::iota(piece.begin(), piece.end(), static_cast<std::uint8_t>(sent.size()));
    server.stream->send(piece);
    sent.insert(sent.end(), piece.begin(), piece.end());
  }
  client.stream->send(Bytes(piece).first(10));
  server.stream->finish();

  ASSERT_TRUE(run_until([&] { return client.end && server.end; }));
  EXPECT_TRUE(client.received == sent);
  EXPECT_TRUE(server.received.empty());
}

TEST_F(TcpStreamTest, EndsWhenThePeerStopsReading) {
  connect(TlsContext::trusting_anyone());
  const std::vector<std::uint8_t> piece(100'000);
  for (int i = 0; i < 2000 && !server.end; ++i) {
    server.stream->send(piece);
    server.poll();
    ASSERT_LE(server.stream->queued_bytes(), 1U << 20U);
  }
  ASSERT_TRUE(server.end);
  EXPECT_EQ(server.end->cause, StreamEnd::Cause::queue_full);
}

TEST_F(TcpStreamTest, WritingToAClosedPeerRaisesNoSignalAndKeepsItsLastWords) {
  connect(TlsContext::trusting_anyone());
  const std::vector<std::uint8_t> words{1, 2, 3};
  server.stream->send(words);
  server.stream.reset();
  for (int i = 0; i < 10; ++i) {
    client.stream->send(words);
  }
  ASSERT_TRUE(run_until([&] { return client.end.has_value(); }));
  EXPECT_EQ(client.received, words);
  EXPECT_FALSE(server.end);
}

}  // namespace
}  // namespace homing
