#include "link/tcp_stream.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <asio/post.hpp>
#include <atomic>
#include <optional>
#include <vector>

#include "link/openssl.hpp"

namespace homing {
namespace {

using TcpSocket = asio::ip::tcp::socket;

constexpr std::size_t kRecordBytes = 16384;

/// After this many records a stream yields to the others on its thread.
constexpr int kRecordsPerTurn = 4;

/// OpenSSL's own socket BIO would raise SIGPIPE in the program that embeds us; Asio's calls don't.
struct BioSocket {
  TcpSocket socket;
  asio::error_code error;

  static int read(BIO* bio, char* data, std::size_t size, std::size_t* done) {
    auto& self = *static_cast<BioSocket*>(BIO_get_data(bio));
    *done = self.socket.read_some(asio::buffer(data, size), self.error);
    return self.outcome(bio, BIO_FLAGS_READ);
  }

  static int write(BIO* bio, const char* data, std::size_t size, std::size_t* done) {
    auto& self = *static_cast<BioSocket*>(BIO_get_data(bio));
    *done = self.socket.write_some(asio::buffer(data, size), self.error);
    return self.outcome(bio, BIO_FLAGS_WRITE);
  }

  static long control(BIO* /*bio*/, int command, long /*number*/, void* /*pointer*/) {
    return command == BIO_CTRL_FLUSH ? 1 : 0;
  }

  int outcome(BIO* bio, int direction) const {
    BIO_clear_retry_flags(bio);
    if (error == asio::error::would_block) {
      BIO_set_flags(bio, direction | BIO_FLAGS_SHOULD_RETRY);
    }
    return error ? 0 : 1;
  }

  BIO* make_bio() {
    static const BIO_METHOD* const kMethod = [] {
      BIO_METHOD* method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "asio");
      BIO_meth_set_read_ex(method, read);
      BIO_meth_set_write_ex(method, write);
      BIO_meth_set_ctrl(method, control);
      return method;
    }();
    BIO* bio = BIO_new(kMethod);
    require_openssl(bio != nullptr, "cannot start TLS");
    BIO_set_data(bio, this);
    BIO_set_init(bio, 1);
    return bio;
  }
};

void expect_host(SSL* ssl, const std::string& host) {
  if (is_ip_address(host)) {
    require_openssl(X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) == 1,
                    "cannot check the address " + host);
  } else {
    require_openssl(SSL_set1_host(ssl, host.c_str()) == 1, "cannot check the name " + host);
    SSL_set_tlsext_host_name(ssl, host.c_str());
  }
}

}  // namespace

/// Outlives its TcpStream for as long as Asio holds a handler of it.
class TcpStream::State : public std::enable_shared_from_this<State> {
 public:
  State(TcpSocket socket, std::size_t max_queued_bytes, Handlers handlers)
      : wire_{std::move(socket), {}},
        max_queued_bytes_(max_queued_bytes),
        handlers_(std::move(handlers)) {
    asio::error_code ignored;  // A socket that is already broken fails its first read.
    std::ignore = wire_.socket.non_blocking(true, ignored);
    std::ignore = wire_.socket.set_option(asio::ip::tcp::no_delay(true), ignored);
  }

  void start_tls(const TlsContext& context, const std::string& host) {
    use_tls(context, OpenSslPtr<SSL>(SSL_new(context.context_.get())));
    if (context.is_server_) {
      SSL_set_accept_state(ssl_.get());
    } else {
      SSL_set_connect_state(ssl_.get());
      expect_host(ssl_.get(), host);
    }
  }

