#include "host/client_link.hpp"

#include <algorithm>
#include <utility>

namespace homing {
namespace {

/// A stream that stalls delivers all of that time's messages at once.
double message_burst(const Settings& settings) {
  constexpr double kUsualMessagesPerSecond = 40;
  return std::max(2.0 * settings.limits.messages_per_second,
                  kUsualMessagesPerSecond * settings.session.timeout_seconds);
}

}  // namespace

ClientLink::ClientLink(const Ticket& ticket, const Settings& settings, Time now, HostOutput& output,
                       HostStats& stats, LinkBuffers& buffers)
    : output_(output),
      stats_(stats),
      buffers_(buffers),
      sealer_(ticket.credentials.session, ticket.credentials.server_key),
      connection_(ticket.connection),
      messages_per_second_(settings.limits.messages_per_second),
      message_burst_(message_burst(settings)),
      messages_(2.0 * messages_per_second_, now),
      opener_(ticket.credentials.client_key) {}

const fb::ClientMessage* ClientLink::receive_stream(Bytes message, Time now) {
  stats_.received_bytes.tcp += kFramePrefixBytes + message.size();
  if (!is_within_message_rate(now)) {
    offence_ = {CloseReason::message_rate,
                "more than " + std::to_string(messages_per_second_) + " messages a second"};
    return nullptr;
  }

  const fb::ClientMessage* verified = verify(message);
  if (verified == nullptr) {
    offence_ = {CloseReason::bad_message, "a frame did not hold a ClientMessage with a body"};
  } else if (const fb::Ping* ping = verified->body_as_Ping()) {
    answer_ping(*ping, Lane::stream);
  }
  return verified;
}

const fb::ClientMessage* ClientLink::receive_datagram(const Route& route, Bytes datagram,
                                                      Time now) {
  stats_.received_bytes.udp += datagram.size();

  // Opened first, so that forgeries cannot use up the real client's rate.
  const std::optional<Opened> opened = open(datagram);
  const fb::ClientMessage* verified =
      opened && is_within_message_rate(now) ? verify(opened->message) : nullptr;
  if (verified == nullptr) {
    return nullptr;
  }

  if (const fb::PathResponse* response = verified->body_as_PathResponse()) {
    if (candidate_ == route && response->token() == token_) {
      proven_ = std::exchange(candidate_, std::nullopt);
    }
  } else if (proven_ != route) {
    if (opened->is_newest) {
      challenge(route, datagram.size(), now);
    }
  } else if (const fb::Ping* ping = verified->body_as_Ping()) {
    answer_ping(*ping, Lane::datagram);
  }
  return verified;
}

bool ClientLink::is_within_message_rate(Time now) {
  messages_.refill(now, messages_per_second_, message_burst_);
  if (messages_.tokens() < 1) {
    stats_.dropped.over_rate++;
    return false;
  }
  messages_.spend(1);
  return true;
}

std::optional<Opened> ClientLink::open(Bytes datagram) {
  const auto result = opener_.open(datagram, buffers_.opened);
  if (const auto* opened = std::get_if<Opened>(&result)) {
    return *opened;
  }
  const SealFault rejection = std::get<SealFault>(result);
  (rejection == SealFault::forged     ? stats_.dropped.forged
   : rejection == SealFault::replayed ? stats_.dropped.replayed
                                      : stats_.dropped.cut_off)++;
  return {};
}

const fb::ClientMessage* ClientLink::verify(Bytes message) {
  const fb::ClientMessage* verified = buffers_.reader.read_from_client(message);
  if (verified == nullptr) {
    stats_.dropped.malformed++;
    return nullptr;
  }
  const fb::ClientBody body = verified->body_type();
  const bool is_for_play = body > fb::ClientBody::Hello && body <= fb::ClientBody::MAX;
  stats_.dropped.unknown_message += is_for_play ? 0 : 1;
  return verified;
}

void ClientLink::challenge(const Route& route, std::size_t received_bytes, Time now) {
  constexpr Duration kInterval = std::chrono::milliseconds(100);
  if (candidate_ != route) {
    candidate_ = route;
    token_ = random_token();
  } else if (now - challenged_at_ < kInterval) {
    return;
  }

  flatbuffers::FlatBufferBuilder& builder = buffers_.builder;
  builder.Clear();
  const Bytes message = finish_server_message(builder, fb::CreatePathChallenge(builder, token_));
  if (message.size() + kSealBytes <= received_bytes) {
    challenged_at_ = now;
    uncharged_bytes_ += send_datagram(route, message);
  }
}

void ClientLink::answer_ping(const fb::Ping& ping, Lane lane) {
  // A client that pings past its budget stops the room's sending, and then soon gets no pongs.
  constexpr std::size_t kMaxUnchargedBytes = 4 * kMaxDatagramBytes;
  if (uncharged_bytes_ > kMaxUnchargedBytes) {
    return;
  }
  constexpr std::size_t kLongestPadding = kMaxPacketBytes - 48;
  const Bytes padding = bytes_of(ping.padding());
  flatbuffers::FlatBufferBuilder& builder = buffers_.builder;
  builder.Clear();
  const auto echoed =
      builder.CreateVector(padding.data(), std::min(padding.size(), kLongestPadding));
  uncharged_bytes_ = send(finish_server_message(builder, fb::CreatePong(builder, echoed)), lane);
}

std::size_t ClientLink::send(Bytes message, Lane lane) {
  const std::size_t owed = std::exchange(uncharged_bytes_, 0);
  if (lane == Lane::datagram) {
    return owed + send_datagram(*proven_, message);
  }
  put_in_frame(message, buffers_.frame);
  stats_.sent_bytes.tcp += buffers_.frame.size();
  output_.send_stream(connection_, buffers_.frame);
  return owed + buffers_.frame.size();
}

std::size_t ClientLink::send_datagram(const Route& route, Bytes message) {
  const Bytes datagram = sealer_.seal(message, buffers_.sealed);
  stats_.sent_bytes.udp += datagram.size();
  output_.send_datagram(route, datagram);
  return datagram.size();
}

}  // namespace homing
