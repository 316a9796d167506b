#include "client/shell/client_sockets.hpp"

#include <algorithm>
#include <stdexcept>

namespace homing {
namespace {

/// Minutes of a client's traffic. A server that leaves this much unread is gone.
constexpr std::size_t kMaxQueuedStreamBytes = 256 << 10;

bool is_this_machine(asio::ip::address address) {
  if (address.is_v6() && address.to_v6().is_v4_mapped()) {
    address = asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
  }
  return address.is_loopback() || address.is_unspecified();
}

}  // namespace

ClientSockets::ClientSockets(const ClientOptions& options, EventLoop& loop, TrustStore& trust)
    : bad_network_(make_bad_network(options.net)),
      loop_(loop),
      trust_(trust),
      options_(options),
      server_(parse_server_address(options.server)),
      levels_(std::u8string(options.level_cache.begin(), options.level_cache.end())),
      alarm_(loop, [this](Time now) { ring(now); }),
      core_(options, *this, Time::clock::now()) {
  trust_.context_for(options_, true);  // A bad CA file or fingerprint throws here, not in a poll.
  advance(Time::clock::now());
}

void ClientSockets::advance(Time now) {
  core_.advance(now);
  if (datagrams_ && core_.status().state == ClientState::closed) {
    datagrams_.reset();
  }
  set_alarm();
}

void ClientSockets::set_alarm() {
  const Time deadline = core_.next_deadline();
  alarm_.set(bad_network_ ? std::min(deadline, bad_network_->next_due()) : deadline);
}

void ClientSockets::open_stream() {
  close_stream(false);
  dialler_.emplace(
      loop_, server_,
      Dialler::Handlers{
          .connected = [this](auto socket, const auto& to) { start_tls(std::move(socket), to); },
          .failed =
              [this](const std::string& cause) {
                end_stream({.message = "cannot reach " + to_text(server_) + ": " + cause});
              },
      });
}

void ClientSockets::close_stream(bool flush) {
  if (bad_network_) {
    if (flush) {
      send_delayed(Time::max() - Duration(1));
    }
    bad_network_->stream_out.clear();
    bad_network_->stream_in.clear();
  }
  dialler_.reset();
  stream_.reset();
}

void ClientSockets::send_stream(Bytes frame) {
  if (bad_network_) {
    bad_network_->stream_out.send(frame, Time::clock::now());
  } else {
    write_stream(frame);
  }
}

void ClientSockets::write_stream(Bytes frame) {
  if (stream_ && layer_) {
    layer_->send(frame);
    stream_->send(layer_->take_output());
  } else if (stream_) {
    stream_->send(frame);
  }
}

void ClientSockets::send_sealed(Bytes datagram) {
  if (bad_network_) {
    bad_network_->datagrams_out.send(datagram, Time::clock::now());
  } else if (datagrams_) {
    datagrams_->send(datagram);
  }
}

void ClientSockets::start_tls(asio::ip::tcp::socket socket,
                              const asio::ip::tcp::endpoint& reached) {
  datagrams_.emplace(loop_, asio::ip::udp::endpoint(reached.address(), reached.port()),
                     [this](std::span<const Bytes> train) { receive_datagrams(train); });
  layer_ = make_layer_ ? make_layer_(to_text(server_)) : nullptr;
  TcpStream::Handlers handlers{
      .opened =
          [this] {
            const Time now = Time::clock::now();
            core_.handle_stream_opened(now);
            update(now);
          },
      .received =
          [this](Bytes bytes) { layer_ ? receive_through_layer(bytes) : receive_stream(bytes); },
      .ended =
          [this](StreamEnd how) {
            if (how.cause == StreamEnd::Cause::untrusted) {
              how.message = explain_distrust(options_, how.message);
            } else if (how.cause == StreamEnd::Cause::handshake_failed) {
              how.message = "no TLS handshake with " + to_text(server_) + ": " + how.message;
            } else {
              how.message = "lost " + to_text(server_) + ": " + how.message;
            }
            end_stream(std::move(how));
          },
  };

  try {
    const TlsContext& context = trust_.context_for(options_, is_this_machine(reached.address()));
    stream_.emplace(std::move(socket), context, server_.host, kMaxQueuedStreamBytes,
                    std::move(handlers));
    dialler_.reset();
  } catch (const std::exception& error) {
    end_stream({StreamEnd::Cause::untrusted, error.what()});
  }
}

void ClientSockets::receive_datagrams(std::span<const Bytes> datagrams) {
  const Time now = Time::clock::now();
  for (const Bytes datagram : datagrams) {
    bad_network_ ? bad_network_->datagrams_in.send(datagram, now) : deliver_datagram(datagram, now);
  }
  bad_network_ ? set_alarm() : update(now);
}

void ClientSockets::deliver_datagram(Bytes datagram, Time now) {
  DatagramBuffer buffer;
  core_.handle_datagram(open(datagram, buffer), now);
}

void ClientSockets::receive_through_layer(Bytes bytes) {
  const std::vector<std::uint8_t> frames = layer_->receive(bytes);
  stream_->send(layer_->take_output());
  if (const std::string fault = layer_->fault(); !fault.empty()) {
    end_stream({.message = "cannot play on " + to_text(server_) + ": " + fault});
  } else if (!frames.empty()) {
    receive_stream(frames);
  }
}

void ClientSockets::receive_stream(Bytes bytes) {
  const Time now = Time::clock::now();
  if (bad_network_) {
    bad_network_->stream_in.send(bytes, now);
    set_alarm();
  } else {
    core_.handle_stream(bytes, now);
    update(now);
  }
}

void ClientSockets::end_stream(StreamEnd how) {
  const Time now = Time::clock::now();
  stream_end_ = std::move(how);
  dialler_.reset();
  stream_.reset();
  if (bad_network_) {
    bad_network_->stream_in.send({}, now);  // It must not overtake the server's last words.
    set_alarm();
  } else {
    report_stream_end(now);
    update(now);
  }
}

void ClientSockets::report_stream_end(Time now) {
  const bool untrusted = stream_end_.cause == StreamEnd::Cause::untrusted;
  core_.handle_stream_closed(untrusted ? "untrusted" : "unreachable", stream_end_.message, now);
}

void ClientSockets::ring(Time now) {
  if (bad_network_) {
    release_delayed(now);
    return;
  }
  const ClientState before = core_.status().state;
  advance(now);
  if (listener_ && core_.status().state != before) {
    listener_();
  }
}

void ClientSockets::release_delayed(Time now) {
  send_delayed(now);
  while (const auto datagram = bad_network_->datagrams_in.receive(now)) {
    deliver_datagram(*datagram, now);
    update(now);
  }
  while (const auto bytes = bad_network_->stream_in.receive(now)) {
    if (bytes->empty()) {
      report_stream_end(now);
    } else {
      core_.handle_stream(*bytes, now);
    }
    update(now);
  }
  update(now);
}

void ClientSockets::send_delayed(Time due_by) {
  while (const auto datagram = bad_network_->datagrams_out.receive(due_by)) {
    if (datagrams_) {
      datagrams_->send(*datagram);
    }
  }
  while (const auto frame = bad_network_->stream_out.receive(due_by)) {
    write_stream(*frame);
  }
}

void ClientSockets::update(Time now) {
  advance(now);
  if (listener_) {
    listener_();
  }
}

}  // namespace homing