  std::shared_ptr<State> move_to(asio::io_context& io, Handlers handlers) {
    asio::error_code ignored;  // A socket that could not be moved fails its first write.
    const auto protocol = wire_.socket.local_endpoint(ignored).protocol();
    TcpSocket socket(io);
    if (const auto native = wire_.socket.release(ignored); !ignored) {
      std::ignore = socket.assign(protocol, native, ignored);
    }
#ifdef TCP_NOTSENT_LOWAT
    // The kernel would otherwise take megabytes for a peer that does not read.
    const int max_unsent_bytes = 4 * kRecordBytes;
    setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &max_unsent_bytes,
               sizeof max_unsent_bytes);
#endif
    auto moved = std::make_shared<State>(std::move(socket), max_queued_bytes_, std::move(handlers));
    if (context_) {
      moved->use_tls(*context_, std::move(ssl_));
    }
    moved->phase_ = Phase::open;
    abandon();
    return moved;
  }

  void shake_hands_on(asio::io_context& helper) { helper_ = &helper; }

  void advance_soon() {
    if (!std::exchange(posted_, true)) {
      asio::post(wire_.socket.get_executor(), [self = shared_from_this()] {
        self->posted_ = false;
        self->advance();
      });
    }
  }

  void send(Bytes bytes) {
    if (phase_ > Phase::open || finishing_) {
      return;
    }
    if (phase_ == Phase::open && queue_.empty()) {
      bytes = bytes.subspan(write(bytes));
    }
    if (queue_.size() + bytes.size() > max_queued_bytes_) {
      end({StreamEnd::Cause::queue_full, "the peer is not reading"});
      return;
    }
    queue_.insert(queue_.end(), bytes.begin(), bytes.end());
  }

  void when_drained(std::function<void()> drained) {
    drained_ = std::move(drained);
    advance_soon();
  }

  void finish() {
    finishing_ = true;
    advance_soon();
  }

  void abandon() {
    abandoned_ = true;
    close_socket();
  }

  [[nodiscard]] std::size_t queued_bytes() const { return queue_.size(); }

 private:
  enum class Phase : std::uint8_t { handshake, open, lingering, closed };

  /// With neither, the handshake is done.
  struct HandshakeStep {
    std::optional<TcpSocket::wait_type> awaits;
    std::optional<StreamEnd> failure;
  };

  void use_tls(const TlsContext& context, OpenSslPtr<SSL> ssl) {
    require_openssl(ssl != nullptr, "cannot start TLS");
    context_ = context;
    ssl_ = std::move(ssl);
    BIO* bio = wire_.make_bio();
    SSL_set_bio(ssl_.get(), bio, bio);
  }

  /// Does whatever the socket allows. Any step may change the phase.
  void advance() {
    if (phase_ == Phase::handshake) {
      shake_hands();
    }
    if (phase_ == Phase::open) {
      write_queue();
    }
    if (phase_ == Phase::open && queue_.empty() && drained_) {
      std::exchange(drained_, nullptr)();
    }
    if (phase_ == Phase::open && !finishing_ && handlers_.received) {
      read_records();
    }
    if (phase_ == Phase::lingering) {
      discard_until_closed();
    }
  }

  void shake_hands() {
    if (helper_ == nullptr) {
      follow(step_handshake());
    } else if (!std::exchange(is_lent_, true)) {
      asio::post(
          *helper_, [self = shared_from_this(), home = wire_.socket.get_executor()]() mutable {
            HandshakeStep step = self->abandoned_ ? HandshakeStep() : self->step_handshake();
            asio::post(home,
                       [self = std::move(self), step = std::move(step)] { self->take_back(step); });
          });
    }
  }

  /// It reads OpenSSL's errors too, since each thread has its own.
  HandshakeStep step_handshake() {
    ERR_clear_error();
    const int result = ssl_ ? SSL_do_handshake(ssl_.get()) : 1;
    if (result == 1) {
      return {};
    }
    const auto readiness = readiness_to_retry(result, TcpSocket::wait_read);
    return readiness ? HandshakeStep{.awaits = readiness}
                     : HandshakeStep{.failure = handshake_failure()};
  }

  void take_back(const HandshakeStep& step) {
    is_lent_ = false;
    if (phase_ == Phase::closed) {
      close_socket();
      return;
    }
    follow(step);
    if (phase_ == Phase::open) {
      advance();
    }
  }

  void follow(const HandshakeStep& step) {
    if (step.awaits) {
      wait_for(*step.awaits);
    } else if (step.failure) {
      end(*step.failure);
    } else {
      phase_ = Phase::open;
      if (handlers_.opened) {
        handlers_.opened();
      }
    }
  }

  void write_queue() {
    const std::size_t written = write(queue_);
    queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(written));
    if (!queue_.empty() || phase_ != Phase::open) {
      return;
    }
    queue_.shrink_to_fit();
    if (finishing_) {
      if (ssl_) {
        SSL_shutdown(ssl_.get());
      }
      std::ignore = wire_.socket.shutdown(TcpSocket::shutdown_send, wire_.error);
      phase_ = Phase::lingering;
    }
  }

  std::size_t write(Bytes bytes) {
    std::size_t total = 0;
    while (total < bytes.size()) {
      const std::size_t written = write_some(bytes.subspan(total));
      if (written == 0) {
        if (wait_to_retry(TcpSocket::wait_write)) {
          break;
        }
        if (handlers_.received) {
          advance_soon();  // The peer's last words may be waiting, so the next read ends us.
        } else {
          end({StreamEnd::Cause::closed, failure_text()});
        }
        return bytes.size();
      }
      total += written;
    }
    return total;
  }

  void read_records() {
    std::array<std::uint8_t, kRecordBytes> record;
    for (int turn = 0; turn < kRecordsPerTurn; ++turn) {
      const std::size_t size = read_some(record);
      if (size == 0) {
        if (!wait_to_retry(TcpSocket::wait_read)) {
          end({StreamEnd::Cause::closed, failure_text()});
        }
        return;
      }
      handlers_.received(Bytes(record.data(), size));
      if (phase_ != Phase::open || finishing_) {
        return;
      }
    }
    advance_soon();
  }

  // These two give 0 if they fail.

  std::size_t write_some(Bytes bytes) {
    if (!ssl_) {
      return wire_.socket.write_some(asio::buffer(bytes.data(), bytes.size()), wire_.error);
    }
    std::size_t size = 0;
    ERR_clear_error();
    return SSL_write_ex(ssl_.get(), bytes.data(), bytes.size(), &size) == 1 ? size : 0;
  }

  std::size_t read_some(std::span<std::uint8_t> space) {
    if (!ssl_) {
      return wire_.socket.read_some(asio::buffer(space.data(), space.size()), wire_.error);
    }
    std::size_t size = 0;
    ERR_clear_error();
    return SSL_read_ex(ssl_.get(), space.data(), space.size(), &size) == 1 ? size : 0;
  }

  void discard_until_closed() {
    std::array<std::uint8_t, kRecordBytes> discarded;
    wire_.socket.read_some(asio::buffer(discarded), wire_.error);
    if (!wire_.error || wire_.error == asio::error::would_block) {
      wait_for(TcpSocket::wait_read);
    } else {
      end({StreamEnd::Cause::closed, "the connection was closed"});
    }
  }

  /// Nothing if the call that gave `result` has failed for good. TLS may have to read in order to
  /// write, or the reverse, so it names the `readiness` itself.
  [[nodiscard]] std::optional<TcpSocket::wait_type> readiness_to_retry(
      int result, TcpSocket::wait_type readiness) const {
    bool may_retry = wire_.error == asio::error::would_block;
    if (ssl_) {
      const int need = SSL_get_error(ssl_.get(), result);
      may_retry = need == SSL_ERROR_WANT_READ || need == SSL_ERROR_WANT_WRITE;
      readiness = need == SSL_ERROR_WANT_READ ? TcpSocket::wait_read : TcpSocket::wait_write;
    }
    return may_retry ? std::optional(readiness) : std::nullopt;
  }

  /// After a read or a write that failed. False if it has failed for good.
  bool wait_to_retry(TcpSocket::wait_type direction) {
    const auto readiness = readiness_to_retry(0, direction);
    if (readiness) {
      wait_for(*readiness);
    }
    return readiness.has_value();
  }

  void wait_for(TcpSocket::wait_type readiness) {
    bool& waiting = readiness == TcpSocket::wait_read ? awaits_read_ : awaits_write_;
    if (!std::exchange(waiting, true)) {
      wire_.socket.async_wait(readiness, [self = shared_from_this(), &waiting](asio::error_code) {
        waiting = false;
        self->advance();
      });
    }
  }

  [[nodiscard]] std::string failure_text() const {
    if (wire_.error && wire_.error != asio::error::would_block && wire_.error != asio::error::eof) {
      return wire_.error.message();
    }
    if (wire_.error == asio::error::eof || ERR_peek_error() == 0) {
      return "the connection was closed";
    }
    return take_openssl_error();
  }

  [[nodiscard]] StreamEnd handshake_failure() const {
    const long verdict = SSL_get_verify_result(ssl_.get());
    if (verdict == X509_V_OK || SSL_get_verify_mode(ssl_.get()) == SSL_VERIFY_NONE) {
      return {StreamEnd::Cause::handshake_failed, failure_text()};
    }
    return {StreamEnd::Cause::untrusted, context_->pinned_
                                             ? "the certificate has another fingerprint"
                                             : X509_verify_cert_error_string(verdict)};
  }

  void end(StreamEnd how) {
    if (phase_ == Phase::closed) {
      return;
    }
    close_socket();
    asio::post(wire_.socket.get_executor(), [self = shared_from_this(), how = std::move(how)] {
      if (!self->abandoned_) {
        self->handlers_.ended(how);
      }
    });
  }

  void close_socket() {
    phase_ = Phase::closed;
    ERR_clear_error();
    if (!is_lent_) {
      std::ignore = wire_.socket.close(wire_.error);
    }
  }

  BioSocket wire_;
  std::optional<TlsContext> context_;
  OpenSslPtr<SSL> ssl_;
  std::size_t max_queued_bytes_;
  Handlers handlers_;
  std::function<void()> drained_;
  std::vector<std::uint8_t> queue_;
  Phase phase_ = Phase::handshake;
  bool finishing_ = false;
  std::atomic<bool> abandoned_ = false;
  asio::io_context* helper_ = nullptr;
  bool is_lent_ = false;  ///< `wire_` and `ssl_` are the helper's until take_back().
  bool posted_ = false;
  bool awaits_read_ = false;
  bool awaits_write_ = false;
};

