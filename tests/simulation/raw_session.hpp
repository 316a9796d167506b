#pragma once

#include "host/host.hpp"
#include "wire/message.hpp"

namespace homing::sim {

/// A Host with one admitted stream, for tests that write their own messages.
class RawSession final : HostOutput {
 public:
  static constexpr SessionId kSession{7};
  static constexpr ConnectionId kConnection{1};

  RawSession(Settings settings, bool compact, HostOptions options = {})
      : RawSession(std::move(settings), compact ? kThisBuild : VersionRange{}, std::move(options)) {
  }

  RawSession(Settings settings, const VersionRange& versions, HostOptions options = {})
      : settings_(std::move(settings)), host(settings_, std::move(options), *this, now) {
    host.admit({.connection = kConnection,
                .credentials = {.session = kSession},
                .room = "default",
                .name = "raw",
                .versions = versions},
               now);
  }

  void send(Bytes message) { host.handle_stream(kSession, kConnection, message, now); }

  void run_ticks(int ticks) {
    for (int i = 0; i < ticks; i++) {
      now = host.next_tick();
      host.tick(now);
    }
  }

 private:
  void send_datagram(const Route& /*route*/, Bytes /*datagram*/) override {}
  void send_stream(ConnectionId /*connection*/, Bytes frame) override {
    frames.emplace_back(frame.begin(), frame.end());
  }
  void close_stream(ConnectionId /*connection*/) override {}
  void session_ended(SessionId /*session*/, ConnectionId /*connection*/,
                     CloseReason reason) override {
    ended = reason;
  }
  void round_trip_measured(Duration /*round_trip*/) override {}

  Settings settings_;

 public:
  Time now = Time{} + std::chrono::hours(1);
  std::vector<std::vector<std::uint8_t>> frames;  ///< From the server, with their sizes.
  std::optional<CloseReason> ended;
  Host host;
};

}  // namespace homing::sim
