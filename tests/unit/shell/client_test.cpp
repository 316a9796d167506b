#include "homing/client.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <list>

#include "link/tcp_stream.hpp"
#include "unit/shell/polling.hpp"
#include "wire/handshake.hpp"

namespace homing {
namespace {

/// Answers any first words with a Goodbye, so "room_full" shows that a client trusted it.
class TurnsAway {
 public:
  TurnsAway() { accept(); }

  [[nodiscard]] std::string port() const {
    return std::to_string(acceptor_.local_endpoint().port());
  }
  [[nodiscard]] std::string address() const { return "127.0.0.1:" + port(); }
  [[nodiscard]] std::string fingerprint() const { return to_text(context_.fingerprint()); }
  [[nodiscard]] const Certificate& certificate() const { return certificate_; }
  [[nodiscard]] bool heard_anything() const { return heard_anything_; }

  void poll() { io_.poll(); }

  ClientStatus outcome_for(const ClientOptions& options) {
    Client client(options);
    EXPECT_TRUE(soon([&] {
      poll();
      client.poll(kPollStep);
      return client.status().state == ClientState::closed;
    }));
    return client.status();
  }

 private:
  void accept() {
    acceptor_.async_accept([this](asio::error_code, asio::ip::tcp::socket socket) {
      std::optional<TcpStream>& stream = streams_.emplace_back();
      const auto answer = [this, &stream](Bytes) {
        heard_anything_ = true;
        stream->send(to_frame(Goodbye{CloseReason::room_full, "no room"}));
        stream->finish();
      };
      stream.emplace(std::move(socket), context_, "", 4096,
                     TcpStream::Handlers{.received = answer, .ended = [](const StreamEnd&) {}});
      accept();
    });
  }

  Certificate certificate_ = self_signed_certificate();
  TlsContext context_ = TlsContext::for_server(certificate_);
  asio::io_context io_;
  asio::ip::tcp::acceptor acceptor_{io_, {asio::ip::address_v4::loopback(), 0}};
  std::list<std::optional<TcpStream>> streams_;
  bool heard_anything_ = false;
};

TEST(ClientShell, TrustsALoopbackServerByAddressOrByName) {
  TurnsAway server;
  EXPECT_EQ(server.outcome_for({.server = server.address()}).close_reason, "room_full");
  EXPECT_EQ(server.outcome_for({.server = "localhost:" + server.port()}).close_reason, "room_full");
}

TEST(ClientShell, SendsNothingToAServerWithAnotherFingerprint) {
  TurnsAway server;
  const ClientStatus status =
      server.outcome_for({.server = server.address(), .fingerprint = std::string(64, 'a')});
  EXPECT_EQ(status.close_reason, "untrusted");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "another fingerprint", status.message);
  EXPECT_FALSE(server.heard_anything());

  EXPECT_EQ(server.outcome_for({.server = server.address(), .fingerprint = server.fingerprint()})
                .close_reason,
            "room_full");
}

TEST(ClientShell, ChecksTheServerAgainstACaFile) {
  TurnsAway server;
  TurnsAway stranger;
  const std::string file = testing::TempDir() + "homing-ca-" + server.port() + ".pem";
  std::ofstream(file) << server.certificate().chain;

  EXPECT_EQ(server.outcome_for({.server = server.address(), .ca_file = file}).close_reason,
            "room_full");
  EXPECT_EQ(stranger.outcome_for({.server = stranger.address(), .ca_file = file}).close_reason,
            "untrusted");
  std::filesystem::remove(file);
}

TEST(ClientShell, RefusesOptionsThatCannotWork) {
  const std::string fingerprint(64, 'a');
  for (const ClientOptions& options : std::vector<ClientOptions>{
           {.server = "nowhere:port"},
           {.ca_file = "/no/such/file.pem"},
           {.fingerprint = "abc"},
           {.fingerprint = fingerprint, .insecure = true},
           {.net = {.loss_percent = 101}},
       }) {
    EXPECT_THROW(Client{options}, std::invalid_argument);
  }
}

TEST(ClientShell, NamesAServerThatRefusesTheConnection) {
  asio::io_context io;
  const asio::ip::tcp::socket not_listening(io, {asio::ip::address_v4::loopback(), 0});
  const std::string address = "127.0.0.1:" + std::to_string(not_listening.local_endpoint().port());

  const ClientStatus status = TurnsAway().outcome_for({.server = address});
  EXPECT_EQ(status.close_reason, "unreachable");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, address + ": Connection refused", status.message);
}

TEST(ClientShell, ASimulatedNetworkDelaysBothWaysAndKeepsTheServersLastWords) {
  TurnsAway server;
  const Time start = Time::clock::now();
  EXPECT_EQ(
      server.outcome_for({.server = server.address(), .net = {.latency_ms = 100}}).close_reason,
      "room_full");
  EXPECT_GE(Time::clock::now() - start, std::chrono::milliseconds(200));
}

TEST(ClientShell, AClientMayBeDestroyedAtAnyMomentWithoutHarmToOthers) {
  TurnsAway server;
  Network network;
  const ClientOptions options{.server = "localhost:" + server.port()};
  for (int polls = 0; polls < 12; ++polls) {
    const Client bystander(options, network);
    std::optional<Client> doomed(std::in_place, options, network);
    int left = polls;
    ASSERT_TRUE(soon([&] {
      if (left-- == 0) {
        doomed.reset();
      }
      server.poll();
      network.poll(kPollStep);
      return bystander.status().state == ClientState::closed;
    }));
    EXPECT_EQ(bystander.status().close_reason, "room_full");
  }
}

}  // namespace
}  // namespace homing
