#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "client/core/client_core.hpp"
#include "client/seal/sealing_output.hpp"
#include "client/shell/bad_network.hpp"
#include "client/shell/datagram_socket.hpp"
#include "client/shell/dialler.hpp"
#include "client/shell/event_loop.hpp"
#include "client/shell/level_cache.hpp"
#include "client/shell/server_address.hpp"
#include "client/shell/stream_layer.hpp"
#include "client/shell/trust.hpp"
#include "link/tcp_stream.hpp"

namespace homing {

/// Gives a ClientCore its sockets and its clock.
class ClientSockets : private SealingOutput {
 public:
  ClientSockets(const ClientOptions& options, EventLoop& loop, TrustStore& trust);

  ClientCore& core() { return core_; }

  /// Lets the core send what is due.
  void advance(Time now);

  /// Enough after a call of the core that has nothing to send at once.
  void set_alarm();

  void on_update(std::function<void()> listener) { listener_ = std::move(listener); }
  void use_layer(StreamLayer::Maker maker) { make_layer_ = std::move(maker); }

 private:
  void open_stream() override;
  void close_stream(bool flush) override;
  void send_stream(Bytes frame) override;
  void send_sealed(Bytes datagram) override;
  std::shared_ptr<const LevelMesh> find_mesh(std::uint64_t hash) override {
    return levels_.find(hash);
  }
  void keep_mesh(const std::shared_ptr<const LevelMesh>& mesh) override { levels_.keep(mesh); }

  void start_tls(asio::ip::tcp::socket socket, const asio::ip::tcp::endpoint& reached);
  void receive_datagrams(std::span<const Bytes> datagrams);
  void deliver_datagram(Bytes datagram, Time now);
  void write_stream(Bytes frame);
  void receive_through_layer(Bytes bytes);
  void receive_stream(Bytes bytes);
  void end_stream(StreamEnd how);
  void report_stream_end(Time now);

  void ring(Time now);
  void release_delayed(Time now);
  void send_delayed(Time due_by);
  void update(Time now);

  std::optional<DatagramSocket> datagrams_;
  std::unique_ptr<BadNetwork> bad_network_;
  std::function<void()> listener_;
  EventLoop& loop_;
  TrustStore& trust_;
  ClientOptions options_;
  ServerAddress server_;
  LevelCache levels_;
  std::optional<Dialler> dialler_;
  std::optional<TcpStream> stream_;
  StreamLayer::Maker make_layer_;
  std::unique_ptr<StreamLayer> layer_;
  StreamEnd stream_end_;
  EventLoop::Alarm alarm_;
  ClientCore core_;
};

}  // namespace homing
