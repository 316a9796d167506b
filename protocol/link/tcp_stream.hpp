#pragma once

#include <utility>  // Asio 1.22 uses std::exchange without including this.
//
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <functional>
#include <memory>
#include <string>

#include "link/tls_context.hpp"
#include "wire/bytes.hpp"

namespace homing {

struct StreamEnd {
  enum class Cause : std::uint8_t {
    closed,            ///< By either end, or by the network.
    handshake_failed,  ///< The peer does not speak TLS 1.3, or gave up.
    untrusted,         ///< A client did not accept the server's certificate.
    queue_full,        ///< The peer does not read what it is sent.
  };

  Cause cause = Cause::closed;
  std::string message;  ///< For a person to read.
};

/// A connected socket, usually with TLS, for use on the one thread that runs its io_context.
/// Destroying it closes the socket at once, and no handler is called afterwards. It must be
/// destroyed before the io_context.
///
/// OpenSSL reads and writes the socket itself and Asio only says when, because asio::ssl::stream
/// keeps 68 kB of buffers for each connection, however idle.
class TcpStream {
 public:
  /// Called only from the io_context, never from within a member function. Each may call any
  /// member function, or destroy the stream.
  struct Handlers {
    std::function<void()> opened;                 ///< The handshake is done. May be empty.
    std::function<void(Bytes)> received;          ///< The bytes are valid only during the call.
    std::function<void(const StreamEnd&)> ended;  ///< Once, and last. The socket is closed.
  };

  /// Starts the handshake. `host` is the name or address that a client dialled; a server has none.
  TcpStream(asio::ip::tcp::socket socket, const TlsContext& context, const std::string& host,
            std::size_t max_queued_bytes, Handlers handlers);

  /// Without TLS.
  TcpStream(asio::ip::tcp::socket socket, std::size_t max_queued_bytes, Handlers handlers);

  /// Takes an open stream with nothing queued away from its thread, which makes this call, and
  /// leaves it closed. From then on only `io`'s thread may use the new one, which never reads.
  TcpStream(TcpStream& from, asio::io_context& io, std::function<void(const StreamEnd&)> ended);

  ~TcpStream();
  TcpStream(const TcpStream&) = delete;
  TcpStream& operator=(const TcpStream&) = delete;

  /// Leaves the handshake's arithmetic, a millisecond or more, to the thread that runs `helper`.
  /// Call it at once. `helper` must be destroyed before the stream's own io_context.
  void shake_hands_on(asio::io_context& helper);

  /// Writes what the socket takes now, and queues the rest. A queue over its cap ends the stream.
  void send(Bytes bytes);

  /// Calls `drained` once, like a handler, when the socket has taken all that was sent.
  void when_drained(std::function<void()> drained);

  /// Stops receiving, writes what is queued, and ends when the peer has closed too, since closing
  /// first could reset the connection and lose those bytes. The caller limits how long it waits.
  void finish();

  [[nodiscard]] std::size_t queued_bytes() const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace homing
