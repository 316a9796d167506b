#pragma once

#include <sys/socket.h>

#include <array>
#include <span>
#include <system_error>
#include <vector>

#include "host/host_output.hpp"
#include "net/socket_address.hpp"

namespace homing {

struct ReceivedDatagram {
  Route route;
  Bytes bytes;  ///< One that was too long is cut to kMaxDatagramBytes + 1.
};

/// Reads many datagrams with one system call, and allocates nothing.
class DatagramReceiver {
 public:
  static constexpr std::size_t kBatch = 64;

  /// The socket stays the caller's.
  explicit DatagramReceiver(int socket);

  /// Up to kBatch datagrams, valid until the next call. It never waits.
  std::span<const ReceivedDatagram> receive(std::error_code& error);

  /// How many datagrams the kernel has dropped since the last call, for lack of buffer space.
  std::uint32_t take_kernel_drops();

 private:
  struct Slot {
    SocketAddress from;
    iovec vector{};
    alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in6_pktinfo))> control{};
    std::array<std::uint8_t, kMaxDatagramBytes + 1> bytes{};
  };

  void prepare(std::size_t index);

  int socket_;
  std::vector<Slot> slots_;
  std::vector<mmsghdr> headers_;
  std::vector<ReceivedDatagram> received_;
  std::uint32_t kernel_drops_ = 0;
};

}  // namespace homing
