#pragma once

#include <utility>  // Asio 1.22 uses std::exchange without including this.
//
#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/steady_timer.hpp>

#include "net/datagram_receiver.hpp"
#include "net/log_throttle.hpp"
#include "net/router.hpp"

namespace homing {

/// Moves datagrams from the socket to the workers.
///
/// Waking a thread costs more than receiving and opening a datagram. So the pump waits on the
/// socket only while that is quiet; while datagrams keep coming it naps, and reads what gathered.
class DatagramPump {
 public:
  /// Everything given, the socket too, must outlive it.
  DatagramPump(asio::io_context& io, int socket, Router& router, ServerCounters& counters);
  ~DatagramPump();

  /// Counts and logs what has been dropped since the last call.
  void report_drops();

 private:
  void await_datagram();
  void nap(Duration length);
  void pump();

  int socket_;
  Router& router_;
  ServerCounters& counters_;
  DatagramReceiver receiver_;
  asio::posix::stream_descriptor watch_;
  asio::steady_timer timer_;
  LogThrottle error_log_;
  LogThrottle kernel_drop_log_;
  LogThrottle queue_drop_log_;
};

}  // namespace homing
