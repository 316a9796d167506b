#include "end-to-end/relay.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <system_error>

#include "end-to-end/support/sockets.hpp"

namespace homing::test {
namespace {

/// Passes on what has come, and the end of the stream.
void pass_stream(const Descriptor& from, const Descriptor& to) {
  std::array<char, 65536> bytes;
  const ssize_t size = recv(from.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
  if (size > 0) {
    send(to.get(), bytes.data(), size, MSG_NOSIGNAL);
  } else if (size == 0) {
    shutdown(to.get(), SHUT_WR);
  }
}

}  // namespace

Relay::Relay(int server_port)
    : server_port_(server_port), inner_datagrams_(connect_socket(SOCK_DGRAM, server_port)) {
  while (!outer_datagrams_.valid()) {
    listener_ = bind_socket(SOCK_STREAM);
    try {
      outer_datagrams_ = bind_socket(SOCK_DGRAM, local_port(listener_));
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::address_in_use) {
        throw;
      }
    }
  }
  listen(listener_.get(), 4);
  fcntl(listener_.get(), F_SETFL, O_NONBLOCK);

  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      pass_everything();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
}

std::string Relay::address() const {
  return "127.0.0.1:" + std::to_string(local_port(listener_));
}

void Relay::limit_datagrams(std::size_t max_bytes) {
  const std::scoped_lock lock(mutex_);
  max_bytes_ = max_bytes;
}

void Relay::move_source(const char* host) {
  const std::scoped_lock lock(mutex_);
  inner_datagrams_ = connect_socket(SOCK_DGRAM, server_port_, kLoopback, host);
}

void Relay::cut_stream() {
  const std::scoped_lock lock(mutex_);
  outer_stream_ = Descriptor();
  abandoned_.push_back(std::move(inner_stream_));
}

std::size_t Relay::delivered() {
  const std::scoped_lock lock(mutex_);
  return delivered_;
}

void Relay::pass_everything() {
  const std::scoped_lock lock(mutex_);
  if (Descriptor accepted(accept(listener_.get(), nullptr, nullptr)); accepted.valid()) {
    outer_stream_ = std::move(accepted);
    inner_stream_ = connect_socket(SOCK_STREAM, server_port_);
  }
  if (outer_stream_.valid()) {
    pass_stream(outer_stream_, inner_stream_);
    pass_stream(inner_stream_, outer_stream_);
  }
  pass_datagrams();
}

void Relay::pass_datagrams() {
  std::array<char, 2048> bytes;
  auto* client = reinterpret_cast<sockaddr*>(&client_);
  socklen_t client_size = sizeof client_;
  ssize_t size = 0;
  while ((size = recvfrom(outer_datagrams_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT, client,
                          &client_size)) > 0) {
    if (std::cmp_less_equal(size, max_bytes_)) {
      send(inner_datagrams_.get(), bytes.data(), size, 0);
    }
  }
  while ((size = recv(inner_datagrams_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT)) > 0) {
    if (std::cmp_less_equal(size, max_bytes_)) {
      sendto(outer_datagrams_.get(), bytes.data(), size, 0, client, client_size);
      ++delivered_;
    }
  }
}

}  // namespace homing::test
