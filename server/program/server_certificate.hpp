#pragma once

#include <optional>

#include "link/chain_check.hpp"
#include "link/tls_context.hpp"
#include "ops/monitor.hpp"
#include "settings/settings.hpp"

namespace homing {

/// The certificate that the server shows: from the settings' files, kept in the state directory,
/// or made for this run alone.
class ServerCertificate {
 public:
  /// Throws SettingsError if it cannot be used. What only some clients would refuse, such as an
  /// expired one, is a warning: a client that pins the fingerprint accepts it.
  explicit ServerCertificate(TlsSettings settings);

  /// Reads the files again. False if there are none. Throws SettingsError, and keeps the one in
  /// use, when the new one cannot be used, or has a fault where the one in use has none.
  bool reload();

  [[nodiscard]] const TlsContext& tls() const { return *tls_; }
  [[nodiscard]] CertificateStatus status() const;

 private:
  void take_up(const Certificate& certificate, const ChainCheck& check);

  TlsSettings settings_;
  std::string chain_;
  std::chrono::sys_seconds expires_;
  std::optional<TlsContext> tls_;  ///< Empty only within the constructor.
};

}  // namespace homing
