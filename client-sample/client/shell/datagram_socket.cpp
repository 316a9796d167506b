#include "client/shell/datagram_socket.hpp"

#ifdef __linux__
#include <netinet/udp.h>
#endif

#include <array>
#include <cstring>
#include <tuple>

namespace homing {
namespace {

/// Holds a joiner's burst of state while the game is busy with a long frame. The system takes
/// memory only for what is waiting, and may grant less.
constexpr int kReceiveBufferBytes = 4 << 20;

/// Linux joins no more datagrams than this.
constexpr std::size_t kLongestTrain = 64;

constexpr auto kReopenInterval = std::chrono::milliseconds(250);

/// These fail one call, as an ICMP message about an earlier datagram does, and leave the socket
/// sound.
bool is_passing_error(asio::error_code error) {
  return error == asio::error::would_block || error == asio::error::interrupted ||
         error == asio::error::connection_refused || error == asio::error::connection_reset ||
         error == asio::error::message_size;
}

}  // namespace

/// Outlives its DatagramSocket for as long as Asio may call back.
struct DatagramSocket::Open {
  asio::ip::udp::socket socket;
  Receiver received;
  std::shared_ptr<std::vector<std::uint8_t>> buffer;

  /// `bytes` are datagrams of `bytes_each`, of which the last may be shorter.
  void deliver(asio::error_code error, std::size_t bytes, std::size_t bytes_each) {
    if (error && !is_passing_error(error)) {
      close();
    }
    std::array<Bytes, kLongestTrain> train;
    std::size_t count = 0;
    for (Bytes rest = Bytes(*buffer).first(error || bytes_each > kMaxDatagramBytes ? 0 : bytes);
         !rest.empty() && count < train.size(); rest = rest.subspan(train[count++].size())) {
      train[count] = rest.first(std::min(rest.size(), bytes_each));
    }
    if (count > 0 && socket.is_open()) {
      received(std::span(train).first(count));
    }
  }

#ifdef __linux__
  /// False if nothing was waiting.
  bool read() {
    iovec space{buffer->data(), buffer->size()};
    alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{};
    header.msg_iov = &space;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
    const auto bytes = static_cast<int>(recvmsg(socket.native_handle(), &header, 0));
    const asio::error_code error(bytes < 0 ? errno : 0, asio::system_category());

    int bytes_each = bytes;
    if (cmsghdr* cut = CMSG_FIRSTHDR(&header); !error && cut != nullptr) {
      std::memcpy(&bytes_each, CMSG_DATA(cut), sizeof bytes_each);
    }
    deliver(error, bytes, bytes_each);
    return !error;
  }
#endif

  void close() {
    asio::error_code ignored;
    std::ignore = socket.close(ignored);
  }
};

DatagramSocket::DatagramSocket(EventLoop& loop, asio::ip::udp::endpoint server, Receiver received)
    : loop_(loop), server_(std::move(server)), received_(std::move(received)) {}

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

  asio::ip::udp::socket socket(loop_.io());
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

#ifdef __linux__
  // A server's update crosses the kernel as one train of datagrams. Older kernels refuse this.
  const int yes = 1;
  setsockopt(socket.native_handle(), SOL_UDP, UDP_GRO, &yes, sizeof yes);
  auto buffer = loop_.read_buffer();
#else
  // Its own, as the system may write to it at any time. One byte more, to notice longer datagrams.
  auto buffer = std::make_shared<std::vector<std::uint8_t>>(kMaxDatagramBytes + 1);
#endif

  open_ = std::make_shared<Open>(Open{std::move(socket), received_, std::move(buffer)});
  receive(open_);
  return true;
}

#ifdef __linux__

// Asio cannot tell how a train is cut, so it only waits.
void DatagramSocket::receive(std::shared_ptr<Open> open) {
  asio::ip::udp::socket& socket = open->socket;
  socket.async_wait(asio::socket_base::wait_read, [open = std::move(open)](auto) mutable {
    constexpr int kReadsInATurn = 16;
    for (int reads = 0; reads < kReadsInATurn && open->socket.is_open() && open->read();) {
      reads++;
    }
    if (open->socket.is_open()) {
      receive(std::move(open));
    }
  });
}

#else

void DatagramSocket::receive(std::shared_ptr<Open> open) {
  Open& waiting = *open;
  waiting.socket.async_receive(
      asio::buffer(*waiting.buffer),
      [open = std::move(open)](asio::error_code error, std::size_t bytes) mutable {
        open->deliver(error, bytes, bytes);
        if (open->socket.is_open()) {
          receive(std::move(open));
        }
      });
}

#endif

}  // namespace homing
