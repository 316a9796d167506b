#pragma once

#include <cstdint>
#include <vector>

#include "client/core/client_core.hpp"
#include "client/seal/sealing_output.hpp"
#include "host/host.hpp"

namespace homing {

/// A real Host with one room, and a real compact client that watches all of it over a perfect
/// network, on virtual time.
class WatchedRoom final : HostOutput, SealingOutput {
 public:
  explicit WatchedRoom(Settings settings);

  /// Returns the CPU seconds that the server's side took.
  double run(int ticks);

  /// Throws unless the client has followed the room over UDP, and holds its missiles.
  void check_client();

  [[nodiscard]] const Arena& arena() const { return *host_.arena_of("default"); }

 private:
  /// Messages in one direction. Clearing keeps the storage, so that sending costs only a copy.
  struct Wire {
    struct Message {
      bool is_datagram = false;
      std::size_t end = 0;
    };

    void send(bool is_datagram, Bytes message);
    template <typename Receive>
    void deliver(Receive receive);

    std::vector<std::uint8_t> bytes;
    std::vector<Message> messages;
  };

  void run_server();
  void run_client();

  // The server's output.
  void send_datagram(const Route& route, Bytes datagram) override;
  void send_stream(ConnectionId connection, Bytes frame) override;
  void close_stream(ConnectionId /*connection*/) override {}
  void session_ended(SessionId /*session*/, ConnectionId /*on*/, CloseReason /*why*/) override {}
  void round_trip_measured(Duration /*round_trip*/) override {}

  // The client's output.
  void send_sealed(Bytes datagram) override;
  void send_stream(Bytes frame) override;
  void open_stream() override {}
  void close_stream(bool /*flush*/) override {}

  Settings settings_;
  Time now_;
  Ticket ticket_;
  Wire to_server_;
  Wire to_client_;
  Host host_;
  ClientCore client_;
};

}  // namespace homing
