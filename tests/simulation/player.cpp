#include "simulation/player.hpp"

namespace homing::sim {
namespace {

/// Far from the server's clock, so that nothing can pass by comparing the two.
constexpr Duration kClockOffset = 1234567s;

}  // namespace

Stream::Stream(LinkFaults faults, std::uint64_t seed)
    : up(SimulatedLink::Kind::stream, faults, seed),
      down(SimulatedLink::Kind::stream, faults, seed + 1) {}

Player::Player(const ClientOptions& options, const Path& first_path, std::uint64_t seed, Time now)
    : core(options, *this, now + kClockOffset),
      path(first_path),
      seed_(seed * 1000),
      now_(now),
      local_now_(now + kClockOffset),
      next_frame_(now + seed * 7'919us % frame),
      udp_up_(SimulatedLink::Kind::datagrams, path.faults, seed_++),
      udp_down_(SimulatedLink::Kind::datagrams, path.faults, seed_++),
      world_(&core.sample(local_now_)) {}

ShotId Player::fire(glm::vec3 aim, ShipId target, WeaponIndex weapon) {
  const ShotId shot = core.fire(weapon, aim, target, local_now_);
  core.advance(local_now_);
  return shot;
}

void Player::vanish(Duration pause) {
  closes_silently_ = true;
  core.drop(pause, local_now_);
  closes_silently_ = false;
}

void Player::run_frame(Time now) {
  local_now_ += from_seconds(to_seconds(now - now_) * clock_rate);
  now_ = now;
  next_frame_ = now + frame;

  udp_up_.set_faults(path.faults);
  udp_down_.set_faults(path.faults);
  for (const auto& stream : streams_) {
    stream->up.set_faults(path.faults);
    stream->down.set_faults(path.faults);
  }
  if (!path.holds_down) {
    receive(now);
  }
  core.advance(local_now_);

  core.take_shot_news(fresh_news_);
  news.insert(news.end(), fresh_news_.begin(), fresh_news_.end());
  if (draws) {
    world_ = &core.sample(local_now_);
  }
  core.take_messages(fresh_messages_);
  messages.insert(messages.end(), fresh_messages_.begin(), fresh_messages_.end());
  for (const auto& watcher : on_frame) {
    watcher(*world_);
  }
}

void Player::receive(Time now) {
  if (!streams_.empty() && !path.partitioned) {
    receive_stream(*streams_.back(), now);
  }
  while (const auto datagram = udp_down_.receive(now)) {
    DatagramBuffer buffer;
    core.handle_datagram(open(*datagram, buffer), local_now_);
  }
}

void Player::receive_stream(Stream& stream, Time now) {
  if (!stream.closed_by_client && !stream.is_open_at_client && now >= stream.opens_at) {
    stream.is_open_at_client = true;
    core.handle_stream_opened(local_now_);
  }
  while (!stream.closed_by_client && stream.down.next_due() <= now) {
    const std::vector<std::uint8_t> bytes = *stream.down.receive(now);
    if (bytes.empty()) {
      stream.closed_by_client = true;
      core.handle_stream_closed("unreachable", "the server closed the stream", local_now_);
    } else {
      core.handle_stream(bytes, local_now_);
    }
  }
}

void Player::carry_down(Bytes datagram, Time now) {
  udp_bytes_down += datagram.size();
  if (path.partitioned || path.drops_udp_down || datagram.size() > path.largest_datagram ||
      (filter_down && !filter_down(datagram))) {
    return;
  }

  if (path.bytes_per_second > 0 && router_free_at_ - now > path.queue) {
    router_drops++;
    return;
  }
  udp_down_.send(datagram, pass_router(datagram.size(), now));
}

void Player::carry_down(Stream& stream, Bytes bytes, Time now) {
  constexpr std::size_t kRecordBytes = 16384;
  for (Bytes rest = bytes; !rest.empty();) {
    const Bytes record = rest.first(std::min(rest.size(), kRecordBytes));
    stream.down.send(record, pass_router(record.size(), now));
    rest = rest.subspan(record.size());
  }
}

Time Player::pass_router(std::size_t bytes, Time now) {
  if (path.bytes_per_second == 0) {
    return now;
  }
  router_free_at_ = std::max(router_free_at_, now) +
                    from_seconds(static_cast<double>(bytes) / path.bytes_per_second);
  return router_free_at_;
}

void Player::open_stream() {
  seed_ += 2;
  // TCP's handshake and TLS's take a round trip each.
  streams_.emplace_back(std::make_unique<Stream>(path.faults, seed_))->opens_at =
      now_ + 4 * path.faults.latency;
}

void Player::close_stream(bool /*flush*/) {
  streams_.back()->closed_by_client = true;
  if (!closes_silently_) {
    streams_.back()->up.send({}, now_);
  }
}

void Player::send_stream(Bytes bytes) {
  streams_.back()->up.send(bytes, now_);
}

// The source port travels in front, since it may have changed by the time the datagram arrives.
void Player::send_sealed(Bytes datagram) {
  if (path.partitioned || path.drops_udp_up || datagram.size() > path.largest_datagram ||
      (filter_up && !filter_up(datagram))) {
    return;
  }
  std::vector<std::uint8_t> addressed(sizeof route.remote_port + datagram.size());
  store_little_endian(route.remote_port, addressed);
  std::ranges::copy(datagram, addressed.begin() + sizeof route.remote_port);
  udp_up_.send(addressed, now_);
}

}  // namespace homing::sim