TcpStream::TcpStream(TcpSocket socket, const TlsContext& context, const std::string& host,
                     std::size_t max_queued_bytes, Handlers handlers)
    : state_(std::make_shared<State>(std::move(socket), max_queued_bytes, std::move(handlers))) {
  state_->start_tls(context, host);
  state_->advance_soon();
}

TcpStream::TcpStream(TcpSocket socket, std::size_t max_queued_bytes, Handlers handlers)
    : state_(std::make_shared<State>(std::move(socket), max_queued_bytes, std::move(handlers))) {
  state_->advance_soon();
}

TcpStream::TcpStream(TcpStream& from, asio::io_context& io,
                     std::function<void(const StreamEnd&)> ended)
    : state_(from.state_->move_to(io, {.ended = std::move(ended)})) {}

TcpStream::~TcpStream() {
  state_->abandon();
}

void TcpStream::shake_hands_on(asio::io_context& helper) {
  state_->shake_hands_on(helper);
}

void TcpStream::send(Bytes bytes) {
  state_->send(bytes);
}

void TcpStream::when_drained(std::function<void()> drained) {
  state_->when_drained(std::move(drained));
}

void TcpStream::finish() {
  state_->finish();
}

std::size_t TcpStream::queued_bytes() const {
  return state_->queued_bytes();
}

}  // namespace homing
