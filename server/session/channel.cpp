#include "session/channel.hpp"

namespace homing {
namespace {

/// A stream that stalls delivers all of that time's messages at once.
double message_burst(const Settings& settings) {
  constexpr double kUsualMessagesPerSecond = 40;
  return std::max(2.0 * settings.limits.messages_per_second,
                  kUsualMessagesPerSecond * settings.session.timeout_seconds);
}

constexpr double kMinWindowBytes = 64 << 10;
constexpr double kWindowSlackSeconds = 0.5;

}  // namespace

Channel::Channel(const Ticket& ticket, Tick tick, Wiring& wiring, Time now)
    : wiring_(wiring),
      connection_(ticket.connection),
      udp_(ticket.credentials, wiring),
      congestion_(wiring.settings.limits.bytes_per_second, wiring.settings.game.room.snapshot_rate,
                  now),
      bytes_(kMaxDatagramBytes, now),
      messages_(2.0 * wiring.settings.limits.messages_per_second, now),
      tick_(tick),
      tick_acknowledged_(tick),
      unacknowledged_(&wiring.packer.memory()),
      heard_at_(now),
      acknowledged_at_(now) {}

const fb::ClientMessage* Channel::receive_stream(Bytes message, Time now) {
  wiring_.stats.received_bytes.tcp += kFramePrefixBytes + message.size();
  if (!is_within_message_rate(now)) {
    offence_ = {CloseReason::message_rate,
                "more than " + std::to_string(wiring_.settings.limits.messages_per_second) +
                    " messages a second"};
    return nullptr;
  }

  const fb::ClientMessage* verified = verify(message, now);
  if (verified == nullptr) {
    offence_ = {CloseReason::bad_message, "a frame did not hold a ClientMessage with a body"};
  } else if (const fb::Ping* ping = verified->body_as_Ping()) {
    answer_ping(*ping, false);
    return nullptr;
  }
  return verified;
}

const fb::ClientMessage* Channel::receive_datagram(const Route& route, Bytes datagram, Time now) {
  wiring_.stats.received_bytes.udp += datagram.size();
  // Opened first, so that forgeries cannot use up the real client's rate.
  const std::optional<Opened> opened = udp_.open(datagram);
  const fb::ClientMessage* verified =
      opened && is_within_message_rate(now) ? verify(opened->message, now) : nullptr;
  if (verified == nullptr) {
    return nullptr;
  }

  if (const fb::PathResponse* response = verified->body_as_PathResponse()) {
    udp_.take_response(route, response->token());
    return nullptr;
  }
  if (!udp_.is_proven(route) && opened->is_newest) {
    spend(udp_.challenge(route, datagram.size(), now));
  }
  if (const fb::Ping* ping = verified->body_as_Ping()) {
    if (udp_.is_proven(route)) {
      answer_ping(*ping, true);
    }
    return nullptr;
  }
  return verified;
}

bool Channel::is_within_message_rate(Time now) {
  const double per_second = wiring_.settings.limits.messages_per_second;
  messages_.refill(now, per_second, message_burst(wiring_.settings));
  if (messages_.tokens() < 1) {
    wiring_.stats.dropped.over_rate++;
    return false;
  }
  messages_.spend(1);
  return true;
}

const fb::ClientMessage* Channel::verify(Bytes message, Time now) {
  const fb::ClientMessage* verified = wiring_.reader.read_from_client(message);
  if (verified == nullptr) {
    wiring_.stats.dropped.malformed++;
  } else {
    heard_at_ = std::max(heard_at_, now);
  }
  return verified;
}

void Channel::answer_ping(const fb::Ping& ping, bool by_udp) {
  // A busy channel is always a little in debt, and must still answer.
  if (bytes_.tokens() < -bytes_per_second() / 2) {
    return;
  }

  constexpr std::size_t kLongestPadding = kMaxSealedMessageBytes - 48;
  const Bytes padding = bytes_of(ping.padding());
  flatbuffers::FlatBufferBuilder& builder = wiring_.builder;
  builder.Clear();
  const auto echoed =
      builder.CreateVector(padding.data(), std::min(padding.size(), kLongestPadding));
  spend(send_by(by_udp, finish_server_message(builder, fb::CreatePong(builder, echoed))));
}

bool Channel::take_commands(const fb::Commands& commands, bool by_udp, Time now) {
  const Tick received = std::min(Tick{commands.tick_received()}, tick_);
  if (received > tick_acknowledged_) {
    tick_acknowledged_ = received;
    acknowledged_at_ = now;
  }
  for (; !unacknowledged_.empty() && unacknowledged_.front().tick <= tick_acknowledged_;
       unacknowledged_.pop_front()) {
    unacknowledged_bytes_ -= unacknowledged_.front().bytes;
  }

  const RoundTrip::Reading reading = commands.stamp() != nullptr
                                         ? round_trip_.receive(*commands.stamp(), now)
                                         : RoundTrip::Reading{.is_newest = true};
  // Resends must allow for a slow reader, but its delay is no queue in the network.
  if (reading.sample && !commands.slow_reader()) {
    congestion_.on_round_trip(*reading.sample, by_udp);
    if (now - round_trip_reported_at_ >= std::chrono::seconds(1)) {
      round_trip_reported_at_ = now;
      wiring_.output.round_trip_measured(*reading.sample);
    }
  }
  if (reading.is_newest) {
    wants_udp_ = by_udp;
    congestion_.on_report(commands.newest_datagram(), commands.datagrams_received(), now);
  }
  return reading.is_newest;
}

void Channel::begin_tick(Tick tick, bool is_late, Time now) {
  tick_ = tick;
  // Backing off would give clients views of their own, and make an overloaded server busier still.
  if (is_late) {
    congestion_.on_server_late();
  }
  if (congestion_.update(now, round_trip_.smoothed())) {
    wiring_.stats.back_offs++;
  }
  const double per_tick = bytes_per_second() / wiring_.settings.game.room.tick_rate;
  bytes_.refill(now, bytes_per_second(), 1.5 * per_tick + kMaxDatagramBytes);
}

bool Channel::is_window_open() const {
  const double under_way =
      bytes_per_second() * (to_seconds(round_trip_.smoothed()) + kWindowSlackSeconds);
  return static_cast<double>(unacknowledged_bytes_) <
         std::clamp(under_way, kMinWindowBytes, static_cast<double>(kMaxWindowBytes));
}

void Channel::send(Bytes message) {
  const std::size_t bytes = send_by(is_on_udp(), message);
  spend(bytes);

  if (unacknowledged_.empty() || unacknowledged_.back().tick != tick_) {
    unacknowledged_.push_back({tick_});
  }
  unacknowledged_.back().bytes += bytes;
  unacknowledged_bytes_ += bytes;
}

void Channel::send_frame(Bytes frame) {
  wiring_.stats.sent_bytes.tcp += frame.size();
  wiring_.output.send_stream(connection_, frame);
}

std::size_t Channel::send_by(bool udp, Bytes message) {
  if (udp) {
    return udp_.send(message);
  }
  put_in_frame(message, wiring_.frame);
  send_frame(wiring_.frame);
  return wiring_.frame.size();
}

void Channel::spend(std::size_t bytes) {
  bytes_.spend(static_cast<double>(bytes));
  congestion_.on_sent(bytes);
}

}  // namespace homing
