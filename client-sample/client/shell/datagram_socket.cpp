#include "client/shell/datagram_socket.hpp"

#include <array>
#include <tuple>

namespace homing {
namespace {

/// Holds a joiner's burst of state while the game is busy with a long frame. The system takes
/// memory only for what is waiting, and may grant less.
constexpr int kReceiveBufferBytes = 4 << 20;

constexpr auto kReopenInterval = std::chrono::milliseconds(250);

/// An ICMP message about an earlier datagram fails one call, and leaves the socket sound.
bool is_passing_error(asio::error_code error) {
  return error == asio::error::connection_refused || error == asio::error::connection_reset ||
         error == asio::error::message_size;
}

}  // namespace

/// Outlives its DatagramSocket for as long as Asio may write to the buffer.
struct DatagramSocket::Open {
  asio::ip::udp::socket socket;
  std::function<void(Bytes)> received;
  std::array<std::uint8_t, kMaxDatagramBytes + 1> buffer{};  // One more, to notice longer ones.

  void close() {
    asio::error_code ignored;
    std::ignore = socket.close(ignored);
  }
};

DatagramSocket::DatagramSocket(EventLoop& loop, asio::ip::udp::endpoint server,
                               std::function<void(Bytes)> received)
    : io_(loop.io()), server_(std::move(server)), received_(std::move(received)) {}

DatagramSocket::~DatagramSocket() {
  if (open_) {
    open_->close();
  }
}

void DatagramSocket::send(Bytes datagram) {
  for (int attempt = 0; attempt < 2; ++attempt) {
    if (!(open_ && open_->socket.is_open()) && !reopen()) {
      return;
    }
    asio::error_code error;
    open_->socket.send(asio::buffer(datagram.data(), datagram.size()), 0, error);
    if (!error || error == asio::error::would_block || error == asio::error::no_buffer_space) {
      return;
    }
    if (!is_passing_error(error)) {
      open_->close();
    }
  }
}

bool DatagramSocket::reopen() {
  const Time now = Time::clock::now();
  if (now < next_reopen_) {
    return false;
  }
  next_reopen_ = now + kReopenInterval;

  asio::ip::udp::socket socket(io_);
  asio::error_code error;
  std::ignore = socket.connect(server_, error);
  if (!error) {
    std::ignore = socket.non_blocking(true, error);
  }
  if (error) {
    return false;
  }
  std::ignore =
      socket.set_option(asio::socket_base::receive_buffer_size(kReceiveBufferBytes), error);

  open_ = std::make_shared<Open>(Open{std::move(socket), received_});
  receive(open_);
  return true;
}

void DatagramSocket::receive(std::shared_ptr<Open> open) {
  Open& waiting = *open;
  waiting.socket.async_receive(
      asio::buffer(waiting.buffer),
      [open = std::move(open)](asio::error_code error, std::size_t size) mutable {
        if (error && !is_passing_error(error)) {
          open->close();
        }
        if (!error && size <= kMaxDatagramBytes && open->socket.is_open()) {
          open->received(Bytes(open->buffer.data(), size));
        }
        if (open->socket.is_open()) {
          receive(std::move(open));
        }
      });
}

}  // namespace homing
