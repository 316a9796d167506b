#pragma once

#include <functional>
#include <memory>

#include "host/host.hpp"
#include "link/tls_context.hpp"
#include "net/game_port.hpp"
#include "ops/monitor.hpp"

namespace homing {

class Router;

/// The network thread and the workers.
///
///   Listener -> Connections -+                              +-> WorkerOutbox -> Connections
///                            +-> Router -> WorkerInbox -> Worker
///             DatagramPump --+                              +-> DatagramSender
class GameServer {
 public:
  /// Starts a worker for each of the monitor's. `settings` and `monitor` must outlive it, and
  /// `options` must have modes.
  GameServer(const Settings& settings, GamePort port, const TlsContext& tls,
             const HostOptions& options, Monitor& monitor);
  ~GameServer();

  /// Makes the calling thread the network thread. Once `drain_request` is readable it admits no
  /// more clients, calls `on_drain`, and stops when the last has gone or the drain time is up.
  /// False if it stopped because a worker failed.
  bool run(int drain_request, const std::function<void()>& on_drain);

  /// From any thread. Handshakes that begin later use it, and open connections keep their own.
  void use_certificate(const TlsContext& tls);

  /// From any thread. The network thread does the job, unless the server stops first.
  void post(std::function<void(Router&)> job);

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace homing
