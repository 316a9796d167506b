#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace homing {

/// What would make a client refuse a server's certificate chain. The texts are for a person.
struct ChainCheck {
  /// When the first of its certificates expires.
  std::chrono::sys_seconds expires = std::chrono::sys_seconds::max();

  /// It is cut off or damaged, has expired, or is not valid yet.
  std::optional<std::string> fault;

  /// It reaches neither a self-signed certificate nor an authority of this machine. That is no
  /// fault if clients are given the authority.
  std::optional<std::string> missing_issuer;
};

ChainCheck check_chain(const std::string& pem, std::chrono::sys_seconds now);

/// As in "2031-05-17 09:30:00 UTC".
std::string utc_text(std::chrono::sys_seconds time);

}  // namespace homing
