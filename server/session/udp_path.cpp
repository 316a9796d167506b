#include "session/udp_path.hpp"

namespace homing {

UdpPath::UdpPath(const Credentials& credentials, Wiring& wiring)
    : wiring_(wiring),
      opener_(credentials.client_key),
      sealer_(credentials.session, credentials.server_key) {}

std::optional<Opened> UdpPath::open(Bytes datagram) {
  const auto result = opener_.open(datagram, wiring_.opened);
  if (const auto* opened = std::get_if<Opened>(&result)) {
    return *opened;
  }

  DropCounts& dropped = wiring_.stats.dropped;
  const Rejection rejection = std::get<Rejection>(result);
  (rejection == Rejection::forged     ? dropped.forged
   : rejection == Rejection::replayed ? dropped.replayed
                                      : dropped.cut_off)++;
  return {};
}

std::size_t UdpPath::challenge(const Route& route, std::size_t received_bytes, Time now) {
  constexpr Duration kInterval = std::chrono::milliseconds(100);
  if (candidate_ != route) {
    candidate_ = route;
    token_ = random_token();
  } else if (now - challenged_at_ < kInterval) {
    return 0;
  }

  flatbuffers::FlatBufferBuilder& builder = wiring_.builder;
  builder.Clear();
  const Bytes message = finish_server_message(builder, fb::CreatePathChallenge(builder, token_));
  if (message.size() + kSealBytes > received_bytes) {
    return 0;
  }
  challenged_at_ = now;
  return send_to(route, message);
}

void UdpPath::take_response(const Route& route, std::uint64_t token) {
  if (candidate_ == route && token == token_) {
    proven_ = std::exchange(candidate_, std::nullopt);
  }
}

std::size_t UdpPath::send_to(const Route& route, Bytes message) {
  const Bytes datagram = sealer_.seal(message, wiring_.sealed);
  wiring_.stats.sent_bytes.udp += datagram.size();
  wiring_.output.send_datagram(route, datagram);
  return datagram.size();
}

}  // namespace homing
