#pragma once

#include <map>
#include <string>
#include <utility>

#include "homing/client_types.hpp"
#include "link/tls_context.hpp"

namespace homing {

/// Turns a client's options into a TLS context. Making one takes milliseconds and much memory, so
/// clients that trust alike share it.
class TrustStore {
 public:
  /// `is_loopback` describes the address that was reached. Throws std::invalid_argument for
  /// options that cannot work.
  const TlsContext& context_for(const ClientOptions& options, bool is_loopback);

 private:
  enum class Rule : std::uint8_t { anyone, system, ca_file, fingerprint };
  using Basis = std::pair<Rule, std::string>;

  static Basis basis_of(const ClientOptions& options, bool is_loopback);
  static TlsContext make_context(const Basis& basis);

  std::map<Basis, TlsContext> contexts_;
};

/// What to tell a person whose client would not accept the certificate because of `cause`.
std::string explain_distrust(const ClientOptions& options, const std::string& cause);

}  // namespace homing
