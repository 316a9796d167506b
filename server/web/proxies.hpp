#pragma once

// The two ways in which a proxy says whose connection it is passing on.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "settings/addresses.hpp"

namespace homing {

/// The PROXY protocol's line (version 1) or block (version 2), ahead of the client's own bytes.
struct ProxyHeader {
  static constexpr std::size_t kMaxBytes = 4096;

  enum class Progress : std::uint8_t { absent, partial, whole, malformed };

  /// Reads it from all that a connection has sent so far, which must not be empty.
  static ProxyHeader read(std::string_view opening);

  Progress progress = Progress::absent;
  std::size_t size = 0;
  std::optional<IpAddress> client;  ///< None if the proxy speaks for itself, as in a health check.
  std::uint16_t port = 0;
};

class TrustedProxies {
 public:
  /// From `server.trusted_proxies`.
  explicit TrustedProxies(const std::vector<std::string>& ranges);

  [[nodiscard]] bool trusts(const IpAddress& peer) const;

  /// The client that a trusted peer names in X-Forwarded-For. Each proxy appends its own caller,
  /// and a client can write anything ahead of that. So it is the last that is not itself trusted.
  [[nodiscard]] std::optional<IpAddress> forwarded_client(const IpAddress& peer,
                                                          std::string_view forwarded_for) const;

 private:
  std::vector<AddressRange> ranges_;
};

}  // namespace homing
