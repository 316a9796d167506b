#include "net/datagram_receiver.hpp"

#include <linux/sock_diag.h>

#include <cstring>
#include <utility>

namespace homing {
namespace {

/// All zeros if the socket is bound to one address, and so was not asked to report it.
IpAddress dialled_address(const msghdr& header) {
  const cmsghdr* control = CMSG_FIRSTHDR(&header);
  if (control == nullptr) {
    return {};
  }
  if (control->cmsg_level == IPPROTO_IPV6) {
    in6_pktinfo info{};
    std::memcpy(&info, CMSG_DATA(control), sizeof info);
    return to_ip_address(info.ipi6_addr);
  }
  in_pktinfo info{};
  std::memcpy(&info, CMSG_DATA(control), sizeof info);
  return to_ip_address(info.ipi_spec_dst);
}

}  // namespace

DatagramReceiver::DatagramReceiver(int socket)
    : socket_(socket), slots_(kBatch), headers_(kBatch), received_(kBatch) {
  for (std::size_t i = 0; i < kBatch; ++i) {
    prepare(i);
  }
}

std::span<const ReceivedDatagram> DatagramReceiver::receive(std::error_code& error) {
  error.clear();
  const int result = recvmmsg(socket_, headers_.data(), kBatch, MSG_DONTWAIT, nullptr);
  if (result < 0) {
    if (errno != EAGAIN && errno != EINTR) {
      error.assign(errno, std::generic_category());
    }
    return {};
  }

  const auto count = static_cast<std::size_t>(result);
  for (std::size_t i = 0; i < count; ++i) {
    const Slot& slot = slots_[i];
    received_[i] = {.route = {.remote = slot.from.address(),
                              .remote_port = slot.from.port(),
                              .local = dialled_address(headers_[i].msg_hdr),
                              .scope = slot.from.scope()},
                    .bytes = Bytes(slot.bytes).first(headers_[i].msg_len)};
    prepare(i);
  }
  return std::span(received_).first(count);
}

std::uint32_t DatagramReceiver::take_kernel_drops() {
  std::array<std::uint32_t, SK_MEMINFO_VARS> memory{};
  socklen_t size = sizeof memory;
  if (getsockopt(socket_, SOL_SOCKET, SO_MEMINFO, memory.data(), &size) != 0) {
    return 0;
  }
  const std::uint32_t total = memory[SK_MEMINFO_DROPS];
  return total - std::exchange(kernel_drops_, total);
}

void DatagramReceiver::prepare(std::size_t index) {
  Slot& slot = slots_[index];
  slot.vector = {.iov_base = slot.bytes.data(), .iov_len = slot.bytes.size()};
  headers_[index].msg_hdr = {.msg_name = &slot.from,
                             .msg_namelen = sizeof slot.from,
                             .msg_iov = &slot.vector,
                             .msg_iovlen = 1,
                             .msg_control = slot.control.data(),
                             .msg_controllen = slot.control.size()};
}

}  // namespace homing
