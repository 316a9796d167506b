#pragma once

#include <sys/socket.h>

#include <array>
#include <atomic>
#include <vector>

#include "host/host_output.hpp"
#include "net/log_throttle.hpp"
#include "net/socket_address.hpp"

namespace homing {

/// Gathers datagrams and sends them with few system calls: many to a call (sendmmsg), and equal
/// ones for one client as a single packet that is cut up as late as possible (UDP GSO). A kernel,
/// a sandbox or a driver may refuse either, at any time. Then it sends those datagrams singly.
///
/// Segmenting also fails on a path whose MTU is below the datagram's size, where a single one is
/// fragmented. So it is given up for one client at a time, and tried again after a while.
///
/// It never waits and allocates nothing. Each thread has its own, and they may share the socket.
class DatagramSender {
 public:
  /// The socket stays the caller's. `failures` counts the datagrams that could not be sent.
  DatagramSender(int socket, bool ipv6, std::atomic<std::uint64_t>& failures);

  /// Copies the datagram. It is sent by the next flush() or sooner.
  void send(const Route& route, Bytes datagram);
  void flush();

  [[nodiscard]] bool batching() const { return batch_failures_ < kMaxBatchFailures; }
  [[nodiscard]] bool segmenting(const Route& route) const;

 private:
  /// In a row.
  static constexpr int kMaxBatchFailures = 8;

  /// Datagrams for one route, back to back. All but the last are `segment_bytes` long.
  struct Train {
    Route route;
    std::size_t offset = 0;
    std::size_t bytes = 0;
    std::size_t segment_bytes = 0;
  };

  /// What a msghdr points to.
  struct Envelope {
    SocketAddress to;
    iovec vector{};
    alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in6_pktinfo)) +
                                                  CMSG_SPACE(sizeof(std::uint16_t))> control{};
  };

  /// A client for which segmenting has failed.
  struct Unsegmented {
    Route route;
    Time until = Time::min();
  };

  [[nodiscard]] bool can_extend(const Train& train, const Route& route, std::size_t bytes) const;
  msghdr address(const Train& train, Envelope& envelope);
  std::size_t send_batch(std::size_t first);
  void stop_segmenting(const Route& route, int error);
  bool send_singly(const Train& train);

  int socket_;
  bool ipv6_;
  std::atomic<std::uint64_t>& failures_;
  std::vector<std::uint8_t> bytes_;
  std::vector<Train> trains_;
  std::vector<Envelope> envelopes_;
  std::vector<mmsghdr> headers_;
  int batch_failures_ = 0;
  bool kernel_segments_;

  /// By a hash of the route. One that is overwritten costs its client another failed call.
  std::vector<Unsegmented> unsegmented_;
  LogThrottle segmenting_log_;
  LogThrottle failure_log_;
};

}  // namespace homing
