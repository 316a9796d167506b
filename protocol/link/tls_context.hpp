#pragma once

#include <memory>
#include <string>

#include "link/certificate.hpp"

struct ssl_ctx_st;

namespace homing {

/// One end's TLS 1.3 settings. Copies share them, and any number of streams may use one.
/// The functions that make one throw std::runtime_error with the cause.
class TlsContext {
 public:
  static TlsContext for_server(const Certificate& certificate);

  /// These two also check that the certificate is for the host that was dialled.
  static TlsContext trusting_ca_file(const std::string& path);
  static TlsContext trusting_system();

  static TlsContext trusting_fingerprint(const Fingerprint& fingerprint);
  static TlsContext trusting_anyone();

  /// Of a server's own certificate.
  [[nodiscard]] Fingerprint fingerprint() const;

 private:
  friend class TcpStream;

  explicit TlsContext(bool is_server);

  std::shared_ptr<ssl_ctx_st> context_;
  std::shared_ptr<Fingerprint> pinned_;
  bool is_server_;
};

}  // namespace homing
