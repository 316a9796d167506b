#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace homing {

/// The SHA-256 of a certificate's DER form.
using Fingerprint = std::array<std::uint8_t, 32>;

/// As `openssl x509 -fingerprint -sha256` prints it: "AB:CD:...".
std::string to_text(const Fingerprint& fingerprint);

/// Takes 64 hexadecimal digits in either case, with or without colons.
std::optional<Fingerprint> parse_fingerprint(std::string_view text);

/// A server's certificate chain and private key, in PEM.
struct Certificate {
  std::string chain;
  std::string key;
};

/// A new P-256 certificate for localhost and for `hosts`, which are names or addresses.
/// Throws std::runtime_error with the cause.
Certificate self_signed_certificate(const std::vector<std::string>& hosts = {});

}  // namespace homing
