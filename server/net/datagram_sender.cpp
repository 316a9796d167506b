#include "net/datagram_sender.hpp"

#include <netinet/udp.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <cstring>
#include <string_view>

namespace homing {
namespace {

constexpr std::size_t kMaxTrains = 128;
constexpr std::size_t kMaxGatheredBytes = kMaxTrains * kMaxDatagramBytes;

/// The kernel allows 64, within 64 kB.
constexpr std::size_t kMaxSegments = 32;

constexpr std::size_t kMaxUnsegmentedRoutes = 1024;
constexpr Duration kSegmentingPause = std::chrono::minutes(1);

std::size_t unsegmented_index(const Route& route) {
  const std::string_view address(reinterpret_cast<const char*>(route.remote.data()),
                                 route.remote.size());
  return (std::hash<std::string_view>()(address) + route.remote_port) % kMaxUnsegmentedRoutes;
}

template <class Value>
void add_control(msghdr& header, int level, int type, const Value& value) {
  auto* control = reinterpret_cast<cmsghdr*>(static_cast<std::uint8_t*>(header.msg_control) +
                                             header.msg_controllen);
  control->cmsg_len = CMSG_LEN(sizeof value);
  control->cmsg_level = level;
  control->cmsg_type = type;
  std::memcpy(CMSG_DATA(control), &value, sizeof value);
  header.msg_controllen += CMSG_SPACE(sizeof value);
}

/// A kernel that has never heard of segmenting would send a whole train as one datagram.
bool kernel_segments(int socket) {
  int segment_bytes = 0;
  socklen_t size = sizeof segment_bytes;
  return getsockopt(socket, SOL_UDP, UDP_SEGMENT, &segment_bytes, &size) == 0;
}

}  // namespace

DatagramSender::DatagramSender(int socket, bool ipv6, std::atomic<std::uint64_t>& failures)
    : socket_(socket),
      ipv6_(ipv6),
      failures_(failures),
      envelopes_(kMaxTrains),
      headers_(kMaxTrains),
      kernel_segments_(kernel_segments(socket)),
      unsegmented_(kMaxUnsegmentedRoutes) {
  bytes_.reserve(kMaxGatheredBytes);
  trains_.reserve(kMaxTrains);
}

bool DatagramSender::segmenting(const Route& route) const {
  const Unsegmented& entry = unsegmented_[unsegmented_index(route)];
  return kernel_segments_ && (entry.route != route || Time::clock::now() >= entry.until);
}

void DatagramSender::send(const Route& route, Bytes datagram) {
  if (trains_.size() == kMaxTrains || bytes_.size() + datagram.size() > kMaxGatheredBytes) {
    flush();
  }
  if (trains_.empty() || !can_extend(trains_.back(), route, datagram.size())) {
    trains_.push_back({.route = route, .offset = bytes_.size(), .segment_bytes = datagram.size()});
  }
  trains_.back().bytes += datagram.size();
  bytes_.insert(bytes_.end(), datagram.begin(), datagram.end());
}

void DatagramSender::flush() {
  for (std::size_t i = 0; i < trains_.size(); ++i) {
    headers_[i].msg_hdr = address(trains_[i], envelopes_[i]);
  }
  for (std::size_t next = 0; next < trains_.size();) {
    next += send_batch(next);
  }
  trains_.clear();
  bytes_.clear();
}

bool DatagramSender::can_extend(const Train& train, const Route& route, std::size_t bytes) const {
  return train.route == route && bytes > 0 && bytes <= train.segment_bytes &&
         train.bytes % train.segment_bytes == 0 &&
         train.bytes < kMaxSegments * train.segment_bytes && segmenting(route);
}

msghdr DatagramSender::address(const Train& train, Envelope& envelope) {
  const Route& route = train.route;
  envelope.to = SocketAddress::of(ipv6_, route.remote, route.remote_port, route.scope);
  envelope.vector = {.iov_base = bytes_.data() + train.offset, .iov_len = train.bytes};
  msghdr header{.msg_name = &envelope.to,
                .msg_namelen = envelope.to.size(),
                .msg_iov = &envelope.vector,
                .msg_iovlen = 1,
                .msg_control = envelope.control.data()};

  const bool names_source = route.local != IpAddress{};
  if (names_source && ipv6_) {
    add_control(header, IPPROTO_IPV6, IPV6_PKTINFO,
                in6_pktinfo{.ipi6_addr = to_in6_addr(route.local), .ipi6_ifindex = route.scope});
  } else if (names_source) {
    add_control(header, IPPROTO_IP, IP_PKTINFO,
                in_pktinfo{.ipi_spec_dst = to_in_addr(route.local)});
  }
  if (train.bytes > train.segment_bytes) {
    add_control(header, SOL_UDP, UDP_SEGMENT, static_cast<std::uint16_t>(train.segment_bytes));
  }
  return header;
}

/// Deals with at least one train from `first` on, and says how many.
std::size_t DatagramSender::send_batch(std::size_t first) {
  const std::span<const Train> rest = std::span(trains_).subspan(first);
  if (!batching()) {
    send_singly(rest.front());
    return 1;
  }

  const int sent = sendmmsg(socket_, &headers_[first], rest.size(), MSG_DONTWAIT);
  if (sent > 0) {
    batch_failures_ = 0;
    return sent;
  }

  // The shortcut is to blame only if the plain way works. A full buffer is nobody's fault.
  const int error = errno;
  const Train& train = rest.front();
  if (!send_singly(train) || error == EAGAIN || error == ENOBUFS) {
    return 1;
  }
  if (train.bytes > train.segment_bytes) {
    stop_segmenting(train.route, error);
  } else if (++batch_failures_ == kMaxBatchFailures) {
    spdlog::warn("batched UDP sends keep failing ({}); going on without them",
                 std::generic_category().message(error));
  }
  return 1;
}

void DatagramSender::stop_segmenting(const Route& route, int error) {
  unsegmented_[unsegmented_index(route)] = {route, Time::clock::now() + kSegmentingPause};
  segmenting_log_.warn([&] {
    return "cannot send segmented UDP to " +
           SocketAddress::of(ipv6_, route.remote, route.remote_port, route.scope).text() + " (" +
           std::generic_category().message(error) + "); its datagrams go one by one";
  });
}

bool DatagramSender::send_singly(const Train& train) {
  bool all_sent = true;
  for (std::size_t done = 0; done < train.bytes; done += train.segment_bytes) {
    const std::size_t bytes = std::min(train.segment_bytes, train.bytes - done);
    Envelope envelope;
    const msghdr header = address({train.route, train.offset + done, bytes, bytes}, envelope);
    if (sendmsg(socket_, &header, MSG_DONTWAIT) < 0) {
      const int error = errno;
      all_sent = false;
      ++failures_;
      failure_log_.warn([&] {
        return "cannot send a datagram to " + envelope.to.text() + ": " +
               std::generic_category().message(error);
      });
    }
  }
  return all_sent;
}

}  // namespace homing
